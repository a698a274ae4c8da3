package analysis

import (
	"math"
	"slices"

	"github.com/isotick/isotick/timing"
)

// A grid is the instants at which a display refreshes. This file finds its
// period in each block of frames.
const (
	// blockSize frames are enough to tell a grid from a steady load, and few
	// enough to follow a change of monitor.
	blockSize = 128
	// minFrames is the fewest in which a grid is looked for.
	minFrames = 24
	// maxCadence is the most refreshes for which a game is taken to hold every frame.
	maxCadence = 6
	// slack is how far from a whole number of periods a frame on the grid may
	// last. Compositors report times that are off by a twentieth.
	slack = 0.15
	// rounding is more than a file's last digits can put into a length, in ns. It is
	// added to each limit, so that a length which is just at a limit falls on the
	// same side of it however the file was written.
	rounding = 10e3
)

// IsRefreshRate reports whether a display may have the rate.
func IsRefreshRate(hz float64) bool { return timing.MinRefreshHz <= hz && hz <= timing.MaxRefreshHz }

// lasts returns how many periods the frame lasted, or 0 if that is further from
// a whole number than the tolerance.
func (f *frame) lasts(period, tolerance float64) int {
	periods := float64(f.even) / period
	if f.stalled() || f.even > StallLimit || math.Abs(periods-math.Round(periods)) > tolerance+rounding/period {
		return 0
	}
	return int(max(math.Round(periods), 0))
}

// pacerPeriods returns the period to which the pacer was locked in each block, or 0.
func pacerPeriods(all [][]frame) []float64 {
	periods := make([]float64, len(all))
	for i, block := range all {
		var locked []float64
		for _, f := range block {
			if IsRefreshRate(1e9 / f.period) {
				locked = append(locked, f.period)
			}
		}
		periods[i] = median(locked)
	}
	return periods
}

// displayPeriods returns the period of the coarsest grid that each block's
// display times follow, or 0.
func displayPeriods(all [][]frame) []float64 {
	found := make([]float64, len(all))
	for i, block := range all {
		usual := usualLength(block)
		for cadence := 1; cadence <= maxCadence && found[i] == 0; cadence++ {
			found[i] = tryGrid(block, usual/float64(cadence), cadence)
		}
	}
	if len(found) == 1 {
		return found
	}
	// One block can look like a grid by chance, so a neighbour must agree, at some cadence.
	const agreement = 0.003
	confirmed := make([]float64, len(found))
	for i := 1; i < len(found); i++ {
		if a, b := found[i-1], found[i]; multiple(max(a, b), min(a, b), agreement) > 0 {
			confirmed[i-1], confirmed[i] = a, b
		}
	}
	return confirmed
}

// tryGrid refines a guess at the period, of which the usual frame lasts
// cadence. It returns 0 if the block does not follow that grid.
func tryGrid(block []frame, guess float64, cadence int) float64 {
	if !IsRefreshRate(1e9 / guess) {
		return 0
	}
	counts := make([]int, len(block))
	var on, off, odd, slips int
	for i, f := range block {
		n := f.lasts(guess, slack)
		counts[i] = n
		if n > 0 {
			on++
		} else if !f.stalled() {
			off++
		}
		if n%cadence != 0 {
			odd++
		}
		if n%cadence != 0 && i > 0 && counts[i-1] == cadence {
			slips++
		}
	}
	// Some lengths fit any fine grid, so it must explain most of the odd frames.
	// Those must also slip in among the usual ones, because the frames of two
	// monitors, one after the other, share a fine grid too.
	const minSlips = 3
	if on < minFrames || on < 9*off || cadence > 1 && (odd <= 4*off || slips < minSlips) {
		return 0
	}
	return steadyPeriod(block, counts)
}

// steadyPeriod returns the period of frames that last so many refreshes each,
// or 0 if they are only a steady load with vsync off. Its lengths are much alike
// too, but their errors add up from frame to frame, while on a grid each is
// taken back by the next.
func steadyPeriod(block []frame, counts []int) float64 {
	const growth, floor = 2, 0.005
	times, refreshes := []float64{0}, []float64{0}
	last := 0
	for i := 1; i < len(block)-1; i++ {
		// The error beside a frame that is off the grid would never be taken back.
		if min(counts[i-1], counts[i], counts[i+1]) > 0 {
			times, refreshes = append(times, times[last]+float64(block[i].length)), append(refreshes, refreshes[last]+float64(counts[i]))
			last++
		}
	}
	if last < minFrames/2 {
		return 0
	}
	period := times[last] / refreshes[last]
	errors := make([]float64, len(times))
	for i := range errors {
		errors[i] = times[i] - refreshes[i]*period
	}
	// In a short recording errors have no time to add up, so they must be small.
	const small = 0.02
	jitter := spread(errors, 1)
	if spread(errors, min(last, blockSize)/4) > growth*jitter+floor*period || len(block) < blockSize && jitter > small*period {
		return 0
	}
	return period
}

// spread returns the interquartile range of the changes in the values, each over lag places.
func spread(values []float64, lag int) float64 {
	changes := make([]float64, len(values)-lag)
	for i := range changes {
		changes[i] = values[i+lag] - values[i]
	}
	slices.Sort(changes)
	return changes[len(changes)*3/4] - changes[len(changes)/4]
}

// multiple returns how many times period goes into length, or 0 if that is not
// within a share of a small whole number.
func multiple(length, period, share float64) int {
	if k := math.Round(length / period); 1 <= k && k <= maxCadence && near(length, k*period, share) {
		return int(k)
	}
	return 0
}
