package schedule

import "time"

const (
	// costHistory frames predict the next one's cost.
	costHistory = 64
	// minMargin covers the swap itself, and an error in the predicted refresh.
	minMargin = 1200 * time.Microsecond
	// marginStep is added for each frame that was submitted in time and still
	// missed: a compositor can need several milliseconds.
	marginStep = 400 * time.Microsecond
	// marginDecay takes 1/2048 of the extra margin back at each frame. Finding
	// the edge again then costs under one miss in 500 frames, for up to 1.6 ms.
	marginDecay = 2048
)

// latency predicts how long before a refresh the work for it must begin.
type latency struct {
	costs [costHistory]time.Duration
	seen  int
	extra time.Duration // margin beyond the minimum
}

// observe takes a frame's cost, from when it should have woken until the GPU
// finished, and whether it missed its refresh in spite of being on time.
func (l *latency) observe(cost time.Duration, betrayed bool, period time.Duration) {
	l.costs[l.seen%costHistory] = cost
	l.seen++
	l.extra -= l.extra / marginDecay
	if betrayed {
		l.extra = min(l.extra+marginStep, period)
	}
}

// lead is the second highest recent cost, so that one spike does not raise the
// latency for a second, and the margin. Until it has seen enough, it is so long
// that nothing waits.
func (l *latency) lead() time.Duration {
	if l.seen < costHistory/8 {
		return time.Hour
	}
	var first, second time.Duration
	for _, cost := range l.costs {
		first, second = max(first, cost), max(second, min(first, cost))
	}
	return second + minMargin + l.extra
}
