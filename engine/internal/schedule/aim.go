package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// This file plans the frames of a game that has asked the loop to sleep, by a cadence, a
// cap or low latency, and those for which a cap stands in for vsync.

const (
	// startMargin is how much earlier than its costs require a frame starts, for a late
	// wake-up and an error in the grid.
	startMargin = time.Millisecond
	// hiddenDeadline is allowed for a deadline that cannot be seen. Compositors take 2 or 3 ms.
	hiddenDeadline = 3500 * time.Microsecond
	// searchTime is how long frames may run at the full rate, against the cadence
	// that was asked for, to find the refreshes.
	searchTime = 3 * time.Second
)

// An aim is the plan for one frame. The zero value is that of a frame which follows the clock.
type aim struct {
	instant   time.Duration // that it shows
	target    time.Duration // when it is to appear
	held      bool          // the loop sleeps to make that true
	start     time.Duration // its work must not begin sooner
	swap      time.Duration // it must not be swapped sooner
	refreshes int           // that it is meant to stay for, so that they count as no misses; 0 if that is not chosen
	skips     bool          // costs make it leave out a refresh
}

// holds reports whether the next frame is planned by takeAim.
func (s *Schedule) holds() bool {
	o, d := &s.options, &s.display
	switch capped := !o.Cap.IsZero(); {
	case s.display.told:
		return o.LowLatency || o.Cadence > 1 || s.vsync.ignored || o.Cap.Period() > d.period
	case capped && o.Cap.Period() >= s.interval():
		return false // With no reports, the frames of a test would break the cap.
	case d.onGrid:
		return o.LowLatency || o.Cadence > 1
	}
	return s.vsync.ignored || o.Cadence > 1 && (s.clock.began >= s.searchEnd || !s.mayAim())
}

// mayAim reports whether frames may be aimed at refreshes.
func (s *Schedule) mayAim() bool { return s.options.Vsync && !s.config.Timing.NoQuantize }

// interval returns the time between frames at the cadence.
func (s *Schedule) interval() time.Duration {
	return time.Duration(max(s.options.Cadence, 1)) * s.display.period / time.Duration(s.framesToARefresh())
}

// framesToARefresh is 2 while a cap stands in for vsync, and no reports show when a monitor refreshes. At one frame
// a refresh, frames could end just around each refresh, so that some refreshes got two new frames and others none.
func (s *Schedule) framesToARefresh() int64 {
	unseen := !s.display.believed || s.clock.began-s.display.latest.At > swapHistory*s.display.period
	if unseen && s.vsync.ignored && s.options.Cadence <= 1 && !s.state.Refresh.IsZero() {
		return 2
	}
	return 1
}

// cappedRefreshes returns the most refreshes that a frame lasts by the cadence and the cap.
func (s *Schedule) cappedRefreshes() int {
	return int((s.frameLength() + s.display.period*9/10) / s.display.period)
}

// takeAim picks the first refresh that the next frame will make. With no grid it picks an
// instant, so that swaps are evenly spaced.
func (s *Schedule) takeAim() aim {
	o, d := &s.options, &s.display
	free := s.vsync.freeFrames > 0 || s.testsGrid()
	last := s.predictLast()
	earliest, refreshes := s.earliest(last, free), s.cappedRefreshes()
	// Without reports nothing shows how many frames are queued. So low latency begins by
	// waiting for as many as there may be. An early swap then shows whether there is a queue.
	drains := s.sight.found && !s.sight.drained && o.LowLatency
	if s.sight.drained = s.sight.found; drains {
		earliest, refreshes = earliest+(maxQueue-1)*d.period, refreshes+maxQueue-1
	}

	spreads := likely
	if o.LowLatency && !free {
		spreads = high
	}
	ready := max(s.clock.began+s.cpuWork(earliest-s.drawn(), spreads), last.gpuEnd+s.costs.gpu.spread) + s.costs.gpu.with(spreads)
	target := max(earliest, d.after(ready+s.lead()))
	a := aim{instant: target, target: target, skips: target > earliest+d.period/2}
	if !free {
		a.held, a.refreshes = true, refreshes
		a.start, a.swap = s.sleepsFor(target, last.shown)
	}
	if o.LowLatency && !free {
		d.deadline.tryShorter(s.clock.began, a.skips)
	}
	if drains {
		a.start -= d.period / 2
	}
	return a
}

