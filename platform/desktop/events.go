package desktop

import (
	"cmp"
	"image"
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

// Poll returns the events since the last call.
//
// Keys, text and mouse buttons have times. On X11 and Wayland those are the
// display server's, to a millisecond. On Windows, an event that comes during
// Sleep has the time at which it came. Other events have none.
func (w *Window) Poll(p platform.Poll) []platform.Event {
	// Callbacks also run inside other GLFW calls, so some events may be waiting.
	w.events, w.delivered = append(w.events[:0], w.events[w.delivered:]...), 0
	if w.covered.Empty() {
		w.wanted = image.Rectangle{}
	}
	w.stamps.previousPoll, w.pollBegan = w.pollBegan, w.Now()
	w.stamps.waiting = w.system.appendStamps(w.stamps.waiting[:0])
	if p.Wait > 0 {
		glfw.WaitEventsTimeout(p.Wait.Seconds())
	} else {
		w.redraw = p.Redraw
		glfw.PollEvents()
		w.redraw = nil
	}
	if windowSystem == wayland {
		// GLFW has delivered the events that came during its poll, so their
		// stamps must not be left to pass for those of the next.
		w.stamps.waiting = w.system.appendStamps(w.stamps.waiting[:0])
	}
	if !w.focusKnown && w.since(w.opened) > focusDelay {
		w.state.Focused, w.focusKnown = w.glfw.GetAttrib(glfw.Focused) == glfw.True, true
	}
	if !w.pads.scanned {
		w.mapPads()
	}
	w.events = w.pads.poll(w.events, w.state.Focused)
	w.followMonitor()
	w.settlePointer()
	w.delivered = len(w.events)
	return w.events
}

func (w *Window) emit(e platform.Event) {
	e.At = cmp.Or(e.At, w.wokeAt)
	w.events = append(w.events, e)
}

// listen installs the callbacks. Asking GLFW for state instead would be slow,
// and would miss a press and release that arrive in one poll.
func (w *Window) listen() {
	g := w.glfw
	g.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, held glfw.ModifierKey) {
		if key >= 0 && int(key) < len(keys) && keys[key] != 0 {
			w.emit(w.buttonEvent(keys[key], scancode, action, held))
		}
	})
	g.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		w.emit(w.buttonEvent(platform.MouseLeft+platform.Control(button), mouseCode(button), action, held))
	})
	g.SetCharCallback(func(_ *glfw.Window, r rune) { w.typed(r) })
	g.SetScrollCallback(func(_ *glfw.Window, x, y float64) {
		// GLFW counts a turn to the left as positive.
		w.emit(platform.Event{Kind: platform.EventWheel, Vec: mgl32.Vec2{float32(-x), float32(y)}})
	})
	g.SetDropCallback(func(_ *glfw.Window, paths []string) {
		for _, path := range paths {
			w.emit(platform.Event{Kind: platform.EventDrop, Path: path})
		}
	})
	g.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.cursorMoved(x, y) })
	g.SetCursorEnterCallback(func(*glfw.Window, bool) { w.pointerCrossed() })
	g.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		w.state.Focused, w.focusKnown = focused, true
		w.everFocused = w.everFocused || focused
		if !focused {
			w.pointerCrossed()
			w.emit(platform.Event{Kind: platform.EventBlur})
			w.pads.blur()
		}
	})
	g.SetIconifyCallback(func(_ *glfw.Window, iconified bool) { w.state.Minimized, w.moved = iconified, true })
	g.SetCloseCallback(func(*glfw.Window) { w.state.Closing = true })
	g.SetRefreshCallback(func(*glfw.Window) {
		if w.redraw != nil && w.since(w.pollBegan) > blockedAfter {
			w.redraw()
		}
	})
	w.watchGeometry()
	glfw.SetJoystickCallback(func(glfw.Joystick, glfw.PeripheralEvent) { w.pads.scanned = false })
}
