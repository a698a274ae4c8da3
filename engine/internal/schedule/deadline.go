package schedule

import "time"

const (
	// deadlineStep is how far the deadline is moved beyond what a miss has proved.
	deadlineStep = 500 * time.Microsecond
	// After minPatience with no miss, the deadline is eased. Each miss doubles the
	// wait, up to maxPatience, since finding a true deadline again costs a frame.
	minPatience, maxPatience = time.Second, 8 * time.Second
)

// A deadline is how long before a refresh a frame must be ready, for a compositor
// or a slow swap. It is learned from frames that seemed to be in time and were not.
type deadline struct {
	lead     time.Duration
	patience time.Duration
	changed  time.Duration
}

// met takes in that a frame was shown this long after its swap.
func (d *deadline) met(lead time.Duration) { d.lead = min(d.lead, max(lead, 0)) }

// missed takes in that a frame which was ready this long before a refresh missed
// it. One miss may be a hiccup of the system's, so it can only double the deadline.
func (d *deadline) missed(lead, now, period time.Duration) {
	d.lead = min(lead+deadlineStep, 2*d.lead+2*deadlineStep, 2*period)
	d.patience, d.changed = min(max(2*d.patience, minPatience), maxPatience), now
}

// relax follows a frame that was on time.
func (d *deadline) relax(now time.Duration) {
	if now-d.changed > d.patience {
		d.lead = max(d.lead-max(d.lead/8, deadlineStep/2), 0)
		d.patience, d.changed = max(d.patience/2, minPatience), now
	}
}
