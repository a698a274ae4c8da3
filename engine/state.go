package engine

import (
	"encoding"
	"errors"
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
)

// A Keeper has State, which says what its steps read and change. It runs straight
// after Start. From it the system gets snapshots, saves, seeking in a
// replay, the sync test and rollback, and also its hash, unless it is a [Hasher].
type Keeper interface{ State(s *State) }

// State takes the list of a system's state. It is valid only during the hook
// that was given it.
type State struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	caller *caller
	member *sim.Member
}

// Keep adds a variable, given by a pointer to it, and all that can be reached from
// it. The name stands for it in saves and errors, and must differ from the system's
// others. Keep("", p) keeps all of the system p.
//
// Ordinary Go data works, unexported fields too: numbers, strings, structs,
// arrays, slices, maps, interfaces, and pointers, which may be shared or circular.
// Pointers to other systems and to resources, such as textures, are kept as
// references: what they point at is not copied. So is a field with the tag
// `state:"ref"`, and one with the tag `state:"-"` is left out. To make a type of your own
// a resource, give it the first field _ struct{} `state:"resource"`.
//
// A function must be nil, or one of [Config.Names]. Any other, a channel or a lock is an
// error that names its field, unless the struct that has it has MarshalBinary and
// UnmarshalBinary too: then snapshots copy its other fields, and saves call those.
//
// What lies past a slice's length is not kept. A system that has stopped, or has yet to
// start, is copied as any other struct is, and is not hashed if it has a State hook.
func (s *State) Keep(name string, pointer any) {
	s.add(s.caller.run.Walker().NewRoot(name, pointer))
}

// KeepThroughRestore is Keep for what [Tick.Restore] must leave as it is: the
// count of deaths at a checkpoint, or the snapshots of a rewind. A [Timer] does not
// belong there, since its clock goes back.
func (s *State) KeepThroughRestore(name string, pointer any) {
	root, err := s.caller.run.Walker().NewRoot(name, pointer)
	if ok := s.check(root, err); ok {
		s.member.Roots = append(s.member.Roots, root)
		s.member.Lasting++
	}
}

// KeepEncoded is Keep for a library's state that makes its own copy, as bytes.
// Equal states must give equal bytes.
func (s *State) KeepEncoded(name string, value interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}) {
	s.add(state.NewEncodedRoot(name, value))
}

func (s *State) add(root state.Root, err error) {
	if ok := s.check(root, err); ok {
		m := s.member
		m.Roots = slices.Insert(m.Roots, len(m.Roots)-m.Lasting, root)
	}
}

// check reports whether a variable can be added, and otherwise ends the run. A name
// that is taken is refused now, rather than when a player first tries to save.
func (s *State) check(root state.Root, err error) bool {
	if err == nil && slices.ContainsFunc(s.member.Roots, func(r state.Root) bool { return r.Name == root.Name }) {
		err = fmt.Errorf("its State hook keeps two variables under the name %q", root.Name)
	}
	s.caller.blame(err)
	return err == nil
}

// checkLasting refuses a variable that a restore is both to leave and to write.
func (s *State) checkLasting() {
	m := s.member
	world := m.Roots[:len(m.Roots)-m.Lasting]
	for _, lasting := range m.Roots[len(world):] {
		if slices.ContainsFunc(world, func(root state.Root) bool { return root.Covers(lasting) }) {
			s.caller.blame(fmt.Errorf(`%q is to outlast a restore, but is part of what Keep was given: tag its field state:"-"`, lasting.Name))
		}
	}
}

// checkAgainst makes sure that snapshots still fit a system whose Start has run again.
func (s *State) checkAgainst(first *sim.Member) {
	for i, root := range first.Roots {
		if i >= len(s.member.Roots) || s.caller.run.Failed() {
			return
		}
		if fits := root.MoveTo(s.member.Roots[i]); !fits {
			s.caller.blame(fmt.Errorf("a restore has run Start again, which has moved the state %q: give Keep the address of the field, as in &g.world, and not the pointer in it", root.Name))
		}
	}
}

// A Snapshot is the game as it was at the end of a step: the state of every
// [Keeper], which systems there were, the scenes with their clocks and speeds, and
// the random source. It serves only the run that took it, and never changes.
type Snapshot sim.Handle

// Snapshot returns a snapshot of the game as it will be when this step ends, for
// a checkpoint, a rewind or a kill-cam. Hold it in state that is listed with
// [State.KeepThroughRestore], or else a restore takes it away again. It is an error
// if a system has a Step hook, fields and no State hook, since it would be left out.
func (t *Tick) Snapshot() *Snapshot {
	t.mustBeInHook()
	return (*Snapshot)(t.loop.run.RequestSnapshot())
}

// Restore puts the game back to a snapshot when this step ends. Timers and smooth
// values are as they were, since the clocks go back too, and when one step after
// another restores an earlier snapshot, motion is drawn backwards. The next step
// sees what the player holds now. The run goes on, and is recorded as usual.
//
// Systems that started after the snapshot are stopped. Those that were stopped
// come back, and if they have a Stop hook, their Start runs again to load what it
// freed: state that referred to a freed resource then gets what Start has put in the
// same field, so Stop should not set that to nil. Fields that led to other systems or
// into the state lead there again, unless they are in a map. Changes to systems, scenes and speed that this step asks for are dropped,
// except those that the caller asks for after Restore.
//
// If an online match has begun or ended since the snapshot, Restore only warns.
func (t *Tick) Restore(s *Snapshot) {
	t.mustBeInHook()
	err := t.loop.run.RequestRestore((*sim.Handle)(s))
	if errors.Is(err, sim.ErrOtherMatch) {
		c := &t.loop.caller
		c.warnOnce(c.running.name, err.Error())
		return
	}
	t.Fail(err)
}

// Release says that the snapshot will never be used again, so that a later one
// can have its memory. That is optional, and spares a game that takes one in every
// step from allocating. Do not release one that this step is to restore.
func (s *Snapshot) Release() {
	if s != nil {
		(*sim.Handle)(s).Release()
	}
}
