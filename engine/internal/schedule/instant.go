package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// catchUpParts is how many frames share a small correction: enough that it cannot be seen.
const catchUpParts = 16

// drawn returns the instant that the latest frame shows.
func (s *Schedule) drawn() time.Duration { return s.played + s.offset }

// timeFrame reads the clock, decides which instant the new frame shows, and has the pacer issue its time.
func (s *Schedule) timeFrame(wasHidden bool) {
	if !s.plan.Hidden {
		s.passOnReports()
	}
	reading := s.clock.window.Now()
	allowed, isGap := s.gap(s.clock.counter.Duration(s.clock.reading, reading), wasHidden)
	if isGap {
		s.pacer.Skip()
	} else if s.trap.ahead > 0 {
		s.pacer.Coast()
	}
	f, dropped := s.measure(reading)
	if isGap {
		f.Delta = min(allowed, f.Raw)
		dropped = f.Raw - f.Delta
	} else if allowed = f.Delta; dropped == 0 {
		allowed = s.longestFrame()
	}
	if overrun := f.Raw - s.frameLength(); overrun > s.display.period/2 && !wasHidden && !s.plan.Hidden && !s.untimed {
		s.plan.Overrun = overrun
	}
	s.lookAtDisplay(f.Mode)

	switch {
	case s.plan.Hidden || s.steps.overloaded:
	case s.holds():
		s.aim = s.takeAim()
	case s.canForecast():
		s.aim = s.forecast()
	}
	if s.aim.instant != 0 && !s.config.Timing.NoQuantize {
		s.advanceTo(s.aim.instant, &f)
		dropped = max(f.Delta-allowed, 0)
		f.Delta -= dropped
	}
	if !isGap && dropped == 0 {
		s.escapeTrap(&f)
	}
	if s.aim.held || s.options.Cap.IsZero() {
		s.pacer.SetCadence(s.aim.refreshes)
	}
	s.timeline.left = s.pacer.Issue(&f, dropped)
	s.frame, s.played = f, s.played+f.Delta+dropped
}

// measure has the pacer begin a frame.
func (s *Schedule) measure(reading timing.Reading) (f timing.Frame, dropped time.Duration) {
	f, dropped = s.pacer.Measure(reading)
	s.clock.reading, s.clock.began = reading, s.clock.began+f.Raw
	s.paced++
	return f, dropped
}

// gap reports whether the last frame's length, raw, was not the display's doing, and if so,
// how much of it is to be played. The pacer sees to stalls by itself.
func (s *Schedule) gap(raw time.Duration, wasHidden bool) (allowed time.Duration, isGap bool) {
	// A load that fitted in its frame has cost nothing, and to drop that frame's time would be a hitch.
	loading := s.loaded && (!s.options.KeepLoadTime || s.last.Frames == 1) && raw > max(s.frame.Delta, s.frameLength())+s.display.period/2
	switch limit := s.longestFrame(); {
	case s.untimed:
		return s.frameLength(), true
	case loading || s.plan.Hidden && s.plan.Paused:
		return 0, true
	default:
		return limit, (s.plan.Hidden || wasHidden) && raw <= limit
	}
}

// advanceTo gives a frame the time that brings the game to an instant. Where that is nearly
// whole refreshes it gets those, since a constant offset cannot be seen and every correction can.
func (s *Schedule) advanceTo(instant time.Duration, f *timing.Frame) {
	gap, period := instant-s.drawn(), s.display.period
	if !s.display.onGrid {
		f.Delta = max(gap, 0)
		return
	}
	f.Mode, f.Refreshes, f.Delta = timing.Locked, max(refreshesIn(gap, period), 1), gap
	whole, leeway := time.Duration(f.Refreshes)*period, period/10
	// A game that is ahead gives that back slowly too. A miss that it expected too soon may yet come.
	if excess := gap - whole; excess.Abs() < 2*leeway || gap < period {
		f.Delta = max(whole+(excess-min(max(excess, -leeway), leeway))/catchUpParts, 0)
	}
}

// refreshesIn returns d as the nearest whole number of periods.
func refreshesIn(d, period time.Duration) int { return int((d + period/2) / period) }
