package timing

import (
	"math"
	"time"
)

const (
	// nearWhole is how close two rates must be to a whole ratio to have a
	// pattern. A game that is 1% fast or slow feels the same.
	nearWhole = 0.01
	// sameCrystal is the share by which two clocks of one nominal rate differ. Steps
	// and refreshes that are so close keep their pattern for as long as the leeway
	// allows.
	sameCrystal = 25e-6
	// maxNudge is the most, in periods, that a frame's time is changed to keep a pattern.
	maxNudge = 1.0 / 128
)

// A pattern is a whole ratio between steps and refreshes, such as a step every
// second refresh. It counts in parts. A part is the shorter of a step and a refresh,
// so one of its fields is always 1.
type pattern struct{ perStep, perRefresh int }

// findPattern returns the pattern of a step and a refresh of the given lengths,
// if they have one.
func findPattern(step, refresh float64) (pattern, bool) {
	const maxParts = 1 << 13 // beyond this the pattern is too long to see
	ratio := step / refresh
	if step < refresh {
		ratio = refresh / step
	}
	whole := math.Floor(ratio + 0.5)
	if math.Abs(ratio-whole) > nearWhole*whole || whole > maxParts {
		return pattern{}, false
	}
	if step < refresh {
		return pattern{perStep: 1, perRefresh: int(whole)}, true
	}
	return pattern{perStep: int(whole), perRefresh: 1}, true
}

// nudge returns the least change to delta that gives a frame of k refreshes its
// usual number of parts. Without it, game time that sits on a step
// boundary would chatter across it: 0, 2, 0, 2.
//
// It returns 0 where the frame really needs a part more or less, because the grid's
// period is surely longer or shorter than the pattern's.
func (p pattern) nudge(g *grid, a *accumulator, delta time.Duration, k int) time.Duration {
	part := a.step / float64(p.perStep)
	usual := part * float64(p.perRefresh)
	_, within := math.Modf(a.steps.Alpha() * float64(p.perStep))
	end := within*part + float64(delta) - float64(k)*usual
	low, high := a.rounding, part-a.rounding
	if low <= end && end < high || end < low-maxNudge*g.period || end > high+maxNudge*g.period {
		return 0
	}
	drift := g.period - usual
	if (drift < 0) == (end < low) && math.Abs(drift) > sameCrystal*usual+sigmas*math.Sqrt(g.periodVar) {
		return 0
	}
	if end < low {
		return time.Duration(math.Ceil(low - end))
	}
	return time.Duration(math.Ceil(high-end) - 1)
}

// wholeParts returns the time to play so that k refreshes, whatever their length, move
// the game by their usual number of parts, and leave it at the start of one.
func (p pattern) wholeParts(a *accumulator, k int) time.Duration {
	const rounding = 1.0 / 64 // of a part: the game may be this little short of one that it has reached
	at := a.steps.Alpha() * float64(p.perStep)
	parts := math.Floor(at+rounding) + float64(k*p.perRefresh) - at
	return time.Duration(math.Ceil(parts/float64(p.perStep)*a.step+a.rounding/2) + 1)
}
