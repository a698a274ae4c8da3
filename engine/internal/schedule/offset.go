package schedule

import "time"

// Offset returns the part of [Schedule.StepTime] that comes from knowing when
// frames appear. It is 0 until the first aimed frame. StepTime then jumps by it,
// although the game has lost no time.
func (s *Schedule) Offset() time.Duration { return s.offset }
