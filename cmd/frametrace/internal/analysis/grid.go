package analysis

import (
	"iter"
	"math"
	"slices"
)

const (
	// blockSize frames are enough to tell a grid from a steady load, and few
	// enough to follow a change of monitor.
	blockSize = 128
	// minFrames is the fewest on which vsync is judged.
	minFrames = 24
	// maxCadence is the most refreshes for which a game is taken to hold every frame.
	maxCadence = 4
	// slack is how far from a whole number of periods a frame on the grid may
	// last. Compositors report times that are off by a twentieth.
	slack = 0.15
)

// findGrid gives a period and a count of refreshes to each shown frame that
// lasted a whole number of refreshes, among others that did too.
func findGrid(frames []held, reportedHz float64) {
	if len(frames) < minFrames {
		return
	}
	all := blocks(frames, blockSize)
	periods := make([]float64, len(all))
	var finder gridFinder
	for i, block := range all {
		periods[i] = finder.period(block)
	}
	periods = confirmed(periods)
	for i, block := range all {
		if periods[i] > 0 {
			for j := range block {
				block[j].fit(periods[i], slack)
			}
		}
		// A block in which the display changed has two periods. Grow its neighbours' into it.
		if i > 0 && periods[i-1] > 0 {
			grow(slices.All(block), block, periods[i-1])
		}
		if i+1 < len(all) && periods[i+1] > 0 {
			grow(slices.Backward(block), block, periods[i+1])
		}
	}
	subdivide(frames, reportedHz)
}

// confirmed keeps the periods that a neighbouring block shares, at any cadence.
// One block can look like a grid by chance.
func confirmed(periods []float64) []float64 {
	if len(periods) == 1 {
		return periods
	}
	const agreement = 0.003
	kept := make([]float64, len(periods))
	for i := 1; i < len(periods); i++ {
		a, b := periods[i-1], periods[i]
		if short, long := min(a, b), max(a, b); short > 0 && near(long, float64(cadence(long, short))*short, agreement) {
			kept[i-1], kept[i] = a, b
		}
	}
	return kept
}

// grow puts a block's frames on a grid, in the given order, until several in a row do not fit.
func grow(order iter.Seq2[int, held], block []held, period float64) {
	const patience = 3
	failures := 0
	for i, h := range order {
		if onGrid := h.period > 0; !onGrid && block[i].fit(period, slack) {
			failures = 0
		} else if failures++; failures == patience {
			return
		}
	}
}

// fit puts the frame on a grid if its length is a multiple of the period, to
// within a share of that.
func (h *held) fit(period, share float64) bool {
	periods := float64(h.length) / period
	whole := math.Round(periods)
	if whole < 1 || h.stalled() || math.Abs(periods-whole) > share {
		return false
	}
	h.period, h.refreshes = float32(period), int32(whole)
	return true
}

// gridFinder keeps its scratch space from block to block.
type gridFinder struct{ values, errors []float64 }

// period returns the period of the coarsest grid that a block follows, or 0.
func (g *gridFinder) period(block []held) float64 {
	g.values = g.values[:0]
	for _, h := range block {
		g.values = append(g.values, float64(h.length))
	}
	usual := median(g.values)
	for cadence := int32(1); cadence <= maxCadence; cadence++ {
		if period, ok := g.try(block, usual/float64(cadence), cadence); ok {
			return period
		}
	}
	return 0
}

// try refines a guess at the period, of which the usual frame lasts cadence,
// and reports whether the block follows it.
func (g *gridFinder) try(block []held, guess float64, cadence int32) (period float64, ok bool) {
	var length, refreshes float64
	on, slips := 0, 0
	for _, h := range block {
		if h.fit(guess, slack) {
			length, refreshes, on = length+float64(h.length), refreshes+float64(h.refreshes), on+1
			if h.refreshes == cadence-1 || h.refreshes == cadence+1 {
				slips++
			}
		}
	}
	// Any lengths fit a fine enough grid, so a finer one must show in frames that slip by one period.
	if !plausible(guess) || on < len(block)*9/10 || cadence > 1 && slips < len(block)/20 {
		return 0, false
	}
	period = length / refreshes

	// A steady load with vsync off also gives lengths that are much alike. But
	// its errors add up from frame to frame, and on a grid each is taken back
	// by the next.
	const growth, floor = 2, 0.005
	g.errors = g.errors[:0]
	var sum float64
	for _, h := range block {
		if h.fit(guess, slack) {
			sum += float64(h.length) - float64(h.refreshes)*period
			g.errors = append(g.errors, sum)
		}
	}
	return period, g.spread(min(on, blockSize)/4) <= growth*g.spread(1)+floor*period
}

// spread returns the interquartile range of the change in the summed error over some frames.
func (g *gridFinder) spread(lag int) float64 {
	g.values = g.values[:0]
	for i := lag; i < len(g.errors); i++ {
		g.values = append(g.values, g.errors[i]-g.errors[i-lag])
	}
	slices.Sort(g.values)
	return g.values[len(g.values)*3/4] - g.values[len(g.values)/4]
}

// subdivide divides the coarsest grid if the frames that fall off it are
// squarely on a finer one: a game at half rate shows the true period only when
// it slips. One slip is enough if the finer grid is the reported one.
func subdivide(frames []held, reportedHz float64) {
	const tight = slack / 3
	var coarsest float64
	for _, h := range frames {
		coarsest = max(coarsest, float64(h.period))
	}
	onCoarsest := func(h held) bool { return near(float64(h.period), coarsest, sameShare) }
	for parts := int32(2); parts <= maxCadence && plausible(coarsest/float64(parts)); parts++ {
		period := coarsest / float64(parts)
		strays, explained := 0, 0
		for i := 1; i < len(frames); i++ {
			if h := frames[i]; h.period == 0 && !h.stalled() && onCoarsest(frames[i-1]) {
				if strays++; h.fit(period, tight) {
					explained++
				}
			}
		}
		if explained == 0 || explained*10 < strays*9 || explained == 1 && !near(1e9/period, reportedHz, roundingShare) {
			continue
		}
		following := false
		for i := range frames {
			if h := &frames[i]; onCoarsest(*h) {
				h.period, h.refreshes, following = h.period/float32(parts), h.refreshes*parts, true
			} else {
				following = following && h.period == 0 && h.fit(period, tight)
			}
		}
		return
	}
}
