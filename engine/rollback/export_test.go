package rollback

import (
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/runner"
)

// RollBack runs every predicted step again, as a misprediction of the first would.
func (s *Session) RollBack() bool { return s.match.rollBack(s.match.confirmed + 1) }

// PlainSteps runs the simulation on by one step for each snapshot, which it takes
// first, and does none of a match's own work. It hashes if asked to.
func (s *Session) PlainSteps(snapshots []runner.Mark, hash bool) error {
	for i := range snapshots {
		if err := s.run.Mark(&snapshots[i]); err != nil {
			return err
		}
		s.run.Step(&s.match.step(s.match.tick).input, listen.Repeated)
		if hash {
			s.run.Hash()
		}
	}
	return nil
}
