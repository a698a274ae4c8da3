// Package gate holds all that a game can see of the outside. A [Gate] turns a
// window's events into two [View] values, one for frames and one for steps.
// Each step takes what the steps' view has gathered as an [Input]. That is exactly
// what a recording stores, so a replay needs no events, dead zones or devices.
package gate

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

// Limits on what can gather between two steps. They bound a recording's records.
const (
	// MaxText is in runes.
	MaxText = 1 << 16
	// Levels is the number of steps from 0 to 1 in a stick's or trigger's
	// value: as many as the hardware has, and exact in two bytes.
	Levels = 1<<16 - 1
)

// numControls exceeds every valid platform.Control.
const numControls = 1024

// A Cell is one control's state since a view last settled.
type Cell struct {
	Value                      float32
	Held                       bool
	Presses, Releases, Repeats uint32
	// Modifiers are those of all its presses and repeats. Phase and Age are the
	// first press's, as in input.Button.
	Modifiers platform.Modifiers
	Phase     float32
	Age       time.Duration
}

// A Binding is an action, which has only Positive controls, or an axis.
type Binding struct{ Negative, Positive []platform.Control }

// A View is the input for one frame or one step. Its fields are private so that
// input.State, which is defined on it, shows none.
type View struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	cells   [numControls]Cell
	changed []platform.Control // in order of first change
	listed  [numControls]bool  // whether a control is in changed
	steady  []platform.Control // not at rest when the view last settled
	pads    PadSet             // connected now
	used    PadSet             // ever heard from: an unplugged pad still has releases to show
	cursor  mgl32.Vec2
	size    mgl32.Vec2
	text    []rune
	edits   []rune                   // text, with its backspaces
	muted   [platform.MouseLeft]bool // keys whose repeats belong to an earlier scene
	unknown string                   // the first name that was asked for and is not bound

	dropped      []string
	droppedBytes int // counted against MaxDroppedBytes

	twoISOKeys bool // see KeepISOKeysApart

	bindings *Bindings
	messages Messages
	match    *Match
	players  []Player // only in a match
}

// PadSet has bit p-1 set for each pad p.
type PadSet uint16

// Has reports whether p is in the set.
func (s PadSet) Has(p platform.Pad) bool { return p != 0 && s>>(p-1)&1 != 0 }

// Relative reports whether c measures movement since the last step, rather
// than a position.
func Relative(c platform.Control) bool { return c >= platform.WheelLeft && c <= platform.MotionDown }

// Cell returns the state of a control. One that names no particular gamepad
// merges them all.
func (v *View) Cell(c platform.Control) Cell {
	if c < platform.PadA {
		c = v.keyOf(c)
		cell := v.cells[c]
		if c < platform.MouseLeft && v.isMuted(c) {
			cell.Repeats = 0
		}
		return cell
	}
	if c >= numControls {
		return v.playerCell(c)
	}
	if !c.Valid() {
		return Cell{}
	}
	if c != c.On(0) {
		return v.cells[c]
	}
	var all Cell
	for pad, rest := platform.Pad(1), v.used; rest != 0; pad, rest = pad+1, rest>>1 {
		if cell := &v.cells[c.On(pad)]; rest&1 != 0 && !cell.AtRest() {
			all = all.Merge(*cell)
		}
	}
	return all
}

// MergeAll returns the state of some controls that mean the same thing.
func (v *View) MergeAll(controls []platform.Control) (all Cell) {
	for _, c := range controls {
		if c < platform.PadA && v.cells[v.keyOf(c)].AtRest() {
			continue // Most are, and this spares a copy of each.
		}
		if cell := v.Cell(c); !cell.AtRest() {
			all = all.Merge(cell)
		}
	}
	return all
}

// AtRest reports whether the control is not in use, as nearly all are.
func (a Cell) AtRest() bool { return a.Value == 0 && !a.Held && a.Presses|a.Releases|a.Repeats == 0 }

// Merge returns the state of two controls that mean the same thing.
func (a Cell) Merge(b Cell) Cell {
	if b.Presses > 0 && (a.Presses == 0 || b.Phase < a.Phase || b.Phase == a.Phase && b.Age > a.Age) {
		a.Phase, a.Age = b.Phase, b.Age
	}
	a.Value, a.Held, a.Modifiers = max(a.Value, b.Value), a.Held || b.Held, a.Modifiers|b.Modifiers
	a.Presses, a.Releases, a.Repeats = a.Presses+b.Presses, a.Releases+b.Releases, a.Repeats+b.Repeats
	return a
}

