package rollback

import "github.com/isotick/isotick/engine/internal/sim"

// RollBack runs every predicted step again, as a misprediction of the first would.
func (s *Session) RollBack() bool { return s.match.rollBack(s.match.confirmed + 1) }

// PlainSteps runs the simulation on by one step for each snapshot, which it takes
// first, and does none of a match's own work. It hashes if asked to.
func (s *Session) PlainSteps(snapshots []sim.Snapshot, hash bool) error {
	for i := range snapshots {
		if err := s.run.Sim.Capture(&snapshots[i]); err != nil {
			return err
		}
		s.run.Sim.Step(&s.match.step(s.match.tick).input)
		if hash {
			s.run.Sim.Hash()
		}
	}
	return nil
}
