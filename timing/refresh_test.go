package timing_test

import (
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

func TestRoundedReportForAnHour(t *testing.T) {
	const period = 16_680_289
	for _, reported := range []int{59, 60} {
		f := newFeed(timing.Config{Refresh: timing.Hz(reported)})
		for i := range int(time.Hour / period) {
			got, slack := f.after(period), us
			if i < 240 {
				slack = period / 40 // while the period is measured
			}
			if got.Refreshes != 1 || (got.Delta-period).Abs() > slack || f.Stats().Owed.Abs() > period {
				t.Fatalf("reported as %d, frame %d: %+v, with %v owed", reported, i, got, f.Stats().Owed)
			}
		}
	}
}

func TestWrongOrMissingReport(t *testing.T) {
	for _, c := range []struct{ hz, reported, wantHz int }{{60, 120, 120}, {120, 60, 120}, {60, 144, 60}, {75, 0, 75}, {75, -1, 75}, {75, 1e6, 75}} {
		f := newFeed(timing.Config{Refresh: timing.Hz(c.reported)})
		f.even(timing.Hz(c.hz), 10*c.hz)
		if s := f.Stats(); ppm(s, timing.Hz(c.wantHz)) > 1 || s.Reported != timing.Hz(c.reported) || f.steps < 599 || f.steps > 600 {
			t.Errorf("%+v: %d steps in 10 s, and %+v", c, f.steps, s)
		}
	}
}

func TestMonitorVanishesForTenFrames(t *testing.T) {
	r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: ntsc, Noise: 300 * us})
	r.frames(600)
	r.SetRefresh(timing.Rate{})
	f := r.frames(10)
	r.SetRefresh(timing.Hz(59))
	if f = append(f, r.frames(60)...); f.locked() < 1 || f.jitter() > us {
		t.Errorf("locked for %v of the frames, with an error of %v", f.locked(), f.jitter())
	}
}

func TestChangeOfMonitor(t *testing.T) {
	const never = time.Hour
	for seed := range 30 {
		random := seeded(seed)
		notice := []time.Duration{never, 0, between(random, ms, 0, 500)}[seed%3]
		r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: ntsc, Noise: 80 * us, Seed: uint64(seed), Cost: func(int) time.Duration {
			if random.Float64() < 0.01 {
				return between(random, ms, 7, 25)
			}
			return 1500 * us
		}})
		r.late = busyWakes(random)
		r.run(3 * time.Second)
		for _, hz := range []int{144, 75, 144, 60} {
			if err := r.window.SetRefresh(timing.Hz(hz)); err != nil {
				t.Fatal(err)
			}
			r.run(min(notice, time.Second))
			if notice != never {
				r.SetRefresh(timing.Hz(hz))
				r.run(time.Second - notice)
			}
			if s := r.Stats(); ppm(s, timing.Hz(hz)) > 2000 {
				t.Errorf("seed %d: a second after the move to %d Hz, %+v", seed, hz, s)
			}
			if f := r.run(2 * time.Second); f.locked() < 1 || f.steps() < 118 || f.steps() > 122 {
				t.Errorf("seed %d: at %d Hz, %d steps in 2 s, locked for %v of them", seed, hz, f.steps(), f.locked())
			}
			checkOwed(t, r.Stats(), 35*ms) // a miss may be waiting to be paid
		}
	}
}

func TestSpeedHoldsThroughUnannouncedChanges(t *testing.T) {
	f := newFeed(timing.Config{Refresh: timing.Hz(60)})
	for _, hz := range []int{60, 144, 60} {
		for range hz {
			f.after(timing.Hz(hz).Period())
			checkOwed(t, f.Stats(), 25*ms)
		}
		if s := f.Stats(); ppm(s, timing.Hz(hz)) > 1 {
			t.Errorf("after a second at %d Hz, %+v", hz, s)
		}
	}
}

func TestSweepIsNotSnapped(t *testing.T) {
	for _, frames := range []int{180, 600, 2000} {
		f, step := newFeed(timing.Config{Refresh: timing.Hz(144)}), 18*ms/time.Duration(frames)
		for i := range 2 * frames {
			raw := 25*ms - time.Duration(max(i-frames, frames-i))*step
			// It starts at the reported rate, and takes some frames to leave it.
			if got := f.after(raw); i > 40 && (got.Delta-raw).Abs() > raw/10 {
				t.Fatalf("%d frames each way: frame %d is %+v", frames, i, got)
			}
			checkOwed(t, f.Stats(), 17*ms)
		}
	}
}

func TestQueueAbsorbsALongFrame(t *testing.T) {
	for _, deltas := range [][]time.Duration{{16_700, 26_900, 9_700, 13_400, 16_700}, {16_700, 33_400, 3_000, 13_600, 16_700}} {
		for _, warm := range []int{0, 600} {
			f := newFeed(timing.Config{Refresh: timing.Hz(60)})
			f.even(timing.Hz(60), warm)
			for i, d := range deltas {
				if got := f.after(d * us); got.Refreshes != 1 || got.Steps != 1 || (got.Delta-16_666_667).Abs() > us {
					t.Errorf("%v µs after %d frames: frame %d is %+v", deltas, warm, i, got)
				}
			}
		}
	}
}

