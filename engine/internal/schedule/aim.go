package schedule

import (
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// startMargin is how much earlier than its costs require a frame starts in
	// low-latency mode, for a late wake-up and an error in the grid.
	startMargin = time.Millisecond
	// holdMargin is how long after the last chance of an earlier refresh a held
	// frame is swapped. It covers an error in the grid.
	holdMargin = 400 * time.Microsecond
	// spareLead is allowed beyond a deadline that has been found, where a queue
	// makes that cheap. The true one may be longer than any miss has shown yet.
	spareLead = 2 * deadlineStep
)

// An aim is the plan for one aimed frame.
type aim struct {
	target time.Duration // when it is to appear; 0 if the frame is not aimed
	start  time.Duration // its work must not begin sooner
	swap   time.Duration // it must not be swapped sooner
	// careful is set if it allows for high costs, and is kept from appearing early.
	careful bool
	// skips is set if costs make it leave out a refresh.
	skips bool
}

// takeAim picks the first refresh that the next frame will make, and says when
// to start it and when to swap it. A frame that tests the display is not held back.
func (s *Schedule) takeAim(now time.Duration, testing bool) aim {
	o, d := &s.options, &s.display
	period, last := d.period(), d.lastShown()
	if !s.everAimed {
		// Time that is still owed is played, and not hidden in the offset.
		s.everAimed, s.offset = true, min(last-s.played(), last+s.frameLength()-now)
	}
	a := aim{careful: !testing && s.careful()}
	cost := estimate{s.cpu.typical(), s.step.typical(), s.gpu.cost.typical()}
	if a.careful {
		cost = estimate{s.cpu.high(), s.step.high(), s.gpu.cost.high()}
	}

	earliest := s.earliest(last, testing)
	// Without reports nothing shows how many frames are queued. So low latency
	// begins by waiting for as many as there may be.
	drains := d.source() == FromSwaps && o.LowLatency && !d.blind.drained
	if drains {
		d.blind.drained, earliest = true, earliest+(maxQueue-1)*period
	}
	target, fits := s.firstTarget(now, earliest, cost, maxFrameCost+s.frameLength())
	if !fits {
		// The steps that are owed need one long frame. Shorter ones would each owe more.
		cost.step = s.step.typical()
		target, _ = s.firstTarget(now, earliest, cost, s.longestFrame())
	}
	a.target, a.skips = target, target > earliest+period/2
	if a.careful || d.replaces && !testing {
		a.swap = s.holdUntil(target, last)
	}
	a.start = s.startAt(a, cost)
	if drains {
		a.start -= period / 2 // An early swap shows whether there is a queue.
	}

	// A deadline that is too long is worth correcting only while it costs something.
	costsARefresh := !d.queues && target-period > max(now+s.work(target, cost), earliest-period/2)
	if o.LowLatency || costsARefresh || d.deadline.slack > 0 {
		d.deadline.tryShorter(now)
	}
	// A frame that starts at once tests such a deadline for nothing: if that still holds,
	// the frame appears when it was aimed. Only low latency starts frames too late for this.
	if o.LowLatency && costsARefresh && now-d.deadline.probedAt > testEvery/2 {
		a.start, d.deadline.probedAt = now, now
	}
	return a
}

// earliest returns the soonest that the next frame may appear, whatever it costs,
// if the frame before it appears at last.
func (s *Schedule) earliest(last time.Duration, testing bool) time.Duration {
	o, period := &s.options, s.display.period()
	if testing && s.display.showsAtOnce() && o.Cap.IsZero() {
		return max(s.drawn(), last) // Nothing will hold this frame back.
	}
	earliest := s.drawn() + period
	if o.Cadence > 1 && !testing {
		earliest = s.drawn() + time.Duration(o.Cadence)*period
	}
	if !s.display.replaces { // Otherwise a frame that is late is best replaced.
		earliest = max(earliest, last+period)
	}
	if interval := o.Cap.Period(); interval > period {
		if !s.wasAimed {
			s.limiter.next = s.drawn()
		}
		earliest = max(earliest, s.limiter.take(earliest, interval))
	}
	return earliest
}

