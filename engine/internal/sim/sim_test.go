package sim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/platform"
)

// script is a system that logs its hooks, and does what a test gives it to do.
type script struct {
	name  string
	log   *[]string
	start func()
	step  func()
	sum   uint64
}

func (s *script) run(hook string, action func()) {
	*s.log = append(*s.log, s.name+"."+hook)
	if action != nil {
		action()
	}
}

func (s *script) Start()          { s.run("start", s.start) }
func (s *script) Step()           { s.run("step", s.step) }
func (s *script) Stop()           { s.run("stop", nil) }
func (s *script) Revive()         { s.run("revive", nil) }
func (s *script) StartAgain()     {}
func (s *script) ListStateAgain() {}
func (s *script) Hash() uint64    { return s.sum }

type rig struct {
	*Sim
	t   *testing.T
	log []string
}

func (r *rig) system(name string) (*script, []*Member) {
	s := &script{name: name, log: &r.log}
	return s, []*Member{{Hooks: s, Name: name, Steps: true, Hashes: true}}
}

// step runs a step with no input, and checks which hooks it called.
func (r *rig) step(want string) {
	r.t.Helper()
	r.log = nil
	r.Step(new(gate.Input))
	if got := strings.Join(r.log, " "); got != want {
		r.t.Errorf("tick %d ran %q, want %q", r.Ticks(), got, want)
	}
}

func TestACoveredSceneStandsStill(t *testing.T) {
	r := &rig{t: t}
	game, first := r.system("game")
	menu, second := r.system("menu")
	_, global := r.system("global")
	r.Sim = New(Config{Global: global, First: first})
	r.step("global.start game.start")
	game.step = func() { r.Request(PushOver, second) }
	r.step("game.step global.step menu.start")
	r.step("menu.step global.step")
	if below := r.Stack()[0]; below.Clock() != 1 || r.Motion(below) != AtEnd || len(r.Visible()) != 2 {
		t.Errorf("the covered scene is at %d, with motion %v, with %d scenes visible", below.Clock(), r.Motion(below), len(r.Visible()))
	}
	game.step, menu.step = nil, func() { r.Request(Pop, nil) }
	r.step("menu.step global.step menu.stop")
	r.step("game.step global.step")
	if r.Top().Clock() != 2 || r.Global().Clock() != 4 {
		t.Errorf("the clocks are %d and %d, want 2 and 4", r.Top().Clock(), r.Global().Clock())
	}
	r.log = nil
	r.Close()
	if got := fmt.Sprint(r.log); got != "[game.stop global.stop]" {
		t.Errorf("Close ran %s", got)
	}
}

func TestNothingStartsOrStepsAfterAHalt(t *testing.T) {
	r := &rig{t: t}
	a, first := r.system("a")
	_, second := r.system("b")
	_, third := r.system("c")
	r.Sim = New(Config{First: append(first, second...)})
	r.step("a.start b.start")
	a.step = func() { r.Request(Add, third); r.Halt() }
	r.step("a.step")
}

// Inputs are taken from a gate and kept. Given again in any order, each shows
// exactly what it showed the first time.
func TestAnInputCanBeKeptAndGivenAgain(t *testing.T) {
	r := &rig{t: t}
	game, first := r.system("game")
	r.Sim = New(Config{First: first})
	r.step("game.start")
	keys := []platform.Control{platform.KeyA, platform.KeyB, platform.PadA.On(2)}
	var seen string
	game.step = func() {
		v := &r.Input
		seen = fmt.Sprint(v.Merge(0, keys[0]), v.Merge(0, keys[1]), v.Merge(0, platform.PadA), v.Contents().Text, v.Contents().Messages.All())
	}

	g, taken := new(gate.Gate), new(gate.Input)
	g.Open(false)
	kept, saw := make([]gate.Input, 40), make([]string, 40)
	for i := range kept {
		g.Feed(platform.Event{Kind: platform.EventControl, Control: keys[i%3], Value: float32(i / 4 % 2)})
		g.Feed(platform.Event{Kind: platform.EventText, Rune: 'a' + rune(i)})
		g.Step.Contents().Messages.Add("count", fmt.Append(nil, i))
		v := &g.Step
		want := fmt.Sprint(v.Merge(0, keys[0]), v.Merge(0, keys[1]), v.Merge(0, platform.PadA), v.Contents().Text, v.Contents().Messages.All())
		g.Step.Take(taken)
		kept[i].Set(taken)
		r.Step(taken)
		if seen != want {
			t.Fatalf("step %d saw %s, and the gate held %s", i, seen, want)
		}
		saw[i] = seen
	}
	for n := range kept {
		i := n * 7 % len(kept)
		r.Step(&kept[i])
		if seen != saw[i] {
			t.Errorf("input %d showed %s again, and %s at first", i, seen, saw[i])
		}
	}
}

func TestTheSeedDecidesTheHashes(t *testing.T) {
	run := func(seed uint64) uint64 {
		r := &rig{t: t}
		game, first := r.system("game")
		game.step = func() { game.sum = Mix(game.sum, r.Rand.Uint64()) }
		r.Sim = New(Config{Seed: seed, First: first})
		for range 10 {
			r.Step(new(gate.Input))
		}
		return r.Hash().Total()
	}
	if first, again, other := run(1), run(1), run(2); first != again || first == other {
		t.Errorf("seed 1 gives %x and then %x, and seed 2 gives %x", first, again, other)
	}
}
