package timing_test

import (
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
	"pgregory.net/rapid"
)

// eachMode runs a test with a pacer that starts in each mode.
func eachMode(t *testing.T, test func(*testing.T, timing.Config)) {
	t.Run("locked", func(t *testing.T) { test(t, timing.Config{Refresh: timing.Hz(60)}) })
	t.Run("free", func(t *testing.T) { test(t, timing.Config{}) })
	t.Run("raw", func(t *testing.T) { test(t, timing.Config{NoQuantize: true}) })
}

func TestStepsAreExactInAnyPieces(t *testing.T) {
	for _, c := range []struct {
		rate  timing.Rate
		total time.Duration
		want  int
	}{{timing.Hz(60), 3600 * time.Second, 216_000}, {ntsc, 1001 * time.Second, 60_000}} {
		f, r := newFeed(timing.Config{StepRate: c.rate, NoQuantize: true}), seeded(1)
		var last timing.Frame
		for left := c.total; left > 0; left -= last.Raw {
			last = f.after(min(left, between(r, ms, 0, 200)))
		}
		if f.steps != c.want || last.Alpha != 0 {
			t.Errorf("%v at %v Hz: %d steps and alpha %v; want %d and 0", c.total, c.rate, f.steps, last.Alpha, c.want)
		}
	}
}

func TestStepCounts(t *testing.T) {
	eachMode(t, func(t *testing.T, config timing.Config) {
		for _, c := range []struct{ stepHz, frameHz, seconds int }{{60, 60, 600}, {60, 144, 60}, {1, 60, 10}, {1000, 30, 10}} {
			config.StepRate = timing.Hz(c.stepHz)
			if !config.Refresh.IsZero() {
				config.Refresh = timing.Hz(c.frameHz)
			}
			f := newFeed(config)
			f.even(timing.Hz(c.frameHz), c.frameHz*c.seconds)
			if want := c.stepHz * c.seconds; f.steps != want {
				t.Errorf("%+v: %d steps, want %d", c, f.steps, want)
			}
		}
	})
}

func TestFirstFrameAndSkipPlayNothing(t *testing.T) {
	eachMode(t, func(t *testing.T, config timing.Config) {
		f := &feed{Pacer: must(timing.NewPacer(config))}
		if got := f.after(time.Second); got != (timing.Frame{Mode: got.Mode}) {
			t.Errorf("the first frame is %+v", got)
		}
		before := f.even(timing.Hz(50), 3)
		f.Skip()
		if got := f.after(time.Second); got.Steps != 0 || got.Delta != 0 || got.Alpha != before.Alpha {
			t.Errorf("the skipped frame is %+v", got)
		}
		if s := f.Stats(); s.Dropped != time.Second || s.Stalls != 0 {
			t.Errorf("stats are %+v", s)
		}
		if got := f.after(17 * ms); got.Delta < 16*ms || got.Delta > 21*ms {
			t.Errorf("the next frame is %+v", got)
		}
	})
}

func TestWrapHasNoEffect(t *testing.T) {
	for _, bits := range []int{32, 64} {
		config := timing.Config{Counter: timing.Counter{Frequency: oddHz, Bits: bits}, Refresh: timing.Hz(60)}
		plain, wrapping, r := must(timing.NewPacer(config)), must(timing.NewPacer(config)), seeded(1)
		mask := timing.Reading(math.MaxUint64) >> (64 - bits)
		for i := range 200 {
			now := timing.Reading(i*oddHz/60 + r.IntN(1000))
			if want, got := plain.Frame(now), wrapping.Frame((now-oddHz)&mask); got != want {
				t.Fatalf("%d bits, frame %d: got %+v, want %+v", bits, i, got, want)
			}
		}
	}
}

