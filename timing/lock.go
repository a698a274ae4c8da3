package timing

import "math"

const (
	// Doubt is the sum of the evidence against the grid, in periods, and the lock
	// is lost above maxDoubt. A swap queue can explain that much, and no one frame
	// can add it all.
	maxDoubt = maxQueue
	// frameDoubt is added by a frame that is not punctual and taken away by one
	// that is, so a grid that has only shifted is given up in 32 frames.
	frameDoubt = 1.0 / 8
	// A frame whose number of refreshes differs from the last frame's should still
	// end within nearLine periods of a line. With offLineWeight, a third of a period
	// beyond that adds as much doubt as one frame can.
	nearLine, offLineWeight = 1.0 / 8, 3
	// With lengthWeight, so does a length that is half a period from whole refreshes.
	lengthWeight = 2
	// allowedWander is how many periods the envelope may always stray by, as a compositor's unsteady clock makes it.
	allowedWander = 1.0 / 32
	// firstLateness is the noise to expect of an unknown machine, in periods. It
	// is generous, because a window that is too narrow loses a true lock.
	firstLateness = 1.0 / 16
)

// A lock is the state of mode Locked: a grid, the counting of its refreshes, and
// the doubt that frames still follow it. A frame is punctual if it ends on the line
// of the last refresh that it was given.
type lock struct {
	grid    grid
	counter refreshCounter
	doubt   float64
	first   float64 // the period that the lock began with

	lastRaw       float64
	lastRefreshes int
	lastPunctual  bool
}

func newLock(g grid, cadence, refreshes int) lock {
	return lock{grid: g, counter: refreshCounter{cadence: cadence, patience: firstPatience}, first: g.period, lastRefreshes: refreshes}
}

// reportedLock returns a lock on the period that the display reports.
func reportedLock(period float64) lock {
	deviation := period * period / nanosPerSecond * reportError / 2
	return newLock(newGrid(period, deviation, 0, firstLateness*period), 1, 1)
}

// frame gives a frame its refreshes, or reports that the lock is lost.
func (l *lock) frame(raw float64, h *hints) (refreshes int, ok bool) {
	g := &l.grid
	k, punctual := l.counter.count(g, raw, h.cadence)
	l.doubt = max(l.doubt+l.evidence(raw, k, punctual), 0)
	l.lastRaw, l.lastRefreshes, l.lastPunctual = raw, k, punctual
	g.advance(raw, float64(k), h.resolution)

	measured := g.anchored && g.block.frames == 0
	return k, l.doubt <= maxDoubt && (!measured || l.steady(h))
}

// evidence returns how much a frame of k refreshes speaks against the grid.
func (l *lock) evidence(raw float64, k int, punctual bool) float64 {
	g := &l.grid
	changed := k != l.lastRefreshes
	if punctual && !changed {
		return -frameDoubt
	}
	excess := raw/g.period - float64(k)
	offset := g.late/g.period + excess
	switch {
	case offset < -maxBefore:
		return min(-offset, 1) // A queue that is filling gives early frames, but only as many as it is deep.
	case !changed && offset > 0 && excess < -g.before:
		return 0 // The frame is short because it is catching up behind a queue.
	}

	// It counts against the grid if the last frame's length predicts this one's better.
	against := lengthWeight * max(math.Abs(excess)-math.Abs(raw-l.lastRaw)/g.period, 0)
	if changed {
		against += offLineWeight * max(math.Abs(offset)-nearLine, 0)
	}
	if punctual {
		return min(against, 1) - frameDoubt
	}
	return min(against, 1) + frameDoubt
}

// steady reports whether the grid has kept still, as a display's does, rather
// than being dragged along by frames that follow none.
func (l *lock) steady(h *hints) bool {
	g := &l.grid
	return !g.noise.wanders(max(allowedWander*g.period, h.resolution)) && sameRate(g.period, l.first, 2*reportError)
}
