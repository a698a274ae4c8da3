package timing

import "math"

const (
	// Doubt is measured in periods: it grows by as much as frames stray from the
	// grid, and shrinks by as much as they come back. A full queue's worth of
	// straying is the most that a real grid explains.
	maxDoubt = maxQueue
	// frameDoubt is added by a frame that is off the lines and taken away by
	// one that is on them, so a grid that only shifts is given up in 32 frames.
	frameDoubt = 1.0 / 8
	// reportError is how far, in hertz, an honest report may be from the truth:
	// GLFW rounds or truncates to a whole number.
	reportError = 1.1
	// firstJitter is the noise to expect of an unknown machine, in periods. It
	// is generous, because a window that is too narrow loses a true lock.
	firstJitter = 1.0 / 16
)

// A lock is the state of mode Locked: a grid, the tally of its refreshes, and
// the doubt that frames still follow it.
type lock struct {
	grid  grid
	tally tally
	doubt float64
	first float64 // the period that the lock began with
	last  int     // the previous frame's refreshes
}

func newLock(g grid, cadence int) lock {
	return lock{grid: g, tally: tally{cadence: cadence, patience: firstPatience}, first: g.period, last: cadence}
}

// reportedLock returns a lock that takes the display's word for its period.
func reportedLock(period float64) lock {
	deviation := period * period / nanosPerSecond * reportError / 2
	return newLock(newGrid(period, deviation, firstJitter*period), 1)
}

// frame gives a frame its refreshes, or reports that the lock is lost.
func (l *lock) frame(raw float64, held int) (refreshes int, ok bool) {
	g := &l.grid
	v := l.tally.count(g, raw, held)

	// One frame is never proof, however long. And lateness that goes because the
	// count changed has not come back.
	strayed := clamp(raw/g.period-float64(v.refreshes), -1, 1)
	switch {
	case v.early:
		strayed = 1 - (g.late+raw)/g.period
	case v.refreshes != l.last:
		strayed = max(strayed, 0)
	}
	if v.onLine {
		l.doubt = max(l.doubt+strayed-frameDoubt, 0)
	} else {
		l.doubt = max(l.doubt+strayed, 0) + frameDoubt
	}
	l.last = v.refreshes

	if v.early {
		g.restart(0)
	} else {
		g.advance(raw, v.refreshes)
	}
	return v.refreshes, l.doubt <= maxDoubt && sameRate(g.period, l.first, 2*reportError)
}

// interrupt follows a gap whose length says nothing: the phase is forgotten,
// and the period kept.
func (l *lock) interrupt() {
	l.grid.restart(0)
	l.tally.debt, l.tally.stood = 0, 0
}

// sameRate reports whether the rates of two periods are within hz of each
// other, with an allowance for the 1000/1001 of video rates.
func sameRate(a, b, hz float64) bool {
	const video = 0.002
	return math.Abs(a-b) <= video*a+hz*a*b/nanosPerSecond
}
