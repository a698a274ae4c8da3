package schedule

import (
	"math"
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
	capped     bool    // the cap made it wait
	cadence    float64 // a running mean of the refreshes that frames are held for
	swap, wait time.Duration
}

func (s *Schedule) endFrame() {
	l := &s.last
	s.frames++
	s.timeline.left = min(s.timeline.left, 0) // This is the time of a step that could not run.
	l.Frame = s.frame
	l.Steps, l.Alpha = s.steps.done, s.Alpha()
	if s.untimed {
		return
	}
	l.aimed, l.cap, l.swap, l.wait = s.aim.target != 0, s.cap(), s.swap, s.wait
	l.capped = !l.aimed && !l.cap.IsZero()
	held := 1
	if s.aim.careful && s.options.Cap.IsZero() {
		held = max(s.frame.Refreshes, 1)
	}
	l.cadence += (float64(held-1) - l.cadence) / 8
	s.books.Mode = s.frame.Mode
}

// Figures returns the figures as of the last whole frame.
func (s *Schedule) Figures() Figures {
	d, l := &s.display, &s.last
	f := Figures{
		Timing: s.books, Frame: l.Frame, Frames: s.frames, Paused: s.paused, Speed: s.timeline.speed,
		Cadence: s.cadence(), FrameCap: l.cap, Overloaded: s.steps.overloaded,
		Step: s.steps.took, Swap: l.swap, Wait: l.wait,
		Source: d.source(), Aimed: l.aimed, Late: d.late,
	}
	f.Timing.Owed = s.books.Elapsed - s.played()
	if g := d.grid(); g != nil && l.aimed {
		f.Timing.Mode, f.Timing.Measured = timing.Locked, float64(time.Second)/g.period
	} else if !l.aimed {
		paced := s.follower.pacer.Stats()
		f.Timing.Mode, f.Timing.Measured = paced.Mode, paced.Measured
	}
	if f.Source == FromReports {
		f.Shown = d.latest
	}
	return f
}

func (s *Schedule) cadence() int {
	if s.options.Cadence > 0 {
		return s.options.Cadence
	}
	return 1 + int(math.Round(s.last.cadence))
}

// LastFrame returns the last whole frame, with the number of steps that really
// ran, and the number of refreshes that it is meant to be shown for.
func (s *Schedule) LastFrame() (f timing.Frame, cadence int) {
	cadence = max(s.cadence(), refreshesIn(s.last.cap.Period(), s.display.period()))
	if s.last.aimed {
		cadence = max(cadence, s.last.Refreshes)
	}
	return s.last.Frame, cadence
}

// Began returns when the last timed frame began.
func (s *Schedule) Began() timing.Reading { return s.clock.reading }

// Swaps returns the number of the latest swap. The first is 1.
func (s *Schedule) Swaps() uint64 { return s.display.count }

// Shown returns when the system says that a swap reached the screen, as the time
// since the first frame began. It is negative if there is no such report, and
// pending is set while one may still come.
func (s *Schedule) Shown(number uint64) (at time.Duration, pending bool) {
	d := &s.display
	f := d.find(number)
	switch {
	case f == nil || f.discarded || s.presenter == nil || s.options.NoReports:
		return -1, false
	case f.known && !f.inferred:
		return f.shown, false
	}
	reporting := d.reports.sane.score > 0 || number <= inFlight
	return -1, reporting && number > d.reports.latest && s.clock.began-f.submitted < 2*silentTime
}
