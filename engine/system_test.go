package engine_test

import (
	"context"
	"errors"
	"fmt"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// journal notes which hooks run.
type journal struct{ entries []string }

func (j *journal) system(name string) *hooks {
	note := func(hook string) { j.entries = append(j.entries, name+"."+hook) }
	return &hooks{
		name:   name,
		start:  func(*engine.Tick) error { note("start"); return nil },
		step:   func(*engine.Tick) { note("step") },
		update: func(*engine.Update) { note("update") },
		draw:   func(*render.Frame) { note("draw") },
		stop:   func() error { note("stop"); return nil },
	}
}

func (j *journal) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(j.entries, " "); got != want {
		t.Errorf("the hooks ran as\n%s\nwant\n%s", got, want)
	}
	j.entries = nil
}

// once makes a system also call f in its next step.
func once(h *hooks, f func(*engine.Tick)) {
	step := h.step
	h.step = func(t *engine.Tick) {
		if h.step = step; step != nil {
			step(t)
		}
		f(t)
	}
}

func TestHooksRunInOrder(t *testing.T) {
	var j journal
	r := newRig(t, headless.Config{}, engine.Config{Global: []engine.System{j.system("g")}}, j.system("a"), j.system("b"))
	j.expect(t, "g.start a.start b.start")
	r.Advance(2)
	j.expect(t, "a.update b.update g.update a.step b.step g.step a.step b.step g.step a.draw b.draw g.draw")
	if err := errors.Join(r.Close(), r.Close()); err != nil || r.Frame() {
		t.Errorf("closing gave %v, or the loop went on", err)
	}
	j.expect(t, "b.stop a.stop g.stop")
}

func TestAddAndRemoveInMidStep(t *testing.T) {
	var j journal
	a, b, c, d, never := j.system("a"), j.system("b"), j.system("c"), j.system("d"), j.system("never")
	r := newRig(t, headless.Config{}, engine.Config{}, a, b, c)
	j.entries = nil
	once(a, func(t *engine.Tick) {
		t.Add(d, never)
		t.Remove(b)
		t.Remove(b)
		t.Remove(a)
		t.Remove(never)
	})
	r.Advance(2)
	j.expect(t, "a.update b.update c.update a.step c.step d.start b.stop a.stop c.step d.step c.draw d.draw")

	brief := j.system("brief")
	brief.start = func(t *engine.Tick) error { t.Remove(brief); return nil }
	once(c, func(t *engine.Tick) { t.Add(brief) })
	r.Advance(1)
	j.expect(t, "c.update d.update c.step d.step brief.stop c.draw d.draw")
}

func TestSceneStack(t *testing.T) {
	var j journal
	game, menu, options, win := j.system("game"), j.system("menu"), j.system("options"), j.system("win")
	r := newRig(t, headless.Config{}, engine.Config{}, game)
	j.entries = nil
	for _, stage := range []struct {
		by     *hooks
		change func(*engine.Tick)
		want   string
	}{
		{game, func(t *engine.Tick) { t.PushOver(menu) }, "game.update game.step menu.start game.draw menu.draw"},
		{menu, func(t *engine.Tick) { t.Push(options) }, "menu.update menu.step options.start options.draw"},
		{options, func(t *engine.Tick) { t.Pop(); t.Pop() }, "options.update options.step options.stop menu.stop game.draw"},
		{game, func(t *engine.Tick) { t.Replace(win) }, "game.update game.step game.stop win.start win.draw"},
		{win, func(t *engine.Tick) { t.Pop(); t.Push(game) }, "win.update win.step win.stop game.start game.draw"},
	} {
		once(stage.by, stage.change)
		if !r.Advance(1) {
			t.Fatalf("the run ended before %q", stage.want)
		}
		j.expect(t, stage.want)
	}
	once(game, (*engine.Tick).Pop)
	if r.Advance(5) || r.Close() != nil {
		t.Error("popping the last scene did not end the run cleanly")
	}
	j.expect(t, "game.update game.step game.draw game.stop")
}

