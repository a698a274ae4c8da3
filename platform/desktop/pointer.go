package desktop

import (
	"image"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

var cursorModes = [...]int{
	platform.CursorVisible:  glfw.CursorNormal,
	platform.CursorHidden:   glfw.CursorHidden,
	platform.CursorCaptured: glfw.CursorDisabled,
}

// pointer is the last cursor position, from which motion is derived.
type pointer struct {
	x, y  float64
	known bool
	// windowChanged is whether the window has moved or changed size since the
	// last Poll, which changes the position without any motion of the mouse.
	windowChanged bool
}

func (w *Window) captured() bool { return w.settings.Cursor == platform.CursorCaptured }

func (w *Window) cursorMoved(x, y float64) {
	unit := 1.0 // raw motion is in the mouse's own counts
	if !w.captured() {
		unit = float64(w.state.Size.X) / float64(max(w.bounds.Dx(), 1))
		w.emit(platform.Event{Kind: platform.EventCursor, Vec: mgl32.Vec2{float32(x * unit), float32(y * unit)}})
	}
	p := &w.pointer
	if p.known && (x != p.x || y != p.y) {
		w.emit(platform.Event{Kind: platform.EventMotion, Vec: mgl32.Vec2{float32((x - p.x) * unit), float32((y - p.y) * unit)}})
	}
	p.x, p.y, p.known = x, y, true
}

// findPointer asks where the pointer is, and does not count the answer as motion.
// A captured pointer's position is GLFW's own sum of its motion.
func (w *Window) findPointer() {
	w.pointer.known = false
	if windowSystem == wayland && !w.captured() {
		return // Wayland cannot be asked, but sends the position by itself.
	}
	x, y := w.glfw.GetCursorPos()
	if w.captured() || image.Pt(int(x), int(y)).In(image.Rectangle{Max: w.bounds.Size()}) {
		w.cursorMoved(x, y)
	}
}

// pointerCrossed keeps what the pointer did elsewhere from counting as motion.
// On X11 the entry also resets a captured pointer's sum, to the true position.
func (w *Window) pointerCrossed() {
	if !w.captured() || windowSystem == x11 {
		w.pointer.known = false
	}
}

// windowChanged gives a click that follows a move or a resize its right position.
func (w *Window) windowChanged() {
	if !w.captured() {
		w.pointer.windowChanged = true
		w.findPointer()
	}
}

// settlePointer ends a Poll. If the window changed, the system may have given
// positions in the new window before it said so, and their motion is false.
func (w *Window) settlePointer() {
	if w.pointer.windowChanged {
		w.events = slices.DeleteFunc(w.events, func(e platform.Event) bool { return e.Kind == platform.EventMotion })
	}
	if w.pointer.windowChanged || w.captured() && !w.pointer.known {
		w.findPointer()
	}
	w.pointer.windowChanged = false
}

func (w *Window) applyCursorMode() {
	w.glfw.SetInputMode(glfw.CursorMode, cursorModes[w.settings.Cursor])
	if glfw.RawMouseMotionSupported() {
		w.glfw.SetInputMode(glfw.RawMouseMotion, flag(w.captured()))
	}
	w.findPointer()
}

var cursorShapes = [...]glfw.StandardCursor{
	platform.ShapeText:      glfw.IBeamCursor,
	platform.ShapeCrosshair: glfw.CrosshairCursor,
	platform.ShapeHand:      glfw.HandCursor,
	platform.ShapeResizeX:   glfw.HResizeCursor,
	platform.ShapeResizeY:   glfw.VResizeCursor,
}

func (w *Window) applyCursorLook() {
	var next *glfw.Cursor // nil is the system's arrow
	if icon := w.settings.CursorIcon; icon != nil {
		next = glfw.CreateCursor(pixels(icon), icon.Hotspot.X, icon.Hotspot.Y)
	} else if shape := w.settings.CursorShape; shape != platform.ShapeArrow {
		next = glfw.CreateStandardCursor(cursorShapes[shape])
	}
	w.glfw.SetCursor(next)
	if w.cursor != nil {
		w.cursor.Destroy()
	}
	w.cursor = next
}
