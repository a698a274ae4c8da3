package schedule

import "time"

const (
	// A swap that takes less than shortestWait has not waited for anything.
	shortestWait = 100 * time.Microsecond
	// This many swaps in a row must return on a grid to find it, or to prove it
	// again, and this many off it to contradict it.
	swapsToFind, swapsToProve, swapsToContradict = 12, 3, 2
	// minBaseline refreshes measure a period well enough to predict later ones.
	minBaseline = 64
	// maxTestFrames is how long a test of the grid may take: enough to fill a queue.
	maxTestFrames = 24
)

// blind is what swaps show of the display when there are no reports.
//
// A swap that waits returns at a refresh, so a run of them shows the grid. But once
// the loop sleeps by that grid, frames end where the loop put them, whether it is
// right or not. Such frames can correct the grid or cast doubt on it, and can never
// prove it. So now and then there is a test: a few frames run free, with no sleep,
// until their swaps wait again.
type blind struct {
	grid  grid // a candidate, until known is set
	known bool
	// streak counts the free swaps in a row that returned on the grid, or if it is
	// negative, off it.
	streak   int
	provedAt time.Duration // when a streak last proved the grid
	doubt    float64       // from 0 to 1: how far the swaps since then have disagreed with it

	testFrames int  // the frames of the test in progress, or 0
	beforeTest grid // the grid as it was when that test began
	slipped    bool // the last test found the refreshes away from where they were expected

	queue        int           // at least this many frames can be unshown when a swap returns
	soonestShown time.Duration // the latest swap cannot be shown before this
	noMisses     bool          // no frame has missed a refresh since the grid was last found
	drained      bool          // the queue has been let run empty since the grid was found
}

// queueAbsorbs reports whether a queue has made up for every slow frame. The screen is
// then even, although the clock may show no grid for a while.
func (b *blind) queueAbsorbs() bool { return b.queue > 0 && b.noMisses }

func (b *blind) contradicted() bool { return b.streak <= -swapsToContradict }

// doubted reports whether there is a sign that the display's rate has changed.
func (b *blind) doubted() bool { return b.doubt > 0.5 }

// needsTest reports whether the grid is due for a test, or in one. It is trusted for
// four times as long as it was measured, and at most for the limit.
func (b *blind) needsTest(now, limit time.Duration) bool {
	trusted := min(time.Duration(4*b.grid.baseline*b.grid.period), limit)
	return b.testFrames > 0 || b.contradicted() || now-b.provedAt > trusted
}

// countTestFrame counts a frame of a test, and gives the grid up if that has gone on too long.
func (b *blind) countTestFrame() {
	if b.testFrames == 0 {
		b.beforeTest = b.grid
	}
	b.testFrames++
	if b.testFrames > maxTestFrames {
		*b = blind{}
	}
}

// endTest is called when a test has found refreshes. It is too short to measure
// their period, but if they have slipped at two tests in a row, that is wrong.
func (b *blind) endTest() {
	inPlace := b.beforeTest.confirm(b.grid.refresh)
	slipped := b.doubted() || !inPlace
	if slipped && b.slipped {
		*b = blind{}
	} else {
		b.testFrames, b.slipped, b.doubt = 0, slipped, 0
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

// refine takes in the report of a refresh that is tied to no frame. It may be another
// monitor's, so it only corrects a grid that it agrees with.
func (b *blind) refine(at, period time.Duration) {
	if b.known && b.grid.hasPeriod(period) {
		b.grid.confirm(at)
	}
}

// observe takes in a swap, and whether the loop slept in its frame. It reports whether
// the swap returned at a refresh.
func (b *blind) observe(submitted, returned time.Duration, slept bool) (onGrid bool) {
	if b.grid.period == 0 {
		return false
	}
	period, previousShown := time.Duration(b.grid.period), b.soonestShown
	hadQueue := b.queue > 0
	if b.known {
		b.followQueue(submitted, returned)
	}

	// Behind a queue, a swap that follows a sleep has nothing to wait for. If it
	// takes a moment all the same, it was only working.
	inSwap := returned - submitted
	waited := inSwap >= shortestWait && (!slept || b.queue == 0 || inSwap >= period/2)
	if waited {
		onGrid = b.grid.confirm(returned)
	}
	if onGrid {
		b.soonestShown = max(b.soonestShown, b.grid.refresh+time.Duration(b.queue)*period)
	}
	switch {
	case b.testFrames > 0:
	case onGrid:
		b.doubt -= b.doubt / 8
	case slept && !hadQueue && b.queue > 0 && inSwap > period/16:
		b.doubt = 1 // It seemed to be queued, but may have waited for a faster display.
	case waited:
		b.doubt += (1 - b.doubt) / 8
	}

	// A wait of most of a period is as good as a free frame's: no sleep explains it.
	free := !slept || inSwap >= period*6/10
	if !waited {
		b.streak = 0
	} else if free {
		b.extendStreak(returned, onGrid)
	}
	found := b.streak >= swapsToFind && b.grid.baseline >= minBaseline
	missed := b.soonestShown-previousShown > period*3/2
	b.noMisses = (b.noMisses || found) && !missed && !b.contradicted()
	if onGrid && free && (found || b.known && b.streak >= swapsToProve) {
		b.known, b.provedAt = true, returned
		if b.testFrames > 0 {
			b.endTest()
		}
	}
	return onGrid
}

// extendStreak counts a free swap that waited.
func (b *blind) extendStreak(returned time.Duration, onGrid bool) {
	switch {
	case onGrid:
		b.streak = max(b.streak, 0) + 1
	case b.testFrames > 0:
		// The grid may only have slipped since it was last proved. The next swaps will tell.
		b.grid.refresh, b.streak = returned, 1
	default:
		b.streak = min(b.streak, 0) - 1
	}
}

// followQueue works out the soonest that a swap can be shown, if each before it took a
// refresh. Frames that must still be waiting when it returns show how deep the queue is.
func (b *blind) followQueue(submitted, returned time.Duration) {
	period := time.Duration(b.grid.period)
	soonest := max(submitted-period/8, b.soonestShown+period/2)
	b.soonestShown = b.grid.after(min(soonest, returned+maxQueue*period))
	waiting := int((b.soonestShown - returned + period*3/4) / period)
	b.queue = min(max(b.queue, waiting), maxQueue)
}
