package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// What the keys cycle through.
var (
	stepRates = []timing.Rate{timing.Hz(5), timing.Hz(10), timing.Hz(24), timing.Hz(30), timing.Hz(50), timing.Hz(60), timing.Hz(144), timing.Hz(240)}
	noises    = []time.Duration{0, time.Millisecond / 2, 3 * time.Millisecond / 2, 3 * time.Millisecond}
	loads     = []time.Duration{0, 4 * time.Millisecond, 8 * time.Millisecond, 16 * time.Millisecond, 24 * time.Millisecond}
)

// comparison runs the three lanes. The engine's step length never changes, so to
// offer other rates, and the wrong ways of using them, the lanes are little
// engines of their own, built from package timing and run once a frame.
type comparison struct {
	rate        timing.Rate
	noise, load int // indexes of the lists above
	lanes       [3]lane

	// The lanes share a pacer, which reads the clock with the added noise. An aimed
	// frame has no use for it, since its time does not come from that reading.
	pacer  *timing.Pacer
	random *rand.Rand
	clock  time.Duration // the true reading
	read   time.Duration // the last noisy one

	stats engine.Stats
}

func (c *comparison) Start(t *engine.Tick) (err error) {
	c.random = rand.New(rand.NewPCG(t.Rand.Uint64(), 0))
	c.lanes[1].blends, c.lanes[2].blends = true, true
	if c.pacer, err = timing.NewPacer(timing.Config{}); err != nil {
		return err
	}
	return c.setRate(c.rate)
}

// nextRate returns the rate in the list that is some places above the present one.
func (c *comparison) nextRate(places int) timing.Rate {
	i, listed := slices.BinarySearchFunc(stepRates, c.rate, func(a, b timing.Rate) int { return cmp.Compare(a.Float(), b.Float()) })
	if !listed && places > 0 {
		i--
	}
	return stepRates[min(max(i+places, 0), len(stepRates)-1)]
}

func (c *comparison) setRate(rate timing.Rate) error {
	c.rate = rate
	for i := range c.lanes {
		if err := c.lanes[i].setRate(rate, c.lanes[2].shown); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) Update(u *engine.Update) {
	pressed := func(key platform.Control) int { return u.Input.Control(key).Presses }
	if by := pressed(platform.KeyUp) - pressed(platform.KeyDown); by != 0 {
		u.Fail(c.setRate(c.nextRate(by)))
	}
	c.noise = (c.noise + pressed(platform.KeyN)) % len(noises)
	c.load = (c.load + pressed(platform.KeyL)) % len(loads)
	if pressed(platform.KeyEscape) > 0 {
		u.Quit()
	}

	c.judge(u.Stats())
	c.follow(u.Stats())
	// A thread wakes late, never early.
	c.clock += c.stats.Frame.Raw
	c.read = max(c.read, c.clock+time.Duration(c.random.Float64()*float64(noises[c.noise])))
	frame := c.pacer.Frame(timing.Reading(c.read))
	if c.stats.Aimed {
		frame.Delta = u.Delta
	}
	if speed := c.stats.Speed.Float(); !c.stats.Paused && frame.Delta > 0 {
		raw := min(frame.Raw, timing.DefaultStallLimit)
		for i, delta := range [...]time.Duration{raw, raw, frame.Delta} {
			c.lanes[i].advance(time.Duration(float64(delta) * speed))
		}
	}
	for i := range c.lanes {
		c.lanes[i].note(c.stats.Frames)
	}
	if load := loads[c.load]; load > 0 {
		time.Sleep(load*3/4 + time.Duration(c.random.Int64N(int64(load/2)))) // as if the frame were heavy
	}
}

// judge compares each lane with the screen, if another frame has been reported.
func (c *comparison) judge(s engine.Stats) {
	from, to := c.stats.Shown, s.Shown
	if s.Paused || from.Frame == 0 || to.Frame <= from.Frame || s.Frames-from.Frame >= plotFrames {
		return
	}
	for i := range c.lanes {
		c.lanes[i].judge(from.Frame, to.Frame, speed*s.Speed.Float()*(to.At-from.At).Seconds())
	}
}

// follow tells the lanes' pacer what the engine tells its own.
func (c *comparison) follow(s engine.Stats) {
	if s.Timing.Reported != c.stats.Timing.Reported {
		c.pacer.SetRefresh(s.Timing.Reported)
	}
	if s.Cadence > 1 && s.Cadence != c.stats.Cadence {
		c.pacer.SetCadence(s.Cadence)
	} else if s.Cadence == 1 && c.stats.Cadence > 1 {
		c.pacer.SetCadence(0)
	}
	c.stats = s
}
