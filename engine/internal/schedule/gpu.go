package schedule

import "time"

const (
	// waitEvery spaces the waits for the GPU that are only made to measure it.
	waitEvery = 250 * time.Millisecond
	// timerPenalty is how long a timer is ignored once a wait has contradicted it.
	timerPenalty = 8 * time.Second
)

// A GPU is what the schedule uses of a renderer. Either function may be nil.
type GPU struct {
	// Finish waits until the GPU has done all that it was given.
	Finish func()
	// Time returns the GPU's time for the newest frame that it has finished, or 0.
	Time func() time.Duration
}

// GPUOf returns the optional methods Finish and GPUTime of a renderer, which may be nil.
func GPUOf(renderer any) (g GPU) {
	if r, ok := renderer.(interface{ Finish() }); ok {
		g.Finish = r.Finish
	}
	if r, ok := renderer.(interface{ GPUTime() time.Duration }); ok {
		g.Time = r.GPUTime
	}
	return g
}

// A gpuModel knows what frames cost the GPU, and how far behind it is. It prefers
// the renderer's timer, since a wait for the GPU keeps it from overlapping the CPU.
type gpuModel struct {
	GPU
	cost        cost
	timed       bool          // the timer gave the latest cost
	ignoreUntil time.Duration // the timer is not believed before then
	lastWait    time.Duration

	done uint64 // the last swap that the GPU is taken to have finished; later ones are open
}

// update reads the timer, and works out when each frame in flight is ready.
func (g *gpuModel) update(d *display, now time.Duration) {
	var took time.Duration
	if g.Time != nil && now >= g.ignoreUntil {
		took = g.Time()
	}
	g.timed = took > 0
	fresh := g.timed && took != g.cost.back(0)
	if g.timed {
		g.cost.add(now, took)
	}

	// The timer does not say which frame it timed, so a new reading is given to
	// the oldest open frame, if that could be finished by now. A frame that must be
	// finished is closed even without a reading.
	typical, high := g.cost.typical(), g.cost.high()
	oldest := int(min(d.count, d.count-g.done+1, inFlight))
	end := d.back(oldest).gpuEnd
	for age := oldest - 1; age >= 0; age-- {
		f := d.back(age)
		f.gpuStart = max(f.rendered, end)
		switch {
		case f.number <= g.done:
		case f.number == g.done+1 && fresh && f.gpuStart+took <= now:
			g.done, f.gpuEnd, fresh = f.number, f.gpuStart+took, false
		case f.known || f.gpuStart+high <= now || age == inFlight-1:
			g.done, f.gpuEnd = f.number, min(f.gpuStart+high, now)
		default:
			f.gpuEnd = f.gpuStart + typical
		}
		if f.known && !f.discarded && !f.inferred {
			f.gpuEnd = min(f.gpuEnd, f.shown)
		}
		end = f.gpuEnd
		f.ready = max(f.submitted, end)
	}
}

// free returns when the GPU will have finished every frame so far, if those that
// are open cost this much each.
func (g *gpuModel) free(d *display, each time.Duration) time.Duration {
	open := int(min(d.count-g.done, inFlight))
	end := d.back(open).gpuEnd
	for age := open - 1; age >= 0; age-- {
		end = max(end, d.back(age).rendered) + each
	}
	return end
}

// worst returns the most that the GPU may have taken over a recent frame, or a
// negative time if nothing is measuring it.
func (g *gpuModel) worst() time.Duration {
	if !g.timed && g.Finish != nil {
		return -1
	}
	return max(g.cost.high(), g.cost.back(0), g.cost.back(1))
}

// due reports whether the GPU has not been waited for lately.
func (g *gpuModel) due(now time.Duration) bool { return now-g.lastWait > waitEvery }

// wait waits for the frame that is to be swap f. That measures a GPU which has no
// timer, and checks the timer of one which has.
func (g *gpuModel) wait(f *swap, clock *clock) {
	if g.Finish != nil {
		g.Finish()
	}
	now := clock.now()
	g.lastWait, g.done = now, f.number
	f.gpuEnd, f.ready, f.measured = now, now, true
	// The GPU may have begun while the CPU was still rendering, so only a claim
	// that is far too high is held against the timer.
	if g.timed && g.Finish != nil && min(g.cost.back(0), g.cost.high()) > 2*(now-f.polled) {
		g.timed, g.ignoreUntil, g.cost = false, now+timerPenalty, cost{}
	}
	if !g.timed {
		g.cost.add(now, now-f.rendered)
	}
}
