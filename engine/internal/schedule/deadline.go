package schedule

import "time"

const (
	// deadlineStep is how far the deadline is moved beyond what a miss has proved.
	deadlineStep = 500 * time.Microsecond
	// A shorter deadline is tried after patience with no miss. Finding a true one again costs a late frame, so
	// that is long, unless the deadline is costing refreshes anyway. After a try that goes well, the next comes soon.
	patience, patienceWhenCostly, patienceAfterTry = 30 * time.Second, 7 * time.Second, time.Second / 2
)

// A deadline is how long before a refresh a frame must be ready, for a compositor or a
// slow swap. It is learned from frames that seemed to be in time and were not. A frame's
// lead is how long before a refresh it was ready.
type deadline struct {
	lead time.Duration // frames with less are expected to miss

	beforeTry time.Duration // the lead before a shorter one was tried, or 0 if none is being tried
	changedAt time.Duration // when a try or a miss last set the lead
}

// met takes in a frame that made its refresh with the given lead.
func (d *deadline) met(lead time.Duration) { d.lead -= max(d.lead-max(lead, 0), 0) / 4 }

// missed takes in a frame that missed a refresh in spite of its lead. One such frame may
// be a hiccup of the system's, so the deadline moves by no more than most.
func (d *deadline) missed(lead, most, now time.Duration) {
	d.lead = max(d.lead+min(lead+deadlineStep-d.lead, most), d.beforeTry)
	d.beforeTry, d.changedAt = 0, now
}

// tryShorter tries a shorter deadline, if the last try or miss was long enough ago.
// Frames that start as late as they can would otherwise never show that it has shrunk.
func (d *deadline) tryShorter(now time.Duration, costsRefreshes bool) {
	since := now - d.changedAt
	if d.lead > 0 && (since > patience || costsRefreshes && since > patienceWhenCostly || d.beforeTry > 0 && since > patienceAfterTry) {
		d.lead, d.beforeTry, d.changedAt = max(d.lead-max(d.lead/4, deadlineStep), 0), d.lead, now
	}
}
