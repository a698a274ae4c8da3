package savetest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/isotick/isotick/engine"
)

// A climber goes up by one in each step.
type climber struct{ x int }

func (c *climber) State(s *engine.State) { s.Keep("x", &c.x) }
func (c *climber) Step(*engine.Tick)     { c.x++ }

// A memory has a checkpoint, and a rewind's history if asked.
type memory struct {
	kept struct {
		checkpoint *engine.Snapshot
		past       []*engine.Snapshot
	}
	remembers bool
}

func (m *memory) State(s *engine.State) { s.KeepThroughRestore("kept", &m.kept) }

func (m *memory) Step(t *engine.Tick) {
	if m.remembers {
		m.kept.past = append(m.kept.past, t.Snapshot())
	}
}

func sizeOf(t *testing.T, c engine.Config) int64 {
	info, err := os.Stat(filepath.Join(c.SaveFolder, "slot.save"))
	must(t, err)
	return info.Size()
}

func TestACheckpointOutlivesASaveAndAHistoryCostsLittle(t *testing.T) {
	var sizes []int64
	for _, remembers := range []bool{false, true} {
		from, to := &memory{remembers: remembers}, &memory{}
		c := engine.Config{SaveFolder: t.TempDir(), Global: []engine.System{from}}
		p := launch(t, c, &climber{}, boxOf(make([]byte, 10_000)))
		p.Run(4)
		p.step(func(t *engine.Tick) { from.kept.checkpoint = t.Snapshot() })
		p.Run(594)
		must(t, p.save("slot"))
		sizes = append(sizes, sizeOf(t, c))

		c.Global = []engine.System{to}
		hero := &climber{}
		p = launch(t, c)
		for range 2 { // A loaded checkpoint can be saved again.
			hero = &climber{}
			must(t, errors.Join(p.load("slot", hero, boxOf([]byte{})), p.save("slot")))
		}
		if p.step(func(t *engine.Tick) { t.Restore(to.kept.checkpoint) }); hero.x != 5 {
			t.Errorf("the climber comes back at %d", hero.x)
		}
		if remembers {
			if p.step(func(t *engine.Tick) { t.Restore(to.kept.past[0]) }); hero.x != 602 {
				t.Errorf("a rewind goes back to %d, and not to the last save", hero.x)
			}
		}
	}
	if sizes[1] > sizes[0]+1000 {
		t.Errorf("600 snapshots take the save from %d bytes to %d", sizes[0], sizes[1])
	}
}

func TestACheckpointBringsBackSystemsThatHadGoneByTheSave(t *testing.T) {
	for _, spare := range []bool{false, true} {
		m, first := &memory{}, &climber{}
		c := engine.Config{SaveFolder: t.TempDir(), Global: []engine.System{m}}
		p := launch(t, c, first, boxOf("the first level"))
		p.step(func(t *engine.Tick) { m.kept.checkpoint = t.Snapshot() })
		p.step(func(t *engine.Tick) { t.Replace(&climber{x: 100}) })
		must(t, p.save("slot"))
		p.step(func(t *engine.Tick) { t.Restore(m.kept.checkpoint) })
		want := p.Loop.Stats().Systems

		heroes, level := []*climber{{}, {}}, boxOf("")
		systems := []engine.System{heroes[0], level}
		if spare {
			systems = append(systems, heroes[1])
		}
		must(t, p.load("slot", systems...))
		if heroes[0].x != 102 || len(p.Loop.Stats().Systems) != len(want)-1 {
			t.Errorf("the load gives %+v, among %v", heroes[0], p.Loop.Stats().Systems)
		}
		p.step(func(t *engine.Tick) { t.Restore(m.kept.checkpoint) })
		if !slices.ContainsFunc(heroes, func(c *climber) bool { return c.x == 1 }) || level.v != "the first level" || len(p.Loop.Stats().Systems) != len(want) {
			t.Errorf("the checkpoint gives %+v, %+v and %q", heroes[0], heroes[1], level.v)
		}
	}
}

// A loadingScreen is the recipe's.
type loadingScreen struct {
	job  engine.Job
	next *climber
}

func (l *loadingScreen) State(s *engine.State) { s.Keep("job", &l.job) }

func (l *loadingScreen) Start(t *engine.Tick) error {
	l.job = t.Go(func(context.Context) error { l.next = &climber{}; return nil })
	return nil
}

