package engine_test

import (
	"math"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const ms = time.Millisecond

var ntsc = timing.Rate{Num: 60000, Den: 1001}

// hooks is a system made of whichever functions a test gives it.
type hooks struct {
	name   string
	start  func(*engine.Tick) error
	step   func(*engine.Tick)
	update func(*engine.Update)
	draw   func(*render.Frame)
	stop   func() error
}

func (h *hooks) SystemName() string { return h.name }

// State keeps nothing: a test's functions capture what they need.
func (h *hooks) State(*engine.State) {}

func (h *hooks) Start(t *engine.Tick) error {
	if h.start == nil {
		return nil
	}
	return h.start(t)
}

func (h *hooks) Step(t *engine.Tick) {
	if h.step != nil {
		h.step(t)
	}
}

func (h *hooks) Update(u *engine.Update) {
	if h.update != nil {
		h.update(u)
	}
}

func (h *hooks) Draw(f *render.Frame) {
	if h.draw != nil {
		h.draw(f)
	}
}

func (h *hooks) Stop() error {
	if h.stop == nil {
		return nil
	}
	return h.stop()
}

// A rig is a loop on a virtual display.
type rig struct {
	*engine.Loop
	t        testing.TB
	window   *headless.Window
	warnings []error
	later    []func(*engine.Update) // for the next frame's Update
	gameTime time.Duration          // that the last frame drew
}

func newWindow(t testing.TB, c headless.Config) *headless.Window {
	t.Helper()
	w, err := headless.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func newRig(t testing.TB, display headless.Config, c engine.Config, systems ...engine.System) *rig {
	t.Helper()
	r := &rig{t: t, window: newWindow(t, display)}
	r.start(r.window, nil, c, systems...)
	return r
}

// start is for a test that wraps the rig's window, or has a renderer.
func (r *rig) start(w platform.Window, renderer render.Renderer, c engine.Config, systems ...engine.System) {
	r.t.Helper()
	c.Warn = func(err error) { r.warnings = append(r.warnings, err) }
	c.Global = append(c.Global, &hooks{
		name: "rig",
		update: func(u *engine.Update) {
			for _, f := range r.later {
				f(u)
			}
			r.later = nil
		},
		draw: func(f *render.Frame) {
			r.gameTime = time.Duration((float64(f.Tick) + float64(f.Alpha)) * float64(f.Step))
		},
	})
	var err error
	if r.Loop, err = engine.New(w, renderer, c, systems...); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = r.Close() })
}

// do runs f in the next frame's Update.
func (r *rig) do(f func(*engine.Update)) { r.later = append(r.later, f) }

func (r *rig) now() time.Duration { return time.Duration(r.window.Now()) }

func (r *rig) frames(n int) {
	r.t.Helper()
	for range n {
		if !r.Frame() {
			r.t.Fatalf("the run ended: %v", r.Close())
		}
	}
}

// A span is what happened in some time.
type span struct {
	frames, ticks int
	took          time.Duration
	// animationError is the mean difference between the game time and the real
	// time from one shown frame to the next.
	animationError time.Duration
}

func (s span) fps() float64   { return float64(s.frames) / s.took.Seconds() }
func (s span) speed() float64 { return float64(s.ticks) / s.took.Seconds() / 60 }

func (r *rig) play(d time.Duration) (s span) {
	r.t.Helper()
	began, ticks := r.now(), r.Stats().Ticks
	for ; r.now()-began < d; s.frames++ {
		game, shown := r.gameTime, r.window.Shown()
		r.frames(1)
		s.animationError += (r.gameTime - game - time.Duration(r.window.Shown()-shown)).Abs()
	}
	s.ticks, s.took = int(r.Stats().Ticks-ticks), r.now()-began
	s.animationError /= time.Duration(s.frames)
	return s
}

func (r *rig) setState(change func(*platform.State)) {
	state := r.window.State()
	change(&state)
	r.window.SetState(state)
}

func down(c platform.Control) platform.Event {
	return platform.Event{Kind: platform.EventControl, Control: c, Value: 1}
}

func up(c platform.Control) platform.Event {
	return platform.Event{Kind: platform.EventControl, Control: c}
}

func (r *rig) tap(c platform.Control) { r.window.Send(down(c), up(c)) }

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func constant(d time.Duration) func(int) time.Duration {
	return func(int) time.Duration { return d }
}
