package timing

import "math"

const (
	// Doubt is counted in periods. A full queue's worth of odd frames is the
	// most that a real grid explains, and no one frame is enough to reach it.
	maxDoubt = maxQueue
	// frameDoubt is added by a frame that is not prompt and taken away by one
	// that is, so a grid that has only shifted is given up in 32 frames.
	frameDoubt = 1.0 / 8
	// A frame that changes the count should land within landing periods of a
	// line. Further off, and in straying, a third or half of a period is as
	// strong a sign as one frame can give.
	landing, landingWeight, strayWeight = 1.0 / 8, 3, 2
	// The envelope may always wander by this many periods. A grid at the reported
	// rate is probably real, and is allowed a compositor's unsteady clock.
	reportedWander, unreportedWander = 1.0 / 32, 1.0 / 128
	// firstLateness is the noise to expect of an unknown machine, in periods. It
	// is generous, because a window that is too narrow loses a true lock.
	firstLateness = 1.0 / 16
)

// A lock is the state of mode Locked: a grid, the tally of its refreshes, and
// the doubt that frames still follow it.
type lock struct {
	grid    grid
	tally   tally
	doubt   float64
	first   float64 // the period that the lock began with
	vouched bool    // the display has reported that period, though it may since have stopped

	lastRaw       float64
	lastRefreshes int
	lastPrompt    bool
}

func newLock(g grid, cadence, refreshes int) lock {
	return lock{grid: g, tally: tally{cadence: cadence, patience: firstPatience}, first: g.period, lastRefreshes: refreshes}
}

// reportedLock returns a lock that takes the display's word for its period.
func reportedLock(period float64) lock {
	deviation := period * period / nanosPerSecond * reportError / 2
	return newLock(newGrid(period, deviation, 0, guessNoise(firstLateness*period)), 1, 1)
}

// frame gives a frame its refreshes, or reports that the lock is lost.
func (l *lock) frame(raw float64, h *hints) (refreshes int, ok bool) {
	g := &l.grid
	k, prompt := l.tally.count(g, raw, h.held)
	l.doubt = max(l.doubt+l.evidence(raw, k, prompt), 0)
	l.lastRaw, l.lastRefreshes, l.lastPrompt = raw, k, prompt
	g.advance(raw, float64(k), h.tick)

	measured := g.anchored && g.block.frames == 0
	return k, l.doubt <= maxDoubt && (!measured || l.steady(h))
}

// evidence returns how much a frame of k refreshes speaks against the grid.
func (l *lock) evidence(raw float64, k int, prompt bool) float64 {
	g := &l.grid
	changed := k != l.lastRefreshes
	if prompt && !changed {
		if !g.anchored {
			return 0 // a line that was only guessed proves nothing
		}
		return -frameDoubt
	}
	strayed := raw/g.period - float64(k)
	offset := g.late/g.period + strayed
	switch {
	case offset < -maxBefore:
		return min(-offset, 1) // adds up to the depth of a queue that is filling
	case !changed && offset > 0 && strayed < -g.before:
		return 0 // catching up behind a queue
	}

	// Off a grid, the previous delta predicts this one better than the grid does.
	against := strayWeight * max(math.Abs(strayed)-math.Abs(raw-l.lastRaw)/g.period, 0)
	if changed {
		against += landingWeight * max(math.Abs(offset)-landing, 0)
	}
	switch {
	case prompt:
		return min(against, 1) - frameDoubt
	case l.lastPrompt: // perhaps only a late wake-up
		return min(against, 1) + frameDoubt
	}
	return min(against, maxDoubt/2) + frameDoubt
}

// steady reports whether the grid has kept still, as a display's does, rather
// than being dragged along by frames that follow none.
func (l *lock) steady(h *hints) bool {
	g := &l.grid
	allowed := unreportedWander * g.period
	if l.vouched = l.vouched || h.matches(l.first); l.vouched {
		allowed = reportedWander * g.period
	}
	return !g.noise.wanders(max(allowed, h.tick)) && sameRate(g.period, l.first, 2*reportError)
}

// interrupt follows a gap whose length says nothing of the display: the phase
// is forgotten, and the period kept.
func (l *lock) interrupt() {
	l.grid.restart()
	l.tally.debt, l.tally.stood = 0, 0
}
