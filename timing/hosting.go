package timing

import (
	"math"
	"time"
)

// This file has the parts of Pacer.Frame, for a loop that decides more by itself.

// Evidence says what the pacer knows of the display. onGrid is whether the last frame began at the refresh
// at which it was expected. believed is whether reports make sense, and counted whether they also show
// the refreshes, which they do not under variable refresh.
func (p *Pacer) Evidence() (onGrid, believed, counted bool) {
	l, locked := &p.quantizer.lock, p.quantizer.mode == Locked
	return locked && l.lastPunctual && l.grid.anchored, p.reports.plausible.held, locked && p.reports.showGrid()
}

// Coast declares that the loop's own sleep, and not the display, decides when the next
// frame begins. The pacer then keeps its grid as it is, and learns nothing from that frame.
func (p *Pacer) Coast() { p.coast = true }

// Measure is the first of the three parts of [Pacer.Frame], for a loop that chooses a
// frame's time by itself or acts between its steps. It reads the clock, and proposes the
// frame's time and how much to drop. The loop may change both, and passes them to [Pacer.Issue].
func (p *Pacer) Measure(now Reading) (f Frame, dropped time.Duration) {
	b := &p.books
	raw, forward := p.clock.Lap(now)
	f.Raw = min(raw, math.MaxInt64-b.Elapsed)
	b.Elapsed += f.Raw
	p.frames++
	p.reports.begin(p.frames, b.Elapsed)

	switch limit := p.config.StallLimit; {
	case !forward:
		b.BackJumps++
		dropped = p.interrupt(&f, 0)
	case p.skip:
		dropped = p.interrupt(&f, 0)
	case f.Raw > limit && p.quantizer.isStall(f.Raw-limit):
		b.Stalls++
		dropped = p.interrupt(&f, limit)
	case p.quantizer.mode == Raw:
		f.Delta = min(f.Raw, limit)
	default:
		p.quantize(&f)
	}
	f.Mode = p.quantizer.mode
	return f, dropped
}

// Issue enters a frame in the books, and returns the real time that [Pacer.Play] is to be
// given for it. That is f.Delta, unless the pacer is paused or [Config.LockSpeed] holds.
// It may change f.Delta a little, so that steps come evenly.
func (p *Pacer) Issue(f *Frame, dropped time.Duration) (play time.Duration) {
	b, a, g := &p.books, &p.accumulator, &p.quantizer.lock.grid
	cadence := p.quantizer.hints.cadence
	if !p.skip && dropped == 0 {
		missed, _ := p.misses.Add(f.Refreshes, max(cadence, p.lastDeclared)+max(p.ahead-p.lastAhead, 0))
		b.Missed += missed
	}
	p.skip, p.lastDeclared, p.lastAhead, play = false, cadence, p.ahead, f.Delta
	if pattern, found := findPattern(a.step, g.period); found && f.Refreshes > 0 && dropped == 0 && !p.paused {
		if p.config.LockSpeed {
			play = pattern.wholeParts(a, f.Refreshes)
		} else if nudged := f.Delta + pattern.nudge(g, a, f.Refreshes); !p.coast && nudged >= 0 && nudged <= p.config.StallLimit {
			f.Delta, play = nudged, nudged
		}
	}
	p.coast = false
	b.Issued += f.Delta
	b.Dropped += dropped
	if p.paused {
		return 0
	}
	return play
}

// Drop moves time from Issued to Dropped in the books, for steps that the loop could not afford to run.
func (p *Pacer) Drop(d time.Duration) {
	p.books.Issued -= d
	p.books.Dropped += d
}
