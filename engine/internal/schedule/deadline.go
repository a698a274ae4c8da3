package schedule

import "time"

const (
	// deadlineStep is how far the deadline is moved beyond what a miss has proved.
	deadlineStep = 500 * time.Microsecond
	// leadMemory is how long the leads of earlier frames bear on a miss.
	leadMemory = 2 * time.Second
	// Once a try has let a frame through with a lead that used to miss, the deadline
	// has shrunk, and further tries follow after tryTime.
	tryTime = 500 * time.Millisecond
	// After minPatience with no miss, a shorter deadline is tried. Finding a true
	// one again costs a late frame, so each time that happens the wait grows. It is
	// at most doubtPatience once some frame has been seen to beat the deadline.
	minPatience, doubtPatience, maxPatience = 2 * time.Second, 6 * time.Second, 32 * time.Second
)

// A deadline is how long before a refresh a frame must be ready, for a compositor
// or a slow swap. It is learned from frames that seemed to be in time and were not.
// A frame's lead is how long before its refresh it was ready.
type deadline struct {
	lead time.Duration // frames with less are expected to miss
	// slack is how much less than that a frame has got by with. Frames are aimed by
	// lead, and held by lead less slack, so a deadline that varies does no harm.
	slack time.Duration

	enough, enoughAt time.Duration // the least lead that has lately sufficed, and when
	missedAt         time.Duration // when a frame last missed in spite of its lead

	proved    time.Duration // the lead that misses called for, before any shorter one was tried
	patience  time.Duration // how long to wait before trying a shorter one
	changedAt time.Duration // when a try or a miss last set the lead
	probedAt  time.Duration // when a frame last started early to test it
}

// least returns the shortest lead that may be enough to make a refresh.
func (d *deadline) least() time.Duration { return max(d.lead-max(d.slack, deadlineStep), 0) }

// met takes in a frame that made its refresh. Its lead is an estimate, and limit is
// the most that it can have been.
func (d *deadline) met(lead, limit, now time.Duration) {
	d.slack = max(d.slack, d.lead-max(limit, 0))
	if lead < d.enough || now-d.enoughAt > leadMemory {
		d.enough, d.enoughAt = lead, now
	}
}

// missed takes in a frame that missed its refresh in spite of its lead. The
// deadline is not moved beyond longest.
func (d *deadline) missed(lead, now, period, longest time.Duration) {
	// If others made it with less, one miss is only a hiccup of the system's.
	hiccup := lead > d.enough && (d.missedAt == 0 || now-d.missedAt > leadMemory/4)
	was := d.lead
	switch {
	case hiccup:
	case lead < d.proved && d.lead < d.proved: // The try of a shorter deadline has failed.
		d.lead, d.patience = d.proved, min(4*max(d.patience, minPatience), maxPatience)
	default:
		d.lead = min(lead+deadlineStep, 2*d.lead+period/4, longest)
		d.proved = d.lead
	}
	if d.slack > 0 {
		d.slack += d.lead - was
	}
	d.changedAt, d.missedAt = now, now
}

// tryShorter tries a shorter deadline, if the last try was long enough ago.
func (d *deadline) tryShorter(now time.Duration) {
	patience := max(d.patience, minPatience)
	switch {
	case d.lead < d.proved && d.enough < d.proved-deadlineStep:
		patience = tryTime
	case d.slack > 0:
		patience = min(patience, doubtPatience)
	}
	if now-d.changedAt < patience {
		return
	}
	if d.lead <= d.proved/2 {
		d.proved, d.patience = 0, 0 // The deadline has gone.
	}
	d.lead, d.slack, d.changedAt = max(d.lead-max(d.lead/4, d.slack, deadlineStep), 0), 0, now
}
