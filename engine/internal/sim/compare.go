package sim

import (
	"errors"
	"fmt"

	"github.com/isotick/isotick/engine/internal/state"
)

// Compare returns the first way in which the run differs from a snapshot that
// Capture took, or nil. If it lies in one system, it is a [*state.SystemError].
func (s *Sim) Compare(snap *Snapshot) error {
	if err := s.compareMembers(snap); err != nil {
		return err
	}
	if err := s.compareRoots(&snap.world, worldRoots); err != nil {
		return err
	}
	if err := s.compareRoots(&snap.lasting, lastingRoots); err != nil {
		return err
	}
	if s.source != snap.source {
		return errors.New("the random source has been drawn from another number of times")
	}
	if len(s.stack) != len(snap.scenes)-1 {
		return fmt.Errorf("there are %d scenes, and there were %d", len(s.stack), len(snap.scenes)-1)
	}
	return nil
}

func (s *Sim) compareMembers(snap *Snapshot) error {
	rest := snap.members
	for m := range s.All {
		if len(rest) == 0 || rest[0].Name != m.Name || len(rest[0].Roots) != len(m.Roots) || rest[0].Lasting != m.Lasting {
			return &state.SystemError{Name: m.Name, Err: errors.New("it is there, and was not")}
		}
		rest = rest[1:]
	}
	if len(rest) > 0 {
		return &state.SystemError{Name: rest[0].Name, Err: errors.New("it was there, and is not")}
	}
	return nil
}

func (s *Sim) compareRoots(saved *state.Copy, pick rootsOf) error {
	d, err := s.walker.Diff(saved, s.gather(pick))
	if d == nil {
		return err
	}
	return &state.SystemError{Name: s.roots[d.Root].System, Err: fmt.Errorf("the field %s is %s, and was %s", d.Path, d.Is, d.Was)}
}
