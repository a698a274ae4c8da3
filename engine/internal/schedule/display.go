package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// maxQueue is the most frames that wait to be shown: drivers queue three at
	// most, and a compositor adds one.
	maxQueue = 4
	// inFlight is how many of the latest frames may be on their way to the screen.
	inFlight = 2 * maxQueue
	// swapHistory is how many swaps are remembered, for reports that come late.
	swapHistory = 64
	// A frame goes astray if it appears away from its target, and its costs do not
	// explain that. If more than maxAstray of them do, the model is wrong in some way
	// that it cannot see, and is not used for misledPenalty.
	maxAstray, misledPenalty = 0.5, 8 * time.Second
)

// A Source is where the schedule's knowledge of the display comes from.
type Source uint8

// The sources, from the weakest.
const (
	FromClock   Source = iota // only the times at which frames begin
	FromSwaps                 // swaps that waited for a refresh
	FromReports               // the system's reports of each frame
)

// A swap is the record of one frame that was presented.
type swap struct {
	number    uint64        // from 1
	frame     uint64        // from 0
	polled    time.Duration // when it read its input
	rendered  time.Duration // when the GPU was given it
	gpuStart  time.Duration // when the GPU probably began it
	gpuEnd    time.Duration // and finished it
	submitted time.Duration // when the swap was called
	returned  time.Duration // when that call returned
	ready     time.Duration // when it was probably both submitted and finished
	measured  bool          // the GPU was waited for, so ready is sure
	target    time.Duration // when it was meant to appear; 0 unless it was aimed with care

	shown     time.Duration // when it appeared, or until that is known, when it should
	known     bool
	discarded bool
	inferred  bool // it is known from a swap that waited, and not from a report
}

// A display is the one model of the screen and the driver in front of it.
type display struct {
	nominal timing.Rate // the rate that the window states, or 60 Hz
	reports reports
	blind   blind
	vsync   vsync

	deadline deadline
	// queues is set if the last frame shown left its swap well before that.
	queues bool
	// replaces is set once a frame has been discarded. A later frame can then
	// take an earlier one's place, so that none holds the next back.
	replaces bool

	swaps [swapHistory]swap // a ring
	count uint64

	latest ShownFrame
	late   int // frames that appeared later than they were aimed
	// unexplained is set when a frame was late and unmeasured GPU work may be why.
	unexplained bool
	astray      float64       // the share of recent aimed frames that appeared unaccountably
	misledUntil time.Duration // no frame is aimed before then
}

// back returns the swap that is age swaps older than the latest.
func (d *display) back(age int) *swap { return &d.swaps[(d.count-uint64(age))%swapHistory] }

// find returns the record of a swap, or nil if there is none.
func (d *display) find(number uint64) *swap {
	if f := &d.swaps[number%swapHistory]; number > 0 && f.number == number {
		return f
	}
	return nil
}

func (d *display) source() Source {
	switch {
	case d.reports.believed():
		return FromReports
	case d.blind.known:
		return FromSwaps
	}
	return FromClock
}

// grid returns the refreshes, or nil if they are unknown or follow no grid.
func (d *display) grid() *grid {
	switch {
	case d.reports.believed() && d.reports.onGrid.held:
		return &d.reports.grid
	case !d.reports.believed() && d.blind.known:
		return &d.blind.grid
	}
	return nil
}

// period returns the shortest time between two frames, as far as is known.
func (d *display) period() time.Duration {
	if g := d.grid(); g != nil {
		return time.Duration(g.period)
	}
	if top := d.reports.top; top > 0 && d.reports.believed() {
		return min(top, d.nominal.Period())
	}
	return d.nominal.Period()
}

// showsAtOnce reports whether frames appear as soon as they are ready, as they do
// where vsync is ignored.
func (d *display) showsAtOnce() bool {
	return d.reports.believed() && d.grid() == nil && d.reports.top == 0
}

// appears returns when a frame that is ready at the given instant is shown, if it
// may not be before notBefore.
func (d *display) appears(ready, notBefore time.Duration) time.Duration {
	if g := d.grid(); g != nil {
		return g.after(max(ready+d.deadline.lead, notBefore-time.Duration(g.period/2)))
	}
	return max(ready+d.deadline.lead, notBefore)
}

// lastShown predicts when the latest swap is shown, from the last whose fate is known.
func (d *display) lastShown() time.Duration {
	age := 0
	for age < inFlight && !d.back(age).known {
		age++
	}
	shown, gap := d.back(age).shown, d.period()
	if d.replaces || d.showsAtOnce() {
		gap = 0
	}
	for age--; age >= 0; age-- {
		f := d.back(age)
		shown = d.appears(f.ready, shown+gap)
		f.shown = shown
	}
	return shown
}

// add starts the record of a swap whose picture has just been rendered.
func (d *display) add(frame uint64, polled, rendered time.Duration) *swap {
	d.count++
	*d.back(0) = swap{number: d.count, frame: frame, polled: polled, rendered: rendered, gpuStart: rendered, gpuEnd: rendered, submitted: rendered, ready: rendered}
	return d.back(0)
}

// settle records what became of a frame, and learns from it. gpu is the most that
// the GPU may have taken, or negative if nothing measures it.
func (d *display) settle(f *swap, shown time.Duration, discarded bool, gpu time.Duration) {
	f.known, f.discarded, f.inferred = true, discarded, false
	if discarded && !d.replaces {
		// The frames in flight were aimed for a queue, so their fates say nothing of the deadline.
		for age := range inFlight {
			d.back(age).target = 0
		}
	}
	if discarded {
		d.replaces, f.shown = true, max(f.shown, f.ready)
	} else {
		f.shown, d.latest = shown, ShownFrame{f.frame, shown, shown - f.polled}
		d.deadline.met(shown-f.ready, shown-f.submitted, shown)
		d.queues = f.returned < shown-d.period()/2
	}
	if f.target == 0 {
		return
	}
	d.astray -= d.astray / 32
	if d.judge(f, gpu) {
		d.astray += 1.0 / 32
	}
	if d.astray > maxAstray {
		d.astray, d.misledUntil, d.deadline = 0, f.target+misledPenalty, deadline{}
	}
}

// judge compares an aimed frame's fate with its target, and moves the deadline by
// it. It reports whether the frame appeared at a time that its costs do not explain.
func (d *display) judge(f *swap, gpu time.Duration) (astray bool) {
	tolerance := d.period() / 4
	if !f.discarded && f.shown <= f.target+tolerance {
		return f.shown < f.target-tolerance
	}

	d.late++
	ready := f.ready
	if !f.measured {
		ready = max(f.submitted, f.gpuStart+gpu)
	}
	before := d.find(f.number - 1)
	heldBack := before != nil && !d.replaces && before.shown > f.target-d.period()+tolerance
	switch {
	case heldBack || ready+d.deadline.lead > f.target:
		return false
	case gpu < 0 && !f.measured:
		d.unexplained = true
	default:
		// Without reports, a thread that wakes a refresh late looks like a miss. So
		// the deadline is kept too short to cost a light game its frame rate.
		longest := d.period() / 2
		if d.source() == FromReports {
			longest = 2 * d.period()
		}
		d.deadline.missed(f.target-ready, f.target, d.period(), longest)
	}
	return true
}
