package audio_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/score"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

const rate = score.Rate

// formula is a source that computes each sample from its number.
type formula struct {
	at, length int
	value      func(i int) [2]float64
}

func (f *formula) Stream(samples [][2]float64) (n int, ok bool) {
	for ; n < len(samples) && f.at < f.length; n, f.at = n+1, f.at+1 {
		samples[n] = f.value(f.at)
	}
	return n, n > 0
}

func (*formula) Err() error { return nil }

func load(t testing.TB, name string, length int, value func(int) [2]float64) *audio.Sound {
	s, err := audio.LoadSource(name, rate, &formula{length: length, value: value})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// clickMiddle is the sample of a click's peak.
const clickMiddle = 8

// click is a short pulse in the left channel.
func click(t testing.TB, name string) *audio.Sound {
	return load(t, name, 2*clickMiddle, func(i int) [2]float64 {
		return [2]float64{(1 - math.Cos(math.Pi*float64(i)/clickMiddle)) / 4}
	})
}

// A ruler is 20 s of sound, in the right channel, whose level gives its position.
const rulerLength, rulerScale = 20 * rate, 1 << 21

func rulerSample(i int) [2]float64 { return [2]float64{0, float64(i) / rulerScale} }

func ruler(t testing.TB) *audio.Sound {
	s, err := audio.StreamSource("ruler", rate, func() (audio.Source, error) {
		return &formula{length: rulerLength, value: rulerSample}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// An ear finds the clicks in a stream, and reads the ruler at each.
type ear struct {
	heard  int       // samples
	clicks []float64 // where each began
	marks  []float64 // the ruler's position then
	mark   float64   // and now

	sum, moment, peak, peakMark float64
}

func (e *ear) hear(samples [][2]float32) {
	for i, s := range samples {
		if level := float64(s[0]); level > 1e-3 {
			e.sum, e.moment = e.sum+level, e.moment+level*float64(e.heard+i)
			if level > e.peak {
				e.peak, e.peakMark = level, float64(s[1])*rulerScale-clickMiddle
			}
		} else if e.sum > 0 {
			if e.peak > 0.02 {
				e.clicks, e.marks = append(e.clicks, e.moment/e.sum-clickMiddle), append(e.marks, e.peakMark)
			}
			e.sum, e.moment, e.peak = 0, 0, 0
		}
	}
	e.heard += len(samples)
	e.mark = float64(samples[len(samples)-1][1]) * rulerScale
}

// A device is a global system that stands for a sound card on the virtual clock.
// It asks for each buffer at the time that a real one would, so it sees only the
// commands that have been sent by then.
type device struct {
	ear
	ppm   float64       // how fast its clock is
	noise time.Duration // the mean lateness of its requests
	delay time.Duration // zero means the default

	port    *plug.Port
	offset  time.Duration // the schedule's, as of the last frame
	output  *score.Output
	random  *rand.Rand
	asking  time.Duration // the time of the request in progress, or 0
	samples [480][2]float32
}

// deviceAhead is how long before it is heard a buffer is asked for.
const deviceAhead = 32 * time.Millisecond

func (d *device) Start(t *engine.Tick) error {
	d.port, d.random = plug.Of(t), rand.New(rand.NewPCG(1, 1))
	d.delay = cmp.Or(d.delay, audio.DefaultDelay)
	d.output, _ = score.Of(t).Listen(func() timing.Reading {
		if d.asking > 0 {
			return timing.Reading(d.asking)
		}
		return d.port.Clock.Now()
	}, d.delay)
	d.port.Listen(d)
	return nil
}

func (*device) Stepped(*listen.Step)        {}
func (*device) Jumped(listen.Jump)          {}
func (d *device) Advanced(pace listen.Pace) { d.offset = pace.Offset }

// timeOf returns when one of the device's samples is heard.
func (d *device) timeOf(sample float64) time.Duration {
	return deviceAhead + time.Duration(sample/rate/(1+d.ppm/1e6)*float64(time.Second))
}

func (d *device) catchUp() {
	for {
		due := d.timeOf(float64(d.heard)) - deviceAhead
		if due > time.Duration(d.port.Clock.Now()) {
			d.asking = 0
			return
		}
		d.asking = 1 + due + time.Duration(d.random.ExpFloat64()*float64(d.noise))
		d.output.Fill(d.samples[:], deviceAhead)
		d.hear(d.samples[:])
	}
}

func (d *device) Update(*engine.Update) { d.catchUp() }
func (d *device) Step(*engine.Tick)     { d.catchUp() }

// script is a system made of functions.
type script struct {
	start, step func(*engine.Tick)
	update      func(*engine.Update)
}

func (*script) State(*engine.State) {}

func (s *script) Start(t *engine.Tick) error {
	if s.start != nil {
		s.start(t)
	}
	return nil
}

func (s *script) Step(t *engine.Tick) {
	if s.step != nil {
		s.step(t)
	}
}

func (s *script) Update(u *engine.Update) {
	if s.update != nil {
		s.update(u)
	}
}

// A rig is a game on the virtual display, in which any warning fails the test.
type rig struct {
	*engine.Loop
	t      testing.TB
	window *headless.Window
}

func newRig(t testing.TB, display headless.Config, c engine.Config, systems ...engine.System) rig {
	t.Helper()
	window, err := headless.New(display)
	if err != nil {
		t.Fatal(err)
	}
	if c.Warn == nil {
		c.Warn = func(err error) { t.Error("warning:", err) }
	}
	loop, err := engine.New(window, nil, c, systems...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = loop.Close() })
	return rig{loop, t, window}
}

func (r rig) runUntil(d time.Duration) {
	r.t.Helper()
	for time.Duration(r.window.Now()) < d {
		if !r.Frame() {
			r.t.Fatal("the run ended: ", r.Close())
		}
	}
}

func global(systems ...engine.System) engine.Config { return engine.Config{Global: systems} }
