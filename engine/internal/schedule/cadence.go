package schedule

import (
	"slices"
	"time"
)

const (
	// window is how many frames the evidence for slowing down spans.
	window = 32
	// lateFrames in a window slow the cadence. Fewer are spikes, and one frame
	// in eight is about where hitches look worse than a lower rate.
	lateFrames = 4
	// minEvidence frames are enough to tell a grid from variable refresh.
	minEvidence = 16
	// longestHold is a little over the period of 15 Hz. A frame that takes
	// longer is a stall, which no bearable cadence would absorb.
	longestHold = 70 * time.Millisecond

	// headroom is the share of a faster cadence's time that frames must fit in
	// before it is tried. The gap to 1 is the hysteresis.
	headroom = 0.9
	// patience is how long they must fit.
	patience = time.Second
	// probation is how long a faster cadence must last to count as a success.
	// Each failure doubles the patience, up to maxFailures times: part of the
	// cost, such as a compositor's, cannot be measured.
	probation   = 3 * time.Second
	maxFailures = 5
	// relief is the fall in cost, from that of a failed try, which is worth
	// trying again for with no extra patience.
	relief = 0.7
)

// frameCost is what a frame's work took. gpu is 0 if it was not waited for.
type frameCost struct {
	cpu, gpu time.Duration
	Work
}

// needs returns the fewest refreshes, up to the divisor it ran at, that a frame
// like this one would fit in. A shorter frame would have run fewer steps. A
// driver that queues lets the GPU work while the CPU starts the next frame.
func (c frameCost) needs(divisor int, period time.Duration, queued bool) int {
	for k := 1; k < divisor; k++ {
		cpu := c.cpu
		if c.Steps > 0 {
			spared := c.Steps - (c.Steps*k+divisor-1)/divisor
			cpu -= c.StepTime * time.Duration(spared) / time.Duration(c.Steps)
		}
		total := cpu + c.gpu
		if queued {
			total = max(cpu, c.gpu)
		}
		if float64(total) < headroom*float64(k)*float64(period) {
			return k
		}
	}
	return divisor
}

// cadence chooses the divisor. It slows down on evidence of late frames, which
// takes in costs that the CPU cannot see, and speeds up on measured room.
type cadence struct {
	divisor int // 0 means 1

	recent [window]int // the refreshes that each frame took; 0 if no whole number
	seen   int

	calm     calmSpell
	waited   time.Duration // the calm spells at this divisor, in all
	sinceTry time.Duration // since it last sped up; 0 if that is no longer in question
	tryCost  time.Duration // the mean cost that it sped up on
	failures int
}

// A calmSpell is a run of frames that would have fitted a faster cadence.
type calmSpell struct {
	length, cost time.Duration
	frames       int
	needs        int  // the most refreshes that any of them needed
	forgiven     bool // one that did not fit has been overlooked
}

func (c *cadence) observe(took, period time.Duration, cost frameCost, queued bool) {
	c.divisor = max(c.divisor, 1)
	if c.sinceTry > 0 {
		if c.sinceTry += took; c.sinceTry > probation {
			c.sinceTry, c.failures = 0, 0
		}
	}
	if slower := c.lateness(took, period, cost.cpu); slower > c.divisor {
		if c.sinceTry > 0 {
			c.sinceTry, c.failures = 0, min(c.failures+1, maxFailures)
		}
		c.change(slower)
	} else if c.divisor > 1 {
		c.seekRoom(took, cost.cpu+cost.gpu, cost.needs(c.divisor, period, queued))
	}
}

func (c *cadence) change(divisor int) {
	c.divisor, c.seen, c.calm, c.waited = divisor, 0, calmSpell{}, 0
}

// lateness notes a frame, and returns the divisor that would have absorbed the
// window's late frames, or 0 if they give no reason to change.
func (c *cadence) lateness(took, period, cost time.Duration) int {
	refreshes := int((took + period/2) / period)
	if offGrid := (took - time.Duration(refreshes)*period).Abs() > period/4; offGrid || took > longestHold {
		refreshes = 0
	}
	c.recent[c.seen%window] = refreshes
	c.seen++
	if refreshes <= c.divisor || c.seen < minEvidence {
		return 0
	}
	sorted := c.recent
	frames := sorted[:min(c.seen, window)]
	slices.Sort(frames)
	// Under variable refresh about half of the frames are off the grid, and so
	// are the short ones that follow long ones behind a queue.
	short, long := frames[len(frames)/8], frames[len(frames)-lateFrames]
	if short == 0 {
		return 0
	}
	// Cheap frames that are all equally late are steady as they are. The display
	// may just be slower than it claims.
	if short == long && cost < time.Duration(c.divisor)*period {
		return 0
	}
	return long
}

func (c *cadence) seekRoom(took, cost time.Duration, needs int) {
	s := &c.calm
	if needs == c.divisor {
		if s.forgiven = !s.forgiven; !s.forgiven {
			*s = calmSpell{}
		}
		return
	}
	s.length, s.cost, s.frames, s.needs = s.length+took, s.cost+cost, s.frames+1, max(s.needs, needs)
	if s.length < patience {
		return
	}
	mean := s.cost / time.Duration(s.frames)
	if c.waited += s.length; c.waited >= patience<<c.failures || float64(mean) < relief*float64(c.tryCost) {
		c.sinceTry, c.tryCost = 1, mean
		c.change(s.needs)
	}
	*s = calmSpell{}
}
