package schedule

import "time"

// This file decides whether a frame is aimed, and how. aim.go works the aim out.

const (
	// With no reports, frames are aimed once they last heavyLoad more than a
	// refresh on average, and until that falls to lightLoad.
	heavyLoad, lightLoad = 0.2, 0.05
	// A grid that only swaps have shown is tested this often. A test shows a few
	// frames at the full rate, so it is rarer under a cadence that was asked for. After
	// whole seconds, a wrong rate such as 60 for 59 would be back in step, and pass.
	testEvery, testCadenceEvery = 4 * time.Second, 60300 * time.Millisecond
)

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
		return !capped && (asked || s.strained || d.blind.queueAbsorbs())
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
	if s.clock.began-s.display.blind.provedAt > inFlight*period {
		return false // These frames have not shown that they fall on the grid.
	}
	if s.steps.done > 1 && s.steps.took > period && s.frame.Raw > period*3/2 {
		return true // Steps that are owed are making frames late, which owes more.
	}
	if s.load <= heavyLoad {
		return false
	}
	costly := s.cpu.high()+s.steps.took+s.gpu.cost.high() > period
	return costly || s.follower.pacedError > period/16
}

// testsGrid reports whether the next frame must run free, to test a grid that the
// loop's own sleeps have hidden for too long.
func (s *Schedule) testsGrid(now time.Duration) bool {
	d := &s.display
	switch {
	case d.source() == FromReports:
		// Under variable refresh it is the top rate that is hidden, if it is what limits frames.
		limited := d.grid() == nil && s.options.Cadence <= 1 && s.cpu.high()+s.step.high()+s.gpu.cost.high() < d.period()
		return limited && now-d.reports.topTestedAt > testEvery
	case d.source() == FromClock:
		return false
	case s.options.Cadence <= 1 && s.strained:
		return d.blind.needsTest(now, 2*testEvery) // Under load, a test's frames are uneven.
	case s.options.Cadence <= 1:
		return d.blind.needsTest(now, testEvery)
	}
	// Frames that cannot fill the queue would learn nothing, and break the cadence.
	if d.blind.queue > 0 && s.cpu.typical()+s.step.typical() > d.period()*9/10 {
		return false
	}
	if d.blind.doubted() {
		return d.blind.needsTest(now, testEvery/2)
	}
	return d.blind.needsTest(now, testCadenceEvery)
}
