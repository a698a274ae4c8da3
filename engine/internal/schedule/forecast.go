package schedule

import (
	"math"
	"time"
)

// canForecast reports whether reports give the refreshes, and it is known what holds frames up.
func (s *Schedule) canForecast() bool {
	cpuIsTheLimit := s.hasCostlySteps() || s.costs.draw.typical > s.display.period*3/4
	return s.display.told && s.mayAim() && (!s.behind() || s.timer.latest > 0 || cpuIsTheLimit)
}

// forecast says which instant a frame shows when reports give the refreshes, and the loop does
// not sleep. That is the refresh at which it is likeliest to appear, unless the game is falling behind.
func (s *Schedule) forecast() aim {
	d, c := &s.display, &s.costs
	d.deadline.tryShorter(s.clock.began, true)
	last := s.predictLast()
	// Steps count for one refresh, however many are owed. Otherwise a later instant would owe more
	// of them, which would make the frame later still.
	steps := time.Duration(float64(c.step.typical) * float64(d.period) / s.timeline.stepLength)
	cpu, gpu, lead := c.draw.typical+c.render.typical+steps, c.gpu.typical, d.deadline.lead
	ready := max(s.clock.began+cpu, last.gpuEnd) + gpu + lead
	target := max(last.shown+d.period, d.after(ready))
	if !s.behind() || s.hasCostlySteps() { // Costly steps are best left in the frames that they fall in.
		return aim{target: target, instant: target}
	}

	// Either of two refreshes may show this frame, so it hedges between them. And an eye follows best
	// if a frame that will stay on the screen for long shows an instant some way into that time.
	spread := c.draw.spread + c.render.spread + c.gpu.spread
	shown := max(last.shown+d.period, d.expected(ready, 2*spread))
	nextReady := ready + max(cpu, gpu)
	if !d.queues {
		nextReady = shown + cpu + gpu + lead
	}
	extraStay := max(d.expected(nextReady, 3*spread)-shown-d.period, 0)
	return aim{target: target, instant: shown + extraStay*3/10}
}

// expected returns the mean of the first refresh after an instant that lies anywhere within doubt of t.
func (d *display) expected(t, doubt time.Duration) time.Duration {
	line, width := d.nearest(t), float64(min(2*doubt, d.period))
	if past := float64(t - line); math.Abs(past) < width/2 {
		return line + time.Duration((0.5+past/width)*float64(d.period))
	}
	return d.after(t)
}
