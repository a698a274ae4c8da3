package gate

import (
	"slices"
	"strconv"

	"github.com/isotick/isotick/platform"
)

// A View is the input of one frame or one step, as a game asks about it. Its fields
// are private so that input.State, which is defined on it, shows none.
type View struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	in         Input
	muted      [numControls]bool // keys whose repeats belong to an earlier scene
	unknown    string            // the first name that was asked for and is not bound
	twoISOKeys bool              // see KeepISOKeysApart
}

// Bindings map the names of actions and axes to their controls. They are never
// changed once made, so inputs can share them.
type Bindings struct {
	Actions, Axes map[string]Binding
	// Text is the same in the form that a recording keeps.
	Text []byte
}

// A Binding is an action, which has only Positive controls, or an axis.
type Binding struct{ Negative, Positive []platform.Control }

// Everybody stands for all the players together. Otherwise players count from 1.
const Everybody = 0

// Contents returns what the view shows, to be read or changed in place.
func (v *View) Contents() *Input { return &v.in }

// Load makes the view show exactly in, whatever it showed before.
func (v *View) Load(in *Input) { v.in.Set(in) }

// Settle is [Input.Settle] for what the view shows.
func (v *View) Settle() { v.in.Settle() }

// Take moves what the view has gathered into in, and settles the view.
func (v *View) Take(in *Input) {
	in.Set(&v.in)
	v.in.Settle()
}

// Merge returns the state of some controls that mean the same thing. One that names no
// particular gamepad stands for them all. A player's share of the controls is the
// gamepad with its number, and for player 1 the keyboard and the mouse.
func (v *View) Merge(player int, controls ...platform.Control) (all Cell) {
	for _, c := range controls {
		switch {
		case c >= numControls && player == Everybody: // A player of the match has bindings of its own.
			cell := v.in.playerCell(c)
			all.merge(&cell)
		case c != sameKey(c) && !v.twoISOKeys:
			if c = sameKey(c); slices.Contains(controls, c) {
				continue // The key's presses count once, though it is there under both names.
			}
		}
		for i := range v.in.Controls {
			if s := &v.in.Controls[i]; s.is(c) && (player == Everybody || player == max(int(s.Control.Pad()), 1)) {
				all.merge(&s.Cell)
			}
		}
	}
	return all
}

// Net returns the value of an axis's positive side less that of its negative side.
func (v *View) Net(player int, axis Binding) float32 {
	return v.Merge(player, axis.Positive...).Value - v.Merge(player, axis.Negative...).Value
}

// Action returns the state of a player's action.
func (v *View) Action(player int, name string) Cell {
	action, share := v.lookUp(v.Bound().Actions, "action", player, name)
	return v.Merge(share, action.Positive...)
}

// Axis returns the value of a player's axis.
func (v *View) Axis(player int, name string) float32 {
	axis, share := v.lookUp(v.Bound().Axes, "axis", player, name)
	return v.Net(share, axis)
}

// Bound returns the bindings that are in force.
func (v *View) Bound() Bindings {
	switch {
	case v.in.Match != nil:
		return v.in.Match.bindings
	case v.in.Bindings != nil:
		return *v.in.Bindings
	}
	return Bindings{}
}

// lookUp returns a player's binding for a name, and whose share of its controls counts.
func (v *View) lookUp(bindings map[string]Binding, kind string, player int, name string) (b Binding, share int) {
	if player != Everybody {
		if own, ok := ownBinding(bindings, player, name); ok {
			return own, Everybody
		}
	}
	b, ok := bindings[name]
	if !ok && v.unknown == "" {
		v.unknown = kind + ` named "` + name + `"`
		if _, isAxis := v.Bound().Axes[name]; isAxis {
			v.unknown += ": it is an axis"
		} else if _, isAction := v.Bound().Actions[name]; isAction {
			v.unknown += ": it is an action"
		}
	}
	return b, player
}

// ownBinding looks a name up with a player's prefix.
func ownBinding(bindings map[string]Binding, player int, name string) (Binding, bool) {
	key := append(make([]byte, 0, 80), 'p') // on the stack
	key = append(append(strconv.AppendInt(key, int64(player), 10), '.'), name...)
	own, ok := bindings[string(key)]
	return own, ok
}

// Unknown describes the first name that was asked for and is not bound, or is empty.
func (v *View) Unknown() string { return v.unknown }
