package timing

import (
	"math"
	"time"
)

const (
	// reportError is how far, in hertz, an honest report may be from the truth:
	// GLFW rounds or truncates to a whole number.
	reportError = 1.1
	// maxResolution is the coarsest clock in common use. Deltas that share a larger
	// factor are simply regular.
	maxResolution = time.Millisecond
)

// hints is what the quantizer knows besides the deltas' lengths.
type hints struct {
	reported   float64 // the reported period, or 0
	cadence    int     // the cadence that the loop has declared, or 0
	resolution float64 // the resolution of the clock
	factor     uint64  // the greatest common divisor of all deltas
}

// observe learns the clock's resolution from a delta. A coarse clock rounds
// every timestamp, and that error must not be taken for a grid that moves.
func (h *hints) observe(raw time.Duration) {
	if h.factor != 1 {
		h.factor = gcd(uint64(raw), h.factor)
		h.resolution = float64(min(h.factor, uint64(maxResolution)))
	}
}

// matches reports whether a period is the one that the display reports.
func (h *hints) matches(period float64) bool {
	return h.reported > 0 && sameRate(period, h.reported, reportError)
}

// sameRate reports whether the rates of two periods are within hz of each
// other, with an allowance for the 1000/1001 of video rates.
func sameRate(a, b, hz float64) bool {
	const video = 0.002
	return math.Abs(a-b) <= video*a+hz*a*b/nanosPerSecond
}
