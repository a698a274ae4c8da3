// Package platform says what the engine needs from the outside world: a
// [Window] with a clock, the [Event] values that it delivers, and the
// [Control] names of keys, mouse buttons and gamepad parts.
//
// A game uses this package for control names such as [KeySpace]. The two
// windows are in the packages desktop (GLFW) and headless (a virtual display).
package platform

import (
	"fmt"
	"image"
	"time"

	"github.com/isotick/isotick/timing"
)

// A Window is a surface to present frames on, its input devices and the clock
// that times it. All methods are called from the goroutine that opened it.
//
// The interface will not gain methods. New abilities arrive as fields of
// [Poll], [State] and [Settings], which an implementation may ignore, or as
// optional methods. The engine uses two of those: Label(Control) string names a
// key in the user's layout, and Shown() timing.Reading tells when the last frame
// appears.
type Window interface {
	// Counter describes the readings that Now returns.
	Counter() timing.Counter
	// Now reads the clock.
	Now() timing.Reading
	// Sleep waits for d, as precisely as the system allows.
	Sleep(d time.Duration)
	// Poll returns the events since the last call, oldest first, and brings
	// State up to date. The slice is valid until the next call.
	Poll(Poll) []Event
	// State describes the window as of the last Poll. It is cheap.
	State() State
	// Apply changes the window's settings.
	Apply(Settings) error
	// Swap presents what was drawn. With vsync it normally blocks until the
	// display has room for another frame.
	Swap()
	// Close restores the desktop and frees the window. It may be called twice.
	Close() error
}

// Poll holds the options of [Window.Poll].
type Poll struct {
	// Wait is how long to block if no event is waiting.
	Wait time.Duration
	// Redraw, if set, is called when the system holds the thread inside Poll,
	// as Windows and macOS do during a resize, and wants a new picture. It may
	// call State and Swap.
	Redraw func()
}

// State is what the user and the system have done to a window.
type State struct {
	// Size is in window units, which look equally large on any display.
	Size image.Point
	// Framebuffer is the size in pixels. It is larger than Size under HiDPI.
	Framebuffer image.Point
	// Refresh is the rate that the window's monitor reports, or zero. It is a
	// hint: it may be rounded or simply wrong.
	Refresh timing.Rate
	// Focused is whether the keyboard's input goes to this window.
	Focused bool
	// Minimized is whether the window is iconified.
	Minimized bool
	// Closing is whether the user has asked for the window to close.
	Closing bool
}

// Hidden reports whether nothing drawn could be seen: the window is minimized
// or has no pixels.
func (s State) Hidden() bool {
	return s.Minimized || s.Framebuffer.X <= 0 || s.Framebuffer.Y <= 0
}

// Settings are the properties of a window that a program can change at any
// time. The zero value is a plain window with vsync.
type Settings struct {
	Title string
	// Fullscreen covers the window's monitor, in the desktop's video mode.
	Fullscreen bool
	// NoVsync asks for swaps that do not wait for the display.
	NoVsync bool
	Cursor  Cursor
}

// Cursor says how a window treats the mouse pointer.
type Cursor uint8

// The cursor modes.
const (
	// CursorVisible is the system's ordinary pointer.
	CursorVisible Cursor = iota
	// CursorHidden is invisible over the window, and free to leave it.
	CursorHidden
	// CursorCaptured is invisible and held in place. The mouse reports only
	// motion, without acceleration where the system allows.
	CursorCaptured
)

// Config describes a window to open.
type Config struct {
	// Width and Height are in window units. Zero for both means 1280×720.
	Width, Height int
	// FixedSize keeps the user from resizing the window.
	FixedSize bool
	// Invisible opens a window that is never shown, for its GL context.
	Invisible bool
	Settings
}

// maxSide is the largest framebuffer side that GL 4.1 guarantees.
const maxSide = 16384

// Size returns the size that c asks for, or an error if it is out of range.
func (c Config) Size() (image.Point, error) {
	if c.Width == 0 && c.Height == 0 {
		return image.Pt(1280, 720), nil
	}
	if min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > maxSide {
		return image.Point{}, fmt.Errorf("window size %dx%d is out of range: Width and Height must be from 1 to %d", c.Width, c.Height, maxSide)
	}
	return image.Pt(c.Width, c.Height), nil
}
