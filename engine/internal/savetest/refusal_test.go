package savetest

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

// These tests are of games that would lose something in silence, and of what finds them.

type hookless struct{ steps int }

func (h *hookless) Step(*engine.Tick) { h.steps++ }

// A replacer gives Keep the pointer that is in its field.
type replacer struct {
	world *levelData
	keep  func(*replacer, *engine.State)
}

func (r *replacer) State(s *engine.State) { r.keep(r, s) }

func TestWhatASaveOrASnapshotWouldLeaveOutIsRefused(t *testing.T) {
	for want, newSystem := range map[string]func() engine.System{
		"no State hook": func() engine.System { return &hookless{} },
		"state field all: Keep was given what world pointed at": func() engine.System {
			return &replacer{&levelData{}, func(r *replacer, s *engine.State) { s.Keep("all", r.world) }}
		},
		"state field part: Keep was given what world pointed at": func() engine.System {
			return &replacer{&levelData{}, func(r *replacer, s *engine.State) { s.Keep("part", &r.world.width) }}
		},
	} {
		spoilt := func(t testing.TB) *process {
			system := newSystem()
			p := launch(t, none, system)
			if r, ok := system.(*replacer); ok {
				must(t, p.save("slot"))
				r.world = &levelData{}
			}
			return p
		}
		refused(t, spoilt(t).save("slot"), want)
		refused(t, failureOf(t, func(t testing.TB) { spoilt(t).step(func(t *engine.Tick) { t.Snapshot() }) }), want)
	}
}

// A busyReplacer may have other goroutines at its fields: it has a lock, or starts a job.
type busyReplacer[Lock any] struct {
	lock        Lock
	world, next *levelData
}

func (r *busyReplacer[Lock]) State(s *engine.State) { s.Keep("world", r.world) }

func (r *busyReplacer[Lock]) Start(t *engine.Tick) error {
	if _, locked := any(&r.lock).(sync.Locker); !locked {
		t.Go(func(context.Context) error { r.next = &levelData{}; return nil })
	}
	return nil
}

func TestAReplacedVariableIsRefusedInASystemThatOtherGoroutinesUse(t *testing.T) {
	locked, working := &busyReplacer[sync.Mutex]{world: &levelData{}}, &busyReplacer[int]{world: &levelData{}}
	for system, world := range map[engine.System]**levelData{locked: &locked.world, working: &working.world} {
		p := launch(t, none, system)
		must(t, p.save("slot"))
		*world = &levelData{}
		refused(t, p.save("slot"), "world has been replaced")
	}
}

// A gambler keeps a library's state, which makes its own copy.
type gambler struct{ dice *rand.PCG }

func (g *gambler) State(s *engine.State) { s.KeepEncoded("luck", g.dice) }

func TestAReplacedLibraryIsRefused(t *testing.T) {
	game := &gambler{rand.NewPCG(1, 2)}
	p := launch(t, none, game)
	must(t, p.save("slot"))
	game.dice = rand.NewPCG(3, 4)
	refused(t, p.save("slot"), "state field luck", "dice has been replaced")
}

func TestAStateTooLargeToSaveIsRefusedWithoutBeingCopied(t *testing.T) {
	huge := make([]byte, 400<<20) // Its pages are never touched.
	for want, system := range map[string]engine.System{
		"state field v: with it, the state takes more than the limit of 256 MiB": boxOf(huge),
		"limit of 16 MiB": boxOf(strings.Repeat("x", 17<<20)),
	} {
		p := launch(t, none, system)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, p.save("slot"), want)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
			t.Errorf("the refusal took %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
	}
}

// A scorer does in each step whatever it is given.
type scorer struct {
	kept   struct{ held any }
	score  int
	tables struct{ rows map[string][]item }
	cache  int `state:"-"`
	step   func(*scorer, *engine.Tick)
}

func (s *scorer) State(state *engine.State) { state.Keep("kept", &s.kept) }
func (s *scorer) Step(t *engine.Tick)       { s.step(s, t) }

