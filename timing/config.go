package timing

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// DefaultStallLimit is long enough to play any hitch in full, and short
// enough that a player has lost little when the game comes back.
const DefaultStallLimit = 250 * time.Millisecond

// MaxSpeed is the highest [Speed].
const MaxSpeed = 256

const (
	defaultStepHz = 60

	// These limits and MaxSpeed keep one frame's steps within a 32-bit int, and the
	// accumulator's arithmetic within 64 bits.
	minStepHz, maxStepHz = 0.001, 100_000
	maxStepDen           = 1_000_000_000
	maxStallLimit        = time.Minute
)

// Config sets up a [Pacer]. The zero value steps at 60 Hz on a nanosecond
// clock, and measures the display by itself.
type Config struct {
	// Counter describes the clock whose readings the pacer is given.
	Counter Counter
	// StepRate is the number of fixed steps in a second of game time, from
	// 0.001 to 100,000. The zero value means 60 Hz; Hz(0) is an error.
	StepRate Rate
	// Refresh is the rate that the display reports. It is only a hint, and may
	// be rounded or wrong. Zero, or anything outside 5 to 800 Hz, means
	// unknown.
	Refresh Rate
	// StallLimit is the most real time that one frame plays, from 1 ms to a
	// minute. The rest of a longer gap is dropped. Zero means 250 ms.
	StallLimit time.Duration
	// LockSpeed ties the game's speed to the display while the pacer is Locked
	// and the step rate is within 1% of a whole multiple or a whole fraction
	// of the refresh rate. A 60 Hz game on a 59.94 Hz display then takes
	// exactly one step a refresh, at alpha 0, and runs 0.1% slow.
	LockSpeed bool
	// NoQuantize passes the clock's deltas through as they are, in mode Raw.
	NoQuantize bool
}

// resolve fills in the defaults and checks the result.
func (c Config) resolve() (Config, error) {
	c.StepRate, c.StallLimit = cmp.Or(c.StepRate, Hz(defaultStepHz)), cmp.Or(c.StallLimit, DefaultStallLimit)
	switch hz := c.StepRate.Float(); {
	case !c.StepRate.positive() || hz < minStepHz || hz > maxStepHz:
		return c, fmt.Errorf("timing: StepRate is %v Hz; want %v to %v Hz", c.StepRate, minStepHz, maxStepHz)
	case c.StepRate.Den > maxStepDen:
		return c, fmt.Errorf("timing: StepRate is %v Hz; want at most 9 decimal places, or Den from 1 to %d", c.StepRate, maxStepDen)
	case c.StallLimit < time.Millisecond || c.StallLimit > maxStallLimit:
		return c, fmt.Errorf("timing: StallLimit is %v; want %v to %v", c.StallLimit, time.Millisecond, maxStallLimit)
	case c.LockSpeed && c.NoQuantize:
		return c, errors.New("timing: LockSpeed needs the quantizer; clear it or NoQuantize")
	}
	return c, nil
}

// refreshPeriod returns the period of a reported rate in nanoseconds, or 0 if
// the rate is unknown or not a display's.
func refreshPeriod(reported Rate) float64 {
	if period := nanosPerSecond / reported.Float(); isDisplayPeriod(period) {
		return period
	}
	return 0
}

func isDisplayPeriod(nanos float64) bool {
	return nanosPerSecond/MaxRefreshHz <= nanos && nanos <= nanosPerSecond/MinRefreshHz
}
