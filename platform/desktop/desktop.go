// Package desktop is a real window with an OpenGL 4.1 core context, on GLFW.
// Most games never import it: package app opens the window for them.
//
// Importing the package locks the main goroutine to the main thread, as macOS
// requires, so call [Open] from main. One window can be open at a time. Linux
// builds use X11, or Wayland with the build tag "wayland".
//
// With ISOTICK_GL_DEBUG=1 in the environment, the context is a debug context.
// SDL_GAMECONTROLLERCONFIG may hold gamepad mappings, one to a line.
package desktop

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"os"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

func init() { runtime.LockOSThread() }

// inUse guards GLFW's global state, which each window sets up and tears down.
var inUse atomic.Bool

// A systemKind is a window system. The constant windowSystem is this build's.
type systemKind uint8

const (
	x11 systemKind = iota
	wayland
	win32
	cocoa
)

// Window is a [platform.Window] on the user's desktop. It is also a
// [platform.Presenter], [platform.Placer], [platform.Clipboard] and
// [platform.Warner]. Its GL context is current on the goroutine that opened it,
// which alone may call its methods.
type Window struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	glfw     *glfw.Window
	system   system
	counter  timing.Counter
	sleeper  sleeper
	state    platform.State
	settings platform.Settings

	swaps   uint64
	reports []platform.Presentation

	bounds  image.Rectangle // in the system's own window coordinates
	wanted  image.Rectangle // the bounds asked for since the last Poll, or to return to from fullscreen; or else zero
	covered image.Rectangle // the monitor's bounds in fullscreen, or else empty
	scale   float32         // pixels per window unit

	monitorChecked timing.Reading
	moved          bool // the window or the monitors changed since then
	monitors       []platform.Monitor
	monitorsFresh  bool

	opened      timing.Reading
	focusKnown  bool
	everFocused bool

	events    []platform.Event
	delivered int // how many of events the last Poll returned
	stamps    stamps
	wokeAt    timing.Reading // set while Sleep delivers the input that woke it
	pointer   pointer
	cursor    *glfw.Cursor
	pads      pads
	redraw    func()
	pollBegan timing.Reading

	warnings []platform.Warning
	warned   int // how many of them Warnings has returned
}

// Open opens a window. The error says what is missing and how to get it.
func Open(c platform.Config) (*Window, error) {
	size, err := c.Size()
	if err != nil {
		return nil, err
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if !inUse.CompareAndSwap(false, true) {
		return nil, errors.New("a window is already open: close it before opening another")
	}
	runtime.LockOSThread()
	w := &Window{pads: pads{read: readGamepad}}
	// The window is made with these. The others are applied to it.
	w.settings = platform.Settings{Title: c.Title, Borderless: c.Borderless, Monitor: c.Monitor, GamepadMappings: c.GamepadMappings}
	if err := w.open(c, size); err != nil {
		w.terminate()
		return nil, err
	}
	return w, nil
}

func (w *Window) open(c platform.Config, size image.Point) error {
	if err := attempt(start); err != nil {
		return fmt.Errorf("cannot reach a display (%w): run on a desktop, or under xvfb-run", err)
	}
	asked := size
	if s, found := w.chosenScreen(); found && (c.Fit || c.Width == 0) && !c.Invisible {
		size = fitted(size, s)
	}
	if err := attempt(func() error { return w.create(c, size) }); err != nil {
		return fmt.Errorf("cannot open a window with OpenGL 4.1 core (%w): update the graphics driver, or install Mesa", err)
	}
	w.counter = timing.Counter{Frequency: glfw.GetTimerFrequency(), Bits: 64}
	if err := attempt(func() error {
		w.listen()
		w.openSystem()
		w.applyMappings()
		w.measure()
		if c.Monitor != 0 || size != asked {
			w.centre()
		}
		if !c.Invisible {
			w.glfw.Show()
		}
		w.measure()
		return nil
	}); err != nil {
		return fmt.Errorf("cannot show the window: %w", err)
	}
	w.state.Focused, w.opened, w.pollBegan = true, w.Now(), w.Now()
	if err := w.Apply(c.Settings); err != nil {
		return err
	}
	w.findMonitor()
	return nil
}

func start() error {
	// In a macOS application, GLFW would change the working directory.
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False)
	if err := glfw.Init(); err != nil {
		return err
	}
	// Init reports success with no display. The next call finds out.
	glfw.DefaultWindowHints()
	return nil
}

