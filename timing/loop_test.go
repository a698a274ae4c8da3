package timing_test

import (
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// These are the promises that a loop builds on when it times its own frames.

func TestLockedFromTheFirstFrame(t *testing.T) {
	for seed := range 60 {
		random := seeded(seed)
		display := headless.Config{Refresh: ntsc, Noise: 300 * us, Seed: uint64(seed)}
		if seed%3 == 0 {
			display.Queue = seed / 3 % 4
			display.Cost = func(int) time.Duration { return 3 * ms }
		} else {
			display.Cost = func(int) time.Duration { return between(random, ms, 14, 19) }
		}
		r := newRig(timing.Config{Refresh: timing.Hz(59 + seed%2)}, display)
		if f := r.frames(2000); f.locked() < 1 || ppm(r.Stats(), ntsc) > 20 {
			t.Errorf("seed %d: locked for %v of the frames, and %+v", seed, f.locked(), r.Stats())
		}
	}
}

func TestCadence(t *testing.T) {
	for _, reported := range []timing.Rate{timing.Hz(60), {}} {
		cost := 2 * ms
		r := newRig(timing.Config{Refresh: reported}, headless.Config{Refresh: ntsc, Noise: 300 * us, Cost: func(int) time.Duration { return cost }})
		r.frames(300)
		for _, k := range []int{2, 0, 3, 2, 0} {
			r.SetCadence(k)
			want := max(k, 1)
			cost = time.Duration(want-1)*ntsc.Period() + 2*ms
			for i, s := range r.frames(300) {
				if s.Refreshes != want {
					t.Fatalf("cadence %d: frame %d is %+v", k, i, s)
				}
			}
			if s := r.Stats(); s.Missed != 0 || ppm(s, ntsc) > 20 {
				t.Errorf("cadence %d: %+v", k, s)
			}
		}
	}
}

func TestCadenceGuidesTheSurvey(t *testing.T) {
	f := newFeed(timing.Config{})
	f.SetCadence(2)
	if got := f.even(timing.Hz(30), 60); got.Refreshes != 2 || ppm(f.Stats(), timing.Hz(60)) > 1 || f.Stats().Missed != 0 {
		t.Errorf("got %+v and %+v", got, f.Stats())
	}
}

func TestACadenceThatIsNotKeptGainsOnlyItsLead(t *testing.T) {
	f := newFeed(timing.Config{Refresh: timing.Hz(60)})
	f.SetCadence(2)
	if f.even(timing.Hz(60), 600); f.steps != 601 {
		t.Errorf("%d steps in 10 s", f.steps)
	}
}

func TestNextRefresh(t *testing.T) {
	if _, _, ok := must(timing.NewPacer(timing.Config{Refresh: timing.Hz(60)})).NextRefresh(0); ok {
		t.Error("a refresh is predicted before the first frame")
	}
	for seed := range 10 {
		random := seeded(seed)
		r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: ntsc, Noise: 300 * us, Seed: uint64(seed)})
		r.frames(120)
		for i := range 1000 {
			r.window.Sleep(busyWakes(random)())
			r.Frame(r.window.Now())
			r.window.Sleep(between(random, ms, 0, 8) + time.Duration(i%2)*ntsc.Period()) // the frame's work
			now := r.window.Now()
			wait, period, ok := r.NextRefresh(now)
			r.window.Swap()
			off := wait - time.Duration(r.window.Shown()-now)
			off -= off.Round(ntsc.Period()) // a swap at the very refresh may catch either
			if !ok || wait <= 0 || wait > period+150*us || off.Abs() > 150*us || (period-ntsc.Period()).Abs() > 3*us {
				t.Fatalf("seed %d, frame %d: %v off, with period %v, %v", seed, i, off, period, ok)
			}
		}
	}
}

func TestLocksAgainWhenVsyncReturns(t *testing.T) {
	for seed := range 20 {
		random := seeded(seed)
		r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: ntsc, Noise: 300 * us, Seed: uint64(seed), Cost: func(int) time.Duration { return between(random, ms, 4, 6) }})
		for _, want := range []timing.Mode{timing.Free, timing.Locked, timing.Free, timing.Locked} {
			settings := r.window.Settings()
			settings.NoVsync = want == timing.Free
			if err := r.window.Apply(settings); err != nil {
				t.Fatal(err)
			}
			r.run(time.Second)
			if _, _, ok := r.NextRefresh(r.window.Now()); r.Stats().Mode != want || ok != (want == timing.Locked) {
				t.Errorf("seed %d: want %v after a second, got %+v", seed, want, r.Stats())
			}
		}
	}
}

func TestCappedFramesKeepSpeed(t *testing.T) {
	for _, fps := range []int{30, 45, 59, 60, 61, 100, 250, 1000} {
		f, random := newFeed(timing.Config{Refresh: timing.Hz(60)}), seeded(fps)
		for i := 1; i <= 20*fps; i++ {
			deadline := time.Duration(i) * time.Second / time.Duration(fps)
			f.after(deadline + between(random, us, 0, 100) - time.Duration(f.now))
		}
		if f.steps < 1199 || f.steps > 1200 {
			t.Errorf("capped at %d: %d steps in 20 s", fps, f.steps)
		}
	}
}

func TestGapsLeaveThePeriodUnharmed(t *testing.T) {
	random := seeded(1)
	r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: ntsc, Noise: 300 * us})
	r.run(10 * time.Second)
	for i := range 100 {
		if i%2 == 0 {
			r.Skip()
		}
		r.window.Sleep(between(random, ms, 300, 5000)) // and the frame starts off the grid
		if f := r.frames(100); f.locked() < 1 || ppm(r.Stats(), ntsc) > 20 || r.Stats().Missed != 0 {
			t.Fatalf("gap %d: locked for %v of the frames, and %+v", i, f.locked(), r.Stats())
		}
	}
}