// Edit returns a valid control's cell to be changed.
func (v *View) Edit(c platform.Control) *Cell {
	if !v.listed[c] {
		v.listed[c] = true
		v.changed = append(v.changed, c)
		v.notePad(c)
	}
	return &v.cells[c]
}

func (v *View) notePad(c platform.Control) {
	if pad := c.Pad(); pad != 0 {
		v.used |= 1 << (pad - 1)
	}
}

// Changed lists the controls edited since the view last settled.
func (v *View) Changed() []platform.Control { return v.changed }

// Settle forgets edges, movement, text and messages, and keeps what is held.
func (v *View) Settle() {
	if len(v.changed) > 0 {
		v.steady = slices.DeleteFunc(v.steady, func(c platform.Control) bool { return v.listed[c] })
	}
	for _, c := range v.changed {
		v.listed[c] = false
		if c < platform.MouseLeft && v.cells[c].Presses > 0 {
			v.muted[c] = false
		}
		if cell := &v.cells[c]; Relative(c) {
			*cell = Cell{}
		} else {
			*cell = Cell{Value: cell.Value, Held: cell.Held}
		}
		if v.cells[c] != (Cell{}) {
			v.steady = append(v.steady, c)
		}
	}
	v.changed, v.text, v.edits = v.changed[:0], v.text[:0], v.edits[:0]
	v.dropped, v.droppedBytes = v.dropped[:0], 0
	v.messages.Clear()
	for i := range v.players {
		v.players[i].Settle()
	}
}

// MuteRepeats hides each key's auto-repeats until it is pressed again.
func (v *View) MuteRepeats() {
	for c := range v.muted {
		v.muted[c] = true
		v.cells[c].Presses = 0 // the press belongs to the old scene too
	}
}

// Pads returns the connected gamepads.
func (v *View) Pads() PadSet { return v.pads }

// SetPads sets the connected gamepads.
func (v *View) SetPads(pads PadSet) { v.pads = pads }

// Cursor returns the pointer's position, in screen units.
func (v *View) Cursor() mgl32.Vec2 { return v.cursor }

// SetCursor sets the pointer's position.
func (v *View) SetCursor(at mgl32.Vec2) { v.cursor = at }

// Size returns the size of the screen.
func (v *View) Size() mgl32.Vec2 { return v.size }

// SetSize sets the size of the screen.
func (v *View) SetSize(size mgl32.Vec2) { v.size = size }

// Text returns what was typed.
func (v *View) Text() []rune { return v.text }

// Backspace stands among the Edits for a press or a repeat of that key.
const Backspace = '\b'

// Edits returns what was typed, with each Backspace in its place.
func (v *View) Edits() []rune { return v.edits }

// Type adds a character or a Backspace, and reports whether there was room.
func (v *View) Type(r rune) bool {
	if len(v.edits) == MaxText {
		return false
	}
	v.edits = append(v.edits, r)
	if r != Backspace {
		v.text = append(v.text, r)
	}
	return true
}

// Messages returns what was sent.
func (v *View) Messages() []Message { return v.messages.All() }

// Send adds a copy of a message, and reports whether there was room.
func (v *View) Send(name string, data []byte) bool { return v.messages.Add(name, data) }

// Bind sets the actions and axes.
func (v *View) Bind(b *Bindings) { v.bindings = b }

// Action returns the controls of an action.
func (v *View) Action(name string) Binding { return v.lookUp(v.bound().Actions, "action", name) }

// HasAction reports whether an action is bound. Asking for one that is not is no mistake.
func (v *View) HasAction(name string) bool {
	_, ok := v.bound().Actions[name]
	return ok
}

// Axis returns the controls of an axis.
func (v *View) Axis(name string) Binding { return v.lookUp(v.bound().Axes, "axis", name) }

func (v *View) bound() Bindings {
	if v.match != nil {
		return v.match.bindings
	}
	if v.bindings == nil {
		return Bindings{}
	}
	return *v.bindings
}

func (v *View) lookUp(bindings map[string]Binding, kind, name string) Binding {
	b, ok := bindings[name]
	if !ok && v.unknown == "" {
		v.unknown = kind + ` named "` + name + `"`
		if _, isAxis := v.bound().Axes[name]; isAxis {
			v.unknown += ": it is an axis"
		} else if _, isAction := v.bound().Actions[name]; isAction {
			v.unknown += ": it is an action"
		}
	}
	return b
}

// Unknown describes the first name that was asked for and is not bound, or is empty.
func (v *View) Unknown() string { return v.unknown }
