package engine_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A colony is a game with every shape of state, whose systems and scenes come and
// go at random. It reads only what is held, so that a test can give it the same
// input again after a restore.
type colony struct {
	ants   []*ant
	food   map[int]int
	queen  *ant // one of the ants, or one that has left them
	hatch  engine.Timer
	drift  render.Smooth[float32]
	depth  int
	swarms []*swarm
}

type ant struct {
	age    int
	trail  []int8
	leader *ant
}

func (c *colony) State(s *engine.State) { s.Keep("", c) }

func (c *colony) Start(t *engine.Tick) error {
	c.food = map[int]int{}
	c.hatch.Repeat(t, 70*ms)
	return nil
}

func (c *colony) Step(t *engine.Tick) {
	if c.hatch.Fired(t) {
		c.ants = append(c.ants, &ant{leader: c.queen})
		c.queen = c.ants[t.Rand.IntN(len(c.ants))]
	}
	for _, a := range c.ants {
		a.age++
		a.trail = append(a.trail[max(len(a.trail)-3, 0):], int8(t.Rand.IntN(9)))
		if a.leader != nil && t.Input.Control(platform.KeyA).Held {
			a.leader.age += 2
		}
	}
	c.ants = slices.DeleteFunc(c.ants, func(a *ant) bool { return a.age > 40 })
	c.food[t.Rand.IntN(8)] += len(c.ants)
	delete(c.food, t.Rand.IntN(16))
	c.drift.Set(t.N, c.drift.Get()+float32(len(c.food)))
	c.changeScenes(t)
}

func (c *colony) changeScenes(t *engine.Tick) {
	switch roll := t.Rand.IntN(200); {
	case roll < 12:
		c.swarms = append(c.swarms, &swarm{})
		t.Add(c.swarms[len(c.swarms)-1])
	case roll < 22 && len(c.swarms) > 0:
		t.Remove(c.swarms[0])
		c.swarms = c.swarms[1:]
	case roll == 30 && c.depth < 3:
		t.PushOver(&colony{depth: c.depth + 1})
	case roll == 31:
		t.Replace(&colony{depth: c.depth, drift: c.drift})
	case roll > 195 && c.depth > 0:
		t.Pop()
	}
}

// A swarm holds something that its Stop hook frees.
type swarm struct {
	size   int
	loaded bool
}

func (s *swarm) State(st *engine.State) { st.Keep("size", &s.size) }

func (s *swarm) Start(t *engine.Tick) error {
	if s.loaded {
		return fmt.Errorf("started twice")
	}
	s.size, s.loaded = t.Rand.IntN(100), true
	return nil
}

func (s *swarm) Step(t *engine.Tick) {
	if !s.loaded {
		t.Fail(fmt.Errorf("stepped after Stop"))
	}
	s.size += t.Rand.IntN(3)
}

func (s *swarm) Stop() error {
	if !s.loaded {
		return fmt.Errorf("stopped twice")
	}
	s.loaded = false
	return nil
}

// A timeKeeper takes and restores snapshots when it is sent a tick's number.
type timeKeeper struct {
	snapshots map[string]*engine.Snapshot
	now       timing.Tick
}

func (k *timeKeeper) State(s *engine.State) {
	s.Keep("now", &k.now)
}

func (k *timeKeeper) Step(t *engine.Tick) {
	k.now = t.N
	for _, m := range t.Messages {
		t.Restore(k.snapshots[m.Name])
	}
	if name := fmt.Sprint(t.N); k.snapshots[name] == nil {
		k.snapshots[name] = t.Snapshot()
	}
}

