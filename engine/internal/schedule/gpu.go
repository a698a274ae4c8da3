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

// A gpuMeter measures the GPU's work. It prefers the renderer's timer, since a
// wait for the GPU keeps it from overlapping the CPU.
type gpuMeter struct {
	GPU
	timed       bool          // the timer gave the latest cost
	ignoreUntil time.Duration // the timer is not believed before then
	lastWait    time.Duration
}

// readTimer adds the timer's reading to c, if there is one to believe.
func (m *gpuMeter) readTimer(c *cost, now time.Duration) {
	m.timed = false
	if m.Time == nil || now < m.ignoreUntil {
		return
	}
	if took := m.Time(); took > 0 {
		m.timed = true
		c.add(now, took)
	}
}

// blind reports whether there may be GPU work that nothing is measuring.
func (m *gpuMeter) blind() bool { return !m.timed && m.Finish != nil }

// due reports whether the GPU has not been waited for lately.
func (m *gpuMeter) due(now time.Duration) bool { return now-m.lastWait > waitEvery }

// wait waits for the frame that was rendered at the given instant. That measures
// a GPU which has no timer, and checks the timer of one which has.
func (m *gpuMeter) wait(c *cost, clock *clock, rendered time.Duration) {
	if m.Finish == nil {
		return
	}
	m.Finish()
	now := clock.now()
	m.lastWait = now
	// The GPU may have begun while the CPU was still rendering, so only a claim
	// that is far too high is held against the timer.
	if m.timed && c.typical() > 2*(now-clock.began) {
		m.timed, m.ignoreUntil, *c = false, now+timerPenalty, cost{}
	}
	if !m.timed {
		c.add(now, now-rendered)
	}
}
