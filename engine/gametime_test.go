package engine_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

func TestATimerCanBeCarriedAcrossReplace(t *testing.T) {
	var (
		fuse         engine.Timer
		left         []time.Duration
		fired, waits int
	)
	next := &hooks{step: func(t *engine.Tick) {
		left = append(left, fuse.Remaining(t))
		fired += fuse.Firings(t)
	}}
	menu := &hooks{step: func(t *engine.Tick) {
		waits++
		if waits == 600 {
			t.Pop()
		}
	}}
	game := &hooks{step: func(t *engine.Tick) {
		if waits == 0 {
			t.PushOver(menu)
			return
		}
		fuse.Start(t, 5*time.Second)
		t.Replace(next)
	}}
	enginetest.New(t, engine.Config{}, game).Run(1000)
	if want := 5*time.Second - time.Second/60; (left[0]-want).Abs() > time.Microsecond || fired != 1 {
		t.Errorf("the timer has %v left, and fires %d times", left[0], fired)
	}
}

var frameRates = []int{24, 30, 60, 75, 144, 240}

// lagBehindClock plays for a while, and returns how far the picture has fallen
// behind the clock in that time.
func lagBehindClock(r *rig, d time.Duration) time.Duration {
	game, shown := r.gameTime, r.window.Shown()
	r.play(d)
	return time.Duration(r.window.Shown()-shown) - (r.gameTime - game)
}

func TestASpeedChangeHoldsFromTheNextStepAtAnyFrameRate(t *testing.T) {
	for _, hz := range frameRates {
		for at := timing.Tick(180); at < 184; at++ {
			r := newRig(t, headless.Config{Refresh: timing.Hz(hz)}, engine.Config{}, &hooks{step: func(t *engine.Tick) {
				switch t.N {
				case at:
					t.SetSpeed(timing.Speed{Num: 1, Den: 6})
				case at + 1:
					t.SetSpeed(timing.Speed{})
				}
			}})
			r.play(2 * time.Second)
			lasted := lagBehindClock(r, 2*time.Second) + time.Second/60
			near(t, fmt.Sprintf("the slow step's milliseconds at %d Hz", hz), lasted.Seconds()*1000, 100, 0.2)
		}
	}
}

func TestAFreezeHoldsThePictureAndLosesNoInput(t *testing.T) {
	for _, hz := range frameRates {
		var (
			file    bytes.Buffer
			timer   engine.Timer
			firedAt timing.Tick
			pressed []timing.Tick
			drawn   []time.Duration
		)
		game := func() *hooks {
			return &hooks{
				step: func(t *engine.Tick) {
					if t.N == 180 {
						timer.Start(t, 50*ms)
						t.Freeze(100 * ms)
						t.Freeze(40 * ms)
					}
					if timer.Fired(t) {
						firedAt = t.N
					}
					if t.Input.Control(space).Pressed() {
						pressed = append(pressed, t.N)
					}
				},
				draw: func(f *render.Frame) { drawn = append(drawn, f.Time()) },
			}
		}
		r := newRig(t, headless.Config{Refresh: timing.Hz(hz)}, engine.Config{Record: &file}, game(), &runner{})
		r.play(2 * time.Second)
		began, shown := r.gameTime, r.window.Shown()
		for r.Stats().Ticks < 180 {
			r.frames(1)
		}
		r.tap(space)
		r.play(time.Second)
		lag := time.Duration(r.window.Shown()-shown) - (r.gameTime - began)
		near(t, fmt.Sprintf("the freeze's milliseconds at %d Hz", hz), lag.Seconds()*1000, 100, 0.2)
		if firedAt != 183 || fmt.Sprint(pressed) != "[181]" || !slices.IsSorted(drawn) {
			t.Errorf("at %d Hz the timer fired at %d, the press came at %v, or the picture stepped back", hz, firedAt, pressed)
		}
		want := r.Hash()
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		if got := enginetest.ReplayUnevenly(t, &file, engine.Config{}, game(), &runner{}); got != want {
			t.Errorf("at %d Hz the replay ends on %x, and the run on %x", hz, got, want)
		}
	}
}