func TestClockJumpsBack(t *testing.T) {
	eachMode(t, func(t *testing.T, config timing.Config) {
		f := newFeed(config)
		before := f.even(timing.Hz(60), 600)
		if got := f.after(-5 * time.Second); got.Steps != 0 || got.Delta != 0 || got.Alpha != before.Alpha {
			t.Errorf("the frame of the jump is %+v", got)
		}
		if got := f.after(16_666_667); got.Steps != 1 || (got.Delta-16_666_667).Abs() > us {
			t.Errorf("the next frame is %+v", got)
		}
		if s := f.Stats(); s.BackJumps != 1 || s.Stalls != 0 {
			t.Errorf("stats are %+v", s)
		}
	})
}

func TestStoppedClockStopsTheGame(t *testing.T) {
	eachMode(t, func(t *testing.T, config timing.Config) {
		for _, warm := range []int{0, 100} {
			f := newFeed(config)
			f.even(timing.Hz(60), warm)
			for range 500 {
				if got := f.after(0); !(got.Alpha >= 0 && got.Alpha < 1) {
					t.Fatalf("got %+v", got)
				}
			}
			checkOwed(t, f.Stats(), 17*ms)
		}
	})
}

func TestStall(t *testing.T) {
	eachMode(t, func(t *testing.T, config timing.Config) {
		for limit, want := range map[time.Duration]time.Duration{0: 250 * ms, 100 * ms: 100 * ms} {
			config.StallLimit = limit
			f := newFeed(config)
			f.even(timing.Hz(60), 100)
			measured := f.Stats().Measured
			got, s := f.after(8*time.Hour), f.Stats()
			if got.Delta != want || got.Steps != int(want*60/time.Second) {
				t.Errorf("got %+v, want %v played", got, want)
			}
			if s.Dropped != 8*time.Hour-want || s.Stalls != 1 || s.Missed != 0 || s.Measured != measured {
				t.Errorf("stats are %+v", s)
			}
			if next := f.after(16_666_667); next.Steps != 1 {
				t.Errorf("the next frame is %+v", next)
			}
		}
	})
}

func TestPauseKeepsAlpha(t *testing.T) {
	eachMode(t, func(t *testing.T, config timing.Config) {
		config.StepRate = timing.Hz(6)
		f := newFeed(config)
		alpha := f.even(timing.Hz(60), 4).Alpha
		f.SetPaused(true)
		for range 90 {
			if got := f.after(16_666_667); got.Steps != 0 || got.Alpha != alpha || got.Delta < 16*ms {
				t.Fatalf("paused at alpha %v, got %+v", alpha, got)
			}
		}
		f.SetPaused(false)
		if got := f.after(16_666_667); got.Steps != 0 || math.Abs(got.Alpha-0.5) > 1e-6 {
			t.Errorf("resumed from alpha %v with %+v", alpha, got)
		}
	})
}

func TestSpeedIsExact(t *testing.T) {
	for speed, want := range map[timing.Speed]int{{}: 1260, {Num: 1, Den: 3}: 420, {Num: 22, Den: 7}: 3960, {Num: 256, Den: 1}: 322_560} {
		f := newFeed(timing.Config{NoQuantize: true})
		for range 21 {
			if err := f.SetSpeed(speed); err != nil { // setting it again must lose nothing
				t.Fatal(err)
			}
			f.even(timing.Hz(77), 77)
		}
		if f.steps != want {
			t.Errorf("speed %v: %d steps in 21 s, want %d", speed, f.steps, want)
		}
	}
}

func TestSetSpeedRefuses(t *testing.T) {
	f := newFeed(timing.Config{})
	for _, speed := range []timing.Speed{{Den: 1}, {Num: 1}, {Num: -1, Den: 2}, {Num: -1, Den: -2}, {Num: 257, Den: 1}} {
		if err := f.SetSpeed(speed); err == nil || !strings.Contains(err.Error(), "Speed") {
			t.Errorf("speed %v: %v", speed, err)
		}
	}
	if f.even(timing.Hz(60), 60); f.steps != 60 {
		t.Errorf("%d steps in a second after refused speeds", f.steps)
	}
}

