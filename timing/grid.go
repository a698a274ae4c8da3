package timing

import "math"

const (
	// periodWander is how far the true period may move in a block, as a share
	// of itself: crystals warm up and clocks are slewed. It gives the estimate
	// a memory of about ten seconds.
	periodWander = 5e-8
	// A frame is on a line if it is within the noise of it. These bounds on
	// that window, in periods, keep it open on a quiet machine and keep a noisy
	// one from putting every frame on a line.
	minWindow, maxBefore, maxAfter = 1.0 / 32, 0.25, 0.65
	// maxEarly is how far before its line a frame may come, in periods. No noise
	// explains more: the line was in the wrong place, as when a queue fills.
	maxEarly = 0.75
)

// A grid is the estimate of when refreshes happen: evenly spaced lines along
// the lower envelope of the timestamps, since a wake-up can be late but never
// early. A Kalman filter over phase and period keeps it there.
type grid struct {
	period float64
	late   float64 // from the line of the last refresh issued to the latest frame

	anchored                   bool    // the phase has been measured
	phaseVar, cross, periodVar float64 // the filter's covariance

	block         block
	noise         noise
	before, after float64 // the window round a line, in periods
}

// newGrid returns a grid whose period is known to the given deviation. The
// latest frame came late after a line.
func newGrid(period, deviation, late float64, n noise) grid {
	g := grid{period: period, periodVar: deviation * deviation, noise: n}
	g.restart()
	g.late = late
	return g
}

// restart forgets the phase, keeps the period, and puts a line at the latest
// frame.
func (g *grid) restart() {
	g.late, g.anchored, g.block = 0, false, block{}
	g.setWindow(0)
}

// onLine reports whether a frame, offset periods from a line, was woken by it.
func (g *grid) onLine(offset float64) bool { return -g.before <= offset && offset <= g.after }

// advance moves on by a frame that took raw and was given k refreshes, on a
// clock that counts in steps of tick.
func (g *grid) advance(raw, k, tick float64) {
	change := raw - k*g.period
	if g.late += change; g.late < -maxEarly*g.period {
		g.restart()
		return
	}
	g.phaseVar += k * (2*g.cross + k*g.periodVar)
	g.cross += k * g.periodVar

	g.block.add(g.late, change, k)
	if !g.anchored && g.late < 0 { // the promptest frame so far stands in for the line
		g.block.shift(-g.late)
		g.late = 0
	}
	if g.block.frames == blockFrames {
		g.noise.learn(&g.block, g.after*g.period/2)
		g.measure(g.block.least, g.block.age, tick)
		g.block = block{}
		g.setWindow(tick)
	}
}

// measure corrects the grid by the lateness of a frame, age refreshes ago.
func (g *grid) measure(late, age, tick float64) {
	wander := periodWander * g.period
	g.periodVar += wander * wander
	switch {
	case late > g.after*g.period:
		// No frame of the block was prompt, so it says nothing of the grid.
	case !g.anchored:
		g.late -= late
		g.anchored = true
		g.cross = age * g.periodVar
		g.phaseVar = g.noise.scatterVar + age*g.cross
	default:
		withPhase, withPeriod := g.phaseVar-age*g.cross, g.cross-age*g.periodVar
		total := withPhase - age*withPeriod + g.noise.scatterVar
		limit := sigmas * math.Sqrt(total)
		surprise := clamp(late, -limit, limit)

		g.late -= surprise * withPhase / total
		g.period += surprise * withPeriod / total
		g.phaseVar -= withPhase * withPhase / total
		g.cross -= withPhase * withPeriod / total
		g.periodVar -= withPeriod * withPeriod / total
		g.noise.learnScatter(surprise*surprise*g.noise.scatterVar/total, tick)
	}
}

// setWindow sizes the window round a line for the coming block.
func (g *grid) setWindow(tick float64) {
	g.before = maxBefore
	if g.anchored {
		const n = blockFrames
		spread := math.Sqrt(g.phaseVar + n*(2*g.cross+n*g.periodVar) + g.noise.scatterVar)
		g.before = clamp((sigmas*spread+tick)/g.period, minWindow, maxBefore)
	}
	g.after = min(g.before+sigmas*g.noise.lateness/g.period, maxAfter)
}

func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}
