package timing_test

import (
	"math"
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

func TestNoChatterOnAStepBoundary(t *testing.T) {
	for _, pair := range [][2]time.Duration{{16_500_000, 16_833_333}, {16_833_333, 16_500_000}, {16_500_000, 16_833_000}} {
		f := newFeed(timing.Config{Refresh: timing.Hz(60)})
		for i := range 3600 {
			if got := f.after(pair[i%2]); got.Steps != 1 {
				t.Fatalf("%v: frame %d is %+v", pair, i, got)
			}
		}
	}
}

func TestOnlyTheDoubleStepsThatAreNeeded(t *testing.T) {
	for seed := range 8 {
		r := newRig(timing.Config{Refresh: timing.Hz(59 + seed%2)}, headless.Config{Refresh: ntsc, Noise: 300 * us, Seed: uint64(seed)})
		counts := map[int]int{}
		for _, s := range r.run(10 * time.Minute) {
			counts[s.Steps]++
		}
		if len(counts) != 2 || counts[2] < 35 || counts[2] > 37 {
			t.Errorf("seed %d: frames by their steps are %v", seed, counts)
		}
	}
}

func TestWholeRatiosStepEvenly(t *testing.T) {
	for _, c := range []struct {
		stepHz, hz    int
		speed         timing.Speed
		frames, steps int // the pattern
	}{
		{60, 60, timing.Speed{}, 1, 1},
		{60, 120, timing.Speed{}, 2, 1},
		{60, 240, timing.Speed{}, 4, 1},
		{20, 60, timing.Speed{}, 3, 1},
		{240, 60, timing.Speed{}, 1, 4},
		{60, 60, timing.Speed{Num: 1, Den: 3}, 3, 1},
		{60, 60, timing.Speed{Num: 3, Den: 1}, 1, 3},
	} {
		for seed := range 10 {
			r := newRig(timing.Config{StepRate: timing.Hz(c.stepHz), Refresh: timing.Hz(c.hz)}, headless.Config{Refresh: timing.Hz(c.hz), Noise: 150 * us, Seed: uint64(seed)})
			if err := r.SetSpeed(c.speed); err != nil {
				t.Fatal(err)
			}
			f := r.frames(5000)
			for i := range len(f) - c.frames {
				if got := f[i : i+c.frames].steps(); got != c.steps {
					t.Errorf("%+v, seed %d: %d steps from frame %d", c, seed, got, i)
					break
				}
			}
		}
	}
}

func TestLockSpeed(t *testing.T) {
	for _, c := range []struct {
		stepHz  int
		refresh timing.Rate
		perStep int // refreshes
		steps   int // in as many refreshes
	}{{60, ntsc, 1, 1}, {30, ntsc, 2, 1}, {20, ntsc, 3, 1}, {120, ntsc, 1, 2}, {60, timing.Rate{Num: 1207, Den: 10}, 2, 1}} {
		reported := timing.Hz(int(c.refresh.Float() + 0.5))
		r := newRig(timing.Config{StepRate: timing.Hz(c.stepHz), Refresh: reported, LockSpeed: true}, headless.Config{Refresh: c.refresh, Noise: 200 * us})
		r.frames(100)
		r.window.Sleep(time.Second + 7*ms) // a stall leaves alpha anywhere
		r.frames(3)
		f := r.frames(6000)
		for i, s := range f[:len(f)-c.perStep] {
			beats := s.Alpha * float64(c.perStep)
			if f[i:i+c.perStep].steps() != c.steps || math.Abs(beats-math.Round(beats)) > 1e-6 {
				t.Fatalf("%+v: frame %d is %+v", c, i, s)
			}
		}
	}
}

func TestLockSpeedKeepsRealTimeAtOtherRatios(t *testing.T) {
	for _, hz := range []int{59, 75, 144} {
		f := newFeed(timing.Config{Refresh: timing.Hz(hz), LockSpeed: true})
		if f.even(timing.Hz(hz), 100*hz); f.steps != 6000 {
			t.Errorf("%d Hz: %d steps in 100 s", hz, f.steps)
		}
	}
}

func TestNoQuantize(t *testing.T) {
	r := newRig(timing.Config{Refresh: timing.Hz(60), NoQuantize: true}, headless.Config{Noise: 300 * us})
	r.SetRefresh(timing.Hz(59))
	for _, s := range r.frames(300) {
		if s.Mode != timing.Raw || s.Delta != s.Raw || s.Refreshes != 0 {
			t.Fatalf("got %+v", s)
		}
	}
	if _, _, ok := r.NextRefresh(r.window.Now()); ok || r.Stats().Owed != 0 {
		t.Errorf("a refresh is predicted: %v; stats are %+v", ok, r.Stats())
	}
}
