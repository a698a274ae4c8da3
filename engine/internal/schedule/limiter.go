package schedule

import "time"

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

// waive lets a frame go at now, although it should wait.
func (l *limiter) waive(now, interval time.Duration) {
	l.owed = min(l.owed+max(l.next+interval-now, 0), time.Second)
	l.next = now
}
