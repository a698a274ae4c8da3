package schedule

import (
	"fmt"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// stepBudget is how long a frame goes on starting steps, unless it is meant
	// to last longer. Past it, steps are dropped so that input and drawing keep
	// up about 15 frames a second.
	stepBudget = 35 * time.Millisecond
	// warnEvery spaces the warnings of overload.
	warnEvery = 10 * time.Second
	// slowStart is the time from which adding a system counts as loading. A scene
	// change always does, since its first picture uploads its textures.
	slowStart = 10 * time.Millisecond
)

// steps hands out one frame's steps, and drops those that it cannot afford.
type steps struct {
	due, done int
	budgeted  bool // steps may be dropped
	started   bool // NextStep has been called in this frame
	single    bool // a single step was asked for

	began   timing.Reading
	took    time.Duration // by the frame's steps so far, apart from loading
	longest time.Duration // by the slowest of them
	loading time.Duration

	overloaded  bool          // the last frame dropped steps
	dropped     time.Duration // the real time that all dropped steps stood for
	nextWarning time.Duration // the age of the run from which to warn again
}

func (s *steps) begin(due int, budgeted bool) {
	s.due, s.done, s.budgeted, s.started = due, 0, budgeted, false
}

// StepOnce asks for a single step in this frame, if the game is paused.
func (s *Schedule) StepOnce() { s.steps.single = true }

// NextStep reports whether the frame is to run another step.
func (s *Schedule) NextStep() bool {
	st := &s.steps
	if !st.started {
		s.startSteps()
	}
	if st.done >= st.due {
		st.overloaded = false
		return false
	}
	// One slow step is taken for a spike, and is not counted against the budget.
	// Once the game is overloaded, every step counts.
	spent := st.took
	if !st.overloaded {
		spent -= st.longest
	}
	if st.budgeted && spent > stepBudget && spent > s.frameLength() {
		s.dropSteps()
		return false
	}
	return true
}

func (s *Schedule) startSteps() {
	st := &s.steps
	if st.single && s.plan.Paused && st.due == 0 {
		st.due, st.budgeted = 1, false
	}
	st.started, st.single, st.began = true, false, s.config.Window.Now()
	st.took, st.longest, st.loading = 0, 0, 0
	s.busy = max(s.counter.Duration(s.polled, st.began), 0)
}

// A Load is the part of a step that started and stopped systems.
type Load struct {
	Took     time.Duration
	NewScene bool
}

// StepDone says that the step which NextStep allowed has run.
func (s *Schedule) StepDone(load Load) {
	st := &s.steps
	st.done++
	st.loading += load.Took
	took := s.since(st.began) - st.loading
	st.longest, st.took = max(st.longest, took-st.took), took
	s.loaded = s.loaded || load.NewScene || load.Took > slowStart
}

func (s *Schedule) dropSteps() {
	st, step := &s.steps, s.config.Timing.StepRate.Period()
	st.dropped += time.Duration(float64(st.due-st.done) * float64(step) / s.speed.Float())
	if age := s.pacer.Stats().Elapsed; st.overloaded && age >= st.nextWarning {
		st.nextWarning = age + warnEvery
		each := (st.took / time.Duration(st.done)).Round(10 * time.Microsecond)
		s.config.Warn(fmt.Errorf("the game is running slowly: a step takes %v and simulates %v", each, step.Round(10*time.Microsecond)))
	}
	st.overloaded = true
}
