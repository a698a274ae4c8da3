package engine

import (
	"fmt"
	"time"
)

const (
	// stepBudget is how long a frame goes on starting steps, unless it is meant
	// to last longer. Past it, steps are dropped so that input and drawing keep
	// up about 15 frames a second.
	stepBudget = 35 * time.Millisecond
	// warnEvery spaces the warnings of overload.
	warnEvery = 10 * time.Second
)

// overload is the state of a game whose steps cost more than they simulate.
type overload struct {
	now     bool          // the last frame dropped steps
	dropped time.Duration // the real time that all dropped steps stood for
	quiet   time.Duration // no warning until the run is this old
}

// runSteps runs the steps that are due, or if timed, as many as the budget allows.
func (l *Loop) runSteps(due int, timed bool) {
	l.stats.Step, l.loadTime = 0, 0
	if due == 0 {
		l.overload.now = false
		return
	}
	began, done := l.window.Now(), 0
	var longest time.Duration
	for ; done < due && !l.ended; done++ {
		// One slow step is a spike, which is caught up on, until it proves not to be.
		spent := l.stats.Step
		if !l.overload.now {
			spent -= longest
		}
		if timed && spent > stepBudget && spent > l.frameLength() {
			l.dropSteps(due-done, done)
			return
		}
		l.step()
		spent = l.since(began) - l.loadTime
		longest, l.stats.Step = max(longest, spent-l.stats.Step), spent
	}
	l.overload.now = false
}

func (l *Loop) dropSteps(dropped, done int) {
	o := &l.overload
	o.dropped += time.Duration(float64(dropped) * float64(l.moment.Step) / l.applied.speed.Float())
	if age := l.pacer.Stats().Elapsed; o.now && age >= o.quiet {
		o.quiet = age + warnEvery
		each := (l.stats.Step / time.Duration(done)).Round(10 * time.Microsecond)
		l.config.Warn(fmt.Errorf("the game is running slowly: a step takes %v and simulates %v", each, l.moment.Step.Round(10*time.Microsecond)))
	}
	o.now = true
}

// step runs one tick. The first call instead starts the first scene, which is
// recorded and checked in the same way, as tick 0.
func (l *Loop) step() {
	if l.playback != nil && !l.playInput() {
		return
	}
	l.recordInput()
	l.stepping = true
	view := &l.gate.Step
	l.tick.Size = view.Size()
	for _, m := range view.Messages() {
		l.tick.Messages = append(l.tick.Messages, Message(m))
	}
	if len(l.scenes.stack) == 0 {
		l.changeScenes()
	} else {
		l.ticks++
		for _, s := range l.scenes.active() {
			l.stepScene(s)
		}
	}
	view.Settle()
	l.tick.Messages = l.tick.Messages[:0]
	if l.changeScenes(); l.err != nil {
		return
	}
	if l.recording != nil || l.playback != nil {
		l.hashSystems()
		l.recordHashes()
	}
	l.stepping = false
	if l.playback != nil {
		l.checkHashes()
	}
	l.ended = l.ended || l.quit
}

func (l *Loop) stepScene(s *scene) {
	s.clock, s.stepped = s.clock+1, l.ticks
	l.tick.N = s.clock
	for _, m := range s.members {
		if m.stepper == nil || m.leaving || l.err != nil {
			continue
		}
		l.enter(m)
		m.stepper.Step(&l.tick)
		l.checkNames(&l.gate.Step)
		l.leave(&m.meter.cost.Step)
	}
}
