package timing

import "math"

const (
	// fitBlocks is how many points of the lower envelope a fit is made through.
	fitBlocks = 8
	// carryShare is the share of a frame's lateness that counting carries to the
	// next, so that a slightly wrong guess does not add up to a false refresh.
	carryShare = 0.85
	// maxWander is how far the envelope may stray from a line, in periods.
	maxWander = 1.0 / 16
	// These are the most that the envelope may wander from a straight line, as a
	// share of the frames' jitter. On a grid it wanders far less than the jitter.
	// Off one, each frame's noise adds to the last, and it wanders one to three times
	// as much. A fit that agrees with the reported rate needs less proof.
	unreportedShare, reportedShare = 0.4, 0.6
	// exactWander, in periods, is too little to need comparing with the jitter.
	exactWander = 1e-4
	// maxLateness is the mean lateness allowed, in periods. Where frames differ
	// in their refreshes it is halved, because uneven counts can fit anything.
	maxLateness = 0.3
)

// A fit is a proposed grid: a straight line along the lower envelope of a window of
// frames, when each frame's lateness is plotted against its refresh's number.
type fit struct {
	refreshes float64 // in the window
	uneven    int     // frames whose count differs from the previous frame's
	fewest    float64 // refreshes in the shortest frame
	last      float64 // refreshes in the last frame
	period    float64
	late      float64 // of the last frame
	lateness  float64 // the mean
	wander    float64 // root mean square distance of the envelope from the line
	jitter    float64 // mean change of lateness between frames
}

// fitGrid fits a grid near the guessed period to a whole number of blocks of
// deltas. It reports false if no display has that period, or frames come faster.
func fitGrid(deltas []float64, guess float64) (fit, bool) {
	var store [maxFrames]float64
	counts := store[:len(deltas)]
	if !isDisplayPeriod(guess) || !countRefreshes(counts, deltas, guess) {
		return fit{}, false
	}

	// Find the least late frame of each block: at refresh x, y after the guess.
	f := fit{fewest: counts[0], last: counts[len(counts)-1]}
	var xs, ys [fitBlocks]float64
	var x, y, sumX, sumY float64
	size := len(deltas) / fitBlocks
	for b := range fitBlocks {
		ys[b] = math.Inf(1)
		for i := b * size; i < (b+1)*size; i++ {
			change := deltas[i] - counts[i]*guess
			x, y = x+counts[i], y+change
			sumX, sumY = sumX+x, sumY+y
			f.jitter += math.Abs(change)
			if i > 0 && counts[i] != counts[i-1] {
				f.uneven, f.fewest = f.uneven+1, min(f.fewest, counts[i])
			}
			if y < ys[b] {
				xs[b], ys[b] = x, y
			}
		}
	}
	offset, slope, wander := fitLine(xs[:], ys[:])
	n := float64(len(deltas))
	f.refreshes, f.period, f.wander = x, guess+slope, wander
	f.late = y - offset - slope*x
	f.lateness = (sumY-slope*sumX)/n - offset
	f.jitter /= n
	return f, isDisplayPeriod(f.period)
}

// countRefreshes sets the number of refreshes in each delta, at least one. It
// reports false if there are too few to go round.
func countRefreshes(counts, deltas []float64, period float64) bool {
	late, rate := 0.0, 1/period
	for i, d := range deltas {
		late += d * rate
		counts[i] = math.Floor(late + maxBefore)
		late = max(late-counts[i], 0) * carryShare
	}
	// Every frame has at least one refresh. One that was counted none was catching up
	// behind a queue, so its refresh is taken from an earlier frame that had several.
	short := 0.0
	for i := len(counts) - 1; i >= 0; i-- {
		counts[i] -= short
		short = 0
		if counts[i] < 1 {
			short, counts[i] = 1-counts[i], 1
		}
		if short > maxQueue {
			return false
		}
	}
	return true
}

// fitLine returns the least-squares line through the points, and their root
// mean square distance from it.
func fitLine(xs, ys []float64) (offset, slope, distance float64) {
	var n, sumX, sumY, xx, xy, yy float64
	for i, x := range xs {
		y := ys[i]
		n, sumX, sumY = n+1, sumX+x, sumY+y
		xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
	}
	xx, xy, yy = xx-sumX*sumX/n, xy-sumX*sumY/n, yy-sumY*sumY/n // These are now about the means.
	slope = xy / xx
	return (sumY - slope*sumX) / n, slope, math.Sqrt(max(yy-slope*xy, 0) / n)
}

// convincing reports whether the frames really follow the fitted grid, allowing
// the envelope to wander by a share of the jitter.
func (f *fit) convincing(share float64) bool {
	lateness := maxLateness * f.period
	if f.uneven > fitBlocks {
		lateness /= 2
	}
	return f.lateness <= lateness && f.wander <= clamp(share*f.jitter, exactWander*f.period, maxWander*f.period)
}

// lock starts a lock on the fitted grid, on a clock of the given resolution.
func (f *fit) lock(resolution float64) lock {
	// The slope through eight points errs by about their scatter over the span.
	// Allow more, since this fit was chosen for looking good.
	deviation := sigmas * max(f.wander, minScatter, resolution/sigmas) / f.refreshes
	g := newGrid(f.period, deviation, f.late, max(f.jitter, f.lateness, resolution))
	return newLock(g, int(f.fewest), int(f.last))
}
