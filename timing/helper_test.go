package timing_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

const (
	ms = time.Millisecond
	us = time.Microsecond
)

var ntsc = timing.Rate{Num: 60000, Den: 1001}

// TestMain makes the property tests repeatable. The flag -rapid.seed=0 explores.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// between returns a random share of d, from low to high.
func between(r *rand.Rand, d time.Duration, low, high float64) time.Duration {
	return time.Duration(float64(d) * (low + (high-low)*r.Float64()))
}

// A feed gives a pacer deltas on a nanosecond clock.
type feed struct {
	*timing.Pacer
	now   timing.Reading
	steps int
}

func newFeed(c timing.Config) *feed {
	f := &feed{Pacer: must(timing.NewPacer(c))}
	f.Frame(0)
	return f
}

func (f *feed) after(d time.Duration) timing.Frame {
	f.now += timing.Reading(d)
	frame := f.Frame(f.now)
	f.steps += frame.Steps
	return frame
}

// even feeds n frames at an exact rate, and returns the last.
func (f *feed) even(rate timing.Rate, n int) (last timing.Frame) {
	at := func(i int) time.Duration { return time.Duration(int64(i) * 1e9 * rate.Den / rate.Num) }
	for i := range n {
		last = f.after(at(i+1) - at(i))
	}
	return last
}

// A rig runs a pacer on the virtual display.
type rig struct {
	*timing.Pacer
	window *headless.Window
	// late, if set, gives the extra time by which each swap is late to return.
	late func() time.Duration
}

func newRig(c timing.Config, display headless.Config) *rig {
	r := &rig{Pacer: must(timing.NewPacer(c)), window: must(headless.New(display))}
	r.frame()
	return r
}

// A shot is a frame, and the time from the appearance of the one before to its own.
type shot struct {
	timing.Frame
	shown time.Duration
}

func (r *rig) frame() shot {
	f, before := r.Frame(r.window.Now()), r.window.Shown()
	r.window.Swap()
	if r.late != nil {
		r.window.Sleep(r.late())
	}
	return shot{f, time.Duration(r.window.Shown() - before)}
}

func (r *rig) frames(n int) film {
	f := make(film, n)
	for i := range f {
		f[i] = r.frame()
	}
	return f
}

func (r *rig) run(d time.Duration) (f film) {
	for end := r.window.Now() + timing.Reading(d); r.window.Now() < end; {
		f = append(f, r.frame())
	}
	return f
}

// busyWakes imitates two cores shared with busy processes: now and then the
// thread waits out another's time slice.
func busyWakes(r *rand.Rand) func() time.Duration {
	return func() time.Duration {
		if r.Float64() < 0.06 {
			return between(r, ms, 2, 5)
		}
		return 0
	}
}

type film []shot

func (f film) mean(of func(shot) time.Duration) time.Duration {
	var sum time.Duration
	for _, s := range f {
		sum += of(s).Abs()
	}
	return sum / time.Duration(len(f))
}

// jitter is the animation error of the pacer, and rawJitter that of the clock.
func (f film) jitter() time.Duration {
	return f.mean(func(s shot) time.Duration { return s.Delta - s.shown })
}

func (f film) rawJitter() time.Duration {
	return f.mean(func(s shot) time.Duration { return s.Raw - s.shown })
}

// unforeseeable is the error of a pacer that knows exactly how long each earlier
// frame was shown, and issues that.
func (f film) unforeseeable() time.Duration {
	last := f[0].shown
	return f.mean(func(s shot) (change time.Duration) {
		change, last = s.shown-last, s.shown
		return change
	})
}

// locked returns the share of frames in mode Locked.
func (f film) locked() float64 {
	n := 0
	for _, s := range f {
		if s.Mode == timing.Locked {
			n++
		}
	}
	return float64(n) / float64(len(f))
}

func (f film) steps() (n int) {
	for _, s := range f {
		n += s.Steps
	}
	return n
}

// ppm returns how far the measured rate is from the true one.
func ppm(s timing.Stats, truth timing.Rate) float64 {
	return math.Abs(s.Measured/truth.Float()-1) * 1e6
}

func checkOwed(t *testing.T, s timing.Stats, limit time.Duration) {
	t.Helper()
	if s.Owed.Abs() > limit || s.Dropped != 0 {
		t.Errorf("owed %v and dropped %v; want at most %v owed and none dropped", s.Owed, s.Dropped, limit)
	}
}
