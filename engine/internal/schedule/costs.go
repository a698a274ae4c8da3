package schedule

import "time"

const (
	// maxFrameCost bounds the cost that a frame is planned for, at a little over
	// the period of 15 Hz. Slower frames are not worth making even.
	maxFrameCost = 70 * time.Millisecond
	// timerPenalty is how long a GPU timer is ignored once it has been caught in a false claim.
	timerPenalty = time.Minute
)

// A cost is a running mean of how long one kind of work takes.
type cost struct {
	typical time.Duration
	spread  time.Duration // the mean distance of a sample from that
}

// add takes in a sample. One spike moves the mean little. A lasting change widens the
// spread, which lets each further sample count for more.
func (c *cost) add(took time.Duration) {
	took = min(took, maxFrameCost)
	limit := 4*c.spread + c.typical/4 + time.Millisecond
	change := min(max(took-c.typical, -limit), limit)
	c.typical += change / 6
	c.spread += (change.Abs() - c.spread) / 16
}

// A caution is how many spreads above the typical cost a plan allows for.
type caution float64

// These give the likeliest cost, one that is seldom exceeded, and one that hardly ever is.
const likely, high, extreme caution = 0, 2.6, 4

func (c *cost) with(spreads caution) time.Duration {
	return c.typical + time.Duration(float64(spreads)*float64(c.spread))
}

// costs are those of the parts of a frame.
type costs struct {
	draw   cost // all of the CPU's work before rendering, but for the steps
	step   cost // one step
	render cost // the CPU's share of rendering, without any wait for the display
	gpu    cost
}

// dearest returns what a frame with one step hardly ever exceeds.
func (c *costs) dearest() time.Duration {
	return c.draw.with(extreme) + c.step.with(extreme) + c.gpu.with(extreme)
}

// A GPU is what the schedule uses of a renderer. Any of its functions may be nil.
type GPU struct {
	// Finish waits until the GPU has done all that it was given.
	Finish func()
	// Time returns the GPU's time for the newest frame that it has finished, or 0.
	Time func() time.Duration
	// AwaitBackBuffer waits until the driver has a buffer free to draw the next frame in.
	AwaitBackBuffer func()
}

// GPUOf returns the optional methods Finish, GPUTime and AwaitBackBuffer of a renderer, which may be nil.
func GPUOf(renderer any) (g GPU) {
	if r, ok := renderer.(interface{ Finish() }); ok {
		g.Finish = r.Finish
	}
	if r, ok := renderer.(interface{ GPUTime() time.Duration }); ok {
		g.Time = r.GPUTime
	}
	if r, ok := renderer.(interface{ AwaitBackBuffer() }); ok {
		g.AwaitBackBuffer = r.AwaitBackBuffer
	}
	return g
}

// gpuTimer is the state of the renderer's timer. The schedule prefers it to a wait for
// the GPU, which keeps the CPU from working on the next frame meanwhile.
type gpuTimer struct {
	latest       time.Duration // its latest reading, or 0 if it gives none
	ignoredUntil time.Duration
	lastFinish   time.Duration // when the GPU was last waited for
}

// readTimer takes the GPU's cost from its timer, if it has one.
func (s *Schedule) readTimer() {
	t := &s.timer
	if t.latest = 0; s.config.GPU.Time != nil && s.clock.began >= t.ignoredUntil {
		t.latest = s.config.GPU.Time()
	}
	if t.latest > 0 {
		s.costs.gpu.add(t.latest)
	}
}

// checkTimer takes in how long a whole frame took, from its poll until the GPU had surely
// finished it. A timer that usually claims far more is false.
func (s *Schedule) checkTimer(took time.Duration) {
	if min(s.timer.latest, s.costs.gpu.typical) > took*3/2 {
		s.timer.latest, s.timer.ignoredUntil, s.costs.gpu = 0, s.clock.began+timerPenalty, cost{}
	}
}

// finish waits for the GPU to finish frame f. That measures a GPU which has no timer,
// and checks the timer of one which has.
func (s *Schedule) finish(f *swap) {
	s.config.GPU.Finish()
	f.gpuEnd, f.measured = s.clock.now(), true
	s.timer.lastFinish = f.gpuEnd
	if s.checkTimer(f.gpuEnd - f.polled); s.timer.latest == 0 {
		s.costs.gpu.add(f.gpuEnd - f.rendered)
	}
}

// cpuWork returns how long the CPU takes over a frame that plays the given time.
func (s *Schedule) cpuWork(delta time.Duration, spreads caution) time.Duration {
	c := &s.costs
	work := c.draw.with(spreads) + c.render.with(spreads)
	if !s.plan.Paused && c.step.typical > 0 {
		work += time.Duration(s.timeline.stepsIn(delta)) * c.step.with(spreads)
	}
	return min(work, maxFrameCost+s.frameLength())
}