func TestACoveredSceneFreezesWithoutAJump(t *testing.T) {
	var (
		x        render.Smooth[float32]
		drawn    []float32
		cooldown engine.Timer
		firedAt  timing.Tick
	)
	menu := &hooks{step: func(t *engine.Tick) {
		if t.N == 25 {
			t.Pop()
		}
	}}
	var r *rig
	game := &hooks{
		start: func(t *engine.Tick) error { x.Set(t.N, 0); cooldown.Start(t, 100*ms); return nil },
		step: func(t *engine.Tick) {
			if x.Set(t.N, x.Get()+1); t.N == 5 {
				t.PushOver(menu)
			}
			if cooldown.Fired(t) {
				firedAt = r.Stats().Ticks
			}
		},
		draw: func(f *render.Frame) { drawn = append(drawn, x.At(f)) },
	}
	r = newRig(t, headless.Config{Refresh: timing.Hz(240)}, engine.Config{}, game)
	r.frames(160)
	resting := 0
	for i := 1; i < len(drawn); i++ {
		if move := drawn[i] - drawn[i-1]; move < 0 || move > 0.2501 {
			t.Fatalf("frame %d moves by %v, from %v", i, move, drawn[i-1])
		} else if move == 0 && drawn[i] == 5 {
			resting++
		}
	}
	near(t, "the number of frames at rest", float64(resting), 80, 1)
	if firedAt != 26 {
		t.Errorf("a timer of 6 steps, covered for 20, fired at tick %d", firedAt)
	}
}

func TestLoadingIsNeverPlayed(t *testing.T) {
	for name, load := range map[string]func(t *engine.Tick, slow *hooks, w *headless.Window){
		"in a new scene's Start":    func(t *engine.Tick, slow *hooks, _ *headless.Window) { t.Replace(slow) },
		"in an added system":        func(t *engine.Tick, slow *hooks, _ *headless.Window) { t.Add(slow) },
		"in the step that replaces": func(t *engine.Tick, _ *hooks, w *headless.Window) { w.Sleep(time.Second); t.Replace(&hooks{}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := &rig{t: t, window: newWindow(t, headless.Config{})}
			first := &hooks{start: func(*engine.Tick) error { r.window.Sleep(time.Second); return nil }}
			r.start(r.window, nil, engine.Config{}, first)
			r.frames(30)
			once(first, func(t *engine.Tick) { load(t, &hooks{start: first.start}, r.window) })
			r.frames(30)
			near(t, "the tick after 60 frames", float64(r.Stats().Ticks), 58, 1)
			if len(r.warnings) > 0 {
				t.Errorf("loading was taken for overload: %v", r.warnings)
			}
		})
	}
}

func TestAQuickSceneChangeLosesNoTime(t *testing.T) {
	game := &hooks{}
	r := newRig(t, headless.Config{}, engine.Config{}, game)
	r.frames(30)
	once(game, func(t *engine.Tick) { t.PushOver(&hooks{}) })
	if s := r.play(time.Second); s.animationError > time.Microsecond || r.Stats().Timing.Dropped != 0 {
		t.Errorf("animation error %v, dropped %v", s.animationError, r.Stats().Timing.Dropped)
	}
}

func TestAnErrorNamesTheSystemAndTick(t *testing.T) {
	var j journal
	cause, late := errors.New("out of cheese"), errors.New("cannot save")
	a, b, c := j.system("a"), j.system("b"), j.system("c")
	a.stop = func() error { return late }
	r := newRig(t, headless.Config{}, engine.Config{}, a, b, c)
	r.Advance(6)
	j.entries = nil
	once(b, func(t *engine.Tick) { t.Fail(nil); t.Fail(cause) })
	err := r.Run(context.Background())
	var failure *engine.SystemError
	if !errors.As(err, &failure) || *failure != (engine.SystemError{System: "b", Tick: 7, Err: cause}) || !errors.Is(err, late) {
		t.Errorf("the error is %q", err)
	}
	if got := strings.Join(j.entries, " "); !strings.HasSuffix(got, "a.step b.step c.stop b.stop") {
		t.Errorf("the hooks ran as %s", got)
	}
}

