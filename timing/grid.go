package timing

import "math"

// The quantizer's parts count time in float64 nanoseconds. Every such value is
// relative to the latest frame, so precision does not fall as a run gets long.

const (
	// blockFrames is how many frames yield one measurement, the least late of
	// them. Of eight wake-ups, one is nearly always prompt.
	blockFrames = 8
	// periodWander is how far the true period may move in a block, as a share
	// of itself: crystals warm up and clocks are slewed. It gives the estimate
	// a memory of about ten seconds.
	periodWander = 5e-8
	// minScatter is the least error assumed of a measurement, in nanoseconds,
	// so that a perfect clock leaves the estimate able to move.
	minScatter = 1000
	// scatterGain and jitterGain average the noise over about 64 frames.
	scatterGain, jitterGain = 1.0 / 8, 1.0 / 64
	// sigmas is how many standard deviations still count as noise.
	sigmas = 3
	// A frame is on a line if it is within the noise of it. These bounds on
	// that window, in periods, keep it open on a quiet machine and keep a noisy
	// one from putting every frame on a line.
	minWindow, maxBefore, maxAfter = 1.0 / 32, 0.25, 0.45
)

// A grid is the estimate of when refreshes happen: evenly spaced lines along
// the lower envelope of the timestamps, since a wake-up can be late but never
// early. A Kalman filter over phase and period keeps it there.
type grid struct {
	period float64
	late   float64 // from the last refresh issued to the latest frame

	anchored                   bool // the phase has been measured
	phaseVar, cross, periodVar float64
	scatterVar                 float64 // of a measurement about the grid
	jitter                     float64 // mean change of lateness between frames
	before, after              float64 // the window round a line, in periods

	block struct {
		frames int
		least  float64 // the smallest lateness
		age    float64 // refreshes since that frame
	}
}

// newGrid returns a grid with a line at the latest frame. The deviation is that
// of the period; jitter is the noise to expect until it has been measured.
func newGrid(period, deviation, jitter float64) grid {
	scatter := max(jitter/2, minScatter)
	g := grid{period: period, periodVar: deviation * deviation, scatterVar: scatter * scatter, jitter: jitter}
	g.restart(0)
	return g
}

// restart forgets the phase and keeps the period. The latest frame is taken to
// be the given time after a line.
func (g *grid) restart(late float64) {
	g.late, g.anchored, g.block.frames = late, false, 0
	g.setWindow()
}

// onLine reports whether a frame, offset periods from a line, was woken by it.
func (g *grid) onLine(offset float64) bool { return -g.before <= offset && offset <= g.after }

// advance moves on by a frame that took raw nanoseconds and was given k
// refreshes.
func (g *grid) advance(raw float64, k int) {
	change := raw - float64(k)*g.period
	g.late += change
	g.jitter += (min(math.Abs(change), g.after*g.period) - g.jitter) * jitterGain

	b := &g.block
	b.age += float64(k)
	if b.frames == 0 || g.late < b.least {
		b.least, b.age = g.late, 0
	}
	if g.anchored {
		n := float64(k)
		g.phaseVar += n * (2*g.cross + n*g.periodVar)
		g.cross += n * g.periodVar
	}
	if b.frames++; b.frames == blockFrames {
		g.measure(b.least, b.age)
		g.setWindow()
		b.frames = 0
	}
}

// measure corrects the grid by the lateness of a frame, age refreshes ago.
func (g *grid) measure(late, age float64) {
	wander := periodWander * g.period
	g.periodVar += wander * wander
	switch {
	case late > g.after*g.period:
		// No frame of the block was prompt, so it says nothing of the grid.
	case !g.anchored:
		g.late -= late
		g.anchored = true
		g.cross = age * g.periodVar
		g.phaseVar = g.scatterVar + age*g.cross
	default:
		withPhase, withPeriod := g.phaseVar-age*g.cross, g.cross-age*g.periodVar
		total := withPhase - age*withPeriod + g.scatterVar
		limit := sigmas * math.Sqrt(total)
		surprise := clamp(late, -limit, limit)

		g.late -= surprise * withPhase / total
		g.period += surprise * withPeriod / total
		g.phaseVar -= withPhase * withPhase / total
		g.cross -= withPhase * withPeriod / total
		g.periodVar -= withPeriod * withPeriod / total

		scatterVar := max(surprise*surprise*g.scatterVar/total, minScatter*minScatter)
		g.scatterVar += (scatterVar - g.scatterVar) * scatterGain
	}
}

// setWindow sizes the window round a line for the coming block.
func (g *grid) setWindow() {
	g.before = maxBefore
	if g.anchored {
		const n = blockFrames
		spread := math.Sqrt(g.phaseVar + n*(2*g.cross+n*g.periodVar) + g.scatterVar)
		g.before = clamp(sigmas*spread/g.period, minWindow, maxBefore)
	}
	g.after = min(g.before+sigmas*g.jitter/g.period, maxAfter)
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
