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
)

// display is the swap chain and the monitor behind it.
type display struct {
	sync    Sync
	queue   int
	origin  time.Duration // the time of refresh number 0
	period  float64       // ns; refreshes are counted from origin, so rounding never adds up
	frames  int
	history [maxQueue + 1]time.Duration // when the latest frames are shown, as a ring
}

func (d *display) setRate(r timing.Rate) {
	d.origin = d.shown(0)
	d.period = float64(time.Second) * float64(r.Den) / float64(r.Num)
}

// shown returns when the frame that is age frames older than the latest appears.
func (d *display) shown(age int) time.Duration {
	if age >= d.frames {
		return 0
	}
	return d.history[(d.frames-1-age)%len(d.history)]
}

// submit takes a frame, and returns the time from which the swap may return.
func (d *display) submit(now time.Duration, vsync bool) time.Duration {
	at, blocks := now, vsync && d.sync != SyncOff
	switch {
	case blocks && d.sync == SyncVariable:
		at = max(now, d.shown(0)+time.Duration(math.Round(d.period)))
	case blocks:
		at = d.refreshAfter(max(now, d.shown(0)))
	}
	d.history[d.frames%len(d.history)] = at
	d.frames++
	if !blocks {
		return now
	}
	return d.shown(d.queue)
}

func (d *display) refreshAfter(t time.Duration) time.Duration {
	for n := math.Floor(float64(t-d.origin) / d.period); ; n++ {
		if at := d.origin + time.Duration(math.Round(n*d.period)); at > t {
			return at
		}
	}
}
