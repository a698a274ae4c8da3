// Package gate holds all that a game can see of the outside. A [Gate] turns a
// window's events into two [View] values, one for frames and one for steps.
// Each step takes what the steps' view has gathered as an [Input]. That is exactly
// what a recording stores, so a replay needs no events, dead zones or devices.
package gate

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

// Limits on what can gather between two steps. They bound a recording's records.
const (
	// MaxText is in runes.
	MaxText = 1 << 16
	// MaxDroppedBytes bounds the paths. Each counts for one byte more than its length.
	MaxDroppedBytes = 1 << 20
)

// Backspace stands among the Edits for a press or a repeat of that key.
const Backspace = '\b'

// An Input is all that one step sees of the outside. It is complete: it does
// not depend on the inputs before it, so it can be kept and given again.
//
// Its slices are reused when it is filled again. To keep one, use [Input.Set].
type Input struct {
	// Controls has those that are not at rest. The ones that have changed since the
	// step before are in the order of their first change.
	Controls []ControlState
	// Pads are the connected gamepads.
	Pads PadSet
	// Cursor is the pointer's position, and Size the screen's, in screen units.
	Cursor, Size mgl32.Vec2
	// Text is what was typed, and Edits the same with each Backspace in its place.
	Text, Edits []rune
	// Dropped has the paths of the files that were dropped on the window.
	Dropped      []string
	droppedBytes int // counted against MaxDroppedBytes
	Messages     Messages
	Bindings     *Bindings
	// Ended has the background jobs that ended since the step before.
	Ended []JobEnd

	// Match is set in a match, and Players then has each player's input. Of the
	// fields above, only Size is then in use.
	Match   *Match
	Players []Player
}

// PadSet has bit p-1 set for each pad p.
type PadSet uint16

// Has reports whether p is in the set.
func (s PadSet) Has(p platform.Pad) bool { return p != 0 && s>>(p-1)&1 != 0 }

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
	Cell
	Control platform.Control
	// Changed is set if the cell has been edited since the input last settled.
	Changed  bool
	onAnyPad platform.Control // Control.On(0)
}

// is reports whether c names the control, perhaps as that of any gamepad.
func (s *ControlState) is(c platform.Control) bool { return s.Control == c || s.onAnyPad == c }

// Set makes in a copy of other that shares no changeable memory with it.
func (in *Input) Set(other *Input) {
	refill(&in.Controls, other.Controls)
	refill(&in.Text, other.Text)
	refill(&in.Edits, other.Edits)
	refill(&in.Dropped, other.Dropped)
	refill(&in.Ended, other.Ended)
	refill(&in.Players, other.Players)
	in.Messages.set(&other.Messages)
	in.Match, in.droppedBytes = other.Match, other.droppedBytes
	in.Pads, in.Cursor, in.Size, in.Bindings = other.Pads, other.Cursor, other.Size, other.Bindings
}

// refill copies a list into the memory of another. In most steps, most lists are empty.
func refill[T any](list *[]T, from []T) {
	if *list = (*list)[:0]; len(from) > 0 {
		*list = append(*list, from...)
	}
}

// Settle forgets edges, movement, text, messages and jobs, and keeps what is held.
func (in *Input) Settle() {
	held := in.Controls[:0]
	for _, s := range in.Controls {
		if !Relative(s.Control) && (s.Value != 0 || s.Held) {
			s.Cell, s.Changed = Cell{Value: s.Value, Held: s.Held}, false
			held = append(held, s)
		}
	}
	in.Controls, in.Text, in.Edits, in.Ended = held, in.Text[:0], in.Edits[:0], in.Ended[:0]
	in.Dropped, in.droppedBytes = in.Dropped[:0], 0
	in.Messages.Clear()
	for i := range in.Players {
		in.Players[i].Settle()
	}
}

// index returns where a control is in Controls, or -1.
func (in *Input) index(c platform.Control) int {
	for i := range in.Controls {
		if in.Controls[i].Control == c {
			return i
		}
	}
	return -1
}

// Cell returns the state of exactly one control.
func (in *Input) Cell(c platform.Control) Cell {
	if i := in.index(c); i >= 0 {
		return in.Controls[i].Cell
	}
	return Cell{}
}

// Edit returns a control's cell, to be changed before the next call.
func (in *Input) Edit(c platform.Control) *Cell {
	switch i := in.index(c); {
	case i < 0:
		in.Controls = append(in.Controls, ControlState{Control: c, onAnyPad: c.On(0)})
	case in.Controls[i].Changed:
		return &in.Controls[i].Cell
	default: // At its first change it goes to the end.
		steady := in.Controls[i]
		in.Controls = append(append(in.Controls[:i], in.Controls[i+1:]...), steady)
	}
	last := &in.Controls[len(in.Controls)-1]
	last.Changed = true
	return &last.Cell
}

// Type adds a character or a Backspace, and reports whether there was room.
func (in *Input) Type(r rune) bool {
	if len(in.Edits) == MaxText {
		return false
	}
	in.Edits = append(in.Edits, r)
	if r != Backspace {
		in.Text = append(in.Text, r)
	}
	return true
}

// Drop adds a dropped file, and reports whether there was room.
func (in *Input) Drop(path string) bool {
	if !in.hasRoomFor(path) {
		return false
	}
	in.Dropped, in.droppedBytes = append(in.Dropped, path), in.droppedBytes+len(path)+1
	return true
}

func (in *Input) hasRoomFor(path string) bool { return in.droppedBytes+len(path) < MaxDroppedBytes }