func TestRestoringAnySnapshotGivesTheUnbrokenRun(t *testing.T) {
	const length = 300
	for seed := range uint64(12) {
		var file bytes.Buffer
		keeper := &timeKeeper{snapshots: map[string]*engine.Snapshot{}}
		r := newRig(t, headless.Config{}, engine.Config{Seed: seed, Record: &file, Global: []engine.System{keeper}}, &colony{})
		step := func() uint64 {
			r.window.Send(tilt(platform.KeyA, float32((uint64(keeper.now)/5+seed)%2)))
			if !r.Advance(1) {
				t.Fatalf("seed %d: %v", seed, r.Close())
			}
			return r.Hash()
		}
		unbroken := map[timing.Tick]uint64{}
		for range length {
			hash := step()
			unbroken[keeper.now] = hash
		}
		if distinct := len(slices.Compact(slices.Sorted(maps.Values(unbroken)))); distinct != length {
			t.Fatalf("seed %d: %d ticks have only %d hashes", seed, length, distinct)
		}

		random := rand.New(rand.NewPCG(seed, 3))
		for range 25 {
			to := timing.Tick(1 + random.IntN(length))
			r.do(func(u *engine.Update) { u.Fail(u.Send(fmt.Sprint(to), nil)) })
			for n := to; n <= min(to+30, length); n++ {
				if hash := step(); keeper.now != n || hash != unbroken[n] {
					t.Fatalf("seed %d: after restoring tick %d, tick %d is at %d with another hash", seed, to, n, keeper.now)
				}
			}
		}
		want := r.Hash()
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		fresh := engine.Config{Global: []engine.System{&timeKeeper{snapshots: map[string]*engine.Snapshot{}}}}
		if got := enginetest.ReplayUnevenly(t, &file, fresh, &colony{}); got != want {
			t.Errorf("seed %d: the replay ends on %x, and the run on %x", seed, got, want)
		}
	}
}

// A runner moves one unit in each step, and has a fuse that burns for five seconds.
type runner struct {
	x    render.Smooth[float32]
	fuse engine.Timer
}

func (r *runner) State(s *engine.State) { s.Keep("", r) }

func (r *runner) Start(t *engine.Tick) error {
	r.x.Set(t.N, 0)
	r.fuse.Start(t, 5*time.Second)
	return nil
}

func (r *runner) Step(t *engine.Tick) { r.x.Set(t.N, r.x.Get()+1) }

func TestTimersAndMotionSurviveARestore(t *testing.T) {
	var (
		body       runner
		checkpoint *engine.Snapshot
		steps      int
		firedAfter int
		drawn      []float32
	)
	r := newRig(t, headless.Config{Refresh: timing.Hz(240)}, engine.Config{}, &body, &hooks{
		step: func(t *engine.Tick) {
			steps++
			switch {
			case steps == 200:
				checkpoint = t.Snapshot()
			case steps == 380:
				t.Restore(checkpoint)
			case steps > 380 && body.fuse.Fired(t):
				firedAfter = steps - 380
			}
		},
		draw: func(f *render.Frame) {
			if steps >= 380 {
				drawn = append(drawn, body.x.At(f))
			}
		},
	})
	r.play(9 * time.Second)
	if firedAfter != 100 || drawn[0] < 199 || drawn[0] > 200 {
		t.Errorf("the fuse burnt for %d more steps, want 100, and the runner was first drawn at %v", firedAfter, drawn[0])
	}
	for i, x := range drawn[1:] {
		near(t, "a frame's motion", float64(x-drawn[i]), 0.25, 0.01)
	}
}

func TestARewindIsDrawnBackwardsAndStopsAtItsLimit(t *testing.T) {
	for _, hz := range []int{60, 144, 240} {
		var body runner
		var drawn []float32
		r := newRig(t, headless.Config{Refresh: timing.Hz(hz)}, engine.Config{Bindings: rewindBindings, Global: []engine.System{&rewinder{}}},
			&body, &hooks{draw: func(f *render.Frame) { drawn = append(drawn, body.x.At(f)) }})
		r.play(2 * time.Second)
		r.window.Send(down(platform.KeyR))
		r.play(100 * ms)
		drawn = nil
		r.play(time.Second)
		for i, x := range drawn[1:] {
			near(t, fmt.Sprint("a frame's motion at ", hz), float64(x-drawn[i]), -60/float64(hz), 0.02)
		}
		r.play(2 * time.Second)
		drawn = nil
		r.play(time.Second)
		if low, high := slices.Min(drawn), slices.Max(drawn); low != high || high > 1 {
			t.Errorf("at %d Hz, the rewind's limit is drawn from %v to %v", hz, low, high)
		}
	}
}

func TestARewindPassesTheSyncTest(t *testing.T) {
	var hashes [2]uint64
	for i, depth := range []int{0, 5} {
		g := enginetest.New(t, engine.Config{SyncTest: depth, Bindings: rewindBindings, Global: []engine.System{&rewinder{}}}, &colony{})
		for _, ticks := range []int{60, 3, 1} {
			g.Run(ticks)
			g.Press(platform.KeyR)
			g.Run(ticks/2 + 1)
			g.Release(platform.KeyR)
		}
		hashes[i] = g.Loop.Hash()
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the run ends on %x, and under the sync test on %x", hashes[0], hashes[1])
	}
}

