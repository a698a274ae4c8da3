package desktop

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
)

func (w *Window) watchGeometry() {
	w.glfw.SetPosCallback(func(_ *glfw.Window, x, y int) {
		w.setBounds(moved(w.bounds, image.Pt(x, y)))
	})
	w.glfw.SetSizeCallback(func(_ *glfw.Window, width, height int) {
		w.setBounds(sized(w.bounds, image.Pt(width, height)))
	})
	w.glfw.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		w.resized(image.Pt(width, height), w.scale)
	})
	w.glfw.SetContentScaleCallback(func(_ *glfw.Window, x, y float32) {
		w.resized(w.state.Framebuffer, usableScale(x, y))
		w.applySizeLimit()
	})
	glfw.SetMonitorCallback(func(*glfw.Monitor, glfw.PeripheralEvent) { w.moved = true })
}

func moved(r image.Rectangle, to image.Point) image.Rectangle { return r.Add(to.Sub(r.Min)) }

func sized(r image.Rectangle, size image.Point) image.Rectangle {
	return image.Rectangle{Min: r.Min, Max: r.Min.Add(size)}
}

// centred puts r in the middle of area, but never above it or to its left.
func centred(r, area image.Rectangle) image.Rectangle {
	return moved(r, area.Min.Add(atLeast(area.Size().Sub(r.Size()).Div(2), image.Point{})))
}

func atLeast(p, least image.Point) image.Point { return image.Pt(max(p.X, least.X), max(p.Y, least.Y)) }

func scaled(p image.Point, by float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*by)), int(math.Round(float64(p.Y)*by)))
}

func (w *Window) setBounds(r image.Rectangle) {
	w.bounds, w.state.Position, w.moved = r, r.Min, true
	w.windowChanged()
}

// measure asks for the geometry that the callbacks then keep up to date.
func (w *Window) measure() {
	w.resized(image.Pt(w.glfw.GetFramebufferSize()), usableScale(w.glfw.GetContentScale()))
	bounds := image.Rectangle{Max: image.Pt(w.glfw.GetSize())}
	if windowSystem != wayland {
		bounds = bounds.Add(image.Pt(w.glfw.GetPos()))
	}
	w.setBounds(bounds)
}

// resized derives window units from pixels. GLFW's own window size is no use
// for that: it is scaled on macOS and Wayland, but in pixels elsewhere.
func (w *Window) resized(pixels image.Point, scale float32) {
	w.scale = scale
	w.state.Framebuffer, w.state.Size = pixels, scaled(pixels, 1/float64(scale))
}

// systemSize turns window units into the system's own.
func (w *Window) systemSize(units image.Point) image.Point {
	if windowSystem == wayland || windowSystem == cocoa {
		return units
	}
	return scaled(units, float64(w.scale))
}

// roomShare is how much of the work area a default window may fill, each way.
// The rest is for its frame, whose size is not known before it opens.
const roomShare = 0.9

