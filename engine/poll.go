package engine

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

const defaultDeadZone = 0.2

// inputs brings all that comes from outside through the gate: the window's
// events and state, the bindings, and messages.
type inputs struct {
	window    platform.Window
	screen    render.Screen
	controls  *controls // takes the debug keys
	replaying bool      // nothing reaches the steps

	gate     gate.Gate
	bindings input.Bindings
	state    platform.State // as of the last poll
	viewport render.Viewport
	cursor   mgl32.Vec2 // in window units
}

// poll takes in the window's events. While the game is paused they reach only frames.
func (in *inputs) poll(options platform.Poll, paused bool) {
	if paused || in.replaying {
		in.gate.Shut()
	} else {
		in.gate.Open(false)
	}
	in.gate.Frame.Settle()
	moved := false
	for _, e := range in.window.Poll(options) {
		if e.Kind == platform.EventCursor {
			in.cursor, moved = e.Vec, true
		}
		if in.controls.isDebugKey(e) {
			in.controls.debugKey(e)
		} else {
			in.gate.Feed(e)
		}
	}
	if state := in.window.State(); moved || state != in.state {
		in.observe(state)
	}
}

// observe takes in the window's state, and where that puts the cursor.
func (in *inputs) observe(state platform.State) {
	in.state = state
	if !state.Hidden() { // A game never sees its screen shrink to nothing.
		in.viewport = in.screen.Fit(state.Size, state.Framebuffer)
		in.gate.Locate(in.viewport.Size(), in.viewport.FromWindow(in.cursor))
	}
}

func (in *inputs) send(name string, data []byte) error {
	if tape.Clip(name) != name {
		return fmt.Errorf("the name of message %.20q is longer than 1 KiB", name)
	}
	if in.replaying {
		return nil
	}
	if sent := in.gate.Step.Send(name, data); !sent {
		return fmt.Errorf("message %q does not fit: at most %d bytes can wait for a step", name, gate.MaxMessageBytes)
	}
	return nil
}

func (in *inputs) rebind(b input.Bindings) error {
	text, err := b.MarshalText()
	if err != nil {
		return err
	}
	in.bindings = b.Clone()
	in.gate.DeadZone = max(b.DeadZone, 0)
	if b.DeadZone == 0 {
		in.gate.DeadZone = defaultDeadZone
	}
	bound := &gate.Bindings{Text: text}
	nameControls(bound, in.bindings)
	in.gate.Frame.Bind(bound)
	in.gate.Step.Bind(bound)
	return nil
}

// nameControls fills in the gate's form of some bindings.
func nameControls(into *gate.Bindings, b input.Bindings) {
	into.Actions, into.Axes = map[string]gate.Binding{}, map[string]gate.Binding{}
	for name, controls := range b.Actions {
		into.Actions[name] = gate.Binding{Positive: controls}
	}
	for name, axis := range b.Axes {
		into.Axes[name] = gate.Binding(axis)
	}
}
