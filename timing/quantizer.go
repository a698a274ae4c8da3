package timing

import (
	"math"
	"time"
)

const (
	// leeway is how far game time may sit from the grid, in periods, before it is
	// steered back. A constant offset cannot be seen, while every correction
	// can, so within the leeway a frame gets exactly its refreshes.
	leeway = 0.2
	// maxLead is how far game time may run ahead of the clock, in periods. It
	// bounds the harm of a wrong period until the lock is lost.
	maxLead = 0.5
	// payGain is the share of an excess that one frame pays: small enough not to
	// be seen, and large enough to be done with it in a second.
	payGain = 1.0 / 16
	// minHeralds frames in a row at a newly reported rate show that the change has
	// come. One alone may be a miss or a late wake-up.
	minHeralds = 2
)

// A quantizer turns the clock's deltas into the time that frames are on screen.
// It has two states:
//
//	Locked  a lock gives each frame whole refreshes, until it is lost
//	Free    a filter smooths the deltas, until the survey finds a grid
//
// It and its parts count in float64 nanoseconds. Every such value is relative to
// the latest frame, so precision does not fall as a run gets long; and the books
// are the pacer's, in integers, so no rounding here can become drift.
type quantizer struct {
	mode   Mode
	hints  hints
	lock   lock // valid while Locked
	filter filter
	survey survey
	// awaited is set while a newly reported period waits for frames to take it
	// up, and heralds counts those that have, in a row.
	awaited bool
	heralds int
}

// report takes in the reported period, or 0. A new one is believed until frames
// contradict it, unless it only confirms what has been measured. A report can
// come before the change, so a lock that is holding is kept until that shows.
func (q *quantizer) report(period float64) {
	if period == q.hints.reported {
		return
	}
	q.hints.reported = period
	confirms := q.mode == Locked && q.hints.matches(q.lock.grid.period)
	q.awaited, q.heralds = period > 0 && q.mode != Raw && !confirms, 0
	if holding := q.mode == Locked && q.lock.grid.anchored; q.awaited && !holding {
		q.believeReport()
	}
}

func (q *quantizer) believeReport() {
	q.mode, q.lock, q.awaited = Locked, reportedLock(q.hints.reported), false
}

// await looks for frames at the newly reported rate.
func (q *quantizer) await(raw float64) {
	each := raw / float64(max(q.hints.held, 1))
	if q.heralds++; math.Abs(each-q.hints.reported) >= math.Abs(each-q.lock.grid.period) {
		q.heralds = 0
	}
	if q.heralds == minHeralds || q.mode != Locked {
		q.believeReport()
	}
}

// frame returns the time to issue for a frame that took elapsed, and the
// refreshes in it. Due is all the time owed, elapsed included.
func (q *quantizer) frame(elapsed time.Duration, due float64) (delta float64, refreshes int) {
	raw := float64(elapsed)
	q.hints.observe(elapsed)
	q.filter.observe(raw)
	if q.awaited {
		q.await(raw)
	}
	if q.mode == Locked {
		if k, ok := q.lock.frame(raw, &q.hints); ok {
			return q.steer(due, k), k
		}
		q.mode = Free
		q.survey.reset()
	}
	if f, ok := q.survey.frame(raw, &q.hints); ok {
		q.mode, q.lock = Locked, f.lock(q.hints.tick)
		return q.steer(due, q.lock.lastRefreshes), q.lock.lastRefreshes
	}
	return q.filter.delta(due), 0
}

// steer returns k periods, and a little more or less if game time has left its
// leeway round the grid.
func (q *quantizer) steer(due float64, k int) float64 {
	period := q.lock.grid.period
	whole := float64(k) * period
	lag := q.lag(due, whole)
	excess := lag - clamp(lag, -leeway*period, leeway*period)
	return min(whole+excess*payGain, due+maxLead*period)
}

// lag returns how far behind the grid game time would be if delta were issued.
func (q *quantizer) lag(due, delta float64) float64 { return due - delta - q.lock.grid.late }

// interrupt follows a gap that is not to be measured.
func (q *quantizer) interrupt() {
	q.survey.reset()
	if q.mode == Locked {
		q.lock.interrupt()
	}
}
