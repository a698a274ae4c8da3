package schedule

import (
	"fmt"
	"time"
)

const (
	// stepBudget is how long a frame goes on starting steps that cost more than
	// they simulate, unless it is meant to last longer. Past it, steps are dropped
	// so that input and drawing keep up about 15 frames a second.
	stepBudget = 35 * time.Millisecond
	// warnEvery spaces the warnings of overload.
	warnEvery = 10 * time.Second
	// slowStart is the time from which adding a system counts as loading. A scene
	// change always does, since its first picture uploads its textures.
	slowStart = 10 * time.Millisecond
)

// steps is the account of one frame's steps.
type steps struct {
	forced  int // steps to run whatever the clock says
	done    int
	started bool // NextStep has been called in this frame
	single  bool // a single step was asked for

	began   time.Duration
	took    time.Duration // by the frame's steps so far, apart from loading
	longest time.Duration // by the slowest of them
	loading time.Duration

	overloaded  bool          // the last frame dropped steps
	nextWarning time.Duration // the age of the run from which to warn again
}

// StepOnce asks for a single step in this frame, if the game is paused.
func (s *Schedule) StepOnce() { s.steps.single = true }

// NextStep reports whether the frame is to run another step. If that step cannot
// run now, leave out StepDone, and call NextStep no more in this frame. The picture
// then waits at the end of the last step, and the next frame offers it again.
func (s *Schedule) NextStep() bool {
	st := &s.steps
	if !st.started {
		s.startSteps()
	}
	if s.plan.Paused || s.untimed {
		return st.done < st.forced
	}
	if !s.timeline.next() {
		st.overloaded = false
		return false
	}
	if s.overBudget() {
		s.dropSteps()
		return false
	}
	return true
}

func (s *Schedule) startSteps() {
	st := &s.steps
	if st.single && s.plan.Paused {
		st.forced = max(st.forced, 1)
	}
	st.started, st.single, st.began = true, false, s.clock.now()
	st.took, st.longest, st.loading = 0, 0, 0
	st.overloaded = st.overloaded && !s.plan.Paused
}

// StepDone says that the step which NextStep allowed has run, and how much of its time
// went on starting and stopping systems.
func (s *Schedule) StepDone(loading time.Duration, newScene bool) {
	st := &s.steps
	st.done++
	st.loading += loading
	took := s.clock.now() - st.began - st.loading
	st.longest, st.took = max(st.longest, took-st.took), took
	s.loaded = s.loaded || newScene || loading > slowStart
	if !s.plan.Paused && !s.untimed {
		s.timeline.due = false
	}
}

// Freeze is called after a step. The picture glides to the end of that step, and
// stands there for d of real time before the next one runs. Of two freezes after
// one step, the longer holds. Steps that ignore the clock ignore this too.
func (s *Schedule) Freeze(d time.Duration) {
	if !s.untimed {
		s.timeline.frozen = max(s.timeline.frozen, d)
	}
}

// Thaw takes up to d off a freeze, because the step that asked for it has been undone.
func (s *Schedule) Thaw(d time.Duration) {
	s.timeline.frozen = max(s.timeline.frozen-max(d, 0), 0)
}

// Alpha returns where the frame is to be drawn, from the state before its last
// step to the state after it. Call it when the frame's steps are over.
func (s *Schedule) Alpha() float64 {
	switch {
	case s.untimed:
		return 1
	case s.timeline.due:
		return endOfStep
	}
	return s.pacer.Alpha()
}

// StepsLeft returns how many more steps the frame will run after the one that
// NextStep has just allowed, if the speed stays and nothing freezes.
func (s *Schedule) StepsLeft() int {
	switch st := &s.steps; {
	case s.plan.Paused || s.untimed:
		return max(st.forced-st.done-1, 0)
	case st.overloaded:
		return 0
	}
	return int(float64(s.timeline.left)/s.timeline.stepLength + s.pacer.Alpha())
}

// overBudget reports whether steps cost more than they simulate, and have used up
// the frame's time for them.
func (s *Schedule) overBudget() bool {
	st := &s.steps
	// One slow step is taken for a spike, and is not counted. Once the game is
	// overloaded, every step counts.
	spent, counted := st.took, st.done
	if !st.overloaded {
		spent, counted = spent-st.longest, counted-1
	}
	return spent > stepBudget && spent > s.frameLength() && spent > s.timeline.realTime(float64(counted))
}

func (s *Schedule) dropSteps() {
	st := &s.steps
	s.pacer.Drop(s.timeline.skip())
	if st.overloaded && s.clock.began >= st.nextWarning {
		st.nextWarning = s.clock.began + warnEvery
		s.config.Warn(s.overloadWarning())
	}
	st.overloaded = true
}

func (s *Schedule) overloadWarning() error {
	round := func(d time.Duration) time.Duration {
		if d < time.Millisecond {
			return d.Round(100 * time.Nanosecond)
		}
		return d.Round(10 * time.Microsecond)
	}
	each, step := round(s.steps.took/time.Duration(s.steps.done)), round(s.config.Timing.StepRate.Period())
	if speed := s.timeline.speed; speed.Num != speed.Den {
		return fmt.Errorf("the game is running slowly: a step takes %v, and at speed %v one is due every %v", each, speed, round(s.timeline.realTime(1)))
	}
	return fmt.Errorf("the game is running slowly: a step takes %v and simulates %v", each, step)
}
