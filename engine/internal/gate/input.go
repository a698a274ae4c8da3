package gate

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

// An Input is all that one step sees of the outside. It is complete: it does
// not depend on the inputs before it, so it can be kept and given again.
//
// Its slices are reused when it is filled again. To keep one, use [Input.Set].
type Input struct {
	// Changed has the controls that changed since the step before, in the order
	// of their first change. Steady has the others that are not at rest.
	Changed, Steady []ControlState
	Pads            PadSet
	Cursor, Size    mgl32.Vec2
	// Edits is what was typed, with each Backspace in its place.
	Edits    []rune
	Dropped  []string
	Messages Messages
	Bindings *Bindings
	// Ended has the background jobs that ended since the step before. It does not
	// pass through a View.
	Ended []JobEnd

	// Match is set in a match, and Players then has each player's input. Of the
	// fields above, only Size is then in use.
	Match   *Match
	Players []Player
}

// A JobID numbers a piece of background work, from 1.
type JobID uint64

// A JobEnd says that a job has ended, and with what error if it failed.
type JobEnd struct {
	Job    JobID
	Failed bool
	Error  string
	// Data is the save that the job has read for a load. It is never changed.
	Data []byte
}

// A ControlState is a control with its cell.
type ControlState struct {
	Control platform.Control
	Cell    Cell
}

// Bindings map the names of actions and axes to their controls. They are never
// changed once made, so inputs can share them.
type Bindings struct {
	Actions, Axes map[string]Binding
	// Text is the same in the form that a recording keeps.
	Text []byte
}

// Set makes in a copy of other that shares no changeable memory with it.
func (in *Input) Set(other *Input) {
	in.Changed = append(in.Changed[:0], other.Changed...)
	in.Steady = append(in.Steady[:0], other.Steady...)
	in.Edits = append(in.Edits[:0], other.Edits...)
	in.Dropped = append(in.Dropped[:0], other.Dropped...)
	in.Ended = append(in.Ended[:0], other.Ended...)
	in.Messages.set(&other.Messages)
	in.Match, in.Players = other.Match, append(in.Players[:0], other.Players...)
	in.Pads, in.Cursor, in.Size, in.Bindings = other.Pads, other.Cursor, other.Size, other.Bindings
}

// Take moves what the view has gathered into in, and settles the view.
func (v *View) Take(in *Input) {
	in.Changed, in.Steady, in.Ended = in.Changed[:0], in.Steady[:0], in.Ended[:0]
	for _, c := range v.changed {
		in.Changed = append(in.Changed, ControlState{c, v.Cell(c)})
	}
	for _, c := range v.steady {
		if !v.listed[c] {
			in.Steady = append(in.Steady, ControlState{c, v.cells[c]})
		}
	}
	in.Edits = append(in.Edits[:0], v.edits...)
	in.Dropped = append(in.Dropped[:0], v.dropped...)
	in.Messages.set(&v.messages)
	in.Match, in.Players = v.match, append(in.Players[:0], v.players...)
	in.Pads, in.Cursor, in.Size, in.Bindings = v.pads, v.cursor, v.size, v.bindings
	v.Settle()
}

// Load makes the view show exactly in, whatever it showed before.
func (v *View) Load(in *Input) {
	v.Settle()
	for _, c := range v.steady {
		v.cells[c] = Cell{}
	}
	v.steady = v.steady[:0]
	for _, s := range in.Steady {
		v.cells[s.Control] = s.Cell
		v.steady = append(v.steady, s.Control)
		v.notePad(s.Control)
	}
	for _, s := range in.Changed {
		*v.Edit(s.Control) = s.Cell
	}
	for _, r := range in.Edits {
		v.Type(r)
	}
	for _, path := range in.Dropped {
		v.Drop(path)
	}
	v.messages.set(&in.Messages)
	v.pads, v.cursor, v.size, v.bindings = in.Pads, in.Cursor, in.Size, in.Bindings
	v.match, v.players = in.Match, append(v.players[:0], in.Players...)
}
