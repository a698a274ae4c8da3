package sim

import (
	"errors"
	"slices"

	"github.com/isotick/isotick/engine/internal/state"
)

// This file has the systems that have stopped, and that a restore brings back.

// reviveAll readies the stopped systems that a restore has put back in their scenes.
// Their Start hooks may run again. The world is written back afterwards, and the
// lasting state here, which undoes all that they do but the loading of resources.
func (s *Sim) reviveAll(snap *Snapshot) error {
	s.stopped = s.stopped[:0]
	for m := range s.All {
		m.leaving = false
		if !m.started {
			s.enlist(m, true)
			s.stopped = append(s.stopped, m)
		}
	}
	if len(s.stopped) == 0 {
		return nil
	}
	defer clear(s.stopped)
	defer s.aside.Reset()
	if err := s.walker.Capture(&s.aside, s.gather(lastingRoots)); err != nil {
		return err
	}
	for _, m := range s.stopped {
		if !s.halted {
			s.revive(m, snap)
		}
	}
	return errors.Join(s.aside.Restore(), s.renewResources(&s.aside))
}

func (s *Sim) revive(m *Member, snap *Snapshot) {
	s.running, s.reviving = m, true
	m.Hooks.Revive()
	if m.Reloads {
		s.walker.Reconnect(m.System, &snap.world, m.Hooks.StartAgain)
		m.origins.StartedAgain()
		m.Hooks.ListStateAgain()
	}
	s.running, s.reviving, m.started = nil, false, !s.halted
}

// renewResources follows a restore. If that has brought back references to resources
// that have been freed and loaded again, it makes them lead to the new ones.
func (s *Sim) renewResources(restored *state.Copy) error {
	if !s.walker.Outdated(restored) {
		return nil
	}
	return s.walker.UseSuccessors(s.gather(allRoots))
}

// Reviving reports whether the running Start hook is that of a system which a
// restore is bringing back. Whatever it asks for is ignored.
func (s *Sim) Reviving() bool { return s.reviving }

// captureStopped adds to a snapshot the lasting state of the stopped systems that are
// in the game's own snapshots. If the game restores one of those, they come back with
// that state as it is, so it is part of what later steps depend on.
func (s *Sim) captureStopped(snap *Snapshot) error {
	snap.ofStopped.Reset()
	s.stopped = s.stopped[:0]
	defer func() { clear(s.stopped) }()
	s.findStopped(&snap.world)
	s.findStopped(&snap.lasting)
	// Their lasting state may hold more snapshots, with more stopped systems.
	for captured := 0; captured < len(s.stopped); s.findStopped(&snap.ofStopped) {
		captured = len(s.stopped)
		if err := s.captureRoots(&snap.ofStopped, s.stopped, lastingRoots); err != nil {
			return err
		}
	}
	return nil
}

// findStopped lists the stopped systems with lasting state that are in the snapshots
// which a copy holds, or in those which they hold in turn.
func (s *Sim) findStopped(c *state.Copy) {
	for _, handle := range c.Snapshots() {
		held := (*Handle)(handle.Pointer).snapshot
		if held == nil || held.sim != s || held.searched == s.captures {
			continue
		}
		held.searched = s.captures
		for _, m := range held.withLasting {
			if !m.started && !slices.Contains(s.stopped, m) {
				s.stopped = append(s.stopped, m)
			}
		}
		s.findStopped(&held.world)
	}
}
