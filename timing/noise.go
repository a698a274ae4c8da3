package timing

const (
	// blockFrames is how many frames yield one measurement, the least late of
	// them. Of eight wake-ups, one is nearly always punctual.
	blockFrames = 8
	// noiseGain averages the noise over eight blocks.
	noiseGain = 1.0 / 8
	// sigmas is how many deviations still count as noise.
	sigmas = 3
	// minScatter is the least error assumed of a measurement, in nanoseconds,
	// so that a perfect clock leaves the estimates able to move.
	minScatter = 1000
)

// A block sums up the lateness of a few frames.
type block struct {
	frames int
	least  float64 // the smallest lateness
	age    float64 // refreshes since that frame
	sum    float64 // of the lateness
}

// add takes in the lateness of a frame that lasted k refreshes.
func (b *block) add(late, k float64) {
	b.age += k
	if b.frames == 0 || late < b.least {
		b.least, b.age = late, 0
	}
	b.frames++
	b.sum += late
}

// noise describes how this machine's wake-ups vary, in nanoseconds.
type noise struct {
	lateness   float64 // the mean, above the lower envelope
	scatterVar float64 // the variance of the envelope about the grid
}

// learn takes in a full block. It counts for no more than limit, so that
// one spike, or frames that have left the grid, teach little.
func (n *noise) learn(b *block, limit float64) {
	n.lateness += (min(b.sum/blockFrames-b.least, limit) - n.lateness) * noiseGain
}

// learnScatter takes in the square of one measurement's error, on a clock of
// the given resolution.
func (n *noise) learnScatter(square, resolution float64) {
	rounding := resolution * resolution / 12
	n.scatterVar += (max(square, rounding, minScatter*minScatter) - n.scatterVar) * noiseGain
}

// wanders reports whether the envelope strays by more than both allowed and the
// noise. Frames that follow no grid add up their noise, and so soon do.
func (n *noise) wanders(allowed float64) bool {
	limit := max(n.lateness, allowed)
	return n.scatterVar > limit*limit
}
