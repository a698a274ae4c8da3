package timing

import (
	"math"
	"slices"
)

const (
	// The search tries a short window of frames and a long one by turns. The short one
	// lasts shortWindow nanoseconds, so that a new grid is found within a second,
	// but has at least minFrames; the long one finds a grid under more noise.
	shortWindow          = 0.55 * nanosPerSecond
	minFrames, maxFrames = 32, 128
	// searchEvery spreads the cost of the search over several frames.
	searchEvery = 4
)

// A search keeps the latest deltas while the quantizer is Free, and searches
// them for a grid.
type search struct {
	deltas [maxFrames]float64 // the latest is last
	frames int                // how many of them are in use
	turn   int
}

func (s *search) reset() { s.frames, s.turn = 0, 0 }

func (s *search) latest(n int) []float64 { return s.deltas[maxFrames-n:] }

// frame takes in a delta, and returns the grid that recent frames follow, if
// there is one.
func (s *search) frame(raw float64, h *hints) (fit, bool) {
	copy(s.deltas[:], s.deltas[1:])
	s.deltas[maxFrames-1] = raw
	s.frames = min(s.frames+1, maxFrames)
	s.turn = (s.turn + 1) % (4 * searchEvery)
	if s.turn%searchEvery != 0 || s.frames < minFrames {
		return fit{}, false
	}

	median, n := s.median(), s.frames
	if s.turn%(2*searchEvery) == 0 {
		n = int(clamp(shortWindow/median, minFrames, float64(n)))
	}
	deltas := s.latest(n - n%fitBlocks)
	if f, ok := fitGrid(deltas, h.reported); ok && h.matches(f.period) && f.convincing(reportedShare) {
		return f, true
	}
	// Tried for ever, a short window would now and then find a grid by chance.
	// Once the long one is full, one turn in four is enough.
	if s.frames == maxFrames && s.turn != searchEvery {
		return fit{}, false
	}
	return findUnreported(deltas, median, h)
}

// median returns the typical length of the last few frames.
func (s *search) median() float64 {
	var recent [15]float64
	copy(recent[:], s.latest(len(recent)))
	slices.Sort(recent[:])
	return recent[len(recent)/2]
}

// findUnreported returns the coarsest grid that explains the deltas.
func findUnreported(deltas []float64, median float64, h *hints) (fit, bool) {
	span := 0.0
	for _, d := range deltas {
		span += d
	}
	mean := span / float64(len(deltas))
	if median == 0 || h.matches(mean) {
		// Frames come at the reported rate, so that is the display's. Any other grid
		// that they fit belongs to whatever wakes the thread, such as a second monitor.
		return fit{}, false
	}
	cadence := float64(max(h.cadence, 1))
	guesses := [...]float64{
		mean / cadence,                           // no frame missed a refresh
		refine(deltas, span, median/cadence),     // some did
		refine(deltas, span, median/(cadence+1)), // most did
	}
	for _, guess := range slices.Compact(guesses[:]) {
		if f, ok := fitGrid(deltas, guess); ok && f.convincing(unreportedShare) {
			return f, true
		}
	}
	return fit{}, false
}

// refine improves a rough period by dividing the whole span by its refreshes.
func refine(deltas []float64, span, rough float64) float64 {
	refreshes, rate := 0.0, 1/rough
	for _, d := range deltas {
		refreshes += math.Floor(d*rate + 0.5)
	}
	return span / refreshes
}
