package schedule

import (
	"slices"
	"time"
)

const (
	// An experiment lasts trials frames, of which evenTrials must be equally long if
	// swaps wait. That allows for a late wake-up.
	trials, evenTrials = 10, 8
	// fillFrames let a queue fill before an experiment.
	fillFrames = 6
	// verdictLife is how long a verdict stands before it is tried again.
	verdictLife = 8 * time.Second
)

// vsync finds out whether swaps wait for the display, when frames come faster than
// its stated rate. That alone proves nothing, since the rate may be misstated. Nor
// does a slow swap, since a software renderer draws in it. So every other swap is
// delayed a little: if swaps wait for a refresh the frames stay equally long, and
// if they only work, the delay shows.
type vsync struct {
	verdict  verdict
	expires  time.Duration
	returned time.Duration // when the last swap did
	gained   time.Duration // how far the latest frames have run ahead of the stated rate

	// If most swaps come to take much longer than they did at the verdict, vsync may
	// be back, and the verdict is tried early. A busy machine does the same to swaps,
	// so that is not done twice running.
	usualSwap       time.Duration // how long swaps took at the verdict
	slowShare       float64       // the share of recent swaps that took much longer
	early, wasEarly bool          // whether this experiment, and the last, began for that reason

	experimenting  bool
	frame          int // of the experiment; negative while the queue fills
	lengths, swaps [trials]time.Duration
	delay          time.Duration // before every other swap
	result         verdict       // of the last experiment, if that did not settle the matter
}

type verdict uint8

const (
	untried verdict = iota
	waits
	doesNotWait
)

// capped reports whether the loop must stand in for vsync in this frame.
func (v *vsync) capped() bool { return v.verdict == doesNotWait && !v.experimenting }

// allows reports whether frames of the given period can be following the display. Ones
// that are faster than its stated rate may come from a steady renderer instead.
func (v *vsync) allows(period, nominal time.Duration) bool {
	return v.verdict == waits || v.verdict == untried && period > nominal*9/10
}

// pause returns how long to wait before this frame's swap.
func (v *vsync) pause() time.Duration {
	if v.experimenting && v.frame > 0 && v.frame%2 == 1 {
		return v.delay
	}
	return 0
}

// observe takes in a swap.
func (v *vsync) observe(submitted, returned, nominal time.Duration) {
	length, inSwap := returned-v.returned, returned-submitted
	v.returned = returned
	v.slowShare -= v.slowShare / 16
	if inSwap > 2*v.usualSwap+time.Millisecond {
		v.slowShare += 1.0 / 16
	}
	v.gained = min(max(v.gained+nominal*9/10-length, 0), fillFrames*nominal)
	expired := returned >= v.expires
	switch {
	case v.experimenting:
		v.record(length, inSwap)
	case v.verdict == doesNotWait && (expired || v.slowShare > 0.5 && !v.wasEarly):
		v.experimenting, v.frame, v.early = true, -fillFrames, !expired
	case v.verdict != doesNotWait && expired && v.gained > (maxQueue+1)*nominal:
		v.experimenting, v.frame = true, 0
	}
}

// record takes in a frame of the experiment, and at its end reaches a verdict.
func (v *vsync) record(length, inSwap time.Duration) {
	if v.frame >= 0 {
		v.lengths[v.frame], v.swaps[v.frame] = length, inSwap
	}
	v.frame++
	if v.frame == 1 {
		v.delay = inSwap / 2
	}
	if v.frame < trials {
		return
	}

	even, usual := 0, median(v.lengths)
	for _, length := range v.lengths {
		if (length - usual).Abs() < v.delay/2 {
			even++
		}
	}
	swap := median(v.swaps)
	certain := swap < shortestWait
	result := doesNotWait
	if !certain && even >= evenTrials {
		result = waits
	}
	// Noise can sway one experiment, so it takes two in a row to change the verdict.
	// One in which swaps began to take longer was only filling the queue.
	filling := v.result == untried && min(v.swaps[trials-2], v.swaps[trials-1]) > 2*v.swaps[0]+time.Millisecond
	if filling || !certain && result != v.verdict && result != v.result {
		v.result, v.frame = result, 0
		return
	}
	*v = vsync{verdict: result, expires: v.returned + verdictLife, returned: v.returned, usualSwap: swap, wasEarly: v.early}
}

func median(values [trials]time.Duration) time.Duration {
	slices.Sort(values[:])
	return values[trials/2]
}
