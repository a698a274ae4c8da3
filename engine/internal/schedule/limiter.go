package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// A limiter spaces frames to absolute deadlines, so that a late wake shortens the
// next sleep.
type limiter struct {
	next time.Duration // the deadline of the next frame
	owed time.Duration // what frames that ran free have gained
}

// take returns the deadline for a frame that could go at now. A whole frame lost
// is not made up, and frames gained are given back slowly.
func (l *limiter) take(now, interval time.Duration) time.Duration {
	repaid := min(l.owed, interval/32)
	l.owed -= repaid
	l.next += interval + repaid
	if l.next < now-interval/2 || l.next > now+(maxQueue+1)*interval {
		l.next = now
	}
	return l.next
}

// waive lets a frame go at now, although it should wait. Later frames give that time back.
func (l *limiter) waive(now, interval time.Duration) {
	l.owed = min(l.owed+max(l.next+interval-now, 0), time.Second)
	l.next = now
}

// cap returns the frame cap in force, or zero. Where no frame can be aimed, a cap
// stands in for vsync that does not work, and for a cadence that was asked for.
func (s *Schedule) cap() timing.Rate {
	o, d := &s.options, &s.display
	ignored := o.Vsync && d.vsync.verdict == doesNotWait
	if s.aim.target != 0 || !ignored && (o.Cadence <= 1 || s.seeksGrid()) {
		return o.Cap
	}
	standIn := d.nominal
	standIn.Den *= int64(max(o.Cadence, 1))
	if o.Cap.IsZero() || standIn.Float() < o.Cap.Float() {
		return standIn
	}
	return o.Cap
}

// seeksGrid reports whether frames may still run at the full rate to find the refreshes.
func (s *Schedule) seeksGrid() bool {
	o := &s.options
	return o.Vsync && o.Cap.IsZero() && !s.config.Timing.NoQuantize && s.clock.began < s.searchEnd
}

// frameLength returns how long frames are meant to last.
func (s *Schedule) frameLength() time.Duration {
	if s.state.Hidden() {
		return min(hiddenFrame, s.config.Timing.StallLimit*9/20)
	}
	return max(time.Duration(max(s.options.Cadence, 1))*s.display.period(), s.cap().Period())
}

// longestFrame returns the most time that one frame plays: the stall limit, unless
// the cadence that was asked for needs more.
func (s *Schedule) longestFrame() time.Duration {
	if k := s.options.Cadence; k > 1 {
		return max(s.config.Timing.StallLimit, time.Duration(k+maxQueue)*s.display.period())
	}
	return s.config.Timing.StallLimit
}
