package schedule

import "time"

const (
	// This many frames must begin on the pacer's grid, after a wait for the driver, before
	// frames are aimed by it, and this many to end a test. One that does not undoes four.
	framesToFind, framesToConfirm, missPenalty = 56, 10, 4
	// maxTestFrames is how long a test may take: enough to fill a queue, and then confirm.
	maxTestFrames = 40
	// A hidden grid is tested after firstTest, and then at intervals that double up to
	// testEvery. A test shows frames at the full rate, so it is rarer under a cadence.
	// After whole seconds, a wrong rate such as 60 for 59 would be back in step, and pass.
	firstTest, testEvery, testCadenceEvery = time.Second, 4 * time.Second, 60300 * time.Millisecond
)

// sight is how well swaps show the refreshes, where there are no reports.
//
// A swap that waits returns at a refresh, which is how the pacer finds its grid. But behind
// a queue, a loop that sleeps never has to wait, and frames end where it puts them, whether
// the grid is right or not. The pacer then coasts. So now and then there is a test: a few
// frames run without sleeping, until their swaps wait again.
type sight struct {
	found  bool
	score  int  // of the frames that have shown the grid, in the search or the test
	waited bool // the last frame waited for the driver, and not by the loop's own choice

	drained    bool          // the queue has been let run empty since the grid was found
	fellBehind bool          // the last swap showed that its frame was queued behind a late one
	usualWait  time.Duration // the least that the driver has lately taken over a frame
	doubt      float64       // the share of recent frames whose swaps returned when they should not have
	seenAt     time.Duration // when the search or a test last ended
	trustedFor time.Duration
	testFrames int // the frames of the test in progress, or 0
}

// observe takes in whether the frame that begins now is on the pacer's grid.
func (g *sight) observe(onGrid bool, now time.Duration) {
	if g.found && g.testFrames == 0 {
		return
	}
	if g.score++; !onGrid || !g.waited {
		g.score = max(g.score-1-missPenalty, 0)
	}
	switch {
	case g.score >= framesToFind || g.found && g.score >= framesToConfirm:
		g.found, g.score, g.testFrames, g.doubt = true, 0, 0, 0
		g.seenAt, g.trustedFor = now, min(max(2*g.trustedFor, firstTest), testEvery)
	case g.testFrames >= maxTestFrames:
		*g = sight{}
	}
}

// testsGrid reports whether the next frame must run without sleeping, to bring the grid back in sight.
func (s *Schedule) testsGrid() bool {
	g, d := &s.sight, &s.display
	due := g.trustedFor
	if s.options.Cadence > 1 && g.doubt < 1.0/3 {
		due = testCadenceEvery
	}
	hidden := g.found && (d.queues || due != testCadenceEvery)
	// Frames that cannot fill the queue would learn nothing.
	if g.testFrames > 0 || hidden && s.clock.began-g.seenAt > due && s.cpuWork(d.period, likely)+d.deadline.lead < d.period*3/4 {
		g.testFrames++
	}
	return g.testFrames > 0
}

// learnFromSwap takes in a frame that spent inDriver in rendering and swapping, without reports.
func (s *Schedule) learnFromSwap(f *swap, inDriver time.Duration) {
	g, d := &s.sight, &s.display
	if !g.found || f.target == 0 {
		g.waited, g.drained = s.wait == 0 && !s.aim.held && inDriver > shortestWait, false
		return
	}
	wasBehind, slack := g.fellBehind, d.period/4
	g.fellBehind = false
	switch lastedUntilShown := f.returned > f.shown-slack/2; {
	case f.returned < f.shown-slack:
		d.queues = true
	case !d.queues:
		// Without reports, a thread that wakes a refresh late looks like a miss. So the
		// deadline is kept too short to cost a light game its frame rate.
		d.settle(f, d.nearest(f.returned), d.period/2)
	case !lastedUntilShown || f.submitted > f.shown-slack:
	case wasBehind:
		d.queues = false // The frame before it was surely shown, so it waited for itself.
	default:
		// It waited for the frame before it, which must have been late.
		d.settle(f, d.nearest(f.returned)+d.period, d.period/2)
		g.fellBehind = true
	}
	waitedBefore, longWait := g.waited, inDriver > g.usualWait+d.period/8
	g.waited = longWait || !d.queues
	if g.testFrames == 0 {
		g.usualWait = min(g.usualWait+d.period/1024, inDriver)
		if g.doubt -= g.doubt / 8; d.queues && longWait || !d.queues && (f.returned-f.shown).Abs() > slack {
			g.doubt += 1.0 / 8
		}
	}
	if d.queues && (g.testFrames == 0 || !g.waited || !waitedBefore) {
		s.pacer.Coast()
	}
}
