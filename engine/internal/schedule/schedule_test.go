package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

const ms = time.Millisecond

// A rig is a schedule on a virtual display, with no game.
type rig struct {
	*schedule.Schedule
	window *headless.Window
	// step, if set, is called for each step, and reports whether it could run.
	step  func() bool
	ticks int
}

// newRig gives the schedule the window that wrap returns, if that is set.
func newRig(t testing.TB, display headless.Config, o schedule.Options, wrap func(*headless.Window) platform.Window) *rig {
	t.Helper()
	virtual, err := headless.New(display)
	if err != nil {
		t.Fatal(err)
	}
	var w platform.Window = virtual
	if wrap != nil {
		w = wrap(virtual)
	}
	s, err := schedule.New(schedule.Config{Window: w, GPU: schedule.GPUOf(virtual.GPU()), Timing: timing.Config{Counter: w.Counter(), StepRate: timing.Hz(60)}})
	if err != nil {
		t.Fatal(err)
	}
	o.Vsync = true
	s.Observe(w.State())
	s.Configure(o)
	return &rig{Schedule: s, window: virtual}
}

// frame runs a frame, and returns the game time that it shows, in steps.
func (r *rig) frame() float64 {
	r.Begin()
	r.Polled()
	r.window.Poll(platform.Poll{})
	for r.NextStep() && (r.step == nil || r.step()) {
		r.ticks++
		r.StepDone(0, false)
	}
	shows := float64(r.ticks) + r.Alpha()
	r.Drawn()
	r.window.GPU().Submit()
	r.Present(true)
	return shows
}

func (r *rig) frames(n int) {
	for range n {
		r.frame()
	}
}

func between(low, high time.Duration) func(int) time.Duration {
	random := rand.New(rand.NewPCG(1, 1))
	return func(int) time.Duration { return low + time.Duration(random.Int64N(int64(high-low))) }
}

func TestStepTimesAreEvenAndTrueToTheScreen(t *testing.T) {
	for _, hz := range []int{50, 60, 144} {
		period := timing.Hz(hz).Period()
		display := headless.Config{Refresh: timing.Hz(hz), Queue: 1, Reports: true, Cost: between(period/2, period*3/2)}
		r := newRig(t, display, schedule.Options{LowLatency: true}, nil)
		r.frames(200)
		next, last := r.NextStepTime(), timing.Reading(0)
		r.step = func() bool {
			if last = r.StepTime(); time.Duration(last-next).Abs() > 2 {
				t.Fatalf("%d Hz: a step is at %d, and was expected at %d", hz, last, next)
			}
			next = last + timing.Reading(timing.Hz(60).Period())
			return true
		}
		r.frames(5)
		far := 0
		for range 1000 {
			shows := r.frame()
			seen := last + timing.Reading((shows-float64(r.ticks))*1e9/60)
			if time.Duration(r.window.Shown()-seen).Abs() > period/4 {
				far++
			}
		}
		if far > 10 {
			t.Errorf("%d Hz: %d frames of 1,000 did not appear when their steps were said to", hz, far)
		}
	}
}

func TestAStepThatCannotRunHoldsThePicture(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		r := newRig(t, headless.Config{Refresh: timing.Hz(hz)}, schedule.Options{}, nil)
		r.frames(21)
		ticks, last := r.ticks, 0.0
		r.step = func() bool { return false }
		for range 20 {
			shows := r.frame()
			if shows < last || shows > float64(ticks+1) {
				t.Fatalf("%d Hz: the picture went from %v to %v", hz, last, shows)
			}
			last = shows
		}
		r.step = nil
		if moved := (r.frame() - float64(ticks+1)) * float64(hz) / 60; moved < 0.99 || moved > 1.01 {
			t.Errorf("%d Hz: the next frame moved on by %v refreshes from the end of the last step", hz, moved)
		}
	}
}

// coarse has a clock of 10 MHz that wraps in under two seconds.
type coarse struct{ *headless.Window }

func (coarse) Counter() timing.Counter { return timing.Counter{Frequency: 1e7, Bits: 24} }
func (w coarse) Now() timing.Reading   { return w.Window.Now() / 100 % (1 << 24) }

func (w coarse) Presented() []platform.Presentation {
	news := w.Window.Presented()
	for i := range news {
		news[i].At = news[i].At / 100 % (1 << 24)
	}
	return news
}

func TestAClockThatWraps(t *testing.T) {
	wrap := func(w *headless.Window) platform.Window { return coarse{w} }
	r := newRig(t, headless.Config{Queue: 1, Reports: true, Cost: between(ms, 2*ms)}, schedule.Options{LowLatency: true}, wrap)
	r.frames(1200)
	if f := r.Figures(); !f.Aimed || f.Late > 2 || f.Timing.Dropped > 0 || f.Shown.Latency > 4*ms || r.ticks < 1198 || r.ticks > 1201 {
		t.Errorf("after %d steps: %+v", r.ticks, f)
	}
}

// eachWay calls f with a warm rig for each way in which frames are timed.
func eachWay(t testing.TB, f func(name string, r *rig)) {
	for _, reports := range []bool{true, false} {
		for _, way := range []struct {
			name    string
			display headless.Config
			options schedule.Options
		}{
			{"light", headless.Config{Queue: 1, Cost: between(ms, 3*ms)}, schedule.Options{}},
			{"hovering", headless.Config{Cost: between(14*ms, 19*ms)}, schedule.Options{}},
			{"low-latency", headless.Config{Queue: 1, Cost: between(ms, 3*ms)}, schedule.Options{LowLatency: true}},
			{"variable", headless.Config{Sync: headless.SyncVariable, Cost: between(17*ms, 25*ms)}, schedule.Options{}},
		} {
			way.display.Reports, way.display.GPUCost, way.display.Noise = reports, between(ms, 2*ms), ms/10
			r := newRig(t, way.display, way.options, nil)
			r.frames(300)
			f(fmt.Sprintf("%s,reports=%v", way.name, reports), r)
		}
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	eachWay(t, func(name string, r *rig) {
		if allocs := testing.AllocsPerRun(2, func() { r.frames(600) }); allocs != 0 {
			t.Errorf("%s: 600 frames allocate %v times", name, allocs)
		}
	})
}

// BenchmarkFrame includes the virtual display's own work.
func BenchmarkFrame(b *testing.B) {
	eachWay(b, func(name string, r *rig) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.frame()
			}
		})
	})
}
