package timing

import "math"

const (
	// periodWander is how far the true period may move in a block, as a share
	// of itself: crystals warm up and clocks are slewed. It gives the estimate
	// a memory of about ten seconds.
	periodWander = 5e-8
	// A frame counts as on a line if it is within a window round it, whose size
	// follows the noise. These bound the window, in periods, so that it does not
	// vanish on a quiet machine, nor take in every frame on a noisy one.
	minWindow, maxBefore, maxAfter = 1.0 / 32, 0.25, 0.65
	// maxEarly is how far before its line a frame may come, in periods. No noise
	// explains more: the line was in the wrong place, as when a queue fills.
	maxEarly = 0.75
)

// A grid is the estimate of when refreshes happen. Each of those instants is one of
// its lines, and a frame's lateness is the time from its line to its timestamp.
//
// A thread can wake late but never early, so the lines are fitted to the least late
// frames, which are called the lower envelope. A Kalman filter over phase and period
// keeps them there.
type grid struct {
	period float64
	late   float64 // from the line of the last refresh issued to the latest frame

	anchored                   bool    // the phase has been measured
	phaseVar, cross, periodVar float64 // the filter's covariance

	block         block
	noise         noise
	before, after float64 // the window round a line, in periods
}

// newGrid returns a grid whose period is known to the given deviation. The latest frame came late
// after a line, and lateness is the mean to assume until that has been measured.
func newGrid(period, deviation, late, lateness float64) grid {
	scatter := max(lateness/2, minScatter)
	g := grid{period: period, periodVar: deviation * deviation, noise: noise{lateness: lateness, scatterVar: scatter * scatter}}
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
// clock of the given resolution.
func (g *grid) advance(raw, k, resolution float64) {
	g.late += raw - k*g.period
	if g.late < -maxEarly*g.period {
		g.restart()
		return
	}
	g.phaseVar += k * (2*g.cross + k*g.periodVar)
	g.cross += k * g.periodVar

	g.block.add(g.late, k)
	if !g.anchored && g.late < 0 {
		// Until the phase has been measured, the earliest frame marks the line.
		g.block.least -= g.late
		g.block.sum -= g.late * float64(g.block.frames)
		g.late = 0
	}
	if g.block.frames == blockFrames {
		g.noise.learn(&g.block, g.after*g.period/2)
		g.measure(g.block.least, g.block.age, resolution)
		g.block = block{}
		g.setWindow(resolution)
	}
}

// coast moves on by a frame that says nothing of the refreshes, and returns how many
// have passed. The grid stays where it is, and grows less sure.
func (g *grid) coast(raw float64) (k float64) {
	k = math.Floor((g.late+raw)/g.period + maxBefore)
	g.late += raw - k*g.period
	g.phaseVar += k * (2*g.cross + k*g.periodVar)
	g.cross += k * g.periodVar
	g.block.age += k
	g.setWindow(0)
	return k
}

// measure corrects the grid by the lateness of a frame that came age refreshes ago.
// This is the Kalman filter's update.
func (g *grid) measure(late, age, resolution float64) {
	wander := periodWander * g.period
	g.periodVar += wander * wander
	switch {
	case late > g.after*g.period:
		// No frame of the block was punctual, so it says nothing of the grid.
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
		g.noise.learnScatter(surprise*surprise*g.noise.scatterVar/total, resolution)
	}
}

// setWindow sizes the window round a line for the coming block.
func (g *grid) setWindow(resolution float64) {
	g.before = maxBefore
	if g.anchored {
		const n = blockFrames
		spread := math.Sqrt(g.phaseVar + n*(2*g.cross+n*g.periodVar) + g.noise.scatterVar)
		g.before = clamp((sigmas*spread+resolution)/g.period, minWindow, maxBefore)
	}
	g.after = min(g.before+sigmas*g.noise.lateness/g.period, maxAfter)
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
