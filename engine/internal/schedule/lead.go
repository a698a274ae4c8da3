package schedule

import "time"

// Lead returns how long after its poll the frame in progress is meant to be seen.
// A step takes its input about that long before its StepTime.
func (s *Schedule) Lead() time.Duration { return s.drawn() - s.polled }
