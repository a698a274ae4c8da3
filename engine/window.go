package engine

import (
	"errors"
	"image"
	"slices"

	"github.com/isotick/isotick/platform"
)

// Window describes the window as of this frame's poll: its size, its position and
// the monitor that it is on.
func (u *Update) Window() platform.State { return u.loop.inputs.state }

// SetWindowSize asks for a size in window units. The system may refuse or take a
// few frames, and [Update.Window] tells what came of it. A fullscreen window takes
// the size when it leaves fullscreen. The error is for a size that is out of range.
func (u *Update) SetWindowSize(size image.Point) error {
	size, err := platform.Config{Width: size.X, Height: size.Y}.Size()
	if w, ok := u.loop.window.(platform.Placer); ok && err == nil {
		least := u.Settings.MinSize
		err = w.SetSize(image.Pt(max(size.X, least.X), max(size.Y, least.Y)))
	}
	return err
}

// SetWindowPosition asks for the top left corner of the picture to be at a point
// of the desktop. It does nothing on Wayland.
func (u *Update) SetWindowPosition(position image.Point) {
	if w, ok := u.loop.window.(platform.Placer); ok {
		w.SetPosition(position)
	}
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
	if w, ok := in.window.(platform.Warner); ok {
		for _, warning := range w.Warnings() {
			in.warn(errors.New(warning))
		}
	}
}