func TestTheSyncTestNamesWhatASaveWouldLose(t *testing.T) {
	tuned := &item{}
	run := func(step func(*scorer, *engine.Tick)) error {
		s := &scorer{step: step}
		s.tables.rows = map[string][]item{"loot": {{}, {}}}
		return failureOf(t, func(t testing.TB) {
			launch(t, engine.Config{SyncTest: 8, Names: map[string]any{"axe": tuned}}, s).Run(20)
		})
	}
	refused(t, run(func(s *scorer, _ *engine.Tick) { s.score += 10 }), `system "scorer"`, "the field score, which is not state")
	refused(t, run(func(s *scorer, _ *engine.Tick) { s.tables.rows["loot"][1].damage++ }), "tables.rows[loot][1].damage")
	refused(t, run(func(s *scorer, _ *engine.Tick) { s.tables.rows["new"] = nil }), "tables.rows,")
	refused(t, run(func(s *scorer, _ *engine.Tick) { s.kept.held = tuned; tuned.damage++ }), "axe")
	refused(t, run(func(s *scorer, t *engine.Tick) {
		if s.kept.held = nil; t.N == 12 {
			s.kept.held = levelData{}
		}
	}), "tick 12", "holds a levelData", "State.Types")
	must(t, run(func(s *scorer, _ *engine.Tick) { s.cache++ }))
}

func TestARecordedGamePlaysOnWhenAClosureAppears(t *testing.T) {
	newGame := func() []engine.System {
		return []engine.System{&climber{}, &scorer{step: func(s *scorer, t *engine.Tick) {
			if t.N == 5 {
				s.kept.held = func() int { return s.score }
			}
		}}}
	}
	var recording bytes.Buffer
	p := launch(t, engine.Config{Record: &recording}, newGame()...)
	p.Run(20)
	want := p.Loop.Hash()
	if p.Close(); len(p.warnings) != 1 {
		t.Fatalf("the warnings are %v", p.warnings)
	}
	refused(t, p.warnings[0], `"scorer" is not checked`, "kept.held")
	if got := enginetest.Replay(t, &recording, engine.Config{Name: "game"}, newGame()...); got != want {
		t.Errorf("the replay ends on %x, and the run on %x", got, want)
	}
}

func TestTheKitFindsWhatALoadWouldGetWrong(t *testing.T) {
	check := func(names map[string]any, step func(*scorer, *engine.Tick)) error {
		newGame := func() enginetest.Setup {
			newSystems := func(*engine.Tick, []string) []engine.System {
				return []engine.System{&scorer{step: step}, boxOf(0, item{})}
			}
			return enginetest.Setup{Config: engine.Config{Names: names}, First: newSystems(nil, nil), NewSystems: newSystems}
		}
		script := func(g *enginetest.Game, tick int) { g.Tilt(platform.KeyA, float32(tick/7%2)) }
		return failureOf(t, func(t testing.TB) { enginetest.SaveAndLoad(t, newGame, script, 40, 3, 9, 14) })
	}
	must(t, check(nil, func(s *scorer, t *engine.Tick) {
		key := t.Input.Control(platform.KeyA)
		s.kept.held = fmt.Sprint(s.kept.held, key.Held, key.Presses, t.Rand.IntN(9))
	}))
	refused(t, check(nil, func(s *scorer, _ *engine.Tick) { s.score++; s.kept.held = s.score }), `save at tick 3, system "scorer" differs at tick 4`)
	wield := func(s *scorer, _ *engine.Tick) { s.kept.held = sword }
	refused(t, check(nil, wield), "kept.held", "Config.Names")
	must(t, check(map[string]any{"sword": sword}, wield))
}

func TestTheKitLoadsAFolderOfSaves(t *testing.T) {
	check := func(folder string, newSystems func(*engine.Tick, []string) []engine.System) error {
		return failureOf(t, func(t testing.TB) {
			enginetest.LoadAll(t, func() enginetest.Setup {
				c := new(run).configure(engine.Config{})
				return enginetest.Setup{Config: c, First: []engine.System{&sign{}}, NewSystems: newSystems}
			}, folder)
		})
	}
	must(t, check("testdata", newSystems))
	refused(t, check("testdata", func(*engine.Tick, []string) []engine.System { return nil }), `named "cave"`)
	refused(t, check(t.TempDir(), newSystems), "found no saves")
}

func TestTheKitPassesTheCave(t *testing.T) {
	newGame := func() enginetest.Setup {
		return enginetest.Setup{Config: new(run).configure(engine.Config{Seed: 2}), First: []engine.System{&cave{}}, NewSystems: newSystems}
	}
	script := func(g *enginetest.Game, tick int) { g.Tilt(platform.KeyA+platform.Control(tick%3), float32(tick/5%2)) }
	enginetest.SaveAndLoad(t, newGame, script, 90, 1, 20, 33, 70)
}
