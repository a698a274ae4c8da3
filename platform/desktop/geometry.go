package desktop

import (
	"image"
	"math"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/timing"
)

// monitorInterval is how often the monitor's rate is read. A change of rate
// fires no callback, and reading it costs a round trip and some garbage.
const monitorInterval = 250 * time.Millisecond

func (w *Window) watchGeometry() {
	w.glfw.SetPosCallback(func(_ *glfw.Window, x, y int) {
		w.bounds, w.moved = w.bounds.Add(image.Pt(x, y).Sub(w.bounds.Min)), true
	})
	w.glfw.SetSizeCallback(func(_ *glfw.Window, width, height int) {
		w.bounds.Max, w.moved = w.bounds.Min.Add(image.Pt(width, height)), true
	})
	w.glfw.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		w.resized(image.Pt(width, height), w.scale)
	})
	w.glfw.SetContentScaleCallback(func(_ *glfw.Window, scale, _ float32) {
		w.resized(w.state.Framebuffer, scale)
	})
	glfw.SetMonitorCallback(func(*glfw.Monitor, glfw.PeripheralEvent) { w.moved = true })
}

// measure asks for the geometry that the callbacks then keep up to date.
func (w *Window) measure() {
	var position image.Point
	if !wayland {
		position = image.Pt(w.glfw.GetPos())
	}
	w.bounds = image.Rectangle{Max: image.Pt(w.glfw.GetSize())}.Add(position)
	scale, _ := w.glfw.GetContentScale()
	w.resized(image.Pt(w.glfw.GetFramebufferSize()), scale)
}

// resized derives window units from pixels. GLFW's own window size is no use
// for that: it is scaled on macOS and Wayland, but in pixels elsewhere.
func (w *Window) resized(pixels image.Point, scale float32) {
	if !(scale > 0) {
		scale = 1
	}
	units := func(pixels int) int { return int(math.Round(float64(pixels) / float64(scale))) }
	w.scale = scale
	w.state.Framebuffer = pixels
	w.state.Size = image.Pt(units(pixels.X), units(pixels.Y))
}

// followMonitor keeps the reported rate that of the monitor the window is on.
func (w *Window) followMonitor() {
	if !w.moved && w.since(w.monitorChecked) < monitorInterval {
		return
	}
	before, moved := w.state.Refresh, w.moved
	if w.findMonitor(); moved || w.state.Refresh != before {
		w.place() // GLFW leaves fullscreen by itself when the monitor is unplugged
	}
}

// findMonitor returns the monitor that shows most of the window, and its mode,
// or nil if there is no monitor. It records the rate.
func (w *Window) findMonitor() (*glfw.Monitor, *glfw.VidMode) {
	var (
		best     *glfw.Monitor
		bestMode *glfw.VidMode
		bestArea = -1
	)
	monitors := glfw.GetMonitors() // the primary is first, so it wins when nothing overlaps
	if fullscreen := w.glfw.GetMonitor(); fullscreen != nil {
		monitors = []*glfw.Monitor{fullscreen}
	}
	for _, m := range monitors {
		mode := m.GetVideoMode()
		if mode == nil {
			continue
		}
		overlap := image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(m.GetPos())).Intersect(w.bounds)
		if area := overlap.Dx() * overlap.Dy(); area > bestArea {
			best, bestMode, bestArea = m, mode, area
		}
	}
	w.monitorChecked, w.moved = w.Now(), false
	w.state.Refresh = timing.Rate{}
	if best != nil && bestMode.RefreshRate > 0 {
		w.state.Refresh = timing.Hz(bestMode.RefreshRate)
	}
	return best, bestMode
}

// place enters or leaves fullscreen, as the settings say.
func (w *Window) place() {
	switch fullscreen := w.glfw.GetMonitor() != nil; {
	case w.settings.Fullscreen && !fullscreen:
		// Asking for the mode that the monitor is in keeps GLFW from changing it.
		if monitor, mode := w.findMonitor(); monitor != nil {
			if w.windowed.Empty() {
				w.measure()
				w.windowed = w.bounds
			}
			w.glfw.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
			w.measure()
		}
	case !w.settings.Fullscreen && !w.windowed.Empty():
		w.glfw.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), glfw.DontCare)
		w.windowed = image.Rectangle{}
		w.measure()
	}
	// Some drivers forget the interval at any change of mode or monitor.
	glfw.SwapInterval(flag(!w.settings.NoVsync))
}