// startAt returns the instant before which a frame's work must not begin.
func (s *Schedule) startAt(a aim, cost estimate) time.Duration {
	d, period := &s.display, s.display.period()
	if s.options.LowLatency && a.careful {
		// Spikes are no reason to give up a refresh, but frequent ones are reason to start early.
		cost.cpu, cost.gpu = max(cost.cpu, s.cpu.frequentSpike()), max(cost.gpu, s.gpu.cost.frequentSpike())
		return a.target - s.work(a.target, cost) - d.deadline.lead - max(s.margin(), startMargin)
	}
	work := s.work(a.target, cost)
	// Without reports, nothing else keeps a busy GPU fed, and any wait would leave it idle.
	gpuBound := d.source() == FromSwaps && d.queues && cost.gpu > period
	if a.swap == 0 || s.options.Cadence <= 1 && (!a.skips || gpuBound) {
		return a.target - work - (maxQueue+1)*max(period, work) // No queue is deeper than that.
	}
	// A frame that will be held has time to spare, which is better spent before the
	// poll. Behind a queue it can run a little past the hold at no cost.
	if d.queues {
		return a.swap - work + period/4
	}
	return a.swap - work
}

// holdUntil returns the instant before which a frame must not be swapped, if it is
// not to appear before target. It is 0 if the frame before it, which appears at
// last, holds it back. A swap interval would do this, but not every driver heeds one.
func (s *Schedule) holdUntil(target, last time.Duration) time.Duration {
	d := &s.display
	period := d.period()
	switch {
	case d.grid() == nil:
		return target - d.deadline.lead
	case !d.replaces && target < last+period*3/2:
		return 0
	case d.source() == FromSwaps:
		return target - period - d.deadline.least() + period/4 // A grid that is out of sight drifts.
	}
	return target - period - d.deadline.least() + min(holdMargin, period/4)
}

// margin returns how long before the deadline a frame is planned to be ready.
func (s *Schedule) margin() time.Duration {
	switch d := &s.display; {
	case d.grid() == nil:
		return startMargin / 2 // There is no wait for a refresh to absorb a slow frame.
	case d.source() == FromSwaps && d.blind.queue > 0:
		return d.period() * 3 / 10 // Nothing would show that a frame missed a deadline.
	case d.queues && !s.options.LowLatency:
		return min(d.deadline.lead, spareLead)
	}
	return 0
}

// work returns how long the CPU and then the GPU take over a frame that is aimed at target.
func (s *Schedule) work(target time.Duration, cost estimate) time.Duration {
	work := cost.cpu + cost.gpu
	if !s.paused {
		work += time.Duration(s.timeline.stepsIn(s.aimedFrame(target).Delta)) * cost.step
	}
	return work
}

// firstTarget returns the first instant, from earliest on, at which a frame that
// starts now can appear. A later one owes more steps, which may put it off again.
// If it is not found within the limit, the steps are left out and fits is false.
func (s *Schedule) firstTarget(now, earliest time.Duration, cost estimate, limit time.Duration) (target time.Duration, fits bool) {
	d := &s.display
	margin := s.margin()
	gpuDone := s.gpu.free(d, cost.gpu) + cost.gpu
	first := d.appears(max(now+cost.cpu+cost.gpu, gpuDone)+margin, earliest)
	for target = first; ; {
		next := d.appears(now+s.work(target, cost)+margin, earliest)
		switch {
		case next <= target:
			return target, true
		case next-s.drawn() > limit:
			return first, false
		}
		target = next
	}
}

// aimedFrame returns the time that brings the game to the target: whole refreshes,
// since a constant offset cannot be seen and every correction can.
func (s *Schedule) aimedFrame(target time.Duration) timing.Frame {
	gap, g := target-s.drawn(), s.display.grid()
	if g == nil {
		return timing.Frame{Mode: timing.Free, Delta: gap}
	}
	period := time.Duration(g.period)
	refreshes := max(refreshesIn(gap, period), 1)
	whole := time.Duration(math.Ceil(float64(refreshes) * g.period))
	return timing.Frame{Mode: timing.Locked, Refreshes: refreshes, Delta: whole + steer(gap-whole, period/5)}
}
