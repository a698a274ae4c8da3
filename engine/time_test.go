package engine_test

import (
	"bytes"
	"io"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

func TestSpeedAndSmoothnessOnAnyDisplay(t *testing.T) {
	for name, display := range map[string]headless.Config{
		"59.94 Hz":               {Refresh: ntsc, Noise: 200 * time.Microsecond},
		"59.94 Hz, said as 59":   {Refresh: ntsc, Reported: timing.Hz(59)},
		"30 Hz":                  {Refresh: timing.Hz(30)},
		"144 Hz behind a queue":  {Refresh: timing.Hz(144), Queue: 2, Cost: constant(2 * ms)},
		"144 Hz, not reported":   {Refresh: timing.Hz(144), Unreported: true, Cost: constant(2 * ms)},
		"120 Hz, reported as 60": {Refresh: timing.Hz(120), Reported: timing.Hz(60), Cost: constant(6 * ms), Noise: 100 * time.Microsecond},
		"60 Hz, reported as 120": {Reported: timing.Hz(120)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, display, engine.Config{})
			r.play(3 * time.Second)
			s := r.play(time.Minute)
			near(t, "the speed", s.speed(), 1, 0.001)
			if got := r.Stats(); s.animationError > 5*time.Microsecond || !got.FrameCap.IsZero() || got.Timing.Mode != timing.Locked {
				t.Errorf("animation error %v, cap %v, mode %v", s.animationError, got.FrameCap, got.Timing.Mode)
			}
		})
	}
}

func TestPauseHoldsThePicture(t *testing.T) {
	var (
		x     render.Smooth[float32]
		drawn float32
	)
	// At 10 Hz on 50 Hz, alpha moves in fifths.
	r := newRig(t, headless.Config{Refresh: timing.Hz(50)}, engine.Config{StepRate: timing.Hz(10)}, &hooks{
		start: func(t *engine.Tick) error { x.Set(t.N, 0); return nil },
		step:  func(t *engine.Tick) { x.Set(t.N, x.Get()+10) },
		draw:  func(f *render.Frame) { drawn = x.At(f) },
	})
	for drawn < 1 {
		r.frames(1)
	}
	r.do(func(u *engine.Update) { u.Settings.Paused = true })
	for range 100 {
		r.frames(1)
		near(t, "the paused position", float64(drawn), 4, 0.01)
	}
	r.do(func(u *engine.Update) { u.Settings.Paused = false })
	r.frames(2)
	near(t, "the position on resuming", float64(drawn), 6, 0.01)
}

func TestSpeedChangesTheCountOfStepsNotTheirLength(t *testing.T) {
	r := newRig(t, headless.Config{}, engine.Config{}, &hooks{step: func(tick *engine.Tick) {
		if tick.DT != 1.0/60 {
			t.Fatalf("DT is %v", tick.DT)
		}
	}})
	for _, speed := range []timing.Speed{{Num: 1, Den: 3}, {Num: 7, Den: 2}, {}} {
		r.do(func(u *engine.Update) { u.Settings.Speed = speed })
		r.frames(2)
		near(t, "the steps in a minute", float64(r.play(time.Minute).ticks), 3600*speed.Float(), 1)
	}
}

func TestDebugKeys(t *testing.T) {
	// This game sets its own time control at every frame.
	game := &hooks{update: func(u *engine.Update) { u.Settings.Paused, u.Settings.Speed = false, timing.Speed{} }}
	r := newRig(t, headless.Config{}, engine.Config{}, game)
	ticksAfter := func(key platform.Control) float64 {
		r.tap(key)
		return float64(r.play(time.Second).ticks)
	}
	r.frames(10)
	near(t, "steps after F6", ticksAfter(platform.KeyF6), 1, 0)
	near(t, "steps after F7", ticksAfter(platform.KeyF7), 1, 0)
	near(t, "steps after F6 again", ticksAfter(platform.KeyF6), 59, 1)
	near(t, "steps after F8", ticksAfter(platform.KeyF8), 30, 1)
	r.tap(platform.KeyF3)
	r.tap(platform.KeyF11)
	r.do(func(u *engine.Update) {
		if !u.Settings.Overlay {
			t.Error("F3 did not show the overlay")
		}
	})
	if r.frames(1); !r.window.Settings().Fullscreen {
		t.Error("F11 did not go fullscreen")
	}

	r = newRig(t, headless.Config{}, engine.Config{NoDebugKeys: true})
	near(t, "steps after F6 with the keys off", ticksAfter(platform.KeyF6), 59, 1)
}

