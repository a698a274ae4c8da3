package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// toldAndBlind runs a test on a display that reports its frames, and on one that does not.
func toldAndBlind(t *testing.T, test func(t *testing.T, reports bool)) {
	t.Run("told", func(t *testing.T) { test(t, true) })
	t.Run("blind", func(t *testing.T) { test(t, false) })
}

func TestHiddenFramesAreNoEvidenceAndNoMisses(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for _, hz := range []int{90, 144, 165} {
			settings := engine.Settings{LowLatency: true, Away: engine.KeepRunning}
			r := newRig(t, headless.Config{Refresh: timing.Hz(hz), Reports: reports}, engine.Config{Settings: settings})
			r.play(2 * time.Second)
			missed := r.Stats().Timing.Missed
			r.setState(func(s *platform.State) { s.Minimized = true })
			r.play(10 * time.Second)
			r.setState(func(s *platform.State) { s.Minimized = false })
			r.play(time.Second)
			near(t, "the frame rate", r.play(time.Second).fps(), float64(hz), 0.5)
			near(t, "the new misses", float64(r.Stats().Timing.Missed-missed), 0, 0)
		}
	})
}

func TestTheAutomaticCapStaysOnUnderAnUnevenSoftwareRenderer(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		uneven := func(int) time.Duration { return ms + time.Duration(random.ExpFloat64()*float64(ms)) }
		r := &rig{t: t, window: newWindow(t, headless.Config{Sync: headless.SyncOff, Unreported: true, Cost: constant(ms / 5)})}
		r.start(slowSwap{r.window, uneven}, nil, engine.Config{})
		if r.frames(1200); r.now() < 19200*ms {
			t.Errorf("seed %d: 1,200 frames took %v", seed, r.now())
		}
	}
}

func TestLowLatencyAtHalfRateBehindAQueue(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		display := headless.Config{Refresh: ntsc, Queue: 1, Cost: constant(5 * ms), Noise: noise, Reports: reports}
		r, _ := newMachine(t, display, engine.Config{Settings: engine.Settings{LowLatency: true, Cadence: 2}})
		r.play(5 * time.Second)
		var errors time.Duration
		for range 1500 {
			errors += r.play(1).animationError
			if mode := r.Stats().Timing.Mode; mode != timing.Locked {
				t.Fatalf("the mode is %v after %v", mode, r.now())
			}
		}
		near(t, "the animation error in µs", float64(errors/1500)/1000, 0, 2)
		near(t, "the time for 1,500 frames", r.now().Seconds()-5, 50.05, 0.1)
	})
}

func TestFramesWithNoGridAreNoWorseThanRawDeltas(t *testing.T) {
	type shape func(now time.Duration, random *rand.Rand) float64 // in ms
	bursts := func(now time.Duration, _ *rand.Rand) float64 {
		if now%time.Second < 200*ms {
			return 20
		}
		return 5
	}
	waves := func(now time.Duration, r *rand.Rand) float64 { return 21 + 11*math.Sin(now.Seconds()) + r.Float64()/10 }
	scenes := func(now time.Duration, r *rand.Rand) float64 {
		return 10 + 22*rand.New(rand.NewPCG(uint64(now/(700*ms)), 0)).Float64() + r.Float64()
	}
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for name, cost := range map[string]shape{"bursts": bursts, "waves": waves, "scenes": scenes} {
			for _, sync := range []headless.Sync{headless.SyncVariable, headless.SyncOff} {
				run := func(raw bool) time.Duration {
					r, random := &rig{t: t}, rand.New(rand.NewPCG(1, 0))
					r.window = newWindow(t, headless.Config{
						Refresh: timing.Hz(144), Sync: sync, Reports: reports,
						Cost: func(int) time.Duration { return time.Duration(cost(r.now(), random) * float64(ms)) },
					})
					r.start(r.window, nil, engine.Config{NoQuantize: raw, Settings: engine.Settings{NoVsync: sync == headless.SyncOff}})
					r.play(5 * time.Second)
					return r.play(30 * time.Second).animationError
				}
				if got, raw := run(false), run(true); got > raw+raw/100 {
					t.Errorf("%s, sync %d: the animation error is %v, and %v with raw deltas", name, sync, got, raw)
				}
			}
		}
	})
}

func TestACapMissesNothing(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for _, rate := range []timing.Rate{timing.Hz(60), ntsc, timing.Hz(120), timing.Hz(144)} {
			display := headless.Config{Refresh: rate, Reports: reports, Cost: constant(2 * ms), Noise: noise}
			r := newRig(t, display, engine.Config{Settings: engine.Settings{FrameCap: timing.Hz(30)}})
			near(t, "the frame rate", r.play(time.Minute).fps(), 30, 0.05)
			if missed := r.Stats().Timing.Missed; missed != 0 {
				t.Errorf("%v Hz: %d refreshes were missed", rate, missed)
			}
		}
	})
}

func TestEveryCadenceIsHeld(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for _, k := range []int{2, 5, 13, 16} {
			r := newRig(t, headless.Config{Reports: reports}, engine.Config{Settings: engine.Settings{Cadence: k}})
			r.play(3 * time.Second)
			s := r.play(time.Minute)
			near(t, "the refreshes to a frame", 60/s.fps(), float64(k), float64(k)/100)
			near(t, "the speed", s.speed(), 1, 0.005)
			if got := r.Stats(); got.Cadence != k || got.Timing.Stalls > 0 || got.Timing.Missed > 0 {
				t.Errorf("cadence %d is given as %d, with %+v", k, got.Cadence, got.Timing)
			}
		}
	})
}

