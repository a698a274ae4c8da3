package engine_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// uploader is a renderer on the virtual clock, whose every slice takes half a millisecond.
type uploader struct {
	window *headless.Window
	made   atomic.Uint64
	ready  uint64
	// behind is how many slices were left when it last rendered.
	behind uint64
}

func (u *uploader) Progress() (made, ready uint64) { return u.made.Load(), u.ready }

func (u *uploader) Prepare(_ *render.Frame, hasTime func() bool) {
	for more := true; more && u.ready < u.made.Load(); more = hasTime() {
		u.window.Sleep(ms / 2)
		u.ready++
	}
}

func (u *uploader) Render(*render.Frame) error {
	u.behind = u.made.Load() - u.ready
	return nil
}

// maker is a system whose Start hook makes 200 ms of work for the renderer.
func (u *uploader) maker() *hooks {
	return &hooks{start: func(*engine.Tick) error { u.made.Add(400); return nil }}
}

func newUploadRig(t *testing.T, display headless.Config, systems func(*uploader) engine.System) (*rig, *uploader) {
	t.Helper()
	r := &rig{t: t, window: newWindow(t, display)}
	u := &uploader{window: r.window}
	r.start(r.window, u, engine.Config{}, systems(u))
	return r, u
}

func TestWhatStartMakesIsPreparedAsLoading(t *testing.T) {
	var change func(*engine.Tick, ...engine.System)
	r, u := newUploadRig(t, headless.Config{}, func(u *uploader) engine.System {
		first := u.maker()
		first.step = func(t *engine.Tick) {
			if change != nil {
				change(t, u.maker())
			}
			change = nil
		}
		return first
	})
	if u.ready != 400 {
		t.Fatalf("New prepared %d slices of 400", u.ready)
	}
	for name, start := range map[string]func(*engine.Tick, ...engine.System){
		"Add":  func(t *engine.Tick, s ...engine.System) { t.Add(s[0]) },
		"Push": func(t *engine.Tick, s ...engine.System) { t.Push(s...); t.Pop() },
	} {
		r.frames(60)
		made, ticks := u.made.Load(), r.Stats().Ticks
		change = start
		for range 5 {
			if r.frames(1); u.behind > 0 {
				t.Fatalf("%s: a frame was rendered with %d slices left", name, u.behind)
			}
		}
		if ran := r.Stats().Ticks - ticks; u.made.Load() == made || ran > 6 {
			t.Errorf("%s: five frames ran %d steps, and %d slices were made", name, ran, u.made.Load()-made)
		}
	}
}

func TestAJobEndsWhenWhatItMadeIsReady(t *testing.T) {
	for name, c := range map[string]struct {
		display headless.Config
		work    time.Duration // in each frame
		hidden  bool
	}{
		"60 Hz":          {},
		"144 Hz, busy":   {display: headless.Config{Refresh: timing.Hz(144)}, work: 4 * ms},
		"falling behind": {work: 25 * ms},
		"minimized":      {hidden: true},
	} {
		t.Run(name, func(t *testing.T) {
			var job engine.Job
			returned, done := make(chan struct{}), false
			r, _ := newUploadRig(t, c.display, func(u *uploader) engine.System {
				return &hooks{
					update: func(*engine.Update) { u.window.Sleep(c.work) },
					step: func(tick *engine.Tick) {
						if tick.N == 120 {
							job = tick.Go(func(context.Context) error { u.made.Add(400); close(returned); return nil })
							<-returned
						}
						if done = job.Done(tick); done && u.ready < 400 {
							t.Errorf("the job is done with %d slices ready", u.ready)
						}
					},
				}
			})
			r.do(func(u *engine.Update) { u.Settings.Away = engine.KeepRunning })
			r.setState(func(s *platform.State) { s.Minimized = c.hidden })
			r.play(time.Second)
			missed := r.Stats().Timing.Missed
			for frames := 0; !done; frames++ {
				if r.frames(1); frames > 1000 {
					t.Fatal("the job never ends")
				}
				time.Sleep(10 * time.Microsecond) // The job's goroutine needs real time to end.
			}
			if missed = r.Stats().Timing.Missed - missed; missed > 0 && c.work < 16*ms {
				t.Errorf("%d refreshes were missed", missed)
			}
		})
	}
}

func TestABadDrawCallIsSkippedWithOneWarning(t *testing.T) {
	var zero mgl32.Vec2
	careless := func(name string) *hooks {
		return &hooks{name: name, draw: func(f *render.Frame) {
			f.Circle(zero.Normalize(), 5, render.White)
		}}
	}
	later := &hooks{name: "later", draw: func(f *render.Frame) {
		if f.Tick > 5 {
			f.Line(zero, zero.Normalize(), 1, render.White)
		} else {
			f.Ring(zero.Normalize(), 1, 1, render.White)
		}
	}}
	r := newRig(t, headless.Config{}, engine.Config{}, careless("aim"), &hooks{name: "sound", draw: func(*render.Frame) {}}, later)
	r.frames(60)
	want := [][2]string{{"aim", "Frame.Circle"}, {"later", "Frame.Ring"}, {"later", "Frame.Line"}}
	if len(r.warnings) != len(want) {
		t.Fatalf("the warnings are %q", r.warnings)
	}
	for i, w := range want {
		if blamed, _ := errors.AsType[*engine.SystemError](r.warnings[i]); blamed == nil || blamed.System != w[0] || !strings.Contains(blamed.Error(), w[1]) {
			t.Errorf("warning %d is %q, want %q", i, r.warnings[i], w)
		}
	}
	if n := testing.AllocsPerRun(100, func() { r.Frame() }); n > 0 {
		t.Errorf("a frame with skipped calls makes %v allocations", n)
	}
}
