package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// Figures describe the schedule, for diagnostics. engine.Stats explains each.
type Figures struct {
	Timing           timing.Stats
	Frame            timing.Frame
	Frames           uint64
	Paused           bool
	Speed            timing.Speed
	Cadence          int
	FrameCap         timing.Rate
	Overloaded       bool
	Step, Swap, Wait time.Duration
}

// Figures returns the figures as of the last whole frame.
func (s *Schedule) Figures() Figures {
	books := s.pacer.Stats()
	books.Issued -= s.steps.dropped
	books.Dropped += s.steps.dropped
	return Figures{
		Timing: books, Frame: s.last, Frames: s.frames, Paused: s.paused, Speed: s.speed,
		Cadence: s.governor.Divisor(), FrameCap: s.governor.Cap(), Overloaded: s.steps.overloaded,
		Step: s.steps.took, Swap: s.swap, Wait: s.wait,
	}
}

// LastFrame returns the last whole frame, with the number of steps that really
// ran, and the number of refreshes that it is shown for.
func (s *Schedule) LastFrame() (f timing.Frame, cadence int) { return s.last, s.governor.Divisor() }

// Began returns when the last timed frame began.
func (s *Schedule) Began() timing.Reading { return s.began }