// fitted shrinks size, in window units, until it fits the screen's work area.
func fitted(size image.Point, s screen) image.Point {
	room := scaled(s.workArea().Size(), roomShare)
	if windowSystem != cocoa {
		room = scaled(room, 1/float64(usableScale(s.GetContentScale())))
	}
	shrink := min(1, float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	return atLeast(scaled(size, shrink), image.Pt(1, 1))
}

// SetSize asks for a size in window units, or for MinSize if that is larger.
func (w *Window) SetSize(size image.Point) error {
	size, err := platform.Config{Width: size.X, Height: size.Y}.Size()
	if err != nil {
		return err
	}
	return attempt(func() error {
		w.resize(atLeast(w.systemSize(atLeast(size, w.settings.MinSize)), image.Pt(1, 1)))
		return nil
	})
}

// resize takes a size in the system's own units.
func (w *Window) resize(size image.Point) {
	w.wanted = sized(w.restingBounds(), size)
	if w.covered.Empty() {
		w.glfw.SetSize(size.X, size.Y)
	}
	if windowSystem == wayland { // There GLFW does not call back with a size that it was given.
		w.measure()
	}
}

// SetPosition moves the window. A position at which no monitor would show any of
// it, as one saved from a monitor that has gone, puts it in the middle of its own.
func (w *Window) SetPosition(position image.Point) {
	to := moved(w.restingBounds(), position)
	if slices.ContainsFunc(screens(), func(s screen) bool { return s.bounds.Overlaps(to) }) {
		w.move(position)
	} else {
		w.centre()
	}
}

// restingBounds are the window's when it is not fullscreen. They include what has
// just been asked for, which X11 confirms only later.
func (w *Window) restingBounds() image.Rectangle { return cmp.Or(w.wanted, w.bounds) }

func (w *Window) move(to image.Point) {
	w.wanted = moved(w.restingBounds(), to)
	if w.covered.Empty() && windowSystem != wayland {
		w.glfw.SetPos(to.X, to.Y)
	}
}

// centre moves the window to the middle of the chosen monitor.
func (w *Window) centre() {
	if s, found := w.chosenScreen(); found {
		w.move(centred(w.restingBounds(), s.workArea()).Min)
	}
}

func (w *Window) applySizeLimit() {
	least := image.Pt(glfw.DontCare, glfw.DontCare)
	if w.settings.MinSize != (image.Point{}) {
		least = atLeast(w.systemSize(w.settings.MinSize), image.Pt(1, 1))
	}
	w.glfw.SetSizeLimits(least.X, least.Y, glfw.DontCare, glfw.DontCare)
	// The limit binds only the user, so a window that is too small must be grown.
	if size := w.restingBounds().Size(); atLeast(size, least) != size && !w.state.Minimized {
		w.resize(atLeast(size, least))
	}
}

// place enters or leaves fullscreen, as the settings say.
func (w *Window) place() {
	if w.settings.Fullscreen {
		w.cover()
	} else if !w.covered.Empty() {
		w.SetPosition(w.wanted.Min) // Its monitor may have gone.
		w.covered = image.Rectangle{}
		w.makeOrdinary(w.wanted)
		w.measure()
	}
	// Some drivers forget the interval at any change of mode or monitor.
	w.system.setSwapInterval(flag(!w.settings.NoVsync))
}

// makeOrdinary gives the window these bounds, and no monitor of its own.
func (w *Window) makeOrdinary(r image.Rectangle) {
	w.glfw.SetMonitor(nil, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), glfw.DontCare)
}

// cover makes the window fill the chosen monitor, unless it does already.
func (w *Window) cover() {
	s, found := w.chosenScreen()
	// A minimized window on Windows has no bounds to return to, so it waits until it is restored.
	if !found || w.state.Minimized && (!w.covered.Empty() || w.restingBounds().Empty()) {
		return
	}
	// On X11 and Wayland, fullscreen is an ordinary window in any case, and only
	// a window that asks for it may cover the desktop's panels.
	ordinary := w.settings.Borderless && (windowSystem == win32 || windowSystem == cocoa)
	if ordinary && w.covered == s.bounds && !w.fills(s) || !ordinary && w.fills(s) {
		return
	}
	w.measure()
	w.wanted, w.covered = w.restingBounds(), s.bounds
	if ordinary {
		w.makeOrdinary(s.bounds)
	} else {
		// Many X11 window managers ignore the choice of monitor, and fill the one
		// that the window is on.
		if windowSystem == x11 && w.settings.Monitor != 0 && !w.bounds.In(s.bounds) {
			w.makeOrdinary(centred(w.wanted, s.bounds))
		}
		// Asking for the mode that the monitor is in keeps GLFW from changing it.
		w.glfw.SetMonitor(s.Monitor, 0, 0, s.bounds.Dx(), s.bounds.Dy(), s.hz)
	}
	w.measure()
}
