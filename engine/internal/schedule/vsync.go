package schedule

import (
	"slices"
	"time"
)

const (
	// trials is how many swaps of each kind an experiment compares. Their median
	// is not moved by a late wake-up or two.
	trials = 5
	// fillFrames let a queue fill before an experiment.
	fillFrames = 6
	// verdictLife is how long a verdict stands before it is tried again.
	verdictLife = 8 * time.Second
)

// vsync finds out whether swaps wait for the display, when frames come faster than
// its stated rate. That alone proves nothing, since the rate may be misstated. Nor
// does a slow swap, since a software renderer draws in it. So every other swap is
// delayed a little: one that waits for a refresh gets shorter by that much, and
// one that only works does not.
type vsync struct {
	verdict verdict
	expires time.Duration
	gained  time.Duration // on the stated rate, by the latest fast frames

	mean, meanThen time.Duration // the time in a swap, lately and at the verdict

	experimenting  bool
	frame          int // of the experiment; negative while the queue fills
	plain, delayed [trials]time.Duration
	delay          time.Duration
	result         verdict // of the last experiment, if that did not settle the matter
}

type verdict uint8

const (
	untried verdict = iota
	waits
	doesNotWait
)

// capped reports whether the loop must stand in for vsync in this frame.
func (v *vsync) capped() bool { return v.verdict == doesNotWait && !v.experimenting }

// pause returns how long to wait before this frame's swap.
func (v *vsync) pause() time.Duration {
	if v.experimenting && v.frame > 0 && v.frame%2 == 1 {
		return v.delay
	}
	return 0
}

// observe takes in a frame of the given length, which has just spent inSwap in its swap.
func (v *vsync) observe(now, length, inSwap, nominal time.Duration) {
	v.mean += (inSwap - v.mean) / 16
	v.gained = min(max(v.gained+nominal*9/10-length, 0), fillFrames*nominal)
	switch {
	case v.experimenting:
		v.record(now, inSwap)
	case v.verdict == doesNotWait && (now >= v.expires || v.mean > 2*v.meanThen+time.Millisecond):
		v.experimenting, v.frame = true, -fillFrames
	case v.verdict != doesNotWait && now >= v.expires && v.gained > (maxQueue+1)*nominal:
		v.experimenting, v.frame = true, 0
	}
}

func (v *vsync) record(now, inSwap time.Duration) {
	switch i := v.frame / 2; {
	case v.frame < 0:
	case v.frame == 0:
		v.plain[0], v.delay = inSwap, min(inSwap, v.mean*2)/2
	case v.frame%2 == 0:
		v.plain[i] = inSwap
	default:
		v.delayed[i] = inSwap
	}
	v.frame++
	if v.frame < 2*trials {
		return
	}

	plain := median(v.plain)
	certain := plain < 2*instant
	result := doesNotWait
	if !certain && plain-median(v.delayed) > v.delay/2 {
		result = waits
	}
	// Noise can sway one experiment, so it takes two in a row to change the verdict.
	if !certain && result != v.verdict && result != v.result {
		v.result, v.frame = result, 0
		return
	}
	*v = vsync{verdict: result, expires: now + verdictLife, mean: plain, meanThen: plain}
}

func median(values [trials]time.Duration) time.Duration {
	slices.Sort(values[:])
	return values[trials/2]
}
