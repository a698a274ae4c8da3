package engine

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
)

// An Update is what per-frame code sees and controls. None of it is recorded,
// but for Send and Rebind: during a replay it shows the viewer's own input. It
// is valid only during the hook that was given it.
type Update struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	// Delta is the real time that this frame stands for, without jitter. Pause
	// and speed do not affect it.
	Delta time.Duration
	// Input is what happened since the frame before.
	Input *input.State
	// Size is the size of the screen, in the units that the game draws in.
	Size mgl32.Vec2
	// Replaying is whether steps are playing a recording. What they do then is
	// somebody else's past, and should not be saved as the viewer's own.
	Replaying bool
	// Settings may be changed in place. A change takes effect with the next
	// frame, and a value out of range ends the run.
	Settings *Settings

	loop *Loop
	handle
}

// Send passes data to the next step, as one of its [Tick.Messages]. It is the
// way into the game for anything from outside: a choice in a menu, the angle of
// a mouse-look camera, pasted text, a network packet. The data is copied and
// recorded. During a replay Send does nothing, and steps get what was recorded.
//
// Unlike the rest of Update, Send may be called from any goroutine, and after the
// hook has returned. The top scene and the global systems get the message, and a
// covered scene does not.
//
// Messages wait through a pause. Send returns an error, and sends nothing, if
// more than 1 MiB would be waiting, or if the name is longer than 1 KiB.
func (u *Update) Send(name string, data []byte) error {
	return u.loop.inputs.mail.send(name, data)
}

// Label returns what to call a control on screen. For a key that types a
// character, it is that character in the player's layout, if the window knows it.
func (u *Update) Label(c platform.Control) string {
	if w, ok := u.loop.window.(interface{ Label(platform.Control) string }); ok {
		return w.Label(c)
	}
	return c.String()
}

// Bindings returns a copy of the bindings in force.
func (u *Update) Bindings() input.Bindings { return u.loop.inputs.bindings.Clone() }

// Rebind replaces the bindings, at once for frames and from the next step. After
// an error they are unchanged.
func (u *Update) Rebind(b input.Bindings) error { return u.loop.inputs.rebind(b) }

// StepOnce runs a single step in this frame, if the game is paused. That step
// sees a press of each control that has gone down since the last, and is held.
func (u *Update) StepOnce() { u.loop.schedule.StepOnce() }

// SetTitle changes the window's title.
func (u *Update) SetTitle(title string) { u.loop.controls.title = title }

// Stats returns the loop's figures, as [Loop.Stats] does.
func (u *Update) Stats() Stats { return u.loop.Stats() }

// Quit ends the run before any further step.
func (u *Update) Quit() { u.loop.run.End() }

// Fail ends the run when this hook returns, with a [SystemError] that wraps err.
// A nil err does nothing.
func (u *Update) Fail(err error) { u.loop.caller.blame(err) }
