package pace

import (
	"slices"
	"time"
)

const (
	// batch frames give a median that the filling of a swap queue, or a few
	// late wake-ups, cannot move.
	batch = 11
	// instant is too short a swap to have waited for anything.
	instant = 200 * time.Microsecond
	// trustBatches is how long a verdict of "blocks" stands at first. It doubles
	// each time, since a probe can cost a heavily loaded game a few refreshes.
	trustBatches = 16
)

// vsyncProbe finds out whether swaps wait for the display.
//
// Frames that outrun the reported rate prove nothing, since the report may be
// wrong, and neither does a slow swap, since a software renderer draws in it.
// So it experiments: it delays a batch of swaps a little. A swap that waits for
// a refresh gets shorter by that much, and one that only works does not.
type vsyncProbe struct {
	absent  bool
	probing bool
	delay   time.Duration // before each swap, while probing

	frames, swaps [batch]time.Duration
	seen          int

	frame, swap time.Duration // the medians that the last probe started from
	trust       int           // batches until a verdict of "blocks" is tested again
	verdicts    int
}

func (p *vsyncProbe) observe(took, inSwap, nominal time.Duration) {
	p.frames[p.seen], p.swaps[p.seen] = took, inSwap
	if p.seen++; p.seen < batch {
		return
	}
	p.seen = 0
	frame, swap := median(p.frames), median(p.swaps)
	switch {
	case p.absent:
		if swap > 2*p.swap+2*time.Millisecond { // it seems to have begun to block
			*p = vsyncProbe{}
		}
	case p.probing:
		pushedPastRefresh := frame > p.frame*7/4
		p.probing, p.absent = false, p.swap-swap < p.delay/2 && !pushedPastRefresh
		p.trust, p.verdicts = trustBatches<<p.verdicts, min(p.verdicts+1, 16)
	case frame > nominal*9/10:
		// There is nothing to cap.
	case p.trust > 0 && frame > p.frame*4/5:
		p.trust--
	default:
		p.frame, p.swap, p.delay = frame, swap, min(swap/2, frame/3)
		p.absent = swap < instant
		p.probing = !p.absent
	}
}

func median(values [batch]time.Duration) time.Duration {
	slices.Sort(values[:])
	return values[batch/2]
}
