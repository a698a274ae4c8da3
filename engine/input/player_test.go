package input_test

import (
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
)

// crowd notes what each of three players did in the last step.
type crowd struct {
	jumps [3]int
	moves [3]float32
}

func (c *crowd) Step(t *engine.Tick) {
	for i := range c.jumps {
		p := t.Input.Player(i + 1)
		c.jumps[i], c.moves[i] = p.Action("jump").Presses, p.Axis("move")
	}
}

func TestEachPlayerHasItsOwnControls(t *testing.T) {
	type controls = []platform.Control
	var got crowd
	g := enginetest.New(t, engine.Config{Bindings: input.Bindings{
		Actions: map[string]controls{"jump": {platform.KeySpace, platform.PadA, platform.PadB.On(3)}},
		Axes: map[string]input.Axis{
			"move":    {Negative: controls{platform.KeyA, platform.PadX}, Positive: controls{platform.KeyD}},
			"p2.move": {Negative: controls{platform.KeyLeft}, Positive: controls{platform.KeyRight}},
		},
	}}, &got)
	for control, want := range map[platform.Control]crowd{
		platform.KeySpace:   {jumps: [3]int{1, 0, 0}},
		platform.PadA.On(1): {jumps: [3]int{1, 0, 0}},
		platform.PadA.On(2): {jumps: [3]int{0, 1, 0}},
		platform.PadB.On(2): {},
		platform.PadB.On(3): {jumps: [3]int{0, 0, 1}},
		platform.KeyD:       {moves: [3]float32{1, 0, 0}},
		platform.KeyLeft:    {moves: [3]float32{0, -1, 0}},
		platform.PadX.On(2): {}, // player 2 has a binding of its own
		platform.PadX.On(3): {moves: [3]float32{0, 0, -1}},
	} {
		g.Press(control)
		if g.Run(1); got != want {
			t.Errorf("%v gives %v, not %v", control, got, want)
		}
		g.Release(control)
	}
	if n := testing.AllocsPerRun(10, func() { g.Run(1) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
