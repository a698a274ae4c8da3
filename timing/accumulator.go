package timing

import "time"

// An accumulator turns real time into steps and alpha, exactly.
type accumulator struct {
	game     Resampler // real nanoseconds to game nanoseconds, at the speed
	steps    Resampler // game nanoseconds to steps
	step     float64   // the real nanoseconds in a step, at the speed
	rounding float64   // the real nanoseconds by which rounding to game time can move a step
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
