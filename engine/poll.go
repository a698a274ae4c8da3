package engine

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/playback"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const defaultDeadZone = 0.2

// inputs brings all that comes from outside through the gate: the window's
// events and state, the bindings, and messages.
type inputs struct {
	window   platform.Window
	screen   render.Screen
	controls *controls // takes the debug keys
	schedule *schedule.Schedule
	warner   platform.Warner // the window, if it is one
	warn     func(error)

	gate     gate.Gate
	mail     mailbox
	bindings input.Bindings
	state    platform.State // as of the last poll
	viewport render.Viewport
	cursor   mgl32.Vec2 // in window units
}

// poll takes in the window's events. They reach the steps only if toSteps is set.
func (in *inputs) poll(options platform.Poll, toSteps bool) {
	in.gate.Flush()
	if toSteps {
		in.gate.Open(false)
	} else {
		in.gate.Shut()
	}
	in.gate.Frame.Settle()
	polled := in.window.Now()
	events := in.window.Poll(options)
	if options.Wait > 0 {
		polled = in.window.Now()
	}
	moved, refused := false, 0
	for _, e := range events {
		in.controls.debugKey(e)
		switch {
		case e.Kind == platform.EventCursor:
			in.cursor, moved = e.Vec, true
			if e.At != 0 && !in.state.Hidden() {
				in.gate.Point(in.viewport.FromWindow(e.Vec), e.At)
			}
		case !in.controls.hides(e):
			if taken := in.gate.Feed(e); !taken {
				refused++
			}
		}
	}
	in.gate.Polled(polled)
	if refused > 0 {
		in.warn(fmt.Errorf("%d dropped files were left out: the paths of one drop must fit in 1 MiB", refused))
	}
	if state := in.window.State(); moved || state != in.state {
		in.observe(state)
	}
}

// deliver gives the step that is about to run the messages that wait, and its share
// of the frame's events.
func (in *inputs) deliver(rate timing.Rate) {
	s := in.schedule
	in.mail.deliver(in.gate.Step.Contents())
	turn := gate.Turn{StepsLeft: s.StepsLeft(), Speed: 1}
	if s.Timed() {
		turn.Shown, turn.Speed = in.gate.SincePoll(s.StepTime()), s.Speed().Float()
	} else {
		// With no clock, the steps lead up to the poll, and each is seen as it ends.
		turn.Shown = -time.Duration(turn.StepsLeft) * rate.Period()
		in.gate.SetSpan(rate.Period() - turn.Shown)
	}
	in.gate.Deliver(turn)
}

// observe takes in the window's state, and where that puts the cursor.
func (in *inputs) observe(state platform.State) {
	in.state = state
	in.schedule.Observe(state)
	if !state.Hidden() { // A game never sees its screen shrink to nothing.
		in.viewport = in.screen.Fit(state.Size, state.Framebuffer)
		in.gate.Locate(in.viewport.Size(), in.viewport.FromWindow(in.cursor))
	}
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
	playback.FillBindings(bound, b)
	in.gate.Frame.Contents().Bindings, in.gate.Step.Contents().Bindings = bound, bound
	return nil
}
