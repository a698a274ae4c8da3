package timing

import (
	"cmp"
	"math"
	"math/bits"
	"time"
)

const nanosPerSecond = 1_000_000_000

// A Reading is a raw value of a [Counter].
type Reading uint64

// A Tick is the number of a fixed step. The first step is 1.
type Tick uint64

// A Counter describes a monotonic clock. The zero value counts nanoseconds in
// 64 bits.
type Counter struct {
	// Frequency is the number of ticks in a second. Zero means 1,000,000,000.
	Frequency uint64
	// Bits is the width at which the counter wraps, from 2 to 64. Zero means
	// 64. Readings must be less than half a wrap apart: a longer gap looks
	// like a jump back.
	Bits int
}

// Duration returns the time from one reading to another, rounded toward zero.
// It is negative when to is the earlier, and saturates at about 292 years.
// To sum many intervals without rounding, use a [Stopwatch].
func (c Counter) Duration(from, to Reading) time.Duration {
	ticks := c.span(from, to)
	if c.Frequency == 0 || c.Frequency == nanosPerSecond {
		return time.Duration(ticks)
	}
	nanos := uint64(math.MaxInt64)
	if hi, lo := bits.Mul64(uint64(max(ticks, -ticks)), nanosPerSecond); hi < c.Frequency {
		nanos, _ = bits.Div64(hi, lo, c.Frequency)
	}
	return time.Duration(min(nanos, math.MaxInt64)) * time.Duration(cmp.Compare(ticks, 0))
}

// span returns the ticks from one reading to another, the short way round the wrap.
func (c Counter) span(from, to Reading) int64 {
	unusedBits := uint(64-c.Bits) % 64
	return int64(to-from) << unusedBits >> unusedBits
}
