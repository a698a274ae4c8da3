package schedule

import (
	"cmp"
	"math"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A clock gives instants as the time since the run's first frame, which neither
// wraps nor runs backward. Every instant in this package is on it.
type clock struct {
	window  platform.Window
	counter timing.Counter
	watch   timing.Stopwatch
	reading timing.Reading // when the latest frame began, by the window
	began   time.Duration  // the same instant, on this clock
}

// lap begins a frame, and returns the length of the last one. If the window's
// clock has jumped back, it returns 0 and false.
func (c *clock) lap() (length time.Duration, forward bool) {
	c.reading = c.window.Now()
	length, forward = c.watch.Lap(c.reading)
	c.began = c.watch.Balance()
	return length, forward
}

func (c *clock) now() time.Duration { return max(c.instant(c.window.Now()), c.began) }

func (c *clock) instant(r timing.Reading) time.Duration {
	return c.began + c.counter.Duration(c.reading, r)
}

// readingAt is the inverse of instant.
func (c *clock) readingAt(t time.Duration) timing.Reading {
	perSecond := float64(cmp.Or(c.counter.Frequency, uint64(time.Second)))
	return c.reading + timing.Reading(int64(math.Round((t-c.began).Seconds()*perSecond)))
}

// sleepUntil returns how long it asked to sleep, which is 0 if t has passed.
func (c *clock) sleepUntil(t time.Duration) time.Duration {
	if t <= c.began {
		return 0 // There is no need to read the clock.
	}
	d := max(t-c.now(), 0)
	if d > 0 {
		c.window.Sleep(d)
	}
	return d
}
