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
	// With no reports, frames are aimed once they last heavyLoad more than a
	// refresh on average, and until that falls to lightLoad.
	heavyLoad, lightLoad = 0.2, 0.05
	// A grid that only swaps have shown is tested this often. A test shows a few
	// frames at the full rate, so it is rarer under a cadence that was asked for.
	testEvery, testCadenceEvery = 4 * time.Second, time.Minute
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

// aims reports whether the next frame should be aimed.
func (s *Schedule) aims() bool {
	o, d := &s.options, &s.display
	if !o.Vsync || s.config.Timing.NoQuantize || s.steps.overloaded || s.clock.began < d.misledUntil {
		return false
	}
	asked := o.LowLatency || o.Cadence > 1
	switch d.source() {
	case FromReports:
		// Under variable refresh, aiming costs more frames than it is worth.
		return d.grid() != nil || asked
	case FromSwaps:
		// The pacer is the better judge of unseen misses, so it is left in charge
		// unless there is something to gain. A test would break a cap.
		capped := o.Cap.Period() > d.period()
		return !capped && (asked || s.strained || d.blind.cushioned())
	}
	return false
}

// careful reports whether aimed frames should allow for high costs, and be held back
// to match. Otherwise they are only aimed at the refresh that is most likely.
func (s *Schedule) careful() bool {
	o := &s.options
	return o.LowLatency || o.Cadence > 1 || o.Cadence == 0 && (s.strained || s.display.source() == FromReports)
}

// underStrain reports whether frames have been too slow for the display, and aiming
// would help. Cheap frames that are all equally slow are even as they are: the
// display may just be slower than it seems.
func (s *Schedule) underStrain() bool {
	if s.strained && s.wasAimed {
		return s.load > lightLoad
	}
	period := s.display.period()
	if s.clock.began-s.display.blind.upheld > inFlight*period {
		return false // These frames have not shown that they fall on the grid.
	}
	owing := s.steps.done > 1 && s.steps.took > period && s.frame.Raw > period*3/2
	costly := s.cpu.high()+s.steps.took+s.gpu.cost.high() > period
	return owing || s.load > heavyLoad && (costly || s.follower.pacedError > period/16)
}

// testsGrid reports whether the next frame must run free, to test a grid that the
// loop's own sleeps have hidden for too long.
func (s *Schedule) testsGrid(now time.Duration) bool {
	d := &s.display
	switch {
	case d.source() == FromReports:
		// Under variable refresh it is the top rate that is hidden, if it is what limits frames.
		limited := d.grid() == nil && s.options.Cadence <= 1 && s.cpu.high()+s.step.high()+s.gpu.cost.high() < d.period()
		return limited && now%testEvery < 2*d.period()
	case d.source() == FromClock:
		return false
	case s.options.Cadence <= 1 && s.strained:
		return d.blind.stale(now, 2*testEvery) // Under load, a test's frames are uneven.
	case s.options.Cadence <= 1:
		return d.blind.stale(now, testEvery)
	}
	// Frames that cannot fill the queue would learn nothing, and break the cadence.
	hopeless := d.blind.queue > 0 && s.cpu.typical()+s.step.typical() > d.period()*9/10
	return !hopeless && d.blind.stale(now, testCadenceEvery)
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
	work := s.work(target, cost)
	a.target, a.skips = target, target > earliest+period/2
	if a.careful || d.replaces && !testing {
		a.swap = s.holdUntil(target, last)
	}

	switch {
	case drains:
		a.start = target - work - period*3/4 // An early swap shows whether there is a queue.
	case o.LowLatency && !testing:
		// Spikes are no reason to give up a refresh, but frequent ones are reason to start early.
		cost.cpu, cost.gpu = max(cost.cpu, s.cpu.frequentSpike()), max(cost.gpu, s.gpu.cost.frequentSpike())
		a.start = target - s.work(target, cost) - d.deadline.lead - max(s.margin(), startMargin)
	case a.swap != 0 && (a.skips || o.Cadence > 1):
		a.start = a.swap - work // Time to spare is better spent before the poll.
		if d.queues {
			a.start += period / 4 // Work is a high estimate, and the next frame can start early.
		}
	default:
		a.start = target - work - (maxQueue+1)*max(period, work) // No queue is deeper than that.
	}

	// A deadline that is too long is worth correcting only while it costs something.
	costsARefresh := !d.queues && target-period > max(now+work, earliest-period/2)
	if o.LowLatency || costsARefresh || d.deadline.slack > 0 {
		d.deadline.ease(now)
	}
	return a
}

// earliest returns the soonest that the next frame may appear, whatever it costs,
// if the frame before it appears at last.
func (s *Schedule) earliest(last time.Duration, testing bool) time.Duration {
	o, period := &s.options, s.display.period()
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
