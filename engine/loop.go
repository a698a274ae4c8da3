package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/trace"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/pace"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Loop is one run of a game in a window. Package app makes one and runs it. A
// host that owns main can do the same, or call [Loop.Frame] from its own loop.
// Call its methods from the goroutine that opened the window, and not from hooks.
type Loop struct {
	config   Config // Title and Bindings are kept up to date
	window   platform.Window
	renderer render.Renderer
	finish   func() // waits for the GPU
	counter  timing.Counter
	pacer    *timing.Pacer
	governor *pace.Governor

	// What the game wants, and what has been done about it.
	settings Settings
	applied  applied
	debug    debugKeys
	stepOnce bool

	// The window, as of the last poll.
	state    platform.State
	viewport render.Viewport
	cursor   mgl32.Vec2 // in window units
	gate     gate.Gate
	redraw   func()

	scenes scenes
	ticks  timing.Tick
	tick   Tick
	update Update
	frame  render.Frame
	moment render.Moment // on the run's clock

	// The frame in progress.
	began    timing.Reading
	running  *member // whose hook; still set after a panic
	entered  timing.Reading
	region   *trace.Region
	stepping bool          // still set if a step failed or panicked
	loaded   bool          // it changed the scene
	loadTime time.Duration // and this long was spent on that

	recording *recording
	playback  *tape.Reader
	tracer    *tracer
	hashes    hashes

	meters   meters
	stats    Stats
	overload overload
	overlay  overlay

	quit   bool // a step has asked to end the run
	ended  bool
	closed bool
	err    error
}

// New starts a game in a window, with the given systems as its first scene, and
// runs their Start hooks. The renderer may be nil: Draw hooks then run, and
// nothing is shown. If the renderer has a method Finish(), the loop calls it to
// wait for the GPU.
//
// Unless it returns an error, the loop must be closed. The window and the
// renderer remain the caller's to close, after the loop.
func New(w platform.Window, r render.Renderer, c Config, systems ...System) (*Loop, error) {
	l := &Loop{config: c, window: w, renderer: r, counter: w.Counter(), settings: c.Settings}
	started := false
	defer func() {
		if !started {
			_ = l.Close() // a Start hook panicked, or the error is being returned
		}
	}()
	if err := l.setUp(systems); err != nil {
		return nil, err
	}
	if l.step(); l.err != nil {
		return nil, l.Close()
	}
	started = true
	return l, nil
}

func (l *Loop) setUp(systems []System) error {
	c := &l.config
	if c.Warn == nil {
		c.Warn = func(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }
	}
	if err := c.Validate(); err != nil {
		return err
	}
	c.Name, c.StepRate = cmp.Or(c.Name, c.Title), cmp.Or(c.StepRate, timing.Hz(60))
	global, err := newMembers(c.Global)
	if err != nil {
		return err
	}
	first, err := newMembers(systems)
	if err != nil {
		return err
	}
	l.scenes.changes = []change{{add, &l.scenes.global, global}, {push, nil, first}}
	if err := l.openPlayback(); err != nil {
		return err
	}
	if l.pacer, err = timing.NewPacer(c.timing(l.counter)); err != nil {
		return err
	}
	l.finish = func() {}
	if gpu, ok := l.renderer.(interface{ Finish() }); ok {
		l.finish = gpu.Finish
	}
	l.governor = pace.New(l.window, l.pacer, l.finish)
	l.meters.ctx = context.Background()
	l.redraw = l.redrawNow
	l.moment.Step = c.StepRate.Period()
	l.tick = Tick{
		DT:    float32(1 / c.StepRate.Float()),
		Input: (*input.State)(&l.gate.Step),
		Rand:  rand.New(rand.NewPCG(c.Seed, 0)),
		loop:  l,
	}
	l.update = Update{Input: (*input.State)(&l.gate.Frame), Settings: &l.settings, loop: l}

	if l.playback == nil {
		l.gate.Open(false)
	}
	for _, m := range c.Messages {
		if err := l.send(m.Name, m.Data); err != nil {
			return err
		}
	}
	l.observe(l.window.State())
	l.openOutputs()
	l.applySettings()
	return errors.Join(l.err, l.rebind(c.Bindings))
}

// Run runs frames until the game ends, its window is closed or ctx is done, and
// then closes the loop, also after a panic. It returns what [Loop.Close] does:
// being cancelled is not an error.
func (l *Loop) Run(ctx context.Context) (err error) {
	defer func() { err = l.Close() }()
	l.meters.ctx = ctx
	for ctx.Err() == nil && l.Frame() {
		continue
	}
	return nil
}

// Close ends the run. It leaves fullscreen, frees the cursor, runs the Stop
// hooks in reverse, and completes the recording and the trace. It returns the
// error that ended the run, joined with any that it meets itself, and does so
// again if called again. Defer it, so that all this happens after a panic too.
func (l *Loop) Close() (err error) {
	if l.closed {
		return l.err
	}
	l.closed, l.ended = true, true
	if l.running != nil {
		l.config.Warn(&SystemError{l.running.name, l.ticks, errors.New("it did not return")})
		l.leave(nil)
	}
	// The files are last, since a disk can keep them waiting.
	defer func() {
		l.closeOutputs()
		err = l.err
	}()
	if s := l.applied.window; s.Fullscreen || s.Cursor != platform.CursorVisible {
		s.Fullscreen, s.Cursor = false, platform.CursorVisible
		l.fail(l.window.Apply(s))
	}
	// Deferred, so that they run top first, and whatever a Stop hook does.
	defer l.stopScene(&l.scenes.global)
	for _, s := range l.scenes.stack {
		defer l.stopScene(s)
	}
	return nil
}

// fail ends the run with err, unless that is nil.
func (l *Loop) fail(err error) {
	switch {
	case err == nil:
	case l.err == nil:
		l.err, l.ended = err, true
	default:
		l.err = errors.Join(l.err, err)
	}
}

// blame is fail in the name of the system whose hook is running.
func (l *Loop) blame(err error) {
	if err != nil && l.running != nil {
		err = &SystemError{l.running.name, l.ticks, err}
	}
	l.fail(err)
}

func (l *Loop) since(t timing.Reading) time.Duration {
	return max(l.counter.Duration(t, l.window.Now()), 0)
}
