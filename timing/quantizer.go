package timing

import "math"

const (
	// leeway is how far game time may sit from the grid, in periods, before it is
	// steered back. A constant offset cannot be seen, while every correction
	// can, so within the leeway a frame gets exactly its refreshes.
	leeway = 0.2
	// maxLead is how far game time may run ahead of the clock, in periods. It
	// bounds the harm of a wrong period until the lock is lost.
	maxLead = 0.5
)

// A quantizer turns the clock's deltas into the time that frames are on screen.
// It has two states:
//
//	Locked ── the lock's doubt grows too large ──► Free
//	Locked ◄── the survey finds a grid, or a new rate is reported ── Free
type quantizer struct {
	mode     Mode
	reported float64 // the reported period, or 0
	lock     lock    // valid while Locked
	filter   filter
	survey   survey
}

// report takes in a newly reported period, or 0. It is believed until frames
// contradict it, unless it only confirms what has been measured.
func (q *quantizer) report(period float64) {
	q.reported = period
	if q.mode == Raw || period == 0 || q.mode == Locked && sameRate(q.lock.grid.period, period, reportError) {
		return
	}
	q.mode, q.lock = Locked, reportedLock(period)
}

// frame returns the time to issue for a frame that took raw nanoseconds, and
// the refreshes in it. Due is all the time owed, raw included; held is the
// cadence that the loop has declared, or 0.
func (q *quantizer) frame(raw, due float64, held int) (delta float64, refreshes int) {
	q.filter.observe(raw)
	q.survey.observe(raw)
	if q.mode == Locked {
		if k, ok := q.lock.frame(raw, held); ok {
			return q.steer(due, k), k
		}
		q.mode = Free
	}
	if found, ok := q.survey.search(q.reported, held); ok {
		q.mode, q.lock = Locked, found
		return q.steer(due, found.last), found.last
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
	return math.Min(whole+excess*payGain, due+maxLead*period)
}

// lag returns how far behind the grid game time would be if delta were issued.
func (q *quantizer) lag(due, delta float64) float64 { return due - delta - q.lock.grid.late }

// interrupt follows a gap that is not to be measured.
func (q *quantizer) interrupt() {
	q.survey.frames = 0
	if q.mode == Locked {
		q.lock.interrupt()
	}
}
