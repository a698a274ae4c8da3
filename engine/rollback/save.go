package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
)

// A match's state is a save of its own scenes. The same goes to a file and to a late guest.

// Save saves the match as it was at the last confirmed tick, under a name as for
// [engine.Tick.Save]. Any peer can, from an Update hook, and none waits for it. A host
// can go on from it with [Options.Save], and a game for one with [engine.Tick.Load].
//
// The channel gets one result, when the file is whole or has failed. It need not be read:
// a failure to write is also a warning, and the run does not end before the file is written.
func (s *Session) Save(name string) <-chan error {
	s.refuseSteps("Save")
	if s.match == nil || !s.match.begun || s.run.MatchError() != nil {
		none := make(chan error, 1)
		none <- errors.New("rollback: there is no match to save")
		return none
	}
	return s.run.WriteSave(name, s.match.saveConfirmed())
}

// saveConfirmed returns a function that encodes the last confirmed tick, on any goroutine.
func (m *match) saveConfirmed() func() ([]byte, error) {
	if m.tick == m.confirmed {
		return m.run.SaveMatch(nil)
	}
	next := m.step(m.confirmed + 1)
	next.saved = true
	return m.run.SaveMatch(next.before)
}

// serveState gives the group a state for the guests that have come late.
func (m *match) serveState() {
	switch {
	case m.packing == nil && m.group.WantsState():
		encode, tick, done := m.saveConfirmed(), m.confirmed, make(chan func(), 1)
		m.packing = done
		go func() {
			data, err := encode()
			if err == nil {
				data, err = peers.Pack(data)
			}
			done <- func() { m.group.GiveState(tick, data, err) }
		}()
	// With no real display the goroutine is awaited, so that a test always goes the same way.
	case m.packing != nil && (len(m.packing) > 0 || m.session.port.Virtual):
		giveState := <-m.packing
		giveState()
		m.packing = nil
	}
}

// grace returns how long the host lets a silent guest hold the match up. By default it is
// in no hurry to drop one that could not come back, for want of the state or of its systems.
func (m *match) grace() time.Duration {
	s := m.session
	for member := range m.systems {
		if member.HidesState || s.NewSystems == nil && !m.firstNames[member.Name] {
			return cmp.Or(s.options.Grace, s.options.timeout())
		}
	}
	return cmp.Or(s.options.Grace, peers.DefaultGrace)
}

// load describes how to make the systems of a match that starts from a state.
func (s *Session) load(t *engine.Tick, players int) sim.Load {
	return sim.Load{
		Make: func(names []string) []*sim.Member {
			// During a load, Add only offers its systems to the save.
			if t.Add(s.scene(players)...); s.NewSystems != nil {
				t.Add(s.NewSystems(t, names)...)
			}
			return nil
		},
	}
}

// failToLoad ends a match whose state could not be loaded.
func (s *Session) failToLoad(err error) {
	if s.keepSave != nil {
		s.keepSave()
	}
	if name, missing := errors.AsType[sim.MissingSystem](err); missing && s.NewSystems == nil {
		err = fmt.Errorf("set Session.NewSystems, to make the system %q, which a new match does not begin with", string(name))
	}
	s.group.Fail(fmt.Errorf("cannot load the match's state: %w", err))
}
