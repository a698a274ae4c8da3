package render

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// Moment is the point in game time that a frame shows.
type Moment struct {
	Tick    timing.Tick   // the last step that ran
	Alpha   float32       // the way from the step before Tick to Tick, 0 to 1
	Step    time.Duration // the length of a step
	Advance float32       // game time since the last frame, in steps; 0 when paused
}

// Time is the game time shown, for animation that needs no state. It is as
// fine after years as at the start: take a remainder before making it a float32.
func (m Moment) Time() time.Duration {
	if m.Tick == 0 {
		return 0
	}
	return time.Duration(m.Tick-1)*m.Step + time.Duration(float64(m.Alpha)*float64(m.Step))
}
