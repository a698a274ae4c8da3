package platform

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/timing"
)

// An Event is one thing that an input device did. Kind says which of the other
// fields it uses. Games do not read events: the engine turns them into the
// state of package input.
type Event struct {
	Kind    EventKind
	Control Control
	Value   float32
	Vec     mgl32.Vec2
	Rune    rune
	Pad     Pad
	// Modifiers are those that were held when a key or mouse button was
	// pressed, repeated or released.
	Modifiers Modifiers
	// Path is the file of an EventDrop.
	Path string
	// At is when the event happened, on the window's clock. Zero means unknown:
	// at some time since the previous Poll.
	At timing.Reading
}

// Modifiers is a set of modifier keys. Left and right count alike.
type Modifiers uint8

// The modifiers. Recordings store these numbers.
const (
	ModShift Modifiers = 1 << iota
	ModControl
	ModAlt
	// ModSuper is the Windows key, or Command on a Mac.
	ModSuper
)

// EventKind tells events apart. More kinds may be added.
type EventKind uint8

// The kinds of event.
const (
	// EventControl sets Control to Value: 0 or 1 for a key or button, from 0
	// to 1, before any dead zone, for a trigger or one direction of a stick.
	// A gamepad control that names no pad is taken to be on pad 1.
	EventControl EventKind = iota + 1
	// EventRepeat is the auto-repeat of the held key Control.
	EventRepeat
	// EventText is the typed character Rune.
	EventText
	// EventCursor puts the pointer at Vec, in window units from the top left.
	EventCursor
	// EventMotion is a movement of the mouse by Vec, with y down.
	EventMotion
	// EventWheel is a turn of the wheel by Vec notches, with y away from the user.
	EventWheel
	// EventConnect says that Pad was plugged in.
	EventConnect
	// EventDisconnect says that Pad was unplugged, which releases its controls.
	EventDisconnect
	// EventBlur says that the window lost focus, which releases every control.
	EventBlur
	// EventDrop says that the file or folder Path was dropped on the window.
	// Several dropped together give one event each.
	EventDrop
)
