package schedule

import (
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

// This file is the mapping between game time and the clock, which sound, input and
// rollback read.

// StepTime returns the reading of the window's clock at which the step that is
// running, or has just run, is meant to start being seen. It is free of the frames'
// jitter: it moves on by a step's length at the speed, and otherwise only by time
// that is paused, frozen or dropped.
func (s *Schedule) StepTime() timing.Reading { return s.clock.readingAt(s.reached()) }

// NextStepTime returns what StepTime will be at the next step, if the game is not
// paused. Call it after StepDone, SetSpeed and Freeze, or between frames.
func (s *Schedule) NextStepTime() timing.Reading {
	return s.clock.readingAt(s.reached() + s.timeline.untilDue() + s.timeline.frozen)
}

// Lead returns how long after its poll the frame in progress is meant to be seen.
// A step takes its input about that long before its StepTime.
func (s *Schedule) Lead() time.Duration { return s.drawn() - s.polled }

// Pace describes, for listeners, a step that is to be seen at a reading of the clock.
func (s *Schedule) Pace(seen timing.Reading) listen.Pace {
	return listen.Pace{Timed: s.Timed(), Seen: seen, Offset: s.offset, Paused: s.Paused(), Speed: s.Speed().Float(), Alpha: s.Alpha()}
}

// Paused reports whether steps are stopped.
func (s *Schedule) Paused() bool {
	o := &s.options
	return o.Paused || o.PauseHidden && s.hidden || o.PauseUnfocused && !s.state.Focused
}

// Speed returns the speed in force.
func (s *Schedule) Speed() timing.Speed { return s.timeline.speed }

// Timed reports whether the frame in progress, or else the last, follows the clock.
func (s *Schedule) Timed() bool { return !s.untimed }

// reached returns the instant that the timeline has played up to.
func (s *Schedule) reached() time.Duration { return s.drawn() - s.timeline.left }

// Spare returns about how much longer the frame in progress can work without being
// late, or 0. Ask just before rendering. Work that is cut into slices should do one
// slice whatever the answer, since a game that is falling behind never has time to spare.
func (s *Schedule) Spare() time.Duration {
	due := s.woke + s.frameLength()*3/4
	if s.aim.held {
		due = s.aim.target - s.lead() - startMargin/2
	}
	return max(due-s.costs.render.typical-s.costs.gpu.typical-s.clock.now(), 0)
}