// sleepsFor returns when to start and when to swap a frame that is to appear at target, if the one before it appears at last.
func (s *Schedule) sleepsFor(target, last time.Duration) (start, swap time.Duration) {
	o, d := &s.options, &s.display
	work := s.cpuWork(target-s.drawn(), extreme) + s.costs.gpu.with(extreme) + startMargin
	if !d.onGrid {
		return target - work, target
	}
	// If no earlier frame is in its way, it is kept from making the refresh before its own.
	// A swap interval would do this, but not every compositor heeds one.
	if target > last+d.period*3/2 || s.vsync.ignored {
		swap = target - d.deadline.lead - d.period*3/4
	}
	if o.LowLatency || o.Cadence <= 1 {
		return target - s.lead() - work, swap
	}
	return swap - work, swap
}

// earliest returns the soonest that the next frame may appear, whatever it costs.
func (s *Schedule) earliest(last *swap, free bool) time.Duration {
	d := &s.display
	earliest := s.drawn()
	if !free {
		earliest = d.nearest(earliest + s.interval())
	}
	if !d.onGrid {
		return earliest
	}
	earliest = max(earliest, last.shown+d.period)
	if interval := s.options.Cap.Period(); interval > s.interval() {
		if !s.last.Aimed {
			s.limiter.next = s.drawn()
		}
		earliest = max(earliest, d.nearest(s.limiter.take(earliest, interval)))
	}
	return earliest
}

// lead returns how long before its refresh a held frame is planned to be ready.
func (s *Schedule) lead() time.Duration {
	d := &s.display
	// Without reports a queue hides a compositor's deadline. And a cap that the game did not ask for must cost no frames.
	if d.onGrid && (!d.told && d.queues || s.vsync.ignored && !s.options.LowLatency) {
		return d.deadline.lead + min(d.period/3, hiddenDeadline)
	}
	return d.deadline.lead
}

// predictLast returns the latest swap, with the time at which it is expected to be shown.
// The first time that this is known, it fixes the offset, so that aiming begins without a jump.
func (s *Schedule) predictLast() *swap {
	d := &s.display
	last := d.predict(s.costs.gpu.typical)
	if d.onGrid && !s.everAimed {
		// Time that is still owed is played, and not hidden in the offset.
		s.everAimed, s.offset = true, min(last.shown-s.played, last.shown+s.frameLength()-s.clock.began)
	}
	return last
}

// A limiter spaces frames to absolute deadlines, so that a late wake shortens the next sleep.
type limiter struct{ next time.Duration }

// take returns the deadline for a frame that could go at now. A whole frame lost is not made up.
func (l *limiter) take(now, interval time.Duration) time.Duration {
	l.next += interval
	if l.next < now-interval/2 || l.next > now+(maxQueue+1)*interval {
		l.next = now
	}
	return l.next
}

// cap returns the frame cap in force, or zero. With no grid to aim at, a cap stands in for
// a cadence, as it does for vsync that does not work.
func (s *Schedule) cap() timing.Rate {
	o, d := &s.options, &s.display
	if !s.aim.held || d.onGrid && !s.vsync.ignored || o.Cap.Period() > s.interval() {
		return o.Cap
	}
	return timing.Rate{Num: d.nominal.Num * s.framesToARefresh(), Den: d.nominal.Den * int64(max(o.Cadence, 1))}
}

// frameLength returns how long frames are meant to last.
func (s *Schedule) frameLength() time.Duration {
	if s.hidden {
		return min(hiddenFrame, s.config.Timing.StallLimit*9/20)
	}
	return max(s.interval(), s.options.Cap.Period())
}

// longestFrame returns the most time that one frame plays: the stall limit, unless
// the cadence that was asked for needs more.
func (s *Schedule) longestFrame() time.Duration {
	if k := s.options.Cadence; k > 1 {
		return max(s.config.Timing.StallLimit, time.Duration(k+maxQueue)*s.display.period)
	}
	return s.config.Timing.StallLimit
}
