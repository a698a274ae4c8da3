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
	switch c := ch.control; ch.kind {
	case setControl:
		was := v.cells[c]
		if ch.value == was.Value && ch.held == was.Held {
			return
		}
		cell := v.Edit(c)
		cell.set(ch.value, ch.held)
		if ch.held && !was.Held {
			cell.Modifiers |= ch.modifiers
		}
		if c == platform.KeyBackspace && ch.held {
			v.Type(Backspace)
		}
	case moveControl:
		cell := v.Edit(c)
		cell.Value += ch.value
		cell.Presses += ch.notches
		cell.Releases += ch.notches
		if c <= platform.WheelDown {
			cell.Modifiers |= ch.modifiers
		}
	case repeatKey:
		if v.isMuted(c) {
			return
		}
		cell := v.Edit(c)
		cell.Repeats++
		cell.Modifiers |= ch.modifiers
		if c == platform.KeyBackspace {
			v.Type(Backspace)
		}
	case typeChar:
		if !ch.repeated || !v.isMuted(c) {
			v.Type(ch.char)
		}
	case moveCursor:
		v.cursor = ch.cursor
	case dropFile:
		v.Drop(ch.path)
	}
}

// isMuted reports whether a key's repeats belong to an earlier scene.
func (v *View) isMuted(key platform.Control) bool { return v.muted[key] && v.cells[key].Presses == 0 }

// MaxDroppedBytes bounds the paths that one view gathers. Each counts for one
// byte more than its length.
const MaxDroppedBytes = 1 << 20

// Dropped returns the paths of the files that were dropped on the window.
func (v *View) Dropped() []string { return v.dropped }

// Drop adds a dropped file, and reports whether there was room.
func (v *View) Drop(path string) bool {
	if !v.hasRoomFor(path) {
		return false
	}
	v.dropped, v.droppedBytes = append(v.dropped, path), v.droppedBytes+len(path)+1
	return true
}

func (v *View) hasRoomFor(path string) bool { return v.droppedBytes+len(path) < MaxDroppedBytes }
