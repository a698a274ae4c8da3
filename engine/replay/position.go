package replay

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/isotick/isotick/timing"
)

// A Position is a place in a recording: a tick, or a game time since its start.
// If both are set, they add up. The zero Position is the start.
type Position struct {
	Tick timing.Tick
	Time time.Duration
}

// End returns the end of any recording.
func End() Position { return Position{Tick: math.MaxInt64} }

// At returns the nearest tick in a recording with the given step rate.
func (p Position) At(rate timing.Rate) timing.Tick {
	return p.Tick + timing.Tick(math.Round(max(p.Time.Seconds(), 0)*rate.Float()))
}

// UnmarshalText reads a time such as 90s or 1m30s, or a whole number, which is a tick.
func (p *Position) UnmarshalText(text []byte) error {
	if tick, err := strconv.ParseUint(string(text), 10, 63); err == nil {
		*p = Position{Tick: timing.Tick(tick)}
		return nil
	}
	d, err := time.ParseDuration(string(text))
	if err != nil || d < 0 {
		return fmt.Errorf("%.40q is no place in a recording: want a time such as 90s or 1m30s, or a tick such as 5400", text)
	}
	*p = Position{Time: d}
	return nil
}
