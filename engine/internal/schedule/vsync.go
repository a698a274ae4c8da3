package schedule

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
	// deepestQueue is more frames than any driver queues. Filling one lets frames
	// gain that much on the display, and no more.
	deepestQueue = 6
	// trustBatches is how long a verdict stands at first. It doubles each time
	// that it is upheld, since an experiment disturbs some frames.
	trustBatches = 32
)

// vsyncProbe finds out whether swaps wait for the display.
//
// Frames that outrun the reported rate prove nothing, since the report may be
// wrong, and neither does a slow swap, since a software renderer draws in it.
// So it experiments: it delays a batch of swaps a little. A swap that waits for
// a refresh gets shorter by that much, and one that only works does not. A game
// too slow to fill a queue never waits either, so every verdict is tried again.
type vsyncProbe struct {
	stage stage
	delay time.Duration // before each swap, while delaying

	frames, swaps [batch]time.Duration
	seen          int
	gained        time.Duration // on the reported rate, by the latest run of fast batches

	frame, swap time.Duration // the medians that the last experiment started from
	trust       int           // batches until the last verdict is tried again
	verdict     stage         // the last one
	upheld      int           // times in a row that it was reached
	result      stage         // of the last experiment, which the verdict may not have followed
	tried       bool          // there has been one
}

type stage uint8

const (
	watching  stage = iota // swaps block, for all that is known
	measuring              // a batch with no sleeps of the governor's, for comparison
	delaying               // the experiment
	absent                 // swaps do not block
)

func (p *vsyncProbe) observe(took, inSwap, nominal time.Duration) {
	p.frames[p.seen], p.swaps[p.seen] = took, inSwap
	if p.seen++; p.seen < batch {
		return
	}
	p.seen = 0
	frame, swap := median(p.frames), median(p.swaps)
	switch p.stage {
	case watching:
		p.gained += batch * (nominal - frame)
		switch {
		case frame > nominal*9/10: // there is nothing to cap
			p.gained = 0
		case p.trust > 0 && frame > p.frame*4/5:
			p.trust--
		case p.gained > deepestQueue*nominal:
			p.stage = measuring
		}
	case measuring:
		p.frame, p.swap = frame, swap
		if swap < instant {
			p.conclude(absent)
		} else {
			p.stage, p.delay = delaying, min(swap/2, frame/3)
		}
	case delaying:
		if pushedPastRefresh := frame > p.frame*7/4; pushedPastRefresh || p.swap-swap >= p.delay/2 {
			p.conclude(watching)
		} else {
			p.conclude(absent)
		}
	case absent:
		if p.trust--; p.trust == 0 || swap > 2*p.swap+2*time.Millisecond {
			p.stage, p.trust = watching, 0
		}
	}
}

// conclude acts on an experiment. Noise can sway one, so it takes two in a row
// to reach a new verdict.
func (p *vsyncProbe) conclude(s stage) {
	agrees, upholds := p.tried && s == p.result, p.upheld > 0 && s == p.verdict
	p.delay, p.gained, p.result, p.tried = 0, 0, s, true
	if !upholds {
		if !agrees {
			p.stage = measuring
			return
		}
		p.upheld = 0
	}
	p.stage, p.verdict = s, s
	p.trust, p.upheld = trustBatches<<p.upheld, min(p.upheld+1, 8)
}

func median(values [batch]time.Duration) time.Duration {
	slices.Sort(values[:])
	return values[batch/2]
}
