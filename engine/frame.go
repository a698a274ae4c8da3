package engine

import (
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
)

// Frame runs one frame: input, Update, the steps that are due, Draw, and the
// swap. It reports whether the run goes on. When it does not, [Loop.Close]
// tells why.
func (l *Loop) Frame() bool {
	if l.outcome.ended {
		return false
	}
	plan := l.schedule.Begin()
	l.poll(plan, l.redraw)
	l.runUpdates(plan)
	l.runSteps(plan)
	visible := !plan.Hidden && !l.inputs.state.Hidden()
	if visible {
		l.draw()
		l.painter.render()
	} else {
		l.meters.draw, l.meters.render = 0, 0
	}
	l.schedule.Present(visible && !l.outcome.failed())

	l.measureFrame()
	l.tracer.frame(l.schedule, l.inputs.state.Hidden())
	return !l.outcome.ended
}

// Advance runs one frame of exactly the given number of steps, as fast as it
// can, for tests and for checking a replay. It ignores the clock and the speed,
// runs the Draw hooks on the last step's state, and presents nothing. A pause
// holds the steps back, except in a replay. It reports what [Loop.Frame] does.
func (l *Loop) Advance(steps int) bool {
	if l.outcome.ended {
		return false
	}
	plan := l.schedule.BeginUntimed(max(steps, 0), l.inside.Replaying)
	l.poll(plan, nil)
	l.runUpdates(plan)
	l.runSteps(plan)
	l.draw()
	l.schedule.EndUntimed()

	l.measureFrame()
	return !l.outcome.ended
}

// Redraw draws and renders the last frame again, without presenting it, so that
// a host can read the pixels back. It works until the loop is closed, also when
// the run has ended without error.
func (l *Loop) Redraw() error {
	if !l.outcome.closed {
		l.draw()
		l.painter.render()
	}
	return l.outcome.err
}

// redrawDuringPoll keeps the picture alive while the system holds the thread in
// a poll. It runs no steps: the schedule will see the whole wait as one stall.
func (l *Loop) redrawDuringPoll() {
	l.inputs.observe(l.window.State())
	l.observeWindow()
	if l.inputs.state.Hidden() {
		return
	}
	if err := l.Redraw(); err == nil {
		l.schedule.SwapAgain()
	}
}

func (l *Loop) poll(plan schedule.Plan, redraw func()) {
	l.inputs.poll(platform.Poll{Wait: plan.Wait, Redraw: redraw}, plan.Paused)
	l.schedule.Polled()
	l.inputs.passOnWarnings()
	l.observeWindow()
	l.controls.viewer.frame(plan.Delta)
}

func (l *Loop) observeWindow() {
	l.schedule.Observe(l.inputs.state)
	if l.inputs.state.Closing {
		l.outcome.end()
	}
}

// runUpdates calls the Update hooks, and passes on the settings that they leave.
func (l *Loop) runUpdates(plan schedule.Plan) {
	u := &l.caller.update
	u.Delta, u.Size, u.Replaying = plan.Delta, l.inputs.gate.Frame.Size(), l.inside.Replaying
	l.meters.update = 0
	for _, scene := range l.sim.Active() {
		for _, m := range scene.Members() {
			if h := hooksOf(m); h.updater != nil && !l.outcome.ended {
				h.runUpdate(&l.config)
				l.inputs.gate.HideConsumed()
			}
		}
	}
	if !l.outcome.failed() {
		l.outcome.fail(l.controls.apply(l.sim.Speed()))
	}
}

// runSteps runs the steps that the schedule allows, and moves the picture on.
func (l *Loop) runSteps(plan schedule.Plan) {
	if driver := l.inside.Driver; driver != nil && !l.outcome.ended {
		driver.BeforeSteps()
	}
	l.steps.workers.waitEachStep = !l.schedule.Timed()
	count := 0
	for l.schedule.NextStep() && !l.outcome.ended && !l.controls.viewer.hasMoved() {
		if plan.Paused && !l.inside.Replaying {
			l.inputs.gate.Open(true) // A single step sees what was pressed during the pause.
		}
		l.inputs.deliver(l.schedule, l.config.StepRate)
		if ran := l.steps.next(); !ran {
			break
		}
		count++
		l.schedule.StepDone(l.steps.takeLoad())
		if !l.outcome.failed() {
			l.outcome.fail(l.controls.applySpeed(l.sim.Speed()))
			l.schedule.Freeze(l.sim.Freeze())
		}
	}
	for _, listener := range l.inside.AfterSteps {
		listener()
	}
	l.painter.advance(plan, count, l.schedule.Alpha())
}

// draw calls the Draw hooks, and adds the timeline and the overlay.
func (l *Loop) draw() {
	if l.outcome.failed() {
		return
	}
	p := &l.painter
	p.drawScenes(l.inputs.viewport)
	if viewer := l.controls.viewer; viewer.visible() {
		p.frame.BeginOverlay(p.moment)
		viewer.draw(&p.frame, l.inputs.state.Size)
	}
	if l.controls.settings.Overlay {
		p.frame.BeginOverlay(p.moment)
		l.overlay.draw(&p.frame, l.Stats(), &l.inside)
	}
}

func (l *Loop) measureFrame() {
	l.meters.endFrame()
	l.overlay.note(l.schedule.LastFrame())
}
