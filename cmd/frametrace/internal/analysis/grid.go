package analysis

import (
	"math"
	"slices"
)

const (
	// blockSize frames are enough to tell a grid from a steady load, and few
	// enough to follow a change of monitor.
	blockSize = 64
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
func findGrid(frames []held) {
	if len(frames) < minFrames {
		return
	}
	var finder gridFinder
	for _, block := range blocks(frames, blockSize) {
		if period := finder.period(block); period > 0 {
			for i := range block {
				block[i].fit(period, slack)
			}
		}
	}
	// A block in which the display changed has no one period. Grow its neighbours into it.
	for i := 1; i < len(frames); i++ {
		if frames[i].period == 0 && frames[i-1].period > 0 {
			frames[i].fit(float64(frames[i-1].period), slack)
		}
	}
	for i := len(frames) - 2; i >= 0; i-- {
		if frames[i].period == 0 && frames[i+1].period > 0 {
			frames[i].fit(float64(frames[i+1].period), slack)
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
	for cadence := 1.0; cadence <= maxCadence; cadence++ {
		if period, ok := g.try(block, usual/cadence); ok {
			return g.subdivide(block, period)
		}
	}
	return 0
}

// try refines a guess at the period, and reports whether the block follows it.
func (g *gridFinder) try(block []held, guess float64) (period float64, ok bool) {
	var length, refreshes float64
	on := 0
	for _, h := range block {
		if h.fit(guess, slack) {
			length, refreshes, on = length+float64(h.length), refreshes+float64(h.refreshes), on+1
		}
	}
	if period = length / refreshes; !plausible(guess) || on < len(block)*9/10 {
		return 0, false
	}
	// A steady load with vsync off also gives lengths that are much alike. But
	// its errors add up, to four times as much over 16 frames, and on a grid
	// each is taken back by the next.
	const lag, growth, floor = 16, 2, 0.01
	g.errors = g.errors[:0]
	var sum float64
	for _, h := range block {
		if h.fit(guess, slack) {
			sum += float64(h.length) - float64(h.refreshes)*period
			g.errors = append(g.errors, sum)
		}
	}
	return period, g.spread(lag) <= growth*g.spread(1)+floor*period
}

// spread returns the upper quartile of the change in the summed error over some frames.
func (g *gridFinder) spread(lag int) float64 {
	g.values = g.values[:0]
	for i := lag; i < len(g.errors); i++ {
		g.values = append(g.values, math.Abs(g.errors[i]-g.errors[i-lag]))
	}
	slices.Sort(g.values)
	return g.values[len(g.values)*3/4]
}

// subdivide returns a half or a third of the period if the frames that are off
// its grid are squarely on that: a game at half rate shows the true period
// only when it slips.
func (g *gridFinder) subdivide(block []held, period float64) float64 {
	const tight = slack / 5
	for parts := 2.0; parts < maxCadence && plausible(period/parts); parts++ {
		strays, explained := 0, 0
		for _, h := range block {
			if !h.stalled() && !h.fit(period, slack) {
				if strays++; h.fit(period/parts, tight) {
					explained++
				}
			}
		}
		if strays > 0 && explained == strays && g.spread(1) < tight*period/parts {
			return period / parts
		}
	}
	return period
}
