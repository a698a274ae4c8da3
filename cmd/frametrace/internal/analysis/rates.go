package analysis

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
)

const (
	// sameRate is how far apart two figures for one refresh rate may be: 59.94 Hz
	// is often reported as 59.
	sameRate = 0.02
	// chanceShare is the share of the time for which frames that wait for
	// nothing may still seem to follow a grid.
	chanceShare = 0.25
)

// findRates returns the refresh rates that the frames followed, longest held
// first, and gives each frame that followed one its period and its refreshes.
func findRates(frames []frame, displayed bool, reportedHz float64) []Rate {
	all, findPeriods := blocks(frames, blockSize), pacerPeriods
	if displayed {
		findPeriods = displayPeriods
	}
	periods := findPeriods(all)
	unify(periods)
	for _, period := range distinct(periods) {
		finer := period / float64(cadenceOf(all, periods, period, reportedHz))
		for i := range periods {
			if periods[i] == period {
				periods[i] = finer
			}
		}
	}
	unify(periods)

	for i, block := range all {
		for j := range block {
			block[j].period = 0
			block[j].follow(periods[i], slack)
		}
		// A block in which the display changed has two periods, and so none of its own.
		if i > 0 {
			extend(slices.All(block), block, periods[i-1])
		}
		if i+1 < len(all) {
			extend(slices.Backward(block), block, periods[i+1])
		}
	}
	return measureRates(frames)
}

// distinct returns the periods that are not 0, each once and the finest first.
func distinct(periods []float64) []float64 {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(periods))), func(p float64) bool { return p == 0 })
}

// unify gives the same period to all blocks that follow one display at any cadence.
func unify(periods []float64) {
	var kept []float64
	becomes := map[float64]float64{}
	for _, period := range distinct(periods) {
		i := slices.IndexFunc(kept, func(finer float64) bool { return multiple(period, finer, sameRate) > 0 })
		if i < 0 {
			i, kept = len(kept), append(kept, period)
		}
		becomes[period] = kept[i]
	}
	for i, period := range periods {
		periods[i] = becomes[period]
	}
}

// cadenceOf returns how many refreshes make one period of the blocks that have
// it. A game at half rate looks like a display of half the rate, unless the
// file states the cadence, some frames slip by one true refresh, or the rate
// was reported.
func cadenceOf(all [][]frame, periods []float64, period, reportedHz float64) int {
	var slips []frame
	var stated [maxCadence + 1]int
	count := 0
	for i, block := range all {
		for j := 1; periods[i] == period && j < len(block); j++ {
			f := block[j]
			count++
			if n := f.lasts(period, slack); n == 1 && f.interval > 1 {
				stated[f.interval]++
			} else if n == 0 && f.even > 0 && !f.stalled() && block[j-1].lasts(period, slack) > 0 {
				slips = append(slips, f)
			}
		}
	}
	// A reported rate is rounded or cut to whole hertz. It stands for any cadence.
	const reportError = 1.25 // in hertz
	reported := int(math.Round(period * reportedHz / 1e9))
	if math.Abs(float64(reported)*1e9/period-reportedHz) > reportError {
		reported = 0
	}
	for cadence := 2; cadence <= maxCadence && IsRefreshRate(1e9/period*float64(cadence)); cadence++ {
		explained := 0
		for _, f := range slips {
			explained += min(f.lasts(period/float64(cadence), slack/2), 1)
		}
		// The finer the grid, the more slips fit it by chance.
		if cadence == reported || 2*stated[cadence] > count || explained >= cadence && 5*explained >= 4*len(slips) {
			return cadence
		}
	}
	return max(reported, 1)
}

// follow puts the frame on a grid, if it fits and is on none yet.
func (f *frame) follow(period, tolerance float64) bool {
	if period == 0 || f.period > 0 || f.lasts(period, tolerance) == 0 {
		return false
	}
	f.period, f.refreshes = period, f.lasts(period, tolerance)
	return true
}

// extend puts a block's frames on a grid, in the given order, until several in a row do not fit.
func extend(order iter.Seq2[int, frame], block []frame, period float64) {
	const patience = 3
	failures := 0
	for i := range order {
		failures++
		if block[i].follow(period, slack/2) {
			failures = 0
		} else if failures == patience {
			return
		}
	}
}

// measureRates fits each period to all of its frames. It takes the frames off
// any grid that they followed too briefly to rule out chance.
func measureRates(frames []frame) []Rate {
	fits := map[float64]*lineFit{}
	var total, onGrid float64
	for i, f := range frames {
		if !f.stalled() {
			total += float64(f.length)
		}
		if f.period == 0 {
			continue
		}
		if fits[f.period] == nil {
			fits[f.period] = &lineFit{from: f.at}
		}
		fits[f.period].add(f, i > 0 && frames[i-1].period == f.period)
		onGrid += float64(f.length)
	}
	const minShare, minTime = 0.05, 5e9 // either is enough
	var rates []Rate
	exact := map[float64]float64{}
	for _, period := range slices.Sorted(maps.Keys(fits)) {
		if fit := fits[period]; onGrid >= chanceShare*total && fit.time > min(minShare*total, minTime) {
			exact[period] = fit.slope(period)
			rates = append(rates, Rate{1e9 / exact[period], fit.time / total, fit.from})
		}
	}
	for i := range frames {
		frames[i].period = exact[frames[i].period]
	}
	slices.SortStableFunc(rates, func(a, b Rate) int { return cmp.Compare(b.Share, a.Share) })
	return rates
}

// lineFit is a least-squares fit of time against refreshes, with one slope for
// all runs of frames and an offset for each.
type lineFit struct {
	from, time   float64 // the first frame's moment in seconds, and the length of all in ns
	x, y, n      float64 // the run's latest point, and its count of points
	meanX, meanY float64
	xx, xy       float64 // over all runs
}

func (l *lineFit) add(f frame, sameRun bool) {
	// The pacer counts a miss a frame late. A wider gap is time that it skipped
	// or caught up on, after which the frames are on a new line.
	const maxGap = 1.5
	l.time += float64(f.length)
	if !sameRun || math.Abs(float64(f.length)/f.period-float64(f.refreshes)) > maxGap {
		*l = lineFit{from: l.from, time: l.time, n: 1, xx: l.xx, xy: l.xy}
		return
	}
	l.x, l.y, l.n = l.x+float64(f.refreshes), l.y+float64(f.length), l.n+1
	dx := l.x - l.meanX
	l.meanX += dx / l.n
	l.meanY += (l.y - l.meanY) / l.n
	l.xx += dx * (l.x - l.meanX)
	l.xy += dx * (l.y - l.meanY)
}

// slope returns the fitted period, or the guess if the points give no likely one.
func (l *lineFit) slope(guess float64) float64 {
	if slope := l.xy / l.xx; near(slope, guess, sameRate) {
		return slope
	}
	return guess
}