func TestRealTimeIsKeptWhileStepsCostLessThanTheySimulate(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		var r *rig
		step := &hooks{step: func(*engine.Tick) { r.window.Sleep(15 * ms) }}
		r = newRig(t, headless.Config{Reports: reports, Cost: constant(110 * ms)}, engine.Config{StepRate: timing.Hz(30)}, step)
		r.play(2 * time.Second)
		near(t, "the steps in 30 s", float64(r.play(30*time.Second).ticks), 900, 9)
		if dropped := r.Stats().Timing.Dropped; dropped > 110*ms+17*ms || len(r.warnings) > 0 {
			t.Errorf("%v was dropped, with the warnings %v", dropped, r.warnings)
		}
	})
}

func TestTheWarningOfOverloadAllowsForTheSpeed(t *testing.T) {
	var r *rig
	config := engine.Config{Settings: engine.Settings{Speed: timing.Speed{Num: 256, Den: 1}}}
	r = newRig(t, headless.Config{}, config, &hooks{step: func(*engine.Tick) { r.window.Sleep(ms) }})
	r.play(time.Second)
	if want := "a step takes 1ms, and at speed 256 one is due every 65.1µs"; len(r.warnings) != 1 || !strings.Contains(r.warnings[0].Error(), want) {
		t.Errorf("the warnings are %v", r.warnings)
	}
}

func TestAFrameAfterAdvanceGoesOnFromWhatWasDrawn(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for _, hz := range []int{60, 144} {
			r := newRig(t, headless.Config{Refresh: timing.Hz(hz), Reports: reports}, engine.Config{})
			r.frames(33)
			for range 36 {
				r.Advance(1)
				r.window.Sleep(time.Second / 60)
			}
			for range 3 {
				drawn := r.gameTime
				r.frames(1)
				near(t, "the refreshes that a frame moved on", (r.gameTime-drawn).Seconds()*float64(hz), 0.75, 0.26) // The phase is new, so one may be short.
			}
			if stalls := r.Stats().Timing.Stalls; stalls > 0 {
				t.Errorf("there were %d stalls", stalls)
			}
		}
	})
}

func TestKeepRunningKeepsTheTimeOfALoad(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for away, keeps := range map[engine.Away]bool{engine.KeepRunning: true, engine.PauseHidden: false} {
			game := &hooks{}
			r := newRig(t, headless.Config{Reports: reports}, engine.Config{Settings: engine.Settings{Away: away}}, game)
			r.frames(60)
			once(game, func(tick *engine.Tick) {
				tick.Replace(&hooks{start: func(*engine.Tick) error { r.window.Sleep(20 * ms); return nil }})
			})
			r.frames(60)
			if dropped := r.Stats().Timing.Dropped; (dropped == 0) != keeps {
				t.Errorf("under policy %d, %v was dropped", away, dropped)
			}
		}
	})
}

func TestAChangeOfSpeedLastsAsLongAtAnyFrameRate(t *testing.T) {
	for name, change := range map[string]func(*engine.Tick){
		"speed 1/6": func(tick *engine.Tick) { tick.SetSpeed(timing.Speed{Num: 1, Den: 6}) },
		"a freeze":  func(tick *engine.Tick) { tick.Freeze(5 * time.Second / 60) },
	} {
		for _, hz := range []int{24, 30, 60, 144} {
			for at := timing.Tick(30); at < 34; at++ {
				r := newRig(t, headless.Config{Refresh: timing.Hz(hz)}, engine.Config{}, &hooks{step: func(tick *engine.Tick) {
					tick.SetSpeed(timing.Speed{})
					if tick.N == at {
						change(tick)
					}
				}})
				r.frames(hz + 1)
				lost := r.Stats().Timing.Issued - r.gameTime
				near(t, fmt.Sprintf("the ms that %s added at %d Hz", name, hz), lost.Seconds()*1000, 5000.0/60, 0.3)
			}
		}
	}
}

func TestSpeedsThatChangeAtEveryStepStaySmooth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	r := newRig(t, headless.Config{Refresh: timing.Hz(144)}, engine.Config{}, &hooks{step: func(tick *engine.Tick) {
		tick.SetSpeed(timing.Speed{Num: 997 + random.Int64N(7), Den: 1000})
	}})
	r.frames(10)
	for range 2000 {
		if s := r.play(1); s.animationError > 25*time.Microsecond {
			t.Fatalf("a frame is out by %v", s.animationError)
		}
	}
}

func TestStepsComeEvenlyOnADisplayOfTheirRate(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for _, c := range []struct {
			rate      timing.Rate
			lockSpeed bool
			odd       int // frames in a minute that may run other than one step
		}{{timing.Hz(60), false, 1}, {ntsc, false, 4}, {timing.Rate{Num: 6002, Den: 100}, false, 2}, {ntsc, true, 0}} {
			var alpha float32
			display := headless.Config{Refresh: c.rate, Reports: reports, Noise: 2 * noise}
			r := newRig(t, display, engine.Config{LockSpeed: c.lockSpeed}, &hooks{draw: func(f *render.Frame) { alpha = f.Alpha }})
			r.play(2 * time.Second)
			odd := 0
			for range 3600 {
				if r.frames(1); r.Stats().Frame.Steps != 1 || c.lockSpeed && alpha != 0 {
					odd++
				}
			}
			if odd > c.odd {
				t.Errorf("%v Hz, LockSpeed %v: %d frames were odd", c.rate, c.lockSpeed, odd)
			}
		}
	})
}
