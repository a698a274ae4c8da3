package engine

import (
	"cmp"
	"context"

	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/overlay"
	"github.com/isotick/isotick/engine/internal/playback"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/report"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/tracer"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Loop is one run of a game in a window. Package app makes one and runs it. A
// host that owns main can do the same, or call [Loop.Frame] from its own loop.
// Call its methods from the goroutine that opened the window, and not from hooks.
type Loop struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	config Config
	window platform.Window
	closed bool

	// The two halves: the game without time, and time without the game.
	run      *runner.Runner
	schedule *schedule.Schedule

	// The parts of a frame, in their order.
	inputs   inputs
	controls controls
	port     plug.Port        // has the source of the steps
	replay   *playback.Replay // that source, if it is a recording
	caller   caller
	painter  painter
	news     news
	redraw   func() // redrawDuringPoll, bound once so that a frame allocates nothing

	// The diagnostics, which are listeners.
	meters  *meter.Meters
	costs   []SystemCost // for Stats
	overlay overlay.Overlay
	trace   *tracer.Tracer // nil unless a trace or crash reports were asked for
	// owesReport is set while a crash is to be reported: that is done once, and not in a replay.
	owesReport bool
}

// New starts a game in a window, with the given systems as its first scene, and
// runs their Start hooks. The renderer may be nil: Draw hooks then run, and
// nothing is shown. If the renderer has a method Finish(), the loop calls it to
// wait for the GPU. If it has GPUTime() time.Duration, which returns the GPU's time
// for the newest frame that it has finished or 0, the loop plans frames by that.
// If it has AwaitBackBuffer(), the loop calls it after a swap, to wait for the driver there.
//
// Unless it returns an error, the loop must be closed. The window and the
// renderer remain the caller's to close, after the loop.
func New(w platform.Window, r render.Renderer, c Config, systems ...System) (*Loop, error) {
	c.Warn = report.OrPrint(c.Warn)
	if err := c.Validate(); err != nil {
		return nil, err
	}
	c.Name, c.StepRate = cmp.Or(c.Name, c.Title), cmp.Or(c.StepRate, timing.Hz(60))
	l := &Loop{config: c, window: w}
	header, err := l.assemble(r, systems)
	if err != nil {
		return nil, err
	}

	started := false
	defer func() {
		if !started {
			_ = l.Close() // A Start hook panicked, or the error is being returned.
		}
	}()
	l.run.Fail(l.start(header))
	if l.run.Failed() {
		return nil, l.Close()
	}
	started = true
	return l, nil
}

// Run runs frames until the game ends, its window is closed or ctx is done, and
// then closes the loop, also after a panic. It returns what [Loop.Close] does:
// being cancelled is not an error.
func (l *Loop) Run(ctx context.Context) (err error) {
	defer func() { err = l.Close() }()
	l.meters.Context = ctx
	for ctx.Err() == nil && l.Frame() {
		continue
	}
	return nil
}

// Hash returns one hash of the present state of every [Hasher] and [Keeper].
// Call it before the loop is closed. In an online match, it is the hash after the
// last step that is not predicted.
func (l *Loop) Hash() uint64 {
	if link := l.port.Policy().Link; link != nil {
		return link.Hash
	}
	return l.run.TotalHash()
}

// Close ends the run. It leaves fullscreen, frees the cursor, runs the Stop
// hooks in reverse, and completes the recording and the trace. It returns the
// error that ended the run, joined with any that it meets itself, and does so
// again if called again. Defer it, so that all this happens after a panic too.
func (l *Loop) Close() (err error) {
	if l.closed {
		return l.run.Err()
	}
	l.closed = true
	defer l.reportPanic()
	unfinished := l.caller.abandon()
	if unfinished != nil || l.run.Failed() {
		l.commitPredicted()
	}
	if l.run.Failed() {
		l.reportCrash("error: " + l.run.Err().Error())
	}
	if unfinished != nil {
		l.config.Warn(unfinished)
	}
	// The trace is last, since a disk can keep it waiting. It is deferred so that it
	// is completed even if a Stop hook panics.
	defer func() {
		if l.trace != nil {
			l.run.Fail(l.trace.Close())
		}
		err = l.run.Err()
	}()
	l.run.Fail(l.controls.restoreDesktop())
	l.run.Close()
	return nil
}
