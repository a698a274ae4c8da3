package desktop

import (
	"slices"
	"strings"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

// blockedAfter is how long a poll must have lasted to count as held by the
// system. In an ordinary poll the loop is about to draw anyway, and a second
// swap would cost a refresh.
const blockedAfter = 30 * time.Millisecond

// focusDelay is how long a new window is taken to be getting the focus. One that
// opens behind another is never told so.
const focusDelay = time.Second

var cursorModes = [...]int{
	platform.CursorVisible:  glfw.CursorNormal,
	platform.CursorHidden:   glfw.CursorHidden,
	platform.CursorCaptured: glfw.CursorDisabled,
}

// pointer is the last cursor position, from which motion is derived.
type pointer struct {
	x, y  float64
	known bool
}

// Poll returns the events since the last call.
func (w *Window) Poll(p platform.Poll) []platform.Event {
	// Callbacks also run inside other GLFW calls, so some events may be waiting.
	w.events = append(w.events[:0], w.events[w.delivered:]...)
	w.pollBegan = w.Now()
	if p.Wait > 0 {
		glfw.WaitEventsTimeout(p.Wait.Seconds())
	} else {
		w.redraw = p.Redraw
		glfw.PollEvents()
		w.redraw = nil
	}
	if !w.focusKnown && w.since(w.opened) > focusDelay {
		w.state.Focused, w.focusKnown = w.glfw.GetAttrib(glfw.Focused) == glfw.True, true
	}
	w.events = w.pads.poll(w.events, w.state.Focused)
	w.followMonitor()
	w.delivered = len(w.events)
	return w.events
}

func (w *Window) emit(e platform.Event) { w.events = append(w.events, e) }

// listen installs the callbacks. Asking GLFW for state instead would be slow,
// and would miss a press and release that arrive in one poll.
func (w *Window) listen() {
	g := w.glfw
	g.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if key >= 0 && int(key) < len(keys) && keys[key] != 0 {
			w.button(keys[key], action)
		}
	})
	g.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		w.button(platform.MouseLeft+platform.Control(button), action)
	})
	g.SetCharCallback(func(_ *glfw.Window, r rune) { w.emit(platform.Event{Kind: platform.EventText, Rune: r}) })
	g.SetScrollCallback(func(_ *glfw.Window, x, y float64) {
		// GLFW counts a turn to the left as positive.
		w.emit(platform.Event{Kind: platform.EventWheel, Vec: mgl32.Vec2{float32(-x), float32(y)}})
	})
	g.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.cursorMoved(x, y) })
	g.SetCursorEnterCallback(func(*glfw.Window, bool) { w.forgetPointer() })
	g.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		w.state.Focused, w.focusKnown = focused, true
		w.forgetPointer()
		if !focused {
			w.emit(platform.Event{Kind: platform.EventBlur})
			w.pads.blur()
		}
	})
	g.SetIconifyCallback(func(_ *glfw.Window, iconified bool) { w.state.Minimized = iconified })
	g.SetCloseCallback(func(*glfw.Window) { w.state.Closing = true })
	g.SetRefreshCallback(func(*glfw.Window) {
		if w.redraw != nil && w.since(w.pollBegan) > blockedAfter {
			w.redraw()
		}
	})
	w.watchGeometry()
	glfw.SetJoystickCallback(func(glfw.Joystick, glfw.PeripheralEvent) { w.pads.scanned = false })

	if x, y := g.GetCursorPos(); x >= 0 && y >= 0 {
		w.measure()
		w.cursorMoved(x, y)
	}
}

func (w *Window) button(c platform.Control, action glfw.Action) {
	switch action {
	case glfw.Press:
		w.emit(platform.Event{Kind: platform.EventControl, Control: c, Value: 1})
	case glfw.Release:
		w.emit(platform.Event{Kind: platform.EventControl, Control: c})
	case glfw.Repeat:
		w.emit(platform.Event{Kind: platform.EventRepeat, Control: c})
	}
}

// Label returns the character that a key types in the user's layout, in upper
// case, or the control's own name if there is none.
func (w *Window) Label(c platform.Control) string {
	// The keypad's digits would pass for the top row's.
	if key := slices.Index(keys[:], c); c != 0 && key >= 0 && c < platform.KeyNumpad0 {
		if name := glfw.GetKeyName(glfw.Key(key), 0); strings.TrimSpace(name) != "" {
			return strings.ToUpper(name)
		}
	}
	return c.String()
}

func (w *Window) cursorMoved(x, y float64) {
	unit := 1.0 // raw motion is in the mouse's own counts
	if w.settings.Cursor != platform.CursorCaptured {
		unit = float64(w.state.Size.X) / float64(max(w.bounds.Dx(), 1))
		w.emit(platform.Event{Kind: platform.EventCursor, Vec: mgl32.Vec2{float32(x * unit), float32(y * unit)}})
	}
	if last := w.pointer; last.known {
		w.emit(platform.Event{Kind: platform.EventMotion, Vec: mgl32.Vec2{float32((x - last.x) * unit), float32((y - last.y) * unit)}})
	}
	w.pointer = pointer{x, y, true}
}

// forgetPointer keeps what the pointer did elsewhere from counting as motion.
func (w *Window) forgetPointer() {
	w.pointer.known = w.pointer.known && w.settings.Cursor == platform.CursorCaptured
}

func (w *Window) setCursor(mode platform.Cursor) {
	w.glfw.SetInputMode(glfw.CursorMode, cursorModes[mode])
	if glfw.RawMouseMotionSupported() {
		w.glfw.SetInputMode(glfw.RawMouseMotion, flag(mode == platform.CursorCaptured))
	}
	// The position jumps, which is not motion. A captured one is GLFW's own sum.
	w.pointer.x, w.pointer.y = w.glfw.GetCursorPos()
	w.pointer.known = mode == platform.CursorCaptured
}
