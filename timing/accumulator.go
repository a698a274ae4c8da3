package timing

import (
	"math/bits"
	"time"
)

// An accumulator turns real time into steps and alpha, exactly.
type accumulator struct {
	game     Resampler // real nanoseconds to game nanoseconds, at the speed
	steps    Resampler // game nanoseconds to steps
	step     float64   // the real nanoseconds in a step, at the speed
	rounding float64   // the real nanoseconds by which rounding to game time can move a step
	paused   bool
}

// setSpeed takes a valid speed. Alpha is kept.
func (a *accumulator) setSpeed(speed Speed) {
	g := gcd(uint64(speed.Num), uint64(speed.Den))
	game := Resampler{gain: uint64(speed.Num) / g, cost: uint64(speed.Den) / g}
	if game.gain != a.game.gain || game.cost != a.game.cost {
		a.game = game
	}
	a.step = float64(a.steps.cost) / float64(a.steps.gain) / speed.Float()
	a.rounding = 0
	if game.cost > 1 {
		a.rounding = 2 / speed.Float()
	}
}

// add plays delta and returns the steps that fall due.
func (a *accumulator) add(delta time.Duration) int {
	return int(a.steps.Add(a.game.Add(uint64(delta))))
}

// addRefreshes plays k refreshes of a pattern, whatever their length, and
// returns the steps that fall due. It leaves alpha on a whole part.
func (a *accumulator) addRefreshes(p pattern, k int) int {
	perStep, s := uint64(p.perStep), &a.steps
	hi, lo := bits.Mul64(s.remainder, perStep)
	parts, _ := bits.Div64(hi, lo, s.cost)
	parts += uint64(k) * uint64(p.perRefresh)

	hi, lo = bits.Mul64(parts%perStep, s.cost)
	remainder, rest := bits.Div64(hi, lo, perStep)
	s.remainder = min(remainder+min(rest, 1), s.cost-1) // rounded up, to be in that part
	return int(parts / perStep)
}
