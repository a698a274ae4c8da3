package schedule

import "time"

const (
	// deadlineStep is how far the deadline is moved beyond what a miss has proved.
	deadlineStep = 500 * time.Microsecond
	// A miss is a hiccup of the system's, unless another came within missMemory.
	missMemory = 2 * time.Second
	// After minPatience with no miss, the deadline is eased. Finding a true one
	// again costs a late frame, so each time that happens the wait grows.
	minPatience, maxPatience = 2 * time.Second, 32 * time.Second
)

// A deadline is how long before a refresh a frame must be ready, for a compositor
// or a slow swap. It is learned from frames that seemed to be in time and were not.
type deadline struct {
	lead     time.Duration
	proved   time.Duration // what lead was before it was eased
	patience time.Duration
	changed  time.Duration
	wary     time.Duration // until then, a miss is not a hiccup
}

// met takes in that a frame was shown this long after its swap.
func (d *deadline) met(lead time.Duration) { d.lead = min(d.lead, max(lead, 0)) }

// missed takes in that a frame which was ready this long before a refresh missed it.
func (d *deadline) missed(lead, now, period time.Duration) {
	switch {
	case lead < d.proved && d.lead < d.proved:
		d.lead, d.patience = d.proved, min(4*max(d.patience, minPatience), maxPatience)
	case now < d.wary:
		d.lead = min(lead+deadlineStep, 2*d.lead+2*deadlineStep, 2*period)
		d.proved = d.lead
	}
	d.changed, d.wary = now, now+missMemory
}

// ease follows a frame that was on time.
func (d *deadline) ease(now time.Duration) {
	if now-d.changed < max(d.patience, minPatience) {
		return
	}
	d.lead, d.changed = max(d.lead-max(d.lead/4, deadlineStep), 0), now
	if d.lead <= d.proved/2 {
		d.proved, d.patience = 0, 0 // The deadline has gone.
	}
}
