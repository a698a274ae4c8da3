package timing

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
)

// A Resampler converts the ticks of a counter into events at another rate, by
// Bresenham's line algorithm. It rounds nothing, so it never drifts, and the
// intervals between its events differ by one tick at most.
type Resampler struct {
	gain      uint64 // what one tick adds to the remainder
	cost      uint64 // what one event takes from it
	remainder uint64 // always less than cost
}

// NewResampler returns a resampler from the counter's ticks to events at the
// given rate, which must be positive.
func NewResampler(counter Counter, rate Rate) (*Resampler, error) {
	if counter.Bits < 0 || counter.Bits == 1 || counter.Bits > 64 {
		return nil, fmt.Errorf("timing: Counter.Bits is %d; want 2 to 64, or 0 for 64", counter.Bits)
	}
	if !rate.positive() {
		return nil, fmt.Errorf("timing: the rate is %d/%d; want Num and Den above 0", rate.Num, rate.Den)
	}
	num, den, frequency := uint64(rate.Num), uint64(rate.Den), cmp.Or(counter.Frequency, nanosPerSecond)
	g := gcd(num, den)
	num, den = num/g, den/g
	g = gcd(num, frequency)
	overflow, cost := bits.Mul64(frequency/g, den)
	if overflow != 0 {
		return nil, fmt.Errorf("timing: the rate %v is too fine for a %d Hz counter; want Den × Frequency below 2^64", rate, frequency)
	}
	return &Resampler{gain: num / g, cost: cost}, nil
}

// Add advances the resampler and returns the number of events that fell due.
// Its cost does not depend on ticks. The count saturates if one call would
// give more than a uint64 holds.
func (r *Resampler) Add(ticks uint64) (events uint64) {
	hi, lo := bits.Mul64(ticks, r.gain)
	lo, carry := bits.Add64(lo, r.remainder, 0)
	hi += carry
	switch {
	case r.cost == 0:
		panic("timing: a Resampler must come from NewResampler")
	case r.cost == 1 && hi == 0: // a whole multiple, such as nanoseconds to nanoseconds
		return lo
	case hi >= r.cost:
		r.remainder = bits.Rem64(hi, lo, r.cost)
		return math.MaxUint64
	}
	events, r.remainder = bits.Div64(hi, lo, r.cost)
	return events
}

// Alpha returns how far the resampler is from its last event to its next, in
// [0, 1).
func (r *Resampler) Alpha() float64 {
	const belowOne = 1 - 0x1p-53 // the quotient of two large integers can round up to 1
	return min(float64(r.remainder)/float64(max(r.cost, 1)), belowOne)
}
