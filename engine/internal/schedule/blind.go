package schedule

import "time"

const (
	// instant is too short a swap to have waited for anything.
	instant = 100 * time.Microsecond
	// This many swaps in a row must return on a grid to find it, or to uphold it,
	// and this many off it to contradict it.
	swapsToFind, swapsToUphold, swapsToContradict = 12, 3, 2
	// minBaseline refreshes measure a period well enough to follow it unseen.
	minBaseline = 64
	// testFrames is how long a test of the grid may take: enough to fill a queue.
	testFrames = 24
)

// blind is what swaps show of the display when there are no reports. A swap that
// waits returns at a refresh. But a frame in which the loop slept ends where the
// loop put it, so it can correct a grid and never prove one. While the loop goes
// on sleeping, the grid has to be tested now and then by frames that do not.
type blind struct {
	grid  grid
	known bool
	// run counts the swaps in a row that proved the grid, or if negative, that
	// contradicted it.
	run    int
	upheld time.Duration // when the grid was last proved
	tested int           // the frames of the test in progress

	queue    int           // at least this many frames can be unshown when a swap returns
	earliest time.Duration // the latest swap cannot be shown before this
	unbroken bool          // no frame has missed a refresh since the grid was last found
	drained  bool          // the queue has been let run empty since the grid was found
}

// cushioned reports whether a queue is absorbing every slow frame. The screen is then
// even, although the clock may show no grid for a while.
func (b *blind) cushioned() bool { return b.queue > 0 && b.unbroken }

func (b *blind) contradicted() bool { return b.run <= -swapsToContradict }

// stale reports whether the grid is due for a test. It is trusted for four times
// as long as it was measured, and at most for the limit.
func (b *blind) stale(now, limit time.Duration) bool {
	return b.contradicted() || now-b.upheld > min(time.Duration(4*b.grid.baseline*b.grid.period), limit)
}

// test counts a frame of a test, and gives the grid up if that has gone on too long.
func (b *blind) test() {
	b.tested++
	if b.tested > testFrames {
		*b = blind{}
	}
}

// propose offers the period that the pacer has measured from frames that did not sleep.
func (b *blind) propose(now, period time.Duration) {
	if !b.grid.hasPeriod(period) || !b.known && b.contradicted() {
		*b = blind{grid: newGrid(now, period)}
	}
	if !b.known {
		b.grid.period = float64(period)
	}
}

// hear takes in the report of a refresh that is tied to no frame. It may be another
// monitor's, so it only refines a grid that it agrees with.
func (b *blind) hear(at, period time.Duration) {
	if b.known && b.grid.hasPeriod(period) {
		b.grid.confirm(at)
	}
}

// observe takes in a swap, and reports whether it returned at a refresh.
func (b *blind) observe(submitted, returned time.Duration, slept bool) (onGrid bool) {
	if b.grid.period == 0 {
		return false
	}
	period, before := time.Duration(b.grid.period), b.earliest
	if b.known {
		b.followQueue(submitted, returned)
	}

	// Behind a queue, a swap that follows a sleep has nothing to wait for. If it
	// takes a moment all the same, it was only working.
	inSwap := returned - submitted
	waited := inSwap >= instant && (!slept || b.queue == 0 || inSwap >= period/2)
	if waited {
		onGrid = b.grid.confirm(returned)
	}
	if onGrid {
		b.earliest = max(b.earliest, b.grid.refresh+time.Duration(b.queue)*period)
	}

	// No sleep of the loop's explains a wait of most of a period.
	free := !slept || inSwap >= period*6/10
	switch {
	case !waited:
		b.run = 0
	case !free:
	case onGrid:
		b.run = max(b.run, 0) + 1
	case b.tested > 0:
		// The grid may only have slipped while it was out of sight. The next swaps will tell.
		b.grid.refresh, b.run = returned, 1
	default:
		b.run = min(b.run, 0) - 1
	}
	proved := b.run >= swapsToFind && b.grid.baseline >= minBaseline
	if onGrid && free && (proved || b.known && b.run >= swapsToUphold) {
		b.known, b.upheld, b.tested = true, returned, 0
	}
	missed := b.earliest-before > period*3/2
	b.unbroken = (b.unbroken || proved) && !missed && !b.contradicted()
	return onGrid
}

// followQueue works out the soonest that a swap can be shown, if each before it took a
// refresh. Frames that must still be waiting when it returns show how deep the queue is.
func (b *blind) followQueue(submitted, returned time.Duration) {
	period := time.Duration(b.grid.period)
	soonest := max(submitted-period/8, b.earliest+period/2)
	b.earliest = b.grid.after(min(soonest, returned+maxQueue*period))
	waiting := int((b.earliest - returned + period*3/4) / period)
	b.queue = min(max(b.queue, waiting), maxQueue)
}
