// Package desktop is a real window with an OpenGL 4.1 core context, on GLFW.
// Most games never import it: package app opens the window for them.
//
// Importing the package locks the main goroutine to the main thread, as macOS
// requires, so call [Open] from main. One window can be open at a time. Linux
// builds use X11, or Wayland with the build tag "wayland".
//
// With ISOTICK_GL_DEBUG=1 in the environment, the context is a debug context.
package desktop

import (
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

func init() { runtime.LockOSThread() }

// inUse guards GLFW's global state, which each window sets up and tears down.
var inUse atomic.Bool

// Window is a [platform.Window] on the user's desktop. Its GL context is
// current on the goroutine that opened it, which alone may call its methods.
type Window struct {
	glfw     *glfw.Window
	counter  timing.Counter
	sleeper  sleeper
	state    platform.State
	settings platform.Settings

	bounds   image.Rectangle // in the system's own window coordinates
	windowed image.Rectangle // the bounds to return to from fullscreen
	scale    float32         // pixels per window unit

	monitorChecked timing.Reading
	moved          bool // the window or the monitors changed since then

	opened     timing.Reading
	focusKnown bool

	events    []platform.Event
	delivered int // how many of events the last Poll returned
	pointer   pointer
	pads      pads
	redraw    func()
	pollBegan timing.Reading
}

// Open opens a window. The error says what is missing and how to get it.
func Open(c platform.Config) (*Window, error) {
	size, err := c.Size()
	if err != nil {
		return nil, err
	}
	if !inUse.CompareAndSwap(false, true) {
		return nil, errors.New("a window is already open: close it before opening another")
	}
	runtime.LockOSThread()
	w := &Window{pads: pads{read: readGamepad}}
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
	if err := attempt(func() error { return w.create(c, size) }); err != nil {
		return fmt.Errorf("cannot open a window with OpenGL 4.1 core (%w): update the graphics driver, or install Mesa", err)
	}
	w.counter = timing.Counter{Frequency: glfw.GetTimerFrequency(), Bits: 64}
	w.listen()
	w.measure()
	w.state.Focused, w.opened = true, w.Now()
	w.settings.Title = c.Title
	if err := w.Apply(c.Settings); err != nil {
		return err
	}
	w.findMonitor()
	return nil
}

func start() error {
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
	glfw.WindowHint(glfw.AutoIconify, flag(runtime.GOOS == "windows" || runtime.GOOS == "darwin"))
	glfw.WindowHint(glfw.Resizable, flag(!c.FixedSize))
	glfw.WindowHint(glfw.Visible, flag(!c.Invisible))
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
func (w *Window) Swap() { w.glfw.SwapBuffers() }

// Apply changes the window's settings.
func (w *Window) Apply(s platform.Settings) error {
	if int(s.Cursor) >= len(cursorModes) {
		return fmt.Errorf("cursor mode %d is unknown: use CursorVisible, CursorHidden or CursorCaptured", s.Cursor)
	}
	return attempt(func() error {
		if s.Title != w.settings.Title {
			w.glfw.SetTitle(s.Title)
		}
		if s.Cursor != w.settings.Cursor {
			w.setCursor(s.Cursor)
		}
		w.settings = s
		w.place()
		return nil
	})
}

// Close leaves fullscreen, frees the cursor and destroys the window.
func (w *Window) Close() error {
	if w.glfw == nil {
		return nil
	}
	defer w.terminate()
	return attempt(func() error {
		glfw.SetMonitorCallback(nil)
		glfw.SetJoystickCallback(nil)
		w.glfw.Destroy()
		return nil
	})
}

func (w *Window) terminate() {
	w.glfw = nil
	// Terminate fails only where Init did, and that is already reported.
	_ = attempt(func() error { glfw.Terminate(); return nil })
	runtime.UnlockOSThread()
	inUse.Store(false)
}
