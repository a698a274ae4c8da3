package input_test

import (
	"fmt"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
)

func defaults() input.Bindings {
	return input.Bindings{
		Actions: map[string][]platform.Control{"jump": {platform.KeySpace, platform.PadA}},
		Axes: map[string]input.Axis{"move": {
			Negative: []platform.Control{platform.KeyLeft, platform.PadLeftStickLeft},
			Positive: []platform.Control{platform.KeyRight, platform.PadLeftStickRight},
		}},
	}
}

type hero struct{ x, jumps float32 }

func (h *hero) Step(t *engine.Tick) {
	h.x += 240 * t.Input.Axis("move") * t.DT
	if t.Input.Action("jump").Pressed() {
		h.jumps++
	}
}

func Example() {
	window, _ := headless.New(headless.Config{})
	player := new(hero)
	loop, _ := engine.New(window, nil, engine.Config{Bindings: defaults()}, player)
	for _, key := range []platform.Control{platform.KeySpace, platform.KeyRight} {
		window.Send(platform.Event{Kind: platform.EventControl, Control: key, Value: 1})
	}
	loop.Advance(3)
	fmt.Println(*player, loop.Close())
	// Output: {12 1} <nil>
}

func ExampleBindings_UnmarshalText() {
	bindings := defaults()
	if err := bindings.UnmarshalText([]byte("action jump = W, MouseLeft")); err != nil {
		fmt.Println(err)
	}
	text, _ := bindings.MarshalText()
	fmt.Printf("%s", text)
	// Output:
	// isotick bindings 1
	// action jump = W MouseLeft
	// axis move = Left PadLeftStickLeft / Right PadLeftStickRight
}
