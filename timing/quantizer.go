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
	// framesToConfirmRate frames in a row at a newly reported rate show that the change has
	// come. One alone may be a miss or a late wake-up.
	framesToConfirmRate = 2
)

// A quantizer turns the clock's deltas into the time that frames are on screen.
// It has two states:
//
//	Locked  a lock gives each frame whole refreshes, until it is lost
//	Free    a filter smooths the deltas, until the search finds a grid
//
// It and its parts count in float64 nanoseconds. Every such value is relative to
// the latest frame, so precision does not fall as a run gets long; and the books
// are the pacer's, in integers, so no rounding here can become drift.
type quantizer struct {
	mode    Mode
	hints   hints
	lock    lock // valid while Locked
	filter  filter
	search  search
	backlog backlog
	// ratePending is set while a newly reported period waits for frames to take it
	// up, and framesAtNewRate counts those that have, in a row.
	ratePending     bool
	framesAtNewRate int
}

// setReported takes in the period that the display reports, or 0. If it differs from
// the measured one, the quantizer locks on to it. But the report can come before the
// change itself, so a lock that is working is kept until frames come at the new rate.
func (q *quantizer) setReported(period float64) {
	if period == q.hints.reported {
		return
	}
	q.hints.reported = period
	confirms := q.mode == Locked && q.hints.matches(q.lock.grid.period)
	q.ratePending, q.framesAtNewRate = period > 0 && q.mode != Raw && !confirms, 0
	working := q.mode == Locked && q.lock.grid.anchored
	if q.ratePending && !working {
		q.useReportedRate()
	}
}

func (q *quantizer) useReportedRate() {
	q.mode, q.lock, q.ratePending = Locked, reportedLock(q.hints.reported), false
}

// watchForNewRate takes up the newly reported rate once frames come at it.
func (q *quantizer) watchForNewRate(raw float64) {
	each := raw / float64(max(q.hints.cadence, 1))
	q.framesAtNewRate++
	if math.Abs(each-q.hints.reported) >= math.Abs(each-q.lock.grid.period) {
		q.framesAtNewRate = 0
	}
	if q.framesAtNewRate == framesToConfirmRate || q.mode != Locked {
		q.useReportedRate()
	}
}

// followReports is frame for when reports show the grid, and have counted the refreshes.
func (q *quantizer) followReports(due float64, refreshes int, reported *grid) (delta float64) {
	q.mode, q.ratePending, q.backlog.prepaid = Locked, false, 0
	q.lock = newLock(newGrid(reported.period, 0, 0, firstLateness*reported.period), 1, refreshes)
	q.lock.grid.periodVar = reported.periodVar
	// The clock may differ from the screen by as much as a queue holds.
	whole := float64(refreshes) * reported.period
	return whole + excess(due-whole, (maxQueue-1)*reported.period)*payGain
}

// coast is frame for a frame whose start the display did not decide.
func (q *quantizer) coast(elapsed time.Duration, due float64) (delta float64, refreshes int) {
	if q.mode != Locked {
		return due, 0
	}
	q.forgetDebt()
	q.lock.lastPunctual, refreshes = false, int(q.lock.grid.coast(float64(elapsed)))
	return q.steer(due, refreshes), refreshes
}

// isStall reports whether a frame that outlasted the stall limit by excess is a stall,
// and not just one of a long cadence that the loop has declared.
func (q *quantizer) isStall(excess time.Duration) bool {
	return q.hints.cadence <= 1 || float64(excess) > float64(q.hints.cadence)*q.lock.grid.period
}

// frame returns the time to issue for a frame that took elapsed, and the
// refreshes in it. Due is all the time owed, elapsed included.
func (q *quantizer) frame(elapsed time.Duration, due float64) (delta float64, refreshes int) {
	raw := float64(elapsed)
	q.hints.observe(elapsed)
	if q.ratePending {
		q.watchForNewRate(raw)
	}
	if q.mode == Locked {
		counter, prepaid := &q.lock.counter, q.backlog.prepaid
		expected := max(counter.cadence, q.hints.cadence)
		if k, ok := q.lock.frame(raw, &q.hints); ok {
			q.backlog.observe(counter.debt, max(k-expected, 0), counter.lastLength > 0)
			k = max(k+q.backlog.prepaid-prepaid, 1)
			return q.steer(due, k), k
		}
		q.mode = Free
		q.interrupt()
	}
	if f, ok := q.search.frame(raw, &q.hints); ok {
		q.mode, q.lock = Locked, f.lock(q.hints.resolution)
		return q.steer(due, q.lock.lastRefreshes), q.lock.lastRefreshes
	}
	return q.filter.delta(due), 0
}

// steer returns the time to issue for k refreshes: that many periods, and a little more or less
// if game time has left its leeway round the grid.
func (q *quantizer) steer(due float64, k int) float64 {
	g := &q.lock.grid
	whole := float64(k) * g.period
	lag := due - whole - g.late + float64(q.backlog.prepaid)*g.period
	return min(whole+excess(lag, leeway*g.period)*payGain, due+maxLead*g.period)
}

// excess returns by how much x lies outside a limit either side of 0.
func excess(x, limit float64) float64 { return x - clamp(x, -limit, limit) }

// interrupt follows a gap whose length says nothing of the display: the phase is
// forgotten, and the period kept.
func (q *quantizer) interrupt() {
	q.search.reset()
	q.lock.grid.restart()
	q.forgetDebt()
}

func (q *quantizer) forgetDebt() {
	q.lock.counter.debt, q.lock.counter.unpaidFrames, q.backlog = 0, 0, backlog{slack: q.backlog.slack}
}