func (l *loadingScreen) Step(t *engine.Tick) {
	if l.job.Done(t) {
		t.Replace(l.next)
	}
}

func TestARestoreToALoadingScreenGivesAFreshLevel(t *testing.T) {
	screen, p := &loadingScreen{}, launch(t, none)
	var snapshot *engine.Snapshot
	var uploads int
	p.step(func(t *engine.Tick) {
		t.Go(func(context.Context) error { uploads++; return nil }) // No state waits for this.
		snapshot = t.Snapshot()
		t.Replace(screen)
	})
	for range 3 {
		if p.Run(21); screen.next.x != 20 || uploads != 1 {
			t.Errorf("after 20 steps the level is at %d, with %d uploads", screen.next.x, uploads)
		}
		p.step(func(t *engine.Tick) { t.Restore(snapshot) })
	}
}

func TestAJobKeepsItsOutcomeThroughALoad(t *testing.T) {
	succeed, fail := func(context.Context) error { return nil }, func(context.Context) error { return errors.New("no disk") }
	from, c := boxOf([2]engine.Job{}), engine.Config{SaveFolder: t.TempDir()}
	p := launch(t, c, from)
	p.step(func(t *engine.Tick) { from.v = [2]engine.Job{t.Go(succeed), t.Go(fail)} })
	must(t, p.save("slot"))

	// This run's jobs have the same numbers, and the other outcomes.
	var own [2]engine.Job
	to := boxOf([2]engine.Job{})
	p = launch(t, c)
	p.step(func(t *engine.Tick) { own = [2]engine.Job{t.Go(fail), t.Go(succeed)} })
	must(t, p.load("slot", to))
	p.step(func(tick *engine.Tick) {
		refused(t, own[0].Err(tick), "no disk")
		refused(t, to.v[1].Err(tick), "no disk")
		must(t, errors.Join(own[1].Err(tick), to.v[0].Err(tick)))
	})
}

func TestFailedJobsDoNotMakeASaveGrow(t *testing.T) {
	c := engine.Config{SaveFolder: t.TempDir()}
	p := launch(t, c, boxOf(1))
	must(t, p.save("slot"))
	before := sizeOf(t, c)
	for range 600 {
		p.step(func(t *engine.Tick) { t.CheckSave("missing") })
	}
	if must(t, p.save("slot")); sizeOf(t, c) > before+16 {
		t.Errorf("the save has grown from %d bytes to %d", before, sizeOf(t, c))
	}
}

func TestCheckpointsAreToldFromAHistoryInTheSameVariable(t *testing.T) {
	type frame struct{ snapshot *engine.Snapshot }
	type lists struct {
		past, checkpoints []*engine.Snapshot
		frames, marks     []*frame
		ring              [20]*engine.Snapshot
		slots             [2]*engine.Snapshot
	}
	from, to, hero := &lasting[lists]{}, &lasting[lists]{}, &climber{}
	c := engine.Config{SaveFolder: t.TempDir(), Global: []engine.System{from}}
	p, v := launch(t, c, &climber{}), &from.v
	p.step(func(t *engine.Tick) {
		v.checkpoints, v.marks, v.slots[1] = []*engine.Snapshot{t.Snapshot()}, []*frame{{t.Snapshot()}}, t.Snapshot()
	})
	for i := range v.ring {
		p.step(func(t *engine.Tick) {
			v.past, v.frames, v.ring[i] = append(v.past, t.Snapshot()), append(v.frames, &frame{t.Snapshot()}), t.Snapshot()
		})
	}
	must(t, p.save("slot"))
	c.Global = []engine.System{to}
	p, v = launch(t, c), &to.v
	must(t, p.load("slot", hero))
	for i, snapshot := range []*engine.Snapshot{v.checkpoints[0], v.marks[0].snapshot, v.slots[1], v.past[0], v.frames[0].snapshot, v.ring[0]} {
		if p.step(func(t *engine.Tick) { t.Restore(snapshot) }); hero.x != []int{1, 22}[i/3] {
			t.Errorf("snapshot %d has the climber at %d", i, hero.x)
		}
	}
}

// A lasting is a system whose one value outlasts a restore.
type lasting[T any] struct{ v T }

func (l *lasting[T]) State(s *engine.State) { s.KeepThroughRestore("v", &l.v) }
