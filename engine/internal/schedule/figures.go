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

// lastFrame describes the last whole frame.
type lastFrame struct {
	timing.Frame
	aimed      bool
	cap        timing.Rate
	swap, wait time.Duration
}

func (s *Schedule) endFrame() {
	l := &s.last
	s.frames++
	s.timeline.left = 0 // Any that is left is the time of a step that could not run.
	l.Frame = s.frame
	l.Steps, l.Alpha = s.steps.done, s.Alpha()
	if !s.untimed {
		l.aimed, l.cap, l.swap, l.wait = s.aim.target != 0 && s.display.onGrid, s.cap(), s.swap, s.wait
	}
}

// Figures returns the figures as of the last whole frame.
func (s *Schedule) Figures() Figures {
	d, l := &s.display, &s.last
	f := Figures{
		Timing: s.pacer.Stats(), Frame: l.Frame, Frames: s.frames, Paused: s.paused, Speed: s.timeline.speed,
		Cadence: max(s.options.Cadence, 1), FrameCap: l.cap, Overloaded: s.steps.overloaded,
		Step: s.steps.took, Swap: l.swap, Wait: l.wait,
		Aimed: l.aimed, Late: d.late,
	}
	if d.believed {
		f.Source, f.Shown = FromReports, d.latest
	} else if s.sight.found {
		f.Source = FromSwaps
	}
	return f
}

// Began returns when the last timed frame began.
func (s *Schedule) Began() timing.Reading { return s.clock.reading }
