package schedule

import (
	"time"

	"github.com/isotick/isotick/platform"
)

const (
	// fullCredit good observations in a row earn a belief, and each bad one takes
	// away half of that.
	fullCredit = 8
	// Reports have stopped when a swap goes unreported for both of these.
	silentSwaps, silentTime = 2 * maxQueue, 100 * time.Millisecond
	// clockSlack is how far a report may lie in the future, or before its swap. A
	// system may give the time at which the picture is due to start.
	clockSlack = 2 * time.Millisecond
)

// A credit keeps the score of a belief, which is held from a full score until an empty one.
type credit struct {
	score int
	held  bool
}

func (c *credit) note(good bool) {
	if good {
		c.score = min(c.score+1, fullCredit)
	} else {
		c.score = max(c.score-fullCredit/2, 0)
	}
	c.held = c.score == fullCredit || c.held && c.score > 0
}

// reports is what has been made of the system's reports of when frames were shown.
type reports struct {
	before uint64 // the window's swaps before this run's first

	sane   credit // they agree with the clock and with the swaps
	onGrid credit // they fall on the refreshes of the period that they state
	grid   grid
	latest uint64        // the last swap that was reported sanely
	shown  time.Duration // when the last of those was shown

	top         time.Duration // the shortest period under variable refresh, or 0 if no frame waits
	topTestedAt time.Duration // when a frame last ran free to measure that
}

func (r *reports) believed() bool { return r.sane.held }

// read takes in the latest reports. gpu is as for settle.
func (d *display) read(news []platform.Presentation, clock *clock, gpu time.Duration) {
	r, now := &d.reports, clock.now()
	for _, p := range news {
		at := clock.instant(p.At)
		switch f := d.find(p.Swap - r.before); {
		case p.Swap == 0:
			if !p.Discarded && (now-at).Abs() < silentTime {
				d.blind.refine(at, p.Period)
			}
		case f == nil:
			r.sane.note(false)
		case f.number <= r.latest: // This is a repeat.
		case !p.Discarded && (at < f.submitted-clockSlack || at > now+clockSlack || at <= r.shown):
			r.sane.note(false)
		default:
			d.accept(f, p, at, gpu)
		}
	}
}

// checkSilence ends the belief in reports if they have stopped coming.
func (d *display) checkSilence(clock *clock) {
	r := &d.reports
	if d.count-r.latest <= silentSwaps {
		return
	}
	if f := d.find(r.latest + 1); f == nil || clock.now()-f.submitted > silentTime {
		r.sane = credit{}
	}
}

// accept takes in a report that could be true.
func (d *display) accept(f *swap, p platform.Presentation, at, gpu time.Duration) {
	r := &d.reports
	r.sane.note(true)
	if !p.Discarded {
		r.checkGrid(at, p.Period)
		d.fillGap(f.number, at)
		// A frame that had to wait shows the top rate of a display that has no grid.
		// One that came far sooner without waiting shows that rate to be wrong.
		gap, waited := at-r.shown, at-f.ready > d.deadline.lead+startMargin
		if f.number == r.latest+1 && waited && isRefreshPeriod(gap) {
			r.top = gap
		} else if gap < r.top/2 {
			r.top = 0
		}
		r.shown = at
	}
	r.latest = f.number
	if !r.believed() {
		f.target = 0 // It was not aimed by these reports, so it cannot test them.
	}
	d.settle(f, at, p.Discarded, gpu)
}

// fillGap settles the swaps that were passed over on the way to a report, as they are
// by a system that tells only of its latest frame, if there was a refresh for each
// and none to spare.
func (d *display) fillGap(number uint64, at time.Duration) {
	r := &d.reports
	gap, period := number-r.latest, time.Duration(r.grid.period)
	if !r.onGrid.held || d.replaces || gap > inFlight || refreshesIn(at-r.shown, period) != int(gap) {
		return
	}
	for back := uint64(1); back < gap; back++ {
		if f := d.find(number - back); f != nil {
			f.shown, f.known, f.inferred = at-time.Duration(back)*period, true, false
		}
	}
}

func (r *reports) checkGrid(at, period time.Duration) {
	fits := r.grid.hasPeriod(period) && isRefreshPeriod(period) && r.grid.confirm(at)
	r.onGrid.note(fits)
	if !fits && !r.onGrid.held && isRefreshPeriod(period) {
		r.grid = newGrid(at, period)
	}
}
