package desktop

import (
	"image"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// monitorInterval is how often the monitor's rate is read. A change of rate
// fires no callback, and reading it costs round trips and some garbage.
const monitorInterval = 250 * time.Millisecond

// A screen is a monitor as it is now. It must not be kept: the monitor may be
// unplugged in the next Poll.
type screen struct {
	*glfw.Monitor
	bounds image.Rectangle
	hz     int
}

func screens() (all []screen) {
	for _, m := range glfw.GetMonitors() {
		if mode := m.GetVideoMode(); mode != nil {
			all = append(all, screen{m, image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(m.GetPos())), mode.RefreshRate})
		}
	}
	return all
}

// fills reports whether GLFW has the window in fullscreen on s. It compares by
// value, since the binding makes a new *Monitor at each call.
func (w *Window) fills(s screen) bool {
	return !w.covered.Empty() && w.glfw.GetMonitor() != nil && *w.glfw.GetMonitor() == *s.Monitor
}

func (s screen) workArea() image.Rectangle {
	x, y, width, height := s.GetWorkarea()
	if width <= 0 || height <= 0 {
		return s.bounds
	}
	return image.Rect(x, y, x+width, y+height)
}

// usableScale takes GLFW's content scale, which some systems leave at 0.
func usableScale(x, _ float32) float32 {
	if x > 0 {
		return x
	}
	return 1
}

func (w *Window) rate(s screen) timing.Rate {
	if s.hz <= 0 {
		return timing.Rate{}
	}
	if exact := w.system.exactRate(s.Monitor); !exact.IsZero() {
		return exact
	}
	return timing.Hz(s.hz)
}

// Monitors lists the monitors, the primary one first.
func (w *Window) Monitors() []platform.Monitor {
	if !w.monitorsFresh {
		var list []platform.Monitor
		for _, s := range screens() {
			list = append(list, platform.Monitor{Name: s.GetName(), Bounds: s.bounds, WorkArea: s.workArea(), Scale: usableScale(s.GetContentScale()), Refresh: w.rate(s)})
		}
		w.monitors, w.monitorsFresh = list, true
	}
	return w.monitors
}

// followMonitor keeps the reported rate that of the monitor the window is on.
func (w *Window) followMonitor() {
	if !w.moved && w.since(w.monitorChecked) < monitorInterval {
		return
	}
	before, moved := w.state.Refresh, w.moved
	w.findMonitor()
	if moved || w.state.Refresh != before {
		w.place() // GLFW leaves fullscreen by itself when the monitor is unplugged
	}
}

// findMonitor records which monitor the window is on, and its rate.
func (w *Window) findMonitor() {
	w.monitorChecked, w.moved, w.monitorsFresh = w.Now(), false, false
	w.state.Refresh, w.state.Monitor = timing.Rate{}, 0
	all := screens()
	if len(all) == 0 {
		return
	}
	own := w.ownScreen(all)
	w.state.Refresh = w.rate(all[own])
	if windowSystem != wayland || len(all) == 1 || w.fills(all[own]) {
		w.state.Monitor = own + 1
	}
}

// ownScreen returns the index of the screen that shows most of the window. The
// primary one is first, so it wins when none shows any.
func (w *Window) ownScreen(all []screen) int {
	best, bestArea := 0, 0
	for i, s := range all {
		if w.fills(s) {
			return i
		}
		overlap := s.bounds.Intersect(w.bounds)
		if area := overlap.Dx() * overlap.Dy(); area > bestArea {
			best, bestArea = i, area
		}
	}
	return best
}

// chosenScreen returns the one that the settings name, or else the window's own.
func (w *Window) chosenScreen() (s screen, found bool) {
	all := screens()
	switch n := w.settings.Monitor; {
	case len(all) == 0:
		return screen{}, false
	case n >= 1 && n <= len(all):
		return all[n-1], true
	}
	return all[w.ownScreen(all)], true
}