func (w *Window) create(c platform.Config, size image.Point) (err error) {
	glfw.WindowHint(glfw.ContextVersionMajor, 4)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	glfw.WindowHint(glfw.OpenGLDebugContext, flag(os.Getenv("ISOTICK_GL_DEBUG") == "1"))
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	// On Windows and macOS a fullscreen window is topmost, and only iconifying
	// uncovers the application that the user switches to.
	glfw.WindowHint(glfw.AutoIconify, flag(windowSystem == win32 || windowSystem == cocoa))
	glfw.WindowHint(glfw.Resizable, flag(!c.FixedSize))
	glfw.WindowHint(glfw.Decorated, flag(!c.Borderless))
	glfw.WindowHint(glfw.Visible, glfw.False) // until it is in its place
	if w.glfw, err = glfw.CreateWindow(size.X, size.Y, c.Title, nil, nil); err != nil {
		return err
	}
	if w.glfw == nil {
		return errors.New("the window system refused")
	}
	w.glfw.MakeContextCurrent()
	return nil
}

func flag(on bool) int {
	if on {
		return glfw.True
	}
	return glfw.False
}

// State describes the window as of the last Poll.
func (w *Window) State() platform.State { return w.state }

// Swap presents what was drawn.
func (w *Window) Swap() {
	w.swaps++
	w.system.beforeSwap(w.swaps)
	w.glfw.SwapBuffers()
}

// Apply changes the window's settings.
func (w *Window) Apply(s platform.Settings) error {
	if err := s.Validate(); err != nil {
		return err
	}
	return attempt(func() error {
		old := w.settings
		w.settings = s
		if s.Title != old.Title {
			w.glfw.SetTitle(s.Title)
		}
		if s.Icon != old.Icon {
			w.applyIcon()
		}
		if s.Borderless != old.Borderless {
			w.glfw.SetAttrib(glfw.Decorated, flag(!s.Borderless))
		}
		if s.Cursor != old.Cursor {
			w.applyCursorMode()
		}
		if s.CursorShape != old.CursorShape || s.CursorIcon != old.CursorIcon {
			w.applyCursorLook()
		}
		if s.GamepadMappings != old.GamepadMappings {
			w.applyMappings()
		}
		if s.MinSize != old.MinSize {
			w.applySizeLimit()
		}
		w.place()
		if s.Monitor != old.Monitor && s.Monitor >= 1 && s.Monitor <= len(screens()) {
			w.centre()
		}
		return nil
	})
}

func (w *Window) applyIcon() {
	var sizes []image.Image
	if icon := w.settings.Icon; icon != nil {
		sizes = append(sizes, pixels(icon))
	}
	w.glfw.SetIcon(sizes)
}

// pixels returns an icon's picture in the one form that GLFW takes.
func pixels(icon *platform.Icon) *image.NRGBA {
	from := icon.Image.Bounds()
	to := image.NewNRGBA(image.Rectangle{Max: from.Size()})
	draw.Draw(to, to.Rect, icon.Image, from.Min, draw.Src)
	return to
}

// Warnings returns those that have arisen since the last call. None is given twice.
func (w *Window) Warnings() []platform.Warning {
	fresh := slices.Clip(w.warnings[w.warned:])
	w.warned = len(w.warnings)
	return fresh
}

func (w *Window) warn(format string, args ...any) {
	if text := platform.Warning(fmt.Sprintf(format, args...)); !slices.Contains(w.warnings, text) {
		w.warnings = append(w.warnings, text)
	}
}

// Close leaves fullscreen, frees the cursor and destroys the window.
func (w *Window) Close() error {
	if w.glfw == nil {
		return nil
	}
	defer w.terminate()
	return attempt(func() error {
		w.system.close()
		glfw.SetMonitorCallback(nil)
		glfw.SetJoystickCallback(nil)
		w.glfw.Destroy()
		return nil
	})
}

func (w *Window) terminate() {
	w.glfw = nil
	w.system.close()
	// Terminate fails only where Init did, and that is already reported.
	_ = attempt(func() error { glfw.Terminate(); return nil })
	runtime.UnlockOSThread()
	inUse.Store(false)
}
