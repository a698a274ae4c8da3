package engine

import (
	"github.com/isotick/isotick/engine/internal/overlay"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
)

// Frame runs one frame: input, Update, the steps that are due, Draw, and the
// swap. It reports whether the run goes on. When it does not, [Loop.Close]
// tells why.
func (l *Loop) Frame() bool {
	if l.run.Ended() {
		return false
	}
	defer l.reportPanic()
	plan := l.schedule.Begin()
	l.play(plan, l.redraw)
	visible := !plan.Hidden && !l.inputs.state.Hidden()
	if visible {
		l.draw()
		l.schedule.Drawn()
		l.painter.render()
	} else {
		l.meters.Draw, l.meters.Render = 0, 0
		l.painter.prepareAll(l.inputs.viewport) // A job may be waiting for that.
	}
	l.schedule.Present(visible && !l.run.Failed())
	l.news.tellFrame(!visible, plan.Overrun, l.painter.frame.Delays())
	return !l.run.Ended()
}

// Advance runs one frame of exactly the given number of steps, as fast as it
// can, for tests and for checking a replay. It ignores the clock and the speed,
// runs the Draw hooks on the last step's state, and presents nothing. A pause
// holds the steps back, except in a replay. It reports what [Loop.Frame] does.
func (l *Loop) Advance(steps int) bool {
	if l.run.Ended() {
		return false
	}
	defer l.reportPanic()
	plan := l.schedule.BeginUntimed(max(steps, 0), l.port.Policy().Recorded)
	l.play(plan, nil)
	l.draw()
	l.schedule.EndUntimed()
	l.news.tellFrame(true, 0, l.painter.frame.Delays())
	return !l.run.Ended()
}

// Redraw draws and renders the last frame again, without presenting it, so that
// a host can read the pixels back. It works until the loop is closed, also when
// the run has ended without error.
func (l *Loop) Redraw() error {
	if !l.closed {
		l.draw()
		l.painter.render()
	}
	return l.run.Err()
}

// redrawDuringPoll keeps the picture alive while the system holds the thread in
// a poll. It runs no steps: the schedule will see the whole wait as one stall.
func (l *Loop) redrawDuringPoll() {
	l.inputs.observe(l.window.State())
	l.endIfClosing()
	if l.inputs.state.Hidden() {
		return
	}
	if err := l.Redraw(); err == nil {
		l.schedule.SwapAgain()
	}
}

// play is the part of a frame before it is drawn.
func (l *Loop) play(plan schedule.Plan, redraw func()) {
	l.inputs.poll(platform.Poll{Wait: plan.Wait, Redraw: redraw}, !plan.Paused && l.stepsSeePlayer())
	l.schedule.Polled()
	l.inputs.passOnWarnings()
	l.endIfClosing()
	move := l.controls.moveViewer(plan.Delta)
	if move.TakeControl && !l.run.Ended() {
		l.run.Fail(l.TakeControl())
	}
	l.runUpdates(plan)
	steps := 0
	if !move.Moved { // After a seek, the frame shows where that has arrived.
		steps = l.runSteps(plan)
	}
	l.run.EndFrame()
	l.painter.advance(plan, steps, l.schedule.Alpha())
}

// stepsSeePlayer reports whether what happens at this machine reaches the steps.
func (l *Loop) stepsSeePlayer() bool { return !l.port.Policy().Recorded }

func (l *Loop) endIfClosing() {
	if l.inputs.state.Closing {
		l.run.End()
	}
}

// runUpdates calls the Update hooks, and passes on the settings that they leave.
func (l *Loop) runUpdates(plan schedule.Plan) {
	u := &l.caller.update
	u.Delta, u.Size, u.Replaying = plan.Delta, l.inputs.gate.Frame.Contents().Size, !l.stepsSeePlayer()
	l.meters.Update = 0
	for _, scene := range l.run.Active() {
		for _, m := range scene.Members() {
			if h := hooksOf(m); h.updater != nil && !l.run.Ended() {
				h.runUpdate(&l.config)
				l.inputs.gate.HideConsumed()
			}
		}
	}
	if !l.run.Failed() {
		l.run.Fail(l.controls.apply(l.run.Speed()))
	}
}

// runSteps has the source run the steps that the schedule allows, and counts them.
func (l *Loop) runSteps(plan schedule.Plan) (count int) {
	if !l.run.Ended() {
		l.port.Source().BeginFrame(l.schedule.Timed())
	}
	for l.schedule.NextStep() && !l.run.Ended() {
		if l.stepsSeePlayer() {
			if plan.Paused {
				l.inputs.gate.Open(true) // A single step sees what was pressed during the pause.
			}
			l.inputs.deliver(l.config.StepRate)
		}
		slow, ran := l.step()
		if !ran {
			break
		}
		count++
		l.schedule.StepDone(slow.Took, slow.NewScene)
		if !l.run.Failed() {
			l.run.Fail(l.controls.applySpeed(l.run.Speed()))
			l.schedule.Freeze(l.run.Freeze())
		}
	}
	return count
}

// step asks the source for one step, and returns the part of it that was loading.
func (l *Loop) step() (slow runner.SlowWork, ran bool) {
	gate := &l.inputs.gate
	l.run.TakeSlowWork() // What a rollback has loaded is no part of this step.
	ran = l.port.Source().Step(&gate.Step)
	slow = l.run.TakeSlowWork()
	if slow.NewScene {
		gate.Frame.MuteRepeats()
		gate.Step.MuteRepeats()
	}
	return slow, ran
}

// draw calls the Draw hooks, and adds the timeline and the overlay.
func (l *Loop) draw() {
	if l.run.Failed() {
		return
	}
	p := &l.painter
	p.drawScenes(l.inputs.viewport)
	if viewer := l.controls.viewer; viewer != nil {
		if last, refusal, visible := viewer.Timeline(); visible {
			p.frame.BeginOverlay(p.moment)
			l.overlay.DrawTimeline(&p.frame, l.inputs.state.Size, overlay.Timeline{Now: l.run.Ticks(), Last: last, Rate: l.config.StepRate, Refusal: refusal})
		}
	}
	if l.controls.settings.Overlay {
		p.frame.BeginOverlay(p.moment)
		figures := l.figures()
		l.overlay.Draw(&p.frame, &figures)
	}
}
