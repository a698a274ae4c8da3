package gate

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A change is what an event does to a view, once dead zones and the like have
// been worked out. The frame's view takes it at once, and the steps' view just
// before the step that it belongs to.
type change struct {
	kind changeKind
	// control is, for a character, the key that typed it, if that is known.
	control   platform.Control
	value     float32 // the control's new value, or how far it moved
	held      bool
	notches   uint32
	modifiers platform.Modifiers
	char      rune
	repeated  bool // the character comes from an auto-repeat
	cursor    mgl32.Vec2
	path      string
	at        timing.Reading // 0 if unknown
}

type changeKind uint8

const (
	setControl changeKind = iota
	moveControl
	repeatKey
	typeChar
	moveCursor
	dropFile
)

// emit gives a change to the frame, and queues it for the steps.
func (g *Gate) emit(ch change) {
	ch.at = g.event.At
	g.Frame.apply(&ch)
	withheld := g.withheld[ch.control]
	if ch.kind == setControl && !ch.held {
		g.withheld[ch.control] = false
	}
	if g.open && !withheld {
		g.queue = append(g.queue, ch)
	}
}

func (v *View) apply(ch *change) {
	switch c, in := ch.control, &v.in; ch.kind {
	case setControl:
		if pressed := v.set(c, ch.value, ch.held); pressed {
			in.Edit(c).Modifiers |= ch.modifiers
			if c == platform.KeyBackspace {
				in.Type(Backspace)
			}
		}
	case moveControl:
		cell := in.Edit(c)
		cell.Value += ch.value
		cell.Presses += ch.notches
		cell.Releases += ch.notches
		if c <= platform.WheelDown {
			cell.Modifiers |= ch.modifiers
		}
	case repeatKey:
		if v.muted[c] {
			return
		}
		cell := in.Edit(c)
		cell.Repeats++
		cell.Modifiers |= ch.modifiers
		if c == platform.KeyBackspace {
			in.Type(Backspace)
		}
	case typeChar:
		if !ch.repeated || !v.muted[c] {
			in.Type(ch.char)
		}
	case moveCursor:
		in.Cursor = ch.cursor
	case dropFile:
		in.Drop(ch.path)
	}
}

// set gives a control a new position, counts any edge, and reports whether that is a press.
func (v *View) set(c platform.Control, value float32, held bool) (pressed bool) {
	was := v.in.Cell(c)
	if value == was.Value && held == was.Held {
		return false
	}
	cell := v.in.Edit(c)
	cell.Value, cell.Held = value, held
	if pressed = held && !was.Held; pressed {
		cell.Presses++
		v.muted[c] = false
	} else if was.Held && !held {
		cell.Releases++
	}
	return pressed
}
