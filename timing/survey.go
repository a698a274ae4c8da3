package timing

import (
	"math"
	"slices"
)

const (
	// A survey looks at a short window and a long one by turns. The short one
	// lasts shortWindow nanoseconds, so that a new grid is found within a second,
	// but has at least minFrames; the long one finds a grid under more noise.
	shortWindow          = 0.55 * nanosPerSecond
	minFrames, maxFrames = 32, 128
	// surveyEvery spreads the cost of the search over several frames.
	surveyEvery = 4
	// maxCadence is the most refreshes that a typical frame is supposed to last
	// when no rate is reported.
	maxCadence = 3
)

// A survey keeps the latest deltas, and searches them for a grid while the
// quantizer is Free.
type survey struct {
	ring   [2 * maxFrames]float64 // each delta twice, so that any window is one slice
	next   int
	frames int // how many deltas the ring holds
	turn   int
}

func (s *survey) observe(raw float64) {
	s.ring[s.next], s.ring[s.next+maxFrames] = raw, raw
	s.next = (s.next + 1) % maxFrames
	s.frames = min(s.frames+1, maxFrames)
}

func (s *survey) latest(n int) []float64 { return s.ring[s.next+maxFrames-n : s.next+maxFrames] }

// search returns a lock on the grid that recent frames follow, if there is one.
// It tries the reported period, and then the coarsest grid that explains them.
func (s *survey) search(reported float64, held int) (lock, bool) {
	s.turn = (s.turn + 1) % (2 * surveyEvery)
	if s.turn%surveyEvery != 0 || s.frames < minFrames {
		return lock{}, false
	}
	var recent [15]float64
	copy(recent[:], s.latest(len(recent)))
	slices.Sort(recent[:])
	median := recent[len(recent)/2]
	if median == 0 {
		return lock{}, false
	}
	n := s.frames
	if s.turn == 0 {
		n = min(n, max(minFrames, int(shortWindow/median)))
	}
	deltas := s.latest(n - n%fitBlocks)

	if reported > 0 {
		if f, ok := fitGrid(deltas, reported); ok && sameRate(f.period, reported, reportError) && f.convincing(true) {
			return f.lock(median), true
		}
	}
	span := 0.0
	for _, d := range deltas {
		span += d
	}
	cadence := float64(max(held, 1))
	guesses := [1 + maxCadence]float64{span / float64(len(deltas)) / cadence}
	for k := range maxCadence {
		guesses[1+k] = refine(deltas, span, median/(cadence+float64(k)))
	}
	for i, guess := range guesses {
		if i > 0 && guess == guesses[i-1] {
			continue
		}
		if f, ok := fitGrid(deltas, guess); ok && f.convincing(false) {
			return f.lock(median), true
		}
	}
	return lock{}, false
}

// refine improves a rough period by dividing the whole span by its refreshes.
func refine(deltas []float64, span, rough float64) float64 {
	refreshes, rate := 0.0, 1/rough
	for _, d := range deltas {
		refreshes += math.Floor(d*rate + 0.5)
	}
	return span / refreshes
}