func TestAFailedStartStopsOnlyWhatStarted(t *testing.T) {
	var j journal
	b := j.system("b")
	b.start = func(*engine.Tick) error { return errors.New("no such level") }
	_, err := engine.New(newWindow(t, headless.Config{}), nil, engine.Config{}, j.system("a"), b, j.system("c"))
	if err == nil || err.Error() != `system "b" at tick 0: no such level` {
		t.Errorf("the error is %v", err)
	}
	j.expect(t, "a.start a.stop")

	b.start = func(t *engine.Tick) error { t.Input.Action("move"); return nil }
	_, err = engine.New(newWindow(t, headless.Config{}), nil, engine.Config{Bindings: bindings}, b, j.system("c"))
	if want := `system "b" at tick 0: the bindings have no action named "move": it is an axis`; fmt.Sprint(err) != want {
		t.Errorf("the error is %v", err)
	}
}

func TestAPanicStillStopsAndRestores(t *testing.T) {
	var j journal
	a, b, c := j.system("a"), j.system("b"), j.system("c")
	b.step = func(*engine.Tick) { j.entries = nil; panic("first") }
	c.stop = func() error { panic("second") }
	settings := engine.Settings{Fullscreen: true, Cursor: platform.CursorCaptured}
	r := newRig(t, headless.Config{}, engine.Config{Settings: settings}, a, b, c)
	if got := r.window.Settings(); !got.Fullscreen || got.Cursor != platform.CursorCaptured {
		t.Fatalf("the window's settings are %+v", got)
	}
	defer func() {
		if recover() == nil {
			t.Error("the panic was swallowed")
		}
		j.expect(t, "b.stop a.stop")
		if got := r.window.Settings(); got != (platform.Settings{}) {
			t.Errorf("the window was left with %+v", got)
		}
		if got := fmt.Sprint(r.warnings); !strings.Contains(got, `system "b" at tick 1: it has panicked`) {
			t.Errorf("the warnings are %s", got)
		}
	}()
	_ = r.Run(context.Background())
}

func TestEveryWayToEndIsClean(t *testing.T) {
	for name, end := range map[string]func(*rig, *hooks, context.CancelFunc){
		"context": func(_ *rig, h *hooks, cancel context.CancelFunc) { once(h, func(*engine.Tick) { cancel() }) },
		"step":    func(_ *rig, h *hooks, _ context.CancelFunc) { once(h, (*engine.Tick).Quit) },
		"update":  func(r *rig, _ *hooks, _ context.CancelFunc) { r.do((*engine.Update).Quit) },
		"window":  func(r *rig, _ *hooks, _ context.CancelFunc) { r.setState(func(s *platform.State) { s.Closing = true }) },
	} {
		stopped := false
		h := &hooks{stop: func() error { stopped = true; return nil }}
		r := newRig(t, headless.Config{}, engine.Config{}, h)
		ctx, cancel := context.WithCancel(context.Background())
		end(r, h, cancel)
		if err := r.Run(ctx); err != nil || !stopped || r.Stats().Ticks > 1 {
			t.Errorf("%s: error %v, stopped %v, after %d ticks", name, err, stopped, r.Stats().Ticks)
		}
		cancel()
	}
}

type (
	wrongStep struct{}
	byPointer struct{}
)

func (wrongStep) Draw(*render.Frame)     {}
func (wrongStep) Step(*engine.Tick) bool { return true }
func (*byPointer) Step(*engine.Tick)     {}

