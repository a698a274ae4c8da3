package headless

import (
	"image"
	"slices"

	"github.com/isotick/isotick/platform"
)

// SetSize resizes the window at once, and keeps its pixels to a window unit.
func (w *Window) SetSize(size image.Point) error {
	size, err := platform.Config{Width: size.X, Height: size.Y}.Size()
	if err != nil {
		return err
	}
	s := &w.state
	if s.Size.X > 0 && s.Size.Y > 0 {
		s.Framebuffer = image.Pt(s.Framebuffer.X*size.X/s.Size.X, s.Framebuffer.Y*size.Y/s.Size.Y)
	}
	s.Size = size
	return nil
}

// SetPosition moves the window at once.
func (w *Window) SetPosition(position image.Point) { w.state.Position = position }

// Monitors returns one monitor of 1920×1080, or those given to SetMonitors.
func (w *Window) Monitors() []platform.Monitor { return w.monitors }

// SetMonitors plugs in other monitors, to test a game's choice among them. They
// do not change the display's timing.
func (w *Window) SetMonitors(monitors ...platform.Monitor) { w.monitors = slices.Clone(monitors) }

// moveTo puts the window in the middle of a monitor, if there is one of that number.
func (w *Window) moveTo(monitor int) {
	if monitor < 1 || monitor > len(w.monitors) {
		return
	}
	area := w.monitors[monitor-1].WorkArea
	w.state.Monitor, w.state.Position = monitor, area.Min.Add(area.Size().Sub(w.state.Size).Div(2))
}

// Clipboard returns the window's own clipboard, which is not the system's.
func (w *Window) Clipboard() string { return w.clipboard }

// SetClipboard sets the text that Clipboard returns.
func (w *Window) SetClipboard(text string) { w.clipboard = text }
