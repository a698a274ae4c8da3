package schedule

import "time"

const (
	// deadlineStep is how far the deadline is moved beyond what a miss has proved.
	deadlineStep = 500 * time.Microsecond
	// After minPatience with no miss, a shorter deadline is tried. Finding a true one again costs a late frame, so each time
	// that happens the wait grows, up to maxPatience, or costlyPatience while the deadline is costing refreshes anyway.
	minPatience, costlyPatience, maxPatience = 2 * time.Second, 7 * time.Second, 32 * time.Second
)

// A deadline is how long before a refresh a frame must be ready, for a compositor or a
// slow swap. It is learned from frames that seemed to be in time and were not. A frame's
// lead is how long before a refresh it was ready.
type deadline struct {
	lead time.Duration // frames with less are expected to miss

	beforeTry time.Duration // the lead before a shorter one was tried, or 0 if none is being tried
	patience  time.Duration // how long to wait before a try
	changedAt time.Duration // when a try or a miss last set the lead
}

// met takes in a frame that made its refresh with the given lead.
func (d *deadline) met(lead time.Duration) { d.lead -= max(d.lead-max(lead, 0), 0) / 4 }

// missed takes in a frame that missed a refresh in spite of its lead. One such frame may
// be a hiccup of the system's, so the deadline moves by no more than most.
func (d *deadline) missed(lead, most, now time.Duration) {
	d.lead = max(d.lead+min(lead+deadlineStep-d.lead, most), d.beforeTry)
	if d.beforeTry > 0 {
		d.patience = min(4*max(d.patience, minPatience), maxPatience)
	}
	d.beforeTry, d.changedAt = 0, now
}

// tryShorter tries a shorter deadline, if the last try or miss was long enough ago.
// Frames that start as late as they can would otherwise never show that it has shrunk.
func (d *deadline) tryShorter(now time.Duration, costsRefreshes bool) {
	since, lastWentWell := now-d.changedAt, d.beforeTry > 0
	if d.lead > 0 && (since > max(d.patience, minPatience) || costsRefreshes && since > costlyPatience || lastWentWell && since > minPatience/4) {
		d.lead, d.beforeTry, d.changedAt = max(d.lead-max(d.lead/4, deadlineStep), 0), d.lead, now
	}
}
