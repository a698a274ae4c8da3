package desktop

import (
	"slices"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
)

// buttonEvent describes a key or a mouse button, whose code is as in a stamp.
func (w *Window) buttonEvent(c platform.Control, code int, action glfw.Action, held glfw.ModifierKey) platform.Event {
	// GLFW's modifiers have the same bits as those of package platform, which a test checks.
	held &= glfw.ModShift | glfw.ModControl | glfw.ModAlt | glfw.ModSuper
	e := platform.Event{Kind: platform.EventControl, Control: c, Modifiers: platform.Modifiers(held)}
	switch action {
	case glfw.Press:
		e.Value = 1
	case glfw.Repeat:
		e.Kind = platform.EventRepeat
	}
	e.At = w.stamps.take(code, action != glfw.Release, w.Now())
	return e
}

// typed gives a character the time of the press that typed it.
func (w *Window) typed(r rune) {
	e := platform.Event{Kind: platform.EventText, Rune: r}
	if n := len(w.events); n > w.delivered {
		e.At = w.events[n-1].At
	}
	w.emit(e)
}

// Label returns the character that a key types in the user's layout, in upper
// case, or the control's own name if there is none.
func (w *Window) Label(c platform.Control) string {
	// The keypad's digits would pass for the top row's. A window that has had
	// the keyboard's focus has had its keymap.
	if c == 0 || c >= platform.KeyNumpad0 || !w.system.hasKeymap() && !w.everFocused {
		return c.String()
	}
	key := glfw.Key(slices.Index(keys[:], c))
	// GLFW calls the extra key of an ISO keyboard World1 on X11 and macOS, and World2 elsewhere.
	if key == glfw.KeyWorld1 || key == glfw.KeyWorld2 {
		key = glfw.KeyWorld1
		if glfw.GetKeyScancode(key) < 0 {
			key = glfw.KeyWorld2
		}
	}
	if glfw.GetKeyScancode(key) >= 0 { // GLFW panics over a key that the keyboard lacks.
		if name := glfw.GetKeyName(key, 0); strings.TrimSpace(name) != "" {
			return strings.ToUpper(name)
		}
	}
	return c.String()
}

// Clipboard returns the clipboard's text, or "" if it holds none.
func (w *Window) Clipboard() (text string) {
	// A clipboard that holds a picture, or that another program has locked, is no error.
	_ = attempt(func() error { text = glfw.GetClipboardString(); return nil })
	return strings.ToValidUTF8(text, "\uFFFD")
}

// SetClipboard puts text on the clipboard, without any NUL, at which it would end.
func (w *Window) SetClipboard(text string) {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
	if err := attempt(func() error { glfw.SetClipboardString(text); return nil }); err != nil {
		w.warn("cannot copy to the clipboard: %v", err)
	}
}
