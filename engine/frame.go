package engine

import (
	"time"

	"github.com/isotick/isotick/engine/internal/pace"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// hiddenFrame is how long a hidden window's frames last: short enough that a
// game which keeps running stays well inside the stall limit.
const hiddenFrame = 50 * time.Millisecond

// Frame runs one frame: input, Update, the steps that are due, Draw, and the
// swap. It reports whether the run goes on. When it does not, [Loop.Close]
// tells why.
func (l *Loop) Frame() bool {
	if l.ended {
		return false
	}
	var f timing.Frame
	hidden, first := l.state.Hidden(), l.stats.Frames == 0
	if !first {
		f = l.readClock(hidden)
	}
	poll := platform.Poll{Redraw: l.redraw}
	if hidden {
		poll.Wait = max(l.frameLength()-l.stats.Step-l.stats.Update, 0)
	}
	f.Steps = l.simulate(poll, f, true)

	shown := !hidden && !l.state.Hidden()
	if shown && l.err == nil {
		l.draw()
		l.render()
	}
	if first {
		// The first picture compiles shaders and uploads textures, so the clock
		// starts only once that is done.
		l.finish()
		f, l.loaded = l.readClock(hidden), true
	}
	if shown && l.err == nil {
		l.governor.Present(pace.Work{Steps: f.Steps, StepTime: l.stats.Step})
		l.stats.Swap, l.stats.Wait = l.governor.Swap, l.governor.Wait
	} else {
		l.stats.Draw, l.stats.Render, l.stats.Swap, l.stats.Wait = 0, 0, 0, poll.Wait
	}
	l.endFrame(f)
	l.traceFrame(f)
	return !l.ended
}

// Advance runs one frame of exactly the given number of steps, as fast as it
// can, for tests and for checking a replay. It ignores the clock and the speed,
// runs the Draw hooks on the last step's state, and presents nothing. A pause
// holds the steps back, except in a replay. It reports what [Loop.Frame] does.
func (l *Loop) Advance(steps int) bool {
	if l.ended {
		return false
	}
	delta := time.Duration(max(steps, 0)) * l.moment.Step
	f := timing.Frame{Steps: max(steps, 0), Alpha: 1, Mode: timing.Raw, Raw: delta, Delta: delta}
	if l.applied.paused && l.playback == nil {
		f.Steps = 0
	}
	if f.Steps = l.simulate(platform.Poll{}, f, false); l.err == nil {
		l.draw()
	}
	l.endFrame(f)
	return !l.ended
}

// readClock starts a frame, and keeps from the game any time that is not its own.
func (l *Loop) readClock(hidden bool) timing.Frame {
	now := l.window.Now()
	// A load that fitted in its frame has cost nothing, and to skip that frame
	// would be a hitch.
	if hidden && l.applied.paused || l.loaded && l.overran(now) {
		l.pacer.Skip()
	}
	if l.stats.Frames > 0 && !hidden {
		l.governor.End(now)
	}
	l.began, l.loaded = now, false
	f := l.pacer.Frame(now)
	if !hidden {
		l.governor.Begin(now, f)
	}
	return f
}

// overran reports whether the frame that ends now took a refresh longer than it should.
func (l *Loop) overran(now timing.Reading) bool {
	length := l.frameLength()
	if _, _, locked := l.pacer.NextRefresh(now); !locked {
		length = max(length, l.stats.Frame.Delta)
	}
	return l.counter.Duration(l.began, now) > length+length/time.Duration(2*l.governor.Divisor())
}

// frameLength returns how long frames are meant to last.
func (l *Loop) frameLength() time.Duration {
	if l.state.Hidden() {
		return min(hiddenFrame, l.config.longestFrame()/2)
	}
	_, period, locked := l.pacer.NextRefresh(l.began)
	if !locked {
		period = time.Second / 60
	}
	return max(time.Duration(l.governor.Divisor())*period, l.governor.Cap().Period())
}

// simulate is the part of a frame before drawing. It returns how many steps ran.
func (l *Loop) simulate(poll platform.Poll, f timing.Frame, timed bool) int {
	paused := l.applied.paused
	l.poll(poll)
	l.runUpdates(f.Delta)
	l.applySettings()

	before := l.ticks
	if paused && l.stepOnce && f.Steps == 0 {
		if l.playback == nil {
			l.gate.Open(true)
		}
		l.runSteps(1, false)
	} else {
		l.runSteps(f.Steps, timed)
	}
	l.stepOnce = false
	l.applySpeed() // a step may have changed it, or the scene

	steps, alpha := int(l.ticks-before), float32(f.Alpha)
	l.moment.Advance = 0
	if !paused {
		l.moment.Advance = max(float32(steps)+alpha-l.moment.Alpha, 0)
	}
	l.moment.Tick, l.moment.Alpha = l.ticks, alpha
	return steps
}

func (l *Loop) runUpdates(delta time.Duration) {
	l.update.Delta, l.update.Size, l.update.Replaying = delta, l.gate.Frame.Size(), l.playback != nil
	l.stats.Update = 0
	for _, s := range l.scenes.active() {
		for _, m := range s.members {
			if m.updater == nil || l.ended {
				continue
			}
			before := l.settings
			l.enter(m)
			m.updater.Update(&l.update)
			l.checkNames(&l.gate.Frame)
			if l.settings != before {
				l.blame(l.config.validateSettings(l.settings))
			}
			l.stats.Update += l.leave(&m.meter.cost.Update)
		}
	}
}
