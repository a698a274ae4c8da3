package engine_test

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

// options is a scene in which F toggles fullscreen, Escape saves and leaves, and
// anything else becomes the control for jumping.
type options struct {
	save func(bindings []byte) error
	jump string
}

func (o *options) Update(u *engine.Update) {
	control, pressed := u.Input.AnyPressed()
	switch {
	case u.Replaying || !pressed:
	case control == platform.KeyEscape:
		text, err := u.Bindings().MarshalText()
		u.Fail(errors.Join(err, o.save(text), u.Send("close", nil)))
	case control == platform.KeyF:
		u.Settings.Fullscreen = !u.Settings.Fullscreen
	default:
		bindings := u.Bindings()
		bindings.Actions["jump"] = []platform.Control{control}
		u.Fail(u.Rebind(bindings))
		o.jump = u.Label(control)
	}
}

func (o *options) Step(t *engine.Tick) {
	for _, m := range t.Messages {
		if m.Name == "close" {
			t.Pop()
		}
	}
}

func (o *options) Draw(f *render.Frame) {
	f.Text("Jump: "+o.jump, mgl32.Vec2{20, 20}, 24, render.White)
}

func Example_options() {
	window, _ := headless.New(headless.Config{})
	save := func(bindings []byte) error {
		_, err := fmt.Printf("%s", bindings)
		return err
	}
	loop, _ := engine.New(window, nil, engine.Config{}, &options{save: save})
	for _, key := range []platform.Control{platform.KeyF, platform.KeyJ, platform.KeyEscape} {
		window.Send(platform.Event{Kind: platform.EventControl, Control: key, Value: 1})
		loop.Advance(1)
	}
	fmt.Println(window.Settings().Fullscreen, loop.Close())
	// Output:
	// isotick bindings 1
	// action jump = J
	// true <nil>
}
