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
	// onBoundary is how near to a step, as a share of a part, game time counts as being at it.
	onBoundary = 1.0 / 64
)

// A pattern is a whole ratio between steps and refreshes, such as a step every
// second refresh. It counts in parts. A part is the shorter of a step and a refresh,
// so one of its fields is always 1.
type pattern struct{ perStep, perRefresh int }

// findPattern returns the pattern of a step and a refresh of the given lengths,
// if they have one.
func findPattern(step, refresh float64) (pattern, bool) {
	const maxParts = 1 << 13 // beyond this the pattern is too long to see
	ratio := max(step, refresh) / min(step, refresh)
	whole := math.Floor(ratio + 0.5)
	if math.Abs(ratio-whole) > nearWhole*whole || whole > maxParts {
		return pattern{}, false
	}
	if step < refresh {
		return pattern{perStep: 1, perRefresh: int(whole)}, true
	}
	return pattern{perStep: int(whole), perRefresh: 1}, true
}

// nudge returns the change that gives k refreshes exactly their usual number of parts, if that leads game time
// away from a step boundary that it sits on. Otherwise it would chatter across as the measured period
// wavers: 0, 2, 0, 2. It returns 0 if that period is surely longer or shorter than the pattern's.
func (p pattern) nudge(g *grid, a *accumulator, k int) time.Duration {
	usual := a.step / float64(p.perStep) * float64(p.perRefresh)
	if math.Abs(g.period-usual) > sameCrystal*usual+sigmas*math.Sqrt(g.periodVar) {
		return 0
	}
	change := math.Ceil(float64(k)*usual+a.rounding) - math.Ceil(float64(k)*g.period)
	if _, within := math.Modf(a.alpha * float64(p.perStep)); change > 0 && within > onBoundary || change < 0 && within < 1-onBoundary {
		return 0
	}
	return time.Duration(change)
}

// wholeParts returns the time to play so that k refreshes, whatever their length, move
// the game by their usual number of parts, and leave it at the start of one.
func (p pattern) wholeParts(a *accumulator, k int) time.Duration {
	at := a.alpha * float64(p.perStep)
	parts := math.Floor(at+onBoundary) + float64(k*p.perRefresh) - at
	return time.Duration(math.Ceil(parts/float64(p.perStep)*a.step+a.rounding/2) + 1)
}
