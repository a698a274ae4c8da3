package gate

import "github.com/isotick/isotick/platform"

// A change is what an event does to a view, once dead zones and the like have been
// worked out. The frame's view takes it at once, and the steps' view just before the
// step that it belongs to. Its fields are an event's, with these differences:
//
//   - An EventMotion says by its Value how far one Control has moved, the wheel's too.
//   - An EventWheel follows that, and its Value is the whole notches.
//   - An EventText has the Control of the key that typed it, if that is known.
//   - An EventCursor is in screen units.
type change platform.Event

// A stick or trigger counts as held from pressLevel until it falls below
// releaseLevel. The gap keeps a trembling thumb from making edges.
const (
	pressLevel   = 0.5
	releaseLevel = 0.4
)

// emit gives a change to the frame, and queues it for the steps.
func (g *Gate) emit(ch change) {
	c := ch.Control
	ch.At, ch.Modifiers = g.event.At, g.modifiersOf(c)
	g.Frame.apply(&ch)
	if g.withheld[c] {
		g.withheld[c] = g.isHeld(c)
	} else if g.open {
		g.queue = append(g.queue, ch)
	}
}

func (v *View) apply(ch *change) {
	switch c, in := ch.Control, &v.in; ch.Kind {
	case platform.EventControl:
		held := ch.Value >= pressLevel || in.Cell(c).Held && ch.Value >= releaseLevel
		if pressed := v.set(c, ch.Value, held); pressed {
			v.strike(ch)
		}
	case platform.EventRepeat:
		if !v.muted[c] {
			in.Edit(c).Repeats++
			v.strike(ch)
		}
	case platform.EventMotion:
		in.Edit(c).Value += ch.Value
	case platform.EventWheel:
		cell := in.Edit(c)
		cell.Presses += uint32(ch.Value)
		cell.Releases += uint32(ch.Value)
		v.strike(ch)
	case platform.EventText:
		if c == 0 || !v.muted[c] {
			in.Type(ch.Rune)
		}
	case platform.EventCursor:
		in.Cursor = ch.Vec
	case platform.EventDrop:
		in.Drop(ch.Path)
	}
}

// strike does what a press, a repeat and a turn of the wheel have in common.
func (v *View) strike(ch *change) {
	v.in.Edit(ch.Control).Modifiers |= ch.Modifiers
	if ch.Control == platform.KeyBackspace {
		v.in.Type(Backspace)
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
