package platform

import (
	"image"

	"github.com/isotick/isotick/timing"
)

// A Presenter is a [Window] that can ask the system when frames were shown.
type Presenter interface {
	// Presented returns what has become known since the last call, oldest
	// first. It does not wait, and the slice is valid until the next call.
	// Reports are passed on as the system gave them: they may be late, missing
	// or absurd, and many systems give none.
	Presented() []Presentation
}

// A Presentation is the system's report of a frame or a refresh. Its time is on the
// window's clock.
type Presentation = timing.Presentation

// A Placer is a [Window] that a program can resize and move. The system may
// refuse or take a few frames, and [State] tells what came of it. A fullscreen
// window takes its new size and position when it leaves fullscreen.
type Placer interface {
	// SetSize asks for a size in window units. The error is for one that is out
	// of range, as in [Config].
	SetSize(size image.Point) error
	// SetPosition asks for a [State.Position]. It does nothing on Wayland.
	SetPosition(position image.Point)
	// Monitors lists the monitors, the primary one first. It is cheap, and the
	// slice must not be changed.
	Monitors() []Monitor
}

// A Monitor is one of the desktop's screens.
type Monitor struct {
	// Name is for the player to read. Two monitors may share one.
	Name string
	// Bounds is in the desktop's coordinates, and WorkArea is the part of it
	// that task bars and docks leave free.
	Bounds, WorkArea image.Rectangle
	// Scale is the number of pixels to a window unit.
	Scale float32
	// Refresh is a hint, like [State.Refresh].
	Refresh timing.Rate
}

// A Clipboard is a [Window] that reaches the system's clipboard.
type Clipboard interface {
	// Clipboard returns the clipboard's text, or "" if it holds none. It may
	// wait for the program that copied the text.
	Clipboard() string
	SetClipboard(text string)
}

// A Warner is a [Window] that notices trouble which need not stop a game, such
// as a gamepad that it has no mapping for.
type Warner interface {
	// Warnings returns those that have arisen since the last call. It is cheap.
	Warnings() []Warning
}

// A Warning is one line of text. It is a type of its own so that no window is a
// [Warner] by accident.
type Warning string