func TestMistakesAreNamed(t *testing.T) {
	for want, c := range map[string]struct {
		config engine.Config
		system engine.System
	}{
		"must be Step(*engine.Tick)": {system: wrongStep{}},
		"pass a pointer":             {system: byPointer{}},
		"none of the hooks":          {system: new(int)},
		"three dots":                 {system: []engine.System{&hooks{}}},
		"is nil":                     {system: (*hooks)(nil)},
		"StepRate is -5 Hz":          {config: engine.Config{StepRate: timing.Hz(-5)}},
		"StallLimit":                 {config: engine.Config{StallLimit: -1}},
		"Width and Height":           {config: engine.Config{Width: 100}},
		"Screen":                     {config: engine.Config{Screen: render.Screen{Width: -1, Height: 1}}},
		"Speed":                      {config: engine.Config{Settings: engine.Settings{Speed: timing.Speed{Num: 1}}}},
		"Cadence":                    {config: engine.Config{Settings: engine.Settings{Cadence: -1}}},
		"FrameCap":                   {config: engine.Config{Settings: engine.Settings{FrameCap: timing.Hz(-1)}}},
		"Away":                       {config: engine.Config{Settings: engine.Settings{Away: 9}}},
		"Cursor":                     {config: engine.Config{Settings: engine.Settings{Cursor: 9}}},
	} {
		_, err := engine.New(newWindow(t, headless.Config{}), nil, c.config, c.system)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	for want, h := range map[string]*hooks{
		`no action named "jmup"`: {step: func(t *engine.Tick) { t.Input.Action("jmup") }},
		`no axis named "x"`:      {update: func(u *engine.Update) { u.Input.Axis("x") }},
		"Speed 0/1":              {step: func(t *engine.Tick) { t.SetSpeed(timing.Speed{Den: 1}) }},
		"Cadence is 99":          {update: func(u *engine.Update) { u.Settings.Cadence = 99 }},
		"none of the hooks":      {step: func(t *engine.Tick) { t.Push(7) }},
		"no identity":            {step: func(t *engine.Tick) { t.Remove([]int{}) }},
		"exture":                 {draw: func(f *render.Frame) { f.Sprite(render.Sprite{}, f.Size(), f.Size(), 0, render.White) }},
	} {
		h.name = "culprit"
		r := newRig(t, headless.Config{}, engine.Config{FailOnBadDraw: true}, h)
		r.Advance(1)
		if err := fmt.Sprint(r.Close()); !strings.Contains(err, want) || !strings.Contains(err, `"culprit"`) {
			t.Errorf("the error is %v, want one with %q and the system", err, want)
		}
	}
}

func TestSystemsAreNamedInProfilesAndStats(t *testing.T) {
	var profile strings.Builder
	var r *rig
	physics := &hooks{
		name: "physics",
		step: func(*engine.Tick) { r.window.Sleep(3 * ms) },
		draw: func(*render.Frame) { r.window.Sleep(ms) },
	}
	r = newRig(t, headless.Config{}, engine.Config{}, physics, &byPointer{})
	once(physics, func(*engine.Tick) { _ = pprof.Lookup("goroutine").WriteTo(&profile, 1) })
	r.frames(10)
	if !strings.Contains(profile.String(), `"system":"physics"`) {
		t.Error("the goroutine had no label during the step")
	}
	s := r.Stats()
	if got := fmt.Sprint(s.Systems); got != "[{rig 0s 0s 0s} {physics 0s 3ms 1ms} {byPointer 0s 0s 0s}]" {
		t.Errorf("the costs are %s", got)
	}
	near(t, "the swap's time", s.Swap.Seconds(), 1.0/60-0.004, 1e-6)
}

func TestTimerRepeatsWithoutDrift(t *testing.T) {
	var (
		timer    engine.Timer
		fired    []timing.Tick
		progress []float32
	)
	r := newRig(t, headless.Config{}, engine.Config{StepRate: timing.Hz(20)}, &hooks{step: func(t *engine.Tick) {
		if timer.Fired(t) {
			fired = append(fired, t.N)
		}
		if t.N == 2 || timer.Fired(t) {
			timer.Start(t, 199*ms)
		}
		if left := timer.Remaining(t); t.N == 3 && left != 150*ms || t.N == 1 && left != 0 {
			t.Fail(fmt.Errorf("%v remains", left))
		}
		if t.N == 15 {
			timer.Stop()
		}
		progress = append(progress, timer.Progress(t))
	}})
	r.Advance(30)
	if got := fmt.Sprint(fired, progress[:6]); got != "[6 10 14] [1 0 0.25 0.5 0.75 0]" {
		t.Errorf("firings and progress are %s", got)
	}
}

func TestTimerIsDrawnBetweenSteps(t *testing.T) {
	var (
		timer engine.Timer
		drawn []string
	)
	r := newRig(t, headless.Config{Refresh: timing.Hz(50)}, engine.Config{StepRate: timing.Hz(25)}, &hooks{
		start: func(t *engine.Tick) error { timer.Start(t, 80*ms); return nil },
		draw:  func(f *render.Frame) { drawn = append(drawn, fmt.Sprintf("%.2f", timer.At(f))) },
	})
	if r.frames(9); strings.Join(drawn, " ") != "0.00 0.00 0.00 0.25 0.50 0.75 1.00 1.00 1.00" {
		t.Errorf("it was drawn at %v", drawn)
	}
}