func TestMissesAreCounted(t *testing.T) {
	random := seeded(1)
	missed := 0
	r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Noise: 200 * us, Cost: func(frame int) time.Duration {
		if frame%50 != 25 {
			return 3 * ms
		}
		n := 1 + random.IntN(8)
		missed += n
		return time.Duration(n)*time.Second/60 + 3*ms
	}})
	if r.frames(3000); r.Stats().Missed != missed {
		t.Errorf("counted %d misses of %d", r.Stats().Missed, missed)
	}
	checkOwed(t, r.Stats(), 5*ms)
}

func TestPeriodWithin20PPM(t *testing.T) {
	for seed := range 60 {
		truth := []timing.Rate{ntsc, {Num: 143_856, Den: 1000}, {Num: 24_000, Den: 1001}}[seed%3]
		reported := []timing.Rate{timing.Hz(int(truth.Float())), timing.Hz(int(truth.Float()) + 1), timing.Hz(100), {}}[seed%4]
		r := newRig(timing.Config{Refresh: reported}, headless.Config{Refresh: truth, Noise: 300 * us, Seed: uint64(seed)})
		if r.run(10 * time.Second); ppm(r.Stats(), truth) > 20 {
			t.Errorf("seed %d: %v Hz reported as %v is measured %.1f ppm off", seed, truth, reported, ppm(r.Stats(), truth))
		}
	}
}

func TestNoDriftInADay(t *testing.T) {
	r := newRig(timing.Config{Refresh: timing.Hz(59)}, headless.Config{Refresh: ntsc, Noise: 300 * us})
	steps := 0
	for now := time.Duration(0); now < 24*time.Hour; now = time.Duration(r.window.Now()) {
		f := r.frame()
		steps += f.Steps
		game := time.Duration((float64(steps) + f.Alpha) * 1e9 / 60)
		if now > 0 && (now-game).Abs() > ntsc.Period() || f.Refreshes != 1 {
			t.Fatalf("at %v the game is at %v, with %+v", now, game, f)
		}
	}
}

func TestFollowsASlewedClock(t *testing.T) {
	r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Noise: 300 * us})
	r.run(time.Minute)
	slewed := timing.Rate{Num: 60_003, Den: 1000}
	if err := r.window.SetRefresh(slewed); err != nil {
		t.Fatal(err)
	}
	if f := r.run(2 * time.Minute); f.jitter() > 2*us || ppm(r.Stats(), slewed) > 2 {
		t.Errorf("error %v, and %+v", f.jitter(), r.Stats())
	}
}

func TestCoarseClock(t *testing.T) {
	for _, hz := range []int64{49_990, 59_940, 119_880, 143_900} {
		truth := timing.Rate{Num: hz, Den: 1000}
		p := must(timing.NewPacer(timing.Config{Counter: timing.Counter{Frequency: 1000}, Refresh: timing.Hz(int(hz+500) / 1000)}))
		w := must(headless.New(headless.Config{Refresh: truth, Noise: 100 * us}))
		for i := range 4000 {
			if f := p.Frame(w.Now() / 1e6); i > 1000 && (f.Delta-truth.Period()).Abs() > 5*us {
				t.Fatalf("%v Hz, frame %d: %+v", truth, i, f)
			}
			w.Swap()
		}
	}
}

// A window is reported to be on a monitor once most of it is, which need not be
// when the system starts to pace it by that monitor.
func TestAReportThatComesBeforeTheChange(t *testing.T) {
	for seed := range 30 {
		random := seeded(seed)
		r := newRig(timing.Config{Refresh: timing.Hz(60)}, headless.Config{Refresh: ntsc, Noise: 80 * us, Seed: uint64(seed)})
		r.run(2 * time.Second)
		for _, hz := range []int{144, 75, 60, 120, 60} {
			r.SetRefresh(timing.Hz(hz))
			for _, s := range r.run(between(random, ms, 20, 400)) {
				if (s.Delta - s.shown).Abs() > 100*us {
					t.Fatalf("seed %d: before the change to %d Hz, a frame is %+v", seed, hz, s)
				}
			}
			if err := r.window.SetRefresh(timing.Hz(hz)); err != nil {
				t.Fatal(err)
			}
			r.run(100 * ms)
			if f := r.run(2 * time.Second); f.locked() < 1 || ppm(r.Stats(), timing.Hz(hz)) > 100 {
				t.Fatalf("seed %d: at %d Hz, locked for %v of the frames, and %+v", seed, hz, f.locked(), r.Stats())
			}
		}
	}
}
