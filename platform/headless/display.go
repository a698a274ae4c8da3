package headless

import (
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

// Sync is how a display takes frames.
type Sync uint8

// The kinds of display.
const (
	// SyncFixed shows frames on a fixed grid of refreshes: ordinary vsync.
	SyncFixed Sync = iota
	// SyncVariable shows a frame when it is ready, but no sooner than one
	// refresh period after the last: G-Sync or FreeSync.
	SyncVariable
	// SyncOff shows every frame at once: a driver that ignores vsync.
	SyncOff
	// SyncMailbox shows the newest finished frame at each refresh, and discards
	// older ones. Swaps never wait for the display.
	SyncMailbox
)

// A frame is what became of one swap.
type frame struct {
	gpu       time.Duration // how long the GPU worked on it
	finished  time.Duration // when it was both drawn and swapped
	shown     time.Duration
	period    time.Duration // of the grid that it was shown on, or 0
	discarded bool
}

// display is the swap chain and the monitor behind it.
type display struct {
	sync     Sync
	queue    int
	deadline time.Duration
	origin   time.Duration // the time of refresh number 0
	period   float64       // ns; refreshes are counted from origin, so rounding never adds up
	frames   int
	history  [4 * maxQueue]frame // the latest frames, as a ring
}

func (d *display) setRate(r timing.Rate) {
	d.origin = d.back(0).shown
	d.period = float64(time.Second) * float64(r.Den) / float64(r.Num)
}

// back returns the frame that is age frames older than the latest. It is zero if
// there have not been so many.
func (d *display) back(age int) *frame {
	return &d.history[uint(d.frames-1-age)%uint(len(d.history))]
}

// submit takes a frame, and returns the time from which the swap may return.
func (d *display) submit(f frame, vsync bool) time.Duration {
	last, period := d.back(0), time.Duration(d.period+0.5)
	sync := d.sync
	if !vsync {
		sync = SyncOff
	}
	switch sync {
	case SyncFixed:
		f.shown, f.period = d.refreshAfter(max(f.finished+d.deadline, last.shown)), period
	case SyncVariable:
		f.shown = max(f.finished, last.shown+period)
	case SyncOff:
		f.shown = f.finished
	case SyncMailbox:
		f.shown, f.period = d.refreshAfter(f.finished+d.deadline), period
		if f.shown == last.shown {
			last.discarded = true
		}
	}
	d.frames++
	*d.back(0) = f
	if sync == SyncOff || sync == SyncMailbox {
		return last.finished // no driver lets the CPU run further ahead of the GPU
	}
	return d.back(d.queue).shown
}

func (d *display) refreshAfter(t time.Duration) time.Duration {
	for n := math.Floor(float64(t-d.origin) / d.period); ; n++ {
		if at := d.origin + time.Duration(math.Floor(n*d.period+0.5)); at > t {
			return at
		}
	}
}