func TestNewPacerNamesFieldAndRange(t *testing.T) {
	for config, want := range map[timing.Config]string{
		{StepRate: timing.Hz(0)}:                          "StepRate is 0 Hz; want 0.001 to 100000",
		{StepRate: timing.Hz(-60)}:                        "StepRate is -60 Hz; want 0.001 to 100000",
		{StepRate: timing.Hz(1e9)}:                        "StepRate is 1000000000 Hz; want 0.001 to 100000",
		{StepRate: timing.Rate{Num: 60}}:                  "StepRate is 60/0 Hz; want",
		{StepRate: timing.Rate{Num: 1, Den: 1e6}}:         "StepRate is 0.000001 Hz; want",
		{StepRate: timing.Rate{Num: 1e12, Den: 1e11 + 1}}: "StepRate is 1000000000000/100000000001 Hz; want at most 9 decimal places",
		{StallLimit: -1}:                                  "StallLimit is -1ns; want 1ms to 1m0s",
		{StallLimit: time.Hour}:                           "StallLimit",
		{Counter: timing.Counter{Bits: 65}}:               "Counter.Bits is 65; want 2 to 64",
		{LockSpeed: true, NoQuantize: true}:               "LockSpeed",
	} {
		if _, err := timing.NewPacer(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", config, err, want)
		}
	}
}

// Whatever the clock and the caller do, the books balance and the steps are
// exactly the time issued.
func TestBooksBalance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		anyRate := rapid.Custom(func(t *rapid.T) timing.Rate { return timing.Hz(rapid.IntRange(-1, 1000).Draw(t, "hz")) })
		config := timing.Config{
			StepRate:   timing.Rate{Num: rapid.Int64Range(2, 100_000).Draw(t, "num"), Den: rapid.Int64Range(1, 1001).Draw(t, "den")},
			Refresh:    anyRate.Draw(t, "refresh"),
			StallLimit: time.Duration(rapid.IntRange(0, 500).Draw(t, "limit")) * ms,
			NoQuantize: rapid.IntRange(0, 5).Draw(t, "raw") == 5,
		}
		limit := config.StallLimit
		if limit == 0 {
			limit = 250 * ms
		}
		f, paused, r := newFeed(config), false, seeded(rapid.Int().Draw(t, "seed"))
		var elapsed, issued, played time.Duration
		frame := func(t *rapid.T, d time.Duration) {
			got := f.after(d)
			elapsed, issued = elapsed+max(d, 0), issued+got.Delta
			if !paused {
				played += got.Delta
			}
			s := f.Stats()
			if s.Elapsed != elapsed || s.Issued != issued || s.Elapsed != s.Issued+s.Owed+s.Dropped || s.Dropped < 0 || math.IsNaN(s.Measured) {
				t.Fatalf("after %v elapsed and %v issued, stats are %+v", elapsed, issued, s)
			}
			if got.Delta < 0 || got.Delta > limit || got.Steps < 0 || !(got.Alpha >= 0 && got.Alpha < 1) || s.Owed.Abs() > 4*time.Second {
				t.Fatalf("got %+v, with %v owed", got, s.Owed)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"frames": func(t *rapid.T) {
				period, noise := time.Second/time.Duration(rapid.IntRange(3, 1000).Draw(t, "hz")), rapid.Float64Range(0, 1).Draw(t, "noise")
				for range rapid.IntRange(1, 100).Draw(t, "n") {
					frame(t, between(r, period, 1-noise, 1+noise))
				}
			},
			"jump":    func(t *rapid.T) { frame(t, time.Duration(rapid.Int64Range(-1e13, 1e13).Draw(t, "ns"))) },
			"skip":    func(*rapid.T) { f.Skip() },
			"pause":   func(*rapid.T) { paused = !paused; f.SetPaused(paused) },
			"refresh": func(t *rapid.T) { f.SetRefresh(anyRate.Draw(t, "refresh")) },
			"cadence": func(t *rapid.T) { f.SetCadence(rapid.IntRange(-1, 5).Draw(t, "k")) },
			"": func(t *rapid.T) {
				if want, _ := exactly(big.NewInt(int64(played)), 1e9, config.StepRate); int64(f.steps) != want.Int64() {
					t.Fatalf("%d steps for %v, want %v", f.steps, played, want)
				}
			},
		})
	})
}
