package schedule

import (
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

// endOfStep is the alpha of a picture that waits for the next step.
const endOfStep = 1 - 0x1p-53

// A timeline plays a frame's time through the pacer, and stops at each step, so that what
// a step does to time holds from exactly that step on. The picture glides from
// the state before a step to the state after it during the time that follows it.
type timeline struct {
	pacer      *timing.Pacer
	speed      timing.Speed
	stepLength float64 // the real nanoseconds in a step, at the speed

	left   time.Duration // the frame's real time that is still to play
	due    bool          // the picture has reached the next step, which has not run
	frozen time.Duration // how long to stand still there first
}

// realTime returns how long a number of steps lasts, up to about a century.
func (t *timeline) realTime(steps float64) time.Duration {
	return time.Duration(math.Ceil(min(steps*t.stepLength, math.MaxInt64/4)))
}

// untilDue returns the real time that the picture needs to reach the next step.
func (t *timeline) untilDue() time.Duration {
	if t.due {
		return 0
	}
	return t.pacer.UntilStep()
}

// stepsIn returns how many steps would run if the next frame were given d.
func (t *timeline) stepsIn(d time.Duration) int {
	const rounding = 10 * time.Microsecond // The pacer moves a step that is so nearly in reach.
	beyond := float64(d + rounding - t.untilDue() - t.frozen)
	if beyond < 0 {
		return 0
	}
	return 1 + int(beyond/t.stepLength)
}

// next plays the frame's time up to the next step, and reports whether it got there.
func (t *timeline) next() bool {
	for !t.due {
		if t.left == 0 {
			return false
		}
		piece := min(t.pacer.UntilStep(), t.left)
		t.due, t.left = t.pacer.Play(piece) > 0, t.left-piece
	}
	still := min(t.frozen, t.left)
	t.frozen, t.left = t.frozen-still, t.left-still
	return t.frozen == 0
}

// skip plays the rest of the frame without its steps, and returns the real time
// that they stood for.
func (t *timeline) skip() time.Duration {
	steps := 1 + t.pacer.Play(t.left)
	t.due, t.left = false, 0
	return t.realTime(float64(steps))
}

// finishStep moves the picture to the end of the last step, at no cost in time.
func (t *timeline) finishStep() {
	for !t.due {
		t.due = t.pacer.Play(t.pacer.UntilStep()) > 0
	}
}
