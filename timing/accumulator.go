package timing

import "time"

// An accumulator turns real time into steps and alpha.
type accumulator struct {
	game   Resampler // real nanoseconds to game nanoseconds
	steps  Resampler // game nanoseconds to steps
	paused bool
}

func (a *accumulator) add(delta time.Duration) int {
	if a.paused {
		return 0
	}
	return int(a.steps.Add(a.game.Add(uint64(delta))))
}
