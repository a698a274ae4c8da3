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

	Source Source
	Aimed  bool
	Shown  ShownFrame
	Late   int
}

// A Source is as engine.DisplaySource.
type Source uint8

// The sources, from the weakest.
const (
	FromClock Source = iota
	FromSwaps
	FromReports
)

// A ShownFrame is as engine.ShownFrame.
type ShownFrame struct {
	Frame       uint64
	At, Latency time.Duration
}

// endFrame notes the figures that only a whole frame has.
func (s *Schedule) endFrame() {
	l := &s.last
	l.Frames++
	s.timeline.left = 0 // Any that is left is the time of a step that could not run.
	l.Frame, l.Step = s.frame, s.steps.took
	l.Frame.Steps, l.Frame.Alpha = s.steps.done, s.Alpha()
	if !s.untimed {
		l.Aimed, l.FrameCap, l.Swap, l.Wait = s.aim.target != 0 && s.display.onGrid, s.cap(), s.swap, s.wait
	}
}

// LastFrame returns the last whole frame, and the time that its steps took.
func (s *Schedule) LastFrame() (timing.Frame, time.Duration) { return s.last.Frame, s.last.Step }

// Figures returns the figures as of the last whole frame.
func (s *Schedule) Figures() Figures {
	f := s.last
	f.Timing, f.Paused, f.Speed, f.Cadence = s.pacer.Stats(), s.Paused(), s.timeline.speed, max(s.options.Cadence, 1)
	f.Overloaded, f.Late = s.steps.overloaded, s.display.late
	if s.display.believed {
		f.Source, f.Shown = FromReports, s.display.latest
	} else if s.sight.found {
		f.Source = FromSwaps
	}
	return f
}

// Began returns when the last timed frame began.
func (s *Schedule) Began() timing.Reading { return s.clock.reading }
