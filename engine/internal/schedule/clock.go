package schedule

import (
	"cmp"
	"math"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A clock gives instants as the time since the run's first frame, as the pacer counts
// it, which neither wraps nor runs backward. Every instant in this package is on it.
type clock struct {
	window  platform.Window
	counter timing.Counter
	reading timing.Reading // when the latest frame began, by the window
	began   time.Duration  // the same instant, on this clock
}

func (c *clock) now() time.Duration {
	return c.began + max(c.counter.Duration(c.reading, c.window.Now()), 0)
}

// readingAt returns what the window's clock reads at an instant.
func (c *clock) readingAt(t time.Duration) timing.Reading {
	perSecond := float64(cmp.Or(c.counter.Frequency, uint64(time.Second)))
	return c.reading + timing.Reading(int64(math.Floor(float64(t-c.began)*(perSecond/float64(time.Second))+0.5)))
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
