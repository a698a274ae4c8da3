package render

import (
	"math"
	"math/bits"
	"time"

	"github.com/isotick/isotick/timing"
)

// Moment is the point in game time that a frame shows.
type Moment struct {
	Tick  timing.Tick   // the last step that ran
	Alpha float32       // the way from the step before Tick to Tick, 0 to 1
	Step  time.Duration // the length of a step, to the nearest nanosecond
	// Advance is the game time since the last frame, in steps. It is 0 while the
	// game is paused, and negative while it is being rewound.
	Advance float32
	// Rate is the exact number of steps in a second. If it is zero, Time adds up
	// Step, whose rounding comes to 1.7 ms a day at 60 Hz.
	Rate timing.Rate
}

// Time is the game time shown, for animation that needs no state. It is as
// fine after years as at the start: take a remainder before making it a float32.
func (m Moment) Time() time.Duration {
	if m.Tick == 0 {
		return 0
	}
	whole := time.Duration(m.Tick-1) * m.Step
	if m.Rate.Num > 0 && m.Rate.Den > 0 {
		whole = lengthOf(uint64(m.Tick-1), m.Rate)
	}
	return whole + time.Duration(float64(m.Alpha)*float64(m.Step))
}

// lengthOf returns how long a number of steps lasts, to the nanosecond below.
// The products are worked out in 128 bits, so no rate makes them overflow.
func lengthOf(steps uint64, rate timing.Rate) time.Duration {
	high, low := bits.Mul64(steps, uint64(rate.Den))
	if high >= uint64(rate.Num) {
		return math.MaxInt64 / 2 // far past the 292 years that a Duration holds
	}
	seconds, rest := bits.Div64(high, low, uint64(rate.Num))
	high, low = bits.Mul64(rest, uint64(time.Second))
	nanoseconds, _ := bits.Div64(high, low, uint64(rate.Num))
	return time.Duration(seconds)*time.Second + time.Duration(nanoseconds)
}