func TestAGlobalSystemCanSetTheFirstScenesSpeed(t *testing.T) {
	slow := &hooks{start: func(t *engine.Tick) error { t.SetSpeed(timing.Speed{Num: 1, Den: 2}); return nil }}
	r := newRig(t, headless.Config{}, engine.Config{Global: []engine.System{slow}}, &hooks{})
	near(t, "the speed", r.play(4*time.Second).speed(), 0.5, 0.01)
}

func TestARepeatingTimerKeepsItsRemainder(t *testing.T) {
	for _, rate := range []timing.Rate{timing.Hz(20), timing.Hz(60), ntsc, timing.Hz(144)} {
		for _, every := range []time.Duration{3 * ms, 40 * ms, 250 * ms, 777 * ms} {
			var timer engine.Timer
			var fired int
			var due timing.Tick // when Remaining last said that it would fire
			stepsEach := every.Seconds() * rate.Float()
			g := enginetest.New(t, engine.Config{StepRate: rate}, &hooks{
				start: func(t *engine.Tick) error { timer.Repeat(t, every); return nil },
				step: func(tick *engine.Tick) {
					fired += timer.Firings(tick)
					if exact := (float64(tick.N) + 0.5) / stepsEach; math.Abs(float64(fired)+0.5-exact) > 0.5001 {
						t.Fatalf("every %v at %v: %d firings by tick %d, want %.2f rounded down", every, rate, fired, tick.N, exact)
					}
					if due != 0 && timer.Fired(tick) != (tick.N == due) {
						t.Fatalf("every %v at %v: it was due at %d, and Fired is %v at %d", every, rate, due, timer.Fired(tick), tick.N)
					}
					due = tick.N + timing.Tick(tick.Steps(timer.Remaining(tick)))
				},
				draw: func(f *render.Frame) {
					if at := timer.At(f); at <= 0 || at > 1 {
						t.Fatalf("every %v at %v: At is %v at tick %d", every, rate, at, f.Tick)
					}
				},
			})
			g.Run(int(10 * rate.Float()))
			if every == 40*ms && rate == timing.Hz(60) && fired != 250 {
				t.Errorf("a 40 ms timer fired %d times in 10 s", fired)
			}
		}
	}
}

func TestTimersAndSmoothValuesSurviveJSONAndGob(t *testing.T) {
	type ship struct {
		render.Smooth[float32] // Embedding must not hide the other fields.
		engine.Timer
		Once, Idle engine.Timer
		Lives      int
	}
	want := ship{Lives: 3}
	enginetest.New(t, engine.Config{}, &hooks{step: func(t *engine.Tick) {
		want.Set(t.N, float32(t.N)/3)
		want.Once.Start(t, time.Second)
		want.Repeat(t, 40*ms)
	}}).Run(5)

	var fromJSON, fromGob ship
	text, err := json.Marshal(want)
	if err == nil {
		err = json.Unmarshal(text, &fromJSON)
	}
	if err != nil || fromJSON != want {
		t.Errorf("%s came back as %v, with the error %v", text, fromJSON, err)
	}
	var file bytes.Buffer
	if err = gob.NewEncoder(&file).Encode(want); err == nil {
		err = gob.NewDecoder(&file).Decode(&fromGob)
	}
	if err != nil || fromGob != want {
		t.Errorf("gob gave %v, with the error %v", fromGob, err)
	}
	for _, bad := range []string{`5`, `{"start":9,"end":3}`, `{"period":1}`, `{"start":-1}`, `{"end":4,"period":4294967296}`} {
		if timer := want.Once; json.Unmarshal([]byte(`{"timer":`+bad+"}"), &timer) == nil || timer != want.Once {
			t.Errorf("%s was read, or changed the timer", bad)
		}
	}
}
