// Package platform says what the engine needs from the outside world: a
// [Window] with a clock, the [Event] values that it delivers, and the
// [Control] names of keys, mouse buttons and gamepad parts.
//
// A game uses this package for control names such as [KeySpace]. The two
// windows are in the packages desktop (GLFW) and headless (a virtual display).
package platform

import (
	"errors"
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
// optional methods. The engine looks for those of [Presenter], [Placer],
// [Clipboard] and [Warner], and for two more: Label(Control) string names a key
// in the user's layout, and Shown() timing.Reading tells when the last frame
// appears on a virtual display.
type Window interface {
	// Counter describes the readings that Now returns.
	Counter() timing.Counter
	// Now reads the clock. Unlike the other methods, it is also called from other
	// goroutines, such as the sound device's.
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
	// Position is the top left corner of the picture, in the desktop's
	// coordinates. It is zero on Wayland, which does not tell.
	Position image.Point
	// Monitor is the number of the monitor that shows most of the window,
	// counting [Placer.Monitors] from 1, or zero if that is unknown.
	Monitor int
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
	// Fullscreen covers a monitor. It asks for the desktop's video mode, but on
	// a Retina Mac only Borderless is sure to leave the mode alone.
	Fullscreen bool
	// NoVsync asks for swaps that do not wait for the display.
	NoVsync bool
	Cursor  Cursor
	// Borderless removes the window's frame. With Fullscreen, an ordinary
	// window covers the monitor, and stays there when it loses the focus.
	Borderless bool
	// Monitor chooses a monitor, counting [Placer.Monitors] from 1. Fullscreen
	// covers it, and a window moves to its middle when the choice changes.
	// Zero, or a monitor that is not there, means the one that the window is on.
	Monitor int
	// MinSize is the smallest size, in window units, that the user can give the
	// window. Zero sets no limit.
	MinSize image.Point
	// Icon is for the title bar and the task bar. Nil means the system's own.
	// macOS and Wayland take the icon from the installed application instead.
	Icon *Icon
	// CursorShape is the look of a visible pointer, unless CursorIcon is set.
	CursorShape CursorShape
	CursorIcon  *Icon
	// GamepadMappings describes gamepads that the window does not know, one to a
	// line, in the format of SDL's gamecontrollerdb.txt. A mapping stays until
	// the window closes. The player's SDL_GAMECONTROLLERCONFIG overrides it.
	GamepadMappings string
}

// An Icon is a picture for a window or its pointer. A window reads it when the
// setting points to another Icon, and does not notice changes to this one.
type Icon struct {
	// Image has sides of 1 to 1,024 pixels.
	Image image.Image
	// Hotspot is the pixel of a cursor that points, from the top left.
	Hotspot image.Point
}

// maxIconSide is the largest icon that any system shows.
const maxIconSide = 1024

func (i *Icon) validate(field string) error {
	if i == nil {
		return nil
	}
	if i.Image == nil {
		return fmt.Errorf("%s has no Image", field)
	}
	size := i.Image.Bounds().Size()
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxIconSide {
		return fmt.Errorf("%s is %dx%d: its sides must be from 1 to %d", field, size.X, size.Y, maxIconSide)
	}
	if !i.Hotspot.In(image.Rectangle{Max: size}) {
		return fmt.Errorf("%s has its Hotspot at %v, outside its %dx%d pixels", field, i.Hotspot, size.X, size.Y)
	}
	return nil
}

// Validate returns an error that names a setting that is out of range.
func (s Settings) Validate() error {
	switch {
	case s.Cursor > CursorCaptured:
		return fmt.Errorf("cursor mode %d is unknown: use CursorVisible, CursorHidden or CursorCaptured", s.Cursor)
	case s.CursorShape > ShapeResizeY:
		return fmt.Errorf("CursorShape %d is unknown: use a constant such as ShapeHand", s.CursorShape)
	case s.Monitor < 0:
		return fmt.Errorf("the Monitor setting is %d: monitors count from 1, and 0 is the window's own", s.Monitor)
	case min(s.MinSize.X, s.MinSize.Y) < 0 || max(s.MinSize.X, s.MinSize.Y) > maxSide:
		return fmt.Errorf("MinSize is %dx%d: its sides must be from 0 to %d", s.MinSize.X, s.MinSize.Y, maxSide)
	}
	return errors.Join(s.Icon.validate("Icon"), s.CursorIcon.validate("CursorIcon"))
}

// CursorShape is one of the system's standard pointers.
type CursorShape uint8

// The standard pointers.
const (
	ShapeArrow CursorShape = iota
	ShapeText
	ShapeCrosshair
	ShapeHand
	ShapeResizeX
	ShapeResizeY
)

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
	// Width and Height are in window units. Zero for both means 1280×720, or
	// less, in the same shape, where the screen has no room for that.
	Width, Height int
	// Fit shrinks a given size too, where the screen has no room for it.
	Fit bool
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
