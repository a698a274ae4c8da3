package engine

import (
	"errors"
	"image"
	"slices"

	"github.com/isotick/isotick/platform"
)

// Window describes the window as of this frame's poll: its size, its position and
// the monitor that it is on.
func (u *Update) Window() platform.State {
	state := u.loop.inputs.state
	if state.Monitor == 0 && len(u.Monitors()) == 1 {
		state.Monitor = 1
	}
	return state
}

// SetWindowSize asks for a size in window units. The system may refuse or take a
// few frames, and [Update.Window] tells what came of it. A fullscreen window takes
// the size when it leaves fullscreen. The error is for a size that is out of range.
func (u *Update) SetWindowSize(size image.Point) error {
	if size == (image.Point{}) { // In a Config, this would mean the default.
		return errors.New("window size 0x0 is out of range: each side must be at least 1")
	}
	if _, err := (platform.Config{Width: size.X, Height: size.Y}).Size(); err != nil {
		return err
	}
	u.loop.controls.asked.size = size
	return nil
}

// SetWindowPosition asks for the top left corner of the picture to be at a point
// of the desktop. It does nothing on Wayland.
func (u *Update) SetWindowPosition(position image.Point) {
	asked := &u.loop.controls.asked
	asked.position, asked.hasPosition = position, true
}

// A placement is what a frame's Update hooks have asked of the window's bounds.
type placement struct {
	size        image.Point // zero if none was asked for
	position    image.Point
	hasPosition bool
}

// send passes the placement on to a window that can take it.
func (p placement) send(window platform.Window, least image.Point) (err error) {
	w, ok := window.(platform.Placer)
	if ok && p.size != (image.Point{}) {
		err = w.SetSize(image.Pt(max(p.size.X, least.X), max(p.size.Y, least.Y)))
	}
	if ok && p.hasPosition {
		w.SetPosition(p.position)
	}
	return err
}

// Monitors lists the monitors, the primary one first. [Settings.Monitor] counts
// them from 1. The list is empty if the window cannot tell, and must not be changed.
func (u *Update) Monitors() []platform.Monitor {
	if w, ok := u.loop.window.(platform.Placer); ok {
		return slices.Clip(w.Monitors())
	}
	return nil
}

// Clipboard returns the clipboard's text, or "" if there is none. It may wait for
// the program that copied the text, so ask only when the player pastes. If a step
// needs the text, pass it on with [Update.Send].
func (u *Update) Clipboard() string {
	if w, ok := u.loop.window.(platform.Clipboard); ok {
		return w.Clipboard()
	}
	return ""
}

// SetClipboard puts text on the clipboard.
func (u *Update) SetClipboard(text string) {
	if w, ok := u.loop.window.(platform.Clipboard); ok {
		w.SetClipboard(text)
	}
}

// Consume keeps what some controls did in this frame from the steps, so that a
// click on a button does not also fire the gun. Steps see no press, and nothing
// of its hold, repeats, characters or release. A hold that they already know of
// goes on. For the wheel, they miss this frame's turning.
//
// Update hooks that run later in this frame see no press either. Later frames see
// the hold and the release as usual, so a slider can be dragged.
func (u *Update) Consume(controls ...platform.Control) {
	for _, c := range controls {
		u.loop.inputs.gate.Consume(c)
	}
}

// ConsumeDevice is [Update.Consume] for every control of a kind of device, and for
// the keyboard also for all text. Call it in every frame in which a text field has
// the focus, or the pointer is over a panel.
func (u *Update) ConsumeDevice(d platform.Device) { u.loop.inputs.gate.ConsumeDevice(d) }

// passOnWarnings tells the game of what the window has noticed.
func (in *inputs) passOnWarnings() {
	if in.warner != nil {
		for _, warning := range in.warner.Warnings() {
			in.warn(errors.New(string(warning)))
		}
	}
}
