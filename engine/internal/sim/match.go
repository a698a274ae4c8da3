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
	// players is set only during its first step, in which only global systems run.
	players int
	below   int         // how many scenes are not its own
	origin  timing.Tick // the global clock at its tick 0
}

// followMatch begins or ends a match, if a step's input says so.
func (s *Sim) followMatch(next *gate.Match) {
	s.match.players = 0
	if s.match.number != 0 && (next == nil || next.Number != s.match.number) {
		for len(s.stack) > s.match.below {
			s.stopScene(s.Top())
			s.stack = slices.Delete(s.stack, len(s.stack)-1, len(s.stack))
		}
		s.match, s.popped, s.newScene = match{}, false, true
	}
	if s.match.number == 0 && next != nil {
		s.match = match{next.Number, next.Players, len(s.stack), s.global.clock + 1}
	}
}

// beginMatch is a match's first step. The scene is pushed by a global system,
// and its Start hooks are the first to draw from the new random source.
func (s *Sim) beginMatch(m *gate.Match) {
	s.stepScene(&s.global)
	s.source = *rand.NewPCG(m.Seed, 0)
}

// InMatch reports whether the last step, or the one in progress, is part of a match.
func (s *Sim) InMatch() bool { return s.match.number != 0 }

// MatchBegins reports whether this step is a match's first, and how many play.
func (s *Sim) MatchBegins() (players int, begins bool) { return s.match.players, s.match.players > 0 }

// MatchOver reports whether a step has quit, or has popped the match's last
// scene. That scene stays until the input ends the match.
func (s *Sim) MatchOver() bool { return s.quit || s.popped }

// MatchScenes returns the match's own scenes, from the bottom up.
func (s *Sim) MatchScenes() []*Scene { return s.stack[s.match.below:] }
