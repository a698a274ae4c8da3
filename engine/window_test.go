package engine_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

func TestAwayPolicies(t *testing.T) {
	minimize := func(s *platform.State) { s.Minimized, s.Focused = true, false }
	shrink := func(s *platform.State) { s.Size, s.Framebuffer = image.Point{}, image.Point{} }
	unfocus := func(s *platform.State) { s.Focused = false }
	for i, c := range []struct {
		away   engine.Away
		leave  func(*platform.State)
		speed  float64
		hidden bool
	}{
		{engine.PauseHidden, minimize, 0, true},
		{engine.PauseHidden, shrink, 0, true},
		{engine.PauseHidden, unfocus, 1, false},
		{engine.PauseUnfocused, unfocus, 0, false},
		{engine.KeepRunning, minimize, 1, true},
		{engine.KeepRunning, shrink, 1, true},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			draws := 0
			r := newRig(t, headless.Config{}, engine.Config{Settings: engine.Settings{Away: c.away}}, &hooks{
				draw: func(*render.Frame) { draws++ },
				step: func(tick *engine.Tick) {
					if tick.Size != (mgl32.Vec2{1280, 720}) {
						t.Fatalf("a step saw the size %v", tick.Size)
					}
				},
			})
			r.play(time.Second)
			present := r.window.State()
			r.setState(c.leave)
			r.frames(1)
			draws = 0
			s := r.play(time.Minute)
			near(t, "the speed while away", s.speed(), c.speed, 0.002)
			if c.hidden && (draws > 0 || s.fps() > 21) || !c.hidden && draws != s.frames {
				t.Errorf("%d draws, at %.0f frames a second", draws, s.fps())
			}

			r.window.SetState(present)
			near(t, "the steps in the next second", float64(r.play(time.Second).ticks), 60, 4)
			if s := r.play(time.Second); s.animationError > 10*time.Microsecond || s.frames != 60 {
				t.Errorf("a second later: %+v", s)
			}
		})
	}
}

// blocking can hold the thread in a swap, or in a poll, as a window drag does.
type blocking struct {
	*headless.Window
	swap, drag time.Duration
}

func (w *blocking) Swap() {
	w.Sleep(w.swap)
	w.swap = 0
	w.Window.Swap()
}

func (w *blocking) Poll(p platform.Poll) []platform.Event {
	for ; w.drag > 0; w.drag -= 100 * ms {
		w.Sleep(90 * ms)
		state := w.State()
		state.Size.X++
		state.Framebuffer.X++
		w.SetState(state)
		p.Redraw()
	}
	return w.Window.Poll(p)
}

func TestABlockedWindowIsAStallNotABurst(t *testing.T) {
	for _, w := range []*blocking{{swap: 30 * time.Second}, {drag: 3 * time.Second}} {
		var widths []float32
		r := &rig{t: t, window: newWindow(t, headless.Config{})}
		block := *w
		*w = blocking{Window: r.window}
		r.start(w, nil, engine.Config{}, &hooks{draw: func(f *render.Frame) { widths = append(widths, f.Size().X()) }})
		r.frames(60)
		before := r.Stats().Ticks
		w.swap, w.drag, widths = block.swap, block.drag, nil
		if r.frames(1); r.Stats().Ticks != before+1 {
			t.Errorf("the blocked frame ran %d steps", r.Stats().Ticks-before)
		}
		if block.drag > 0 && (len(widths) != 31 || widths[9] != 1290) {
			t.Errorf("during the drag it drew at the widths %v", widths)
		}
		r.frames(10)
		s := r.Stats()
		if s.Ticks-before > 1+15+10 || s.Timing.Stalls != 1 || s.Overloaded || s.Cadence != 1 {
			t.Errorf("11 frames ran %d steps, and left %+v", s.Ticks-before, s)
		}
	}
}

func TestOverloadSlowsTheGameAndSaysSo(t *testing.T) {
	cost, presses := 20*ms, 0
	var r *rig
	r = newRig(t, headless.Config{}, engine.Config{}, &hooks{step: func(t *engine.Tick) {
		r.window.Sleep(cost)
		presses += t.Input.Control(platform.KeyA).Presses
	}})
	s := r.play(5 * time.Second)
	if s.speed() > 0.84 || s.speed() < 0.6 || s.fps() < 14 {
		t.Errorf("speed %.2f at %.1f frames a second", s.speed(), s.fps())
	}
	if !r.Stats().Overloaded || len(r.warnings) != 1 || !strings.Contains(r.warnings[0].Error(), "a step takes 20ms") {
		t.Errorf("overloaded is %v, with the warnings %v", r.Stats().Overloaded, r.warnings)
	}
	r.tap(platform.KeyA)
	if r.frames(1); presses != 1 {
		t.Error("the next frame did not take a key press")
	}
	books := r.Stats().Timing
	near(t, "the time issued", books.Issued.Seconds(), float64(r.Stats().Ticks)/60, 1.0/60)
	near(t, "the time dropped", books.Dropped.Seconds(), books.Elapsed.Seconds()-float64(r.Stats().Ticks)/60, 0.1)
	near(t, "the time elapsed", books.Elapsed.Seconds(), r.now().Seconds(), 0.1)

	cost = 0
	r.frames(1)
	near(t, "the speed straight afterwards", r.play(time.Second).speed(), 1, 0.06)
	if r.Stats().Overloaded {
		t.Error("it is still overloaded")
	}
}

func TestWhatIsNotOverload(t *testing.T) {
	var r *rig
	for name, c := range map[string]struct {
		display headless.Config
		config  engine.Config
		cost    func(timing.Tick) time.Duration
	}{
		"waiting in the swap":      {cost: func(timing.Tick) time.Duration { return ms }},
		"one slow step":            {config: engine.Config{StepRate: timing.Hz(240)}, cost: func(n timing.Tick) time.Duration { return 100 * ms * time.Duration(n%500/499) }},
		"1000 Hz on 30 Hz display": {headless.Config{Refresh: timing.Hz(30)}, engine.Config{StepRate: timing.Hz(1000)}, func(timing.Tick) time.Duration { return ms / 2 }},
	} {
		r = newRig(t, c.display, c.config, &hooks{step: func(t *engine.Tick) { r.window.Sleep(c.cost(t.N)) }})
		r.play(10 * time.Second)
		if dropped := r.Stats().Timing.Dropped; dropped != 0 || len(r.warnings) > 0 {
			t.Errorf("%s: dropped %v, with the warnings %v", name, dropped, r.warnings)
		}
	}
}

func TestFollowsTheWindowAcrossMonitors(t *testing.T) {
	r := newRig(t, headless.Config{Refresh: ntsc, Noise: noise, Cost: constant(2 * ms)}, engine.Config{})
	r.play(2 * time.Second)
	for _, hz := range []int{144, 75, 60, 240, 60} {
		if err := r.window.SetRefresh(timing.Hz(hz)); err != nil {
			t.Fatal(err)
		}
		early := r.play(250 * ms) // the report comes late
		r.setState(func(s *platform.State) { s.Refresh = timing.Hz(hz) })
		late := r.play(750 * ms)
		near(t, "the steps in the first second", float64(early.ticks+late.ticks), 60, 2)
		near(t, "the measured rate", r.Stats().Timing.Measured, float64(hz), 0.1)
		near(t, "the frame rate", r.play(time.Second).fps(), float64(hz), 0.1)
	}
}
