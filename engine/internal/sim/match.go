package sim

import (
	"math/rand/v2"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

// A match is a stretch of the run that other peers run too. Each came to it by
// its own way, so it has its own scenes, on top of the others, with a clock and
// a random source that start afresh. The input says when it begins and ends.
type match struct {
	number int // 0 outside a match
	// begins is set only during its first step, in which only global systems run. So is
	// load, if the match starts from a state, and then err is why that did not load.
	begins *gate.Match
	load   *Load
	err    error

	below  int         // how many scenes are not its own
	origin timing.Tick // the global clock at its tick 0
}

// followMatch begins or ends a match, if a step's input says so.
func (s *Sim) followMatch(next *gate.Match) {
	s.match.begins, s.match.load = nil, nil
	if s.match.number != 0 && (next == nil || next.Number != s.match.number) {
		for len(s.stack) > s.match.below {
			s.stopScene(s.Top())
			s.stack = slices.Delete(s.stack, len(s.stack)-1, len(s.stack))
		}
		s.match, s.popped, s.newScene = match{}, false, true
	}
	if s.match.number == 0 && next != nil {
		s.match = match{number: next.Number, begins: next, below: len(s.stack), origin: s.global.clock + 1}
	}
}

// beginMatch is a match's first step. The scene is pushed by a global system,
// and its Start hooks are the first to draw from the new random source.
func (s *Sim) beginMatch(m *gate.Match) {
	s.stepScene(&s.global)
	s.source = *rand.NewPCG(m.Seed, 0)
	if load := s.match.load; load != nil && !s.halted {
		s.match.err = s.Load(*load, m.State)
		s.popped = s.match.err != nil
	}
}

// RequestMatchLoad has the match that is beginning take its scenes from its state.
func (s *Sim) RequestMatchLoad(l Load) {
	l.asker = s.running
	s.match.load = &l
}

// MatchError returns why the match's state did not load. It is then over, with no scenes.
func (s *Sim) MatchError() error { return s.match.err }

// InMatch reports whether the last step, or the one in progress, is part of a match.
func (s *Sim) InMatch() bool { return s.match.number != 0 }

// MatchBegins returns the match whose first step this is, or nil.
func (s *Sim) MatchBegins() *gate.Match { return s.match.begins }

// MatchOver reports whether a step has quit, or has popped the match's last
// scene. That scene stays until the input ends the match.
func (s *Sim) MatchOver() bool { return s.quit || s.popped }

// MatchScenes returns the match's own scenes, from the bottom up.
func (s *Sim) MatchScenes() []*Scene { return s.stack[s.match.below:] }
