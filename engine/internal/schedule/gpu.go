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

	done   uint64        // the last swap that the GPU is taken to have finished
	doneAt time.Duration // and when
}

// update reads the timer, and works out when each frame in flight is ready.
func (g *gpuModel) update(d *display, now time.Duration) {
	var took time.Duration
	if g.Time != nil && now >= g.ignoreUntil {
		took = g.Time()
	}
	g.timed = took > 0
	fresh := g.timed && took != g.cost.back(0).took
	if g.timed {
		g.cost.add(now, took)
	}

	// The timer does not say which frame it timed. A new reading is given to the
	// oldest frame that is open, and a frame is closed when it must be finished.
	end, high := g.doneAt, g.cost.high()
	for n := max(g.done, d.count-min(d.count, 2*maxQueue)) + 1; n <= d.count; n++ {
		f := d.find(n)
		f.gpuStart = max(f.rendered, end)
		end = f.gpuStart + g.cost.typical()
		switch open := n == g.done+1 || d.count-n >= maxQueue; {
		case open && fresh && f.gpuStart+took <= now:
			end, fresh = f.gpuStart+took, false
			g.done, g.doneAt = n, end
		case open && (f.gpuStart+high <= now || d.count-n >= maxQueue):
			end = min(end, now)
			g.done, g.doneAt = n, end
		}
		f.ready = max(f.submitted, end)
	}
}

// free returns when the GPU will have finished every frame so far, if those that
// are open cost this much each.
func (g *gpuModel) free(d *display, each time.Duration) time.Duration {
	end := g.doneAt
	for n := g.done + 1; n <= d.count; n++ {
		end = max(end, d.find(n).rendered) + each
	}
	return end
}

// worst returns the most that the GPU may have taken over a recent frame, or a
// negative time if nothing is measuring it.
func (g *gpuModel) worst() time.Duration {
	if !g.timed && g.Finish != nil {
		return -1
	}
	return max(g.cost.high(), g.cost.back(0).took, g.cost.back(1).took)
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
	g.lastWait, g.done, g.doneAt = now, f.number, now
	f.ready, f.measured = now, true
	// The GPU may have begun while the CPU was still rendering, so only a claim
	// that is far too high is held against the timer.
	if g.timed && g.Finish != nil && g.cost.typical() > 2*(now-f.polled) {
		g.timed, g.ignoreUntil, g.cost = false, now+timerPenalty, cost{}
	}
	if !g.timed {
		g.cost.add(now, now-f.rendered)
	}
}
