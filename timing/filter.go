package timing

import (
	"math"
	"math/bits"
)

const (
	// meanGain averages about eight frames: enough to remove most of the noise,
	// few enough to follow a scene whose cost is changing.
	meanGain = 1.0 / 8
	// spreadGain averages the noise itself over longer, and scoreGain the forecasts' errors.
	spreadGain, scoreGain = 1.0 / 16, 1.0 / 64
	// outlier is how many mean deviations make a delta more than noise. So does a leap of two thirds of the mean.
	outlier = 4
	// gapGain is the share of its gap to the clock that the game makes up in each frame. An eye
	// that follows a moving object adapts in about six frames, so the game must do so sooner.
	gapGain = 0.3
	// A game is falling behind while this many of the last 64 frames have changed their number of refreshes.
	unevenFrames = 6
	// Long and short frames alternate if the last delta forecasts the next with this much of the mean's error.
	alternateRatio = 1.2
	// A lock that is younger than this many frames may be one of those that come and go where there is no grid.
	youngLock = 128
)

// A filter gives frames even steps where whole refreshes will not do: a running mean of the
// clock's deltas. One outlier is a spike and barely moves it; two on the same side are a new
// frame rate, which it takes up at once.
type filter struct {
	mean, last float64
	spread     float64 // mean absolute deviation
	side       int     // the sign of the last delta's deviation, if it was an outlier

	// These are the mean errors of last, of mean and of paced as forecasts of the next delta.
	lastError, meanError, pacedError float64
	paced                            float64 // what the quantizer made of the last frame
	refreshes                        int     // and its refreshes
	changes                          uint64  // a bit for each recent frame, set if its refreshes differed from the last one's
	lockAge                          int     // in frames; negative while the lock is young
}

// observe takes in a delta. It runs in every mode, so the mean is ready when a
// lock is lost.
func (f *filter) observe(raw float64) {
	deviation, limit := raw-f.mean, min(outlier*f.spread, f.mean*2/3)+minScatter
	f.lastError += (math.Abs(raw-f.last) - f.lastError) * scoreGain
	f.meanError += (math.Abs(deviation) - f.meanError) * scoreGain
	f.pacedError += (math.Abs(raw-f.paced) - f.pacedError) * scoreGain
	side := 0
	if math.Abs(deviation) > limit {
		deviation = math.Copysign(limit, deviation)
		side = int(math.Copysign(1, deviation))
	}
	switch {
	case f.mean == 0:
		f.mean, f.spread, side = raw, raw*firstLateness, 0
	case side != 0 && side == f.side:
		f.mean = raw
	default:
		f.mean += deviation * meanGain
	}
	f.spread += (math.Abs(deviation) - f.spread) * spreadGain
	f.side, f.last = side, raw
}

// delta returns the time to issue when due is owed, this frame's included. It leaves the game
// within a mean frame of the clock. A hitch is paid at once.
func (f *filter) delta(due float64) float64 {
	gap := due - f.mean
	if f.side != 0 && math.Abs(gap) > f.mean/2 {
		return due
	}
	return clamp(f.mean+gap*gapGain, due-f.mean, due+f.mean)
}

// choose returns the time to issue for a frame that the quantizer would give paced, in so many refreshes.
// reported is whether reports counted those, which they do a few frames late. period is the reported one, or 0.
func (f *filter) choose(paced, due, period float64, refreshes int, reported bool) float64 {
	f.changes <<= 1
	if refreshes != f.refreshes {
		f.changes |= 1
	}
	if f.lockAge = min(f.lockAge+1, 0); refreshes == 0 {
		f.lockAge = -youngLock
	}
	if bits.OnesCount64(f.changes) >= unevenFrames && (reported || f.lastError > alternateRatio*f.meanError) {
		paced = f.delta(due) // When frames last 1, 2, 1 and 2 refreshes, an eye follows even steps of 1.5 best.
	}
	f.paced, f.refreshes = paced, refreshes
	if refreshes == 0 && f.mean < period*0.95 && f.meanError > f.mean/4 {
		return due // Frames outrun the display in spurts, and nothing says which of them it shows.
	}
	queued := refreshes == 1 && math.Abs(paced-period) < period/10 && math.Abs(f.last-period) < period/2 // The screen is even, if the clock is not.
	if f.lockAge < 0 && !reported && !queued && f.lastError < f.pacedError {
		return f.last + (due-f.last)*payGain // Frames change in leaps or trends, which the clock's own deltas follow best.
	}
	return paced
}
