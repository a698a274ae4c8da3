package timing

import "math"

const (
	// meanGain averages about five frames: enough to remove most of the noise,
	// few enough to follow a scene whose cost is changing.
	meanGain = 1.0 / 5
	// spreadGain averages the noise itself over longer.
	spreadGain = 1.0 / 16
	// outlier is how many mean deviations make a delta more than noise.
	outlier = 4
)

// A filter is the state of mode Free: a running mean of the clock's deltas. One
// outlier is a spike and barely moves it; two on the same side are a new frame
// rate, which it takes up at once.
type filter struct {
	mean   float64
	spread float64 // mean absolute deviation
	side   int     // the sign of the last delta's deviation, if it was an outlier
}

// observe takes in a delta. It runs in every mode, so the mean is ready when a
// lock is lost.
func (f *filter) observe(raw float64) {
	deviation, limit := raw-f.mean, outlier*f.spread+minScatter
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
	f.side = side
}

// delta returns the time to issue when due is owed, this frame's included. It
// leaves the game within a mean frame of the clock.
func (f *filter) delta(due float64) float64 {
	return clamp(f.mean+(due-f.mean)*payGain, due-f.mean, due+f.mean)
}