func TestTraceHasARowForEachFrame(t *testing.T) {
	var file bytes.Buffer
	r := newRig(t, headless.Config{Refresh: timing.Hz(144), Queue: 1}, engine.Config{Trace: &file})
	r.frames(500)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	recordings, err := trace.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	rows, steps := recordings[0], 0
	for i := range rows.Len() {
		steps += rows.Row(i).Frame.Steps
	}
	last := rows.Row(rows.Len() - 1)
	if rows.Len() != 500 || steps != int(r.Stats().Ticks) || last.Display != time.Duration(r.window.Shown()) {
		t.Errorf("%d rows with %d steps of %d, the last %+v", rows.Len(), steps, r.Stats().Ticks, last)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	var x render.Smooth[mgl32.Vec2]
	game := &hooks{
		update: func(u *engine.Update) { u.Fail(u.Send("look", []byte{1, 2, 3})); u.Stats() },
		step:   func(t *engine.Tick) { x.Set(t.N, t.Input.Cursor().Mul(t.Input.Axis("move"))) },
		draw:   func(f *render.Frame) { f.Circle(x.At(f), 5, render.White) },
	}
	config := engine.Config{Bindings: bindings, Record: io.Discard, Trace: io.Discard, Settings: engine.Settings{Overlay: true, LowLatency: true}}
	r := newRig(t, headless.Config{Refresh: timing.Hz(144), Cost: constant(ms)}, config, game, &world{})
	frames := func() {
		for range 200 {
			r.window.Send(down(platform.KeyD), up(platform.KeyD), platform.Event{Kind: platform.EventText, Rune: 'é'},
				platform.Event{Kind: platform.EventCursor, Vec: mgl32.Vec2{float32(r.now() % 500)}},
				platform.Event{Kind: platform.EventControl, Control: platform.PadLeftStickLeft, Value: float32(r.now()%100) / 100})
			r.Frame()
		}
	}
	frames()
	if allocs := testing.AllocsPerRun(5, frames); allocs != 0 {
		t.Errorf("200 frames allocate %v times", allocs)
	}
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}

func BenchmarkEmptyFrame(b *testing.B) {
	loop, err := engine.New(newWindow(b, headless.Config{}), nil, engine.Config{})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		loop.Frame()
	}
	if err := loop.Close(); err != nil {
		b.Fatal(err)
	}
}

func TestSlowMotionBelongsToItsScene(t *testing.T) {
	game, menu := &hooks{}, &hooks{}
	r := newRig(t, headless.Config{}, engine.Config{Settings: engine.Settings{Speed: timing.Speed{Num: 2, Den: 1}}}, game)
	for _, stage := range []struct {
		by    *hooks
		do    func(*engine.Tick)
		speed float64
	}{
		{game, func(t *engine.Tick) { t.SetSpeed(timing.Speed{Num: 1, Den: 8}) }, 0.25},
		{game, func(t *engine.Tick) { t.PushOver(menu) }, 2},
		{menu, (*engine.Tick).Pop, 0.25},
		{game, func(t *engine.Tick) { t.SetSpeed(timing.Speed{Num: 256, Den: 1}) }, 256},
	} {
		once(stage.by, stage.do)
		r.frames(10)
		near(t, "the speed", r.play(2*time.Second).speed(), stage.speed, stage.speed/25)
	}
}

func TestTheWindowTakesTheScreensShape(t *testing.T) {
	for screen, want := range map[render.Screen][2]int{
		{Width: 300, Height: 600}:                               {360, 720},
		{Width: 256, Height: 224, Scaling: render.ScaleInteger}: {768, 672},
	} {
		if w := (engine.Config{Screen: screen}).Window(); [2]int{w.Width, w.Height} != want {
			t.Errorf("%+v gets a window of %d×%d", screen, w.Width, w.Height)
		}
	}
}