func TestARestoreDropsWhatOthersAskedForInItsStep(t *testing.T) {
	var log []string
	logged := func(name string) *hooks {
		return &hooks{name: name, start: func(*engine.Tick) error { log = append(log, name); return nil }}
	}
	var snapshot *engine.Snapshot
	meddler := func(name string) *hooks {
		return &hooks{step: func(t *engine.Tick) {
			if t.N == 3 {
				t.Add(logged(name))
				t.SetSpeed(timing.Speed{Num: 3, Den: 1})
			}
		}}
	}
	r := newRig(t, headless.Config{}, engine.Config{}, meddler("before"), &hooks{step: func(t *engine.Tick) {
		switch t.N {
		case 1:
			snapshot = t.Snapshot()
		case 3:
			t.Restore(snapshot)
			t.Add(logged("own"))
			t.SetSpeed(timing.Speed{Num: 1, Den: 4})
		}
	}}, meddler("after"))
	r.Advance(3)
	if speed := r.Stats().Speed; fmt.Sprint(log) != "[own]" || speed.Float() != 0.25 {
		t.Errorf("%v started, and the speed is %v", log, speed)
	}
}

type keeps struct{ state func(*engine.State) }

func (k *keeps) State(s *engine.State) { k.state(s) }

func TestWhatCannotBeKeptOrRestoredIsNamed(t *testing.T) {
	type inner struct{ onHit func() }
	world := struct{ enemies []inner }{[]inner{{}, {func() {}}}}
	for want, systems := range map[string][]engine.System{
		"enemies[1].onHit": {&keeps{func(s *engine.State) { s.Keep("world", &world) }}, &hooks{step: func(t *engine.Tick) { t.Snapshot() }}},
		"pointer":          {&keeps{func(s *engine.State) { s.Keep("world", world) }}},
		"it is nil":        {&hooks{step: func(t *engine.Tick) { t.Restore(nil) }}},
		"this very step":   {&hooks{step: func(t *engine.Tick) { t.Restore(t.Snapshot()) }}},
	} {
		loop, err := engine.New(newWindow(t, headless.Config{}), nil, engine.Config{}, systems...)
		if err == nil {
			loop.Advance(2)
			err = loop.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "system ") {
			t.Errorf("the error is %v, want a system's, with %q", err, want)
		}
	}
}

type plainEntity struct {
	position, velocity render.Smooth[float32]
	cooldown           engine.Timer
	health             int32
}

// newCrowd returns a run of 10,000 entities, whose steps each do one thing with a snapshot.
func newCrowd(tb testing.TB) (entities []plainEntity, take, restore func()) {
	entities = slices.Repeat([]plainEntity{{render.Smooth[float32]{}, render.Smooth[float32]{}, engine.Timer{}, 0}}, 10_000)
	var snapshot *engine.Snapshot
	var restoring bool
	r := newRig(tb, headless.Config{}, engine.Config{}, &keeps{func(s *engine.State) { s.Keep("entities", &entities) }}, &hooks{step: func(t *engine.Tick) {
		if restoring {
			t.Restore(snapshot)
		} else {
			snapshot.Release()
			snapshot = t.Snapshot()
		}
	}})
	take = func() { restoring = false; r.Advance(1) }
	restore = func() { restoring = true; r.Advance(1) }
	take()
	return entities, take, restore
}

func TestWarmSnapshotsAllocateNothing(t *testing.T) {
	entities, take, restore := newCrowd(t)
	allocs := testing.AllocsPerRun(10, func() {
		take()
		entities[9].health++
		restore()
	})
	if allocs != 0 || entities[9].health != 0 {
		t.Errorf("a snapshot and a restore allocate %v times, and leave a health of %d", allocs, entities[9].health)
	}
}

// BenchmarkSnapshot gives the cost of a whole frame that takes or restores a
// snapshot of 10,000 entities, over that of a copy of their bytes.
func BenchmarkSnapshot(b *testing.B) {
	entities, take, restore := newCrowd(b)
	spare := slices.Clone(entities)
	var took [3]time.Duration
	for b.Loop() {
		for i, work := range [...]func(){func() { copy(spare, entities) }, take, restore} {
			began := time.Now()
			for range 20 {
				work()
			}
			took[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), "snapshot/copy")
	b.ReportMetric(float64(took[2])/float64(took[0]), "restore/copy")
}
