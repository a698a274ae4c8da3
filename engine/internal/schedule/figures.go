package schedule

import (
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

// endFrame notes the figures that only a whole frame has.
func (s *Schedule) endFrame() {
	l := &s.last
	l.Frames++
	s.timeline.left = 0 // Any that is left is the time of a step that could not run.
	l.Frame = s.frame
	l.Frame.Steps, l.Frame.Alpha = s.steps.done, s.Alpha()
	if !s.untimed {
		l.Aimed, l.FrameCap, l.Swap, l.Wait = s.aim.target != 0 && s.display.onGrid, s.cap(), s.swap, s.wait
	}
}

// Describe fills in what the schedule knows of the last whole frame, and returns the time that its steps took.
func (s *Schedule) Describe(f *listen.Frame) (steps time.Duration) {
	f.Number, f.Timing, f.Timed, f.Reports = s.last.Frames-1, s.last.Frame, !s.untimed, append(f.Reports[:0], s.display.news...)
	return s.steps.took
}

// Figures returns those of the figures that concern time, as of the last whole frame.
func (s *Schedule) Figures() listen.Figures {
	f := s.last
	f.Timing, f.Paused, f.Speed, f.Cadence = s.pacer.Stats(), s.Paused(), s.timeline.speed, max(s.options.Cadence, 1)
	f.Overloaded, f.Step, f.Late = s.steps.overloaded, s.steps.took, s.display.late
	if s.display.believed {
		f.Source, f.Shown = listen.FromReports, s.display.latest
	} else if s.sight.found {
		f.Source = listen.FromSwaps
	}
	return f
}

// InstantOf returns the time from the start of the first frame to a reading of the window's clock.
func (s *Schedule) InstantOf(r timing.Reading) time.Duration {
	return s.clock.began + s.clock.counter.Duration(s.clock.reading, r)
}
