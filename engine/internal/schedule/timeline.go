package schedule

import (
	"math"
	"math/bits"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// endOfStep is the alpha of a picture that waits for the next step.
	endOfStep = 1 - 0x1p-53
	// stickiness is the share of a step by which one may run early, so that steps
	// which fall at the very end of a frame do not flit between it and the next.
	stickiness = 1.0 / 64
	// nearWhole is how close steps and refreshes must be to a whole ratio for
	// LockSpeed to tie them. A game that is 1% fast or slow feels the same.
	nearWhole = 0.01
)

// A timeline plays real time as game time, and stops at each step, so that what
// a step does to time holds from exactly that step on. The picture glides from
// the state before a step to the state after it during the time that follows it.
type timeline struct {
	steps timing.Resampler // game nanoseconds to steps, exactly
	step  float64          // the game nanoseconds in a step
	speed timing.Speed
	carry uint64 // what is left over from turning real time into game time

	left   time.Duration // the frame's real time that is still to play; negative if a step ran early
	due    bool          // the picture has reached the next step, which has not run
	frozen time.Duration // how long to stand still there first
	sticky bool          // the last step fell at the end of its frame
}

func newTimeline(rate timing.Rate) (timeline, error) {
	steps, err := timing.NewResampler(timing.Counter{}, rate)
	if err != nil {
		return timeline{}, err
	}
	return timeline{steps: *steps, step: float64(time.Second) / rate.Float(), speed: timing.Speed{Num: 1, Den: 1}}, nil
}

func (t *timeline) setSpeed(speed timing.Speed) {
	if speed != t.speed {
		t.speed, t.carry = speed, 0
	}
}

// stepLength returns the real nanoseconds in a step, at the speed.
func (t *timeline) stepLength() float64 {
	return t.step * float64(t.speed.Den) / float64(t.speed.Num)
}

// realTime returns how long a number of steps lasts, up to about a century.
func (t *timeline) realTime(steps float64) time.Duration {
	return time.Duration(math.Ceil(min(steps*t.stepLength(), math.MaxInt64/4)))
}

// untilDue returns the real time that the picture needs to reach the next step.
func (t *timeline) untilDue() time.Duration {
	if t.due {
		return 0
	}
	return max(t.realTime(1-t.steps.Alpha()), 1)
}

// stepsIn returns how many steps would run if the next frame were given d.
func (t *timeline) stepsIn(d time.Duration) int {
	length := t.stepLength()
	beyond := float64(d + t.left - t.untilDue() - t.frozen)
	if t.sticky {
		beyond += stickiness * length
	}
	if beyond < 0 {
		return 0
	}
	return 1 + int(beyond/length)
}

// stepsAfterDue returns how many steps the frame holds after the one that is due.
func (t *timeline) stepsAfterDue() int {
	return int(float64(max(t.left, 0))/t.stepLength() + t.steps.Alpha())
}

// play moves the picture on, and returns the number of steps that fall due.
func (t *timeline) play(d time.Duration) uint64 {
	hi, lo := bits.Mul64(uint64(d), uint64(t.speed.Num))
	lo, overflow := bits.Add64(lo, t.carry, 0)
	var game uint64
	game, t.carry = bits.Div64(hi+overflow, lo, uint64(t.speed.Den))
	t.left -= d
	return t.steps.Add(game)
}

// next plays the frame's time up to the next step, and reports whether it got
// there. With regular frames, a step that is only just out of reach runs early if
// the last one also ended its frame.
func (t *timeline) next(regular bool) bool {
	slack := t.realTime(stickiness)
	for !t.due {
		reach := t.left
		need := t.untilDue()
		if regular && t.sticky && t.left > 0 && t.frozen == 0 && need <= t.left+slack {
			reach = need
		}
		if reach <= 0 {
			return false
		}
		t.due = t.play(min(need, reach)) > 0
	}
	still := min(t.frozen, max(t.left, 0))
	t.frozen, t.left = t.frozen-still, t.left-still
	t.sticky = regular && t.left <= slack
	return t.frozen == 0
}

// skip plays the rest of the frame without its steps, and returns the real time
// that they stood for.
func (t *timeline) skip() time.Duration {
	steps := 1 + t.play(max(t.left, 0))
	t.due = false
	return t.realTime(float64(steps))
}

// finishStep moves the picture to the end of the last step, at no cost in time.
func (t *timeline) finishStep() {
	for !t.due {
		t.due = t.play(t.untilDue()) > 0
	}
	t.left = 0
}

func (t *timeline) alpha() float64 {
	if t.due {
		return endOfStep
	}
	// Stopping at a step overshoots it by up to a nanosecond, which is not motion.
	if alpha := t.steps.Alpha(); alpha*t.stepLength() > 2 {
		return alpha
	}
	return 0
}

// lockedTime returns the time to play so that a frame of some refreshes moves the
// game by whole steps, or by whole shares of one. It reports false if steps and
// refreshes are not near a whole ratio.
func (t *timeline) lockedTime(refreshes int, period time.Duration) (time.Duration, bool) {
	length := t.stepLength()
	ratio := max(length/float64(period), float64(period)/length)
	whole := math.Round(ratio)
	if math.Abs(ratio-whole) > nearWhole*whole {
		return 0, false
	}
	// A part is the shorter of a step and a refresh.
	partsOfStep, partsOfRefresh := whole, 1.0
	if length < float64(period) {
		partsOfStep, partsOfRefresh = 1, whole
	}
	at := t.steps.Alpha() * partsOfStep
	parts := math.Floor(at+stickiness) + float64(refreshes)*partsOfRefresh - at
	return t.realTime(parts/partsOfStep) + 1, true
}
