package schedule

import (
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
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
)

// A swap is the record of one frame that was presented.
type swap struct {
	number uint64 // from 1
	frame  uint64 // as Figures.Frames counts them
	paced  uint64 // as the pacer does, which sees no untimed frame

	polled    time.Duration // when it read its input
	rendered  time.Duration // when the GPU was given it
	gpuEnd    time.Duration // when the GPU probably finished it
	measured  bool          // the GPU was waited for, so that is sure
	submitted time.Duration // when the swap was called
	returned  time.Duration // when the driver let the loop go on
	target    time.Duration // the refresh that it was aimed at, or 0

	shown    time.Duration // when it appeared, or until that is known, when it should
	reported time.Duration // when the system says that it did, or 0
}

func (f *swap) ready() time.Duration { return max(f.submitted, f.gpuEnd) }

// A display follows frames on their way to the screen. The refreshes are the pacer's.
type display struct {
	nominal timing.Rate // the rate that the window states, or 60 Hz
	// report is the system's latest. On Windows that is of a refresh which is tied to no frame.
	report   timing.Presentation
	believed bool // reports of frames make sense
	// The grid is known if onGrid is set, and from reports of frames if told is. Otherwise the period is the nominal one.
	onGrid, told    bool
	period, refresh time.Duration

	deadline deadline
	queues   bool // swaps return before their own frame is shown

	swaps       [swapHistory]swap // a ring
	count       uint64
	settled     uint64 // the latest swap of which it is known when it was shown
	swapsBefore uint64 // the window's swaps before this run's first

	news   []listen.Report // the reports that have come in since this frame began
	latest listen.Report
	late   int // frames that appeared later than they were aimed
}

// back returns the swap that is age swaps older than the latest.
func (d *display) back(age int) *swap { return &d.swaps[(d.count-uint64(age))%swapHistory] }

// unsettled returns how many of the latest swaps have a fate that must be predicted.
func (d *display) unsettled() int { return int(min(d.count-d.settled, inFlight)) }

// after returns the first refresh that is later than t. With no grid, that is t itself.
func (d *display) after(t time.Duration) time.Duration {
	if !d.onGrid {
		return t
	}
	return d.refresh + time.Duration(math.Floor(float64(t-d.refresh)/float64(d.period))+1)*d.period
}

// nearest returns the refresh that is nearest to t.
func (d *display) nearest(t time.Duration) time.Duration {
	if !d.onGrid {
		return t
	}
	return d.after(t - d.period/2)
}

// predict works out when the GPU finishes each frame in flight, if each costs it gpu,
// and when each is shown. It returns the latest.
func (d *display) predict(gpu time.Duration) *swap {
	for age := d.unsettled() - 1; age >= 0; age-- {
		f, before := d.back(age), d.back(age+1)
		if !f.measured {
			f.gpuEnd = max(f.rendered, min(before.gpuEnd, before.returned+maxQueue*gpu)) + gpu
		}
		f.shown = d.after(f.ready() + d.deadline.lead)
		if d.told && !d.queues {
			f.shown = d.nearest(f.returned)
		} else if d.onGrid {
			f.shown = max(f.shown, d.nearest(min(before.shown, f.returned+maxQueue*max(d.period, gpu))+d.period))
		}
	}
	return d.back(0)
}

// settle records when a frame was shown, and learns the deadline from it. longest bounds that.
func (d *display) settle(f *swap, shown, longest time.Duration) {
	before := &d.swaps[(f.number-1)%swapHistory]
	f.shown, d.settled = shown, f.number
	if f.target == 0 || !d.onGrid {
		return
	}
	if shown > f.target+d.period/2 {
		d.late++
	}
	// Unless the frame before it was in its way, it missed the refresh before its own.
	heldBack, leadThen := shown < before.shown+d.period*3/2, shown-d.period-f.ready()
	if heldBack || leadThen <= d.deadline.lead {
		d.deadline.met(shown - f.ready())
	} else {
		d.deadline.missed(leadThen, d.period/4, shown)
		d.deadline.lead = min(d.deadline.lead, longest)
	}
	f.gpuEnd = min(f.gpuEnd, shown-d.deadline.lead)
}
