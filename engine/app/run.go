package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/report"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
	"github.com/isotick/isotick/timing"
)

const (
	// replayBatch is how many steps a headless replay runs for each Update and Draw.
	replayBatch = 1024
	// virtualCost is what a headless frame takes, so that time passes without vsync too.
	virtualCost = time.Millisecond
)

// Run runs the game until it ends or ctx is done, which is not an error. It
// reads no flags and handles no signals. Whatever happens, a panic included,
// files are completed and the desktop is restored.
func (a *App) Run(ctx context.Context, systems ...engine.System) (err error) {
	if err := a.Config.Validate(); err != nil {
		return err
	}
	switch {
	case a.ReplayFile != "" || a.Config.Replay != nil:
	case a.Seek != (replay.Position{}) || a.TakeControl:
		return errors.New("only a replay can seek, or hand the game over: give -replay FILE too")
	case a.ExportDir != "":
		return errors.New("an export is made from a recording: name one with -replay")
	}
	r := run{App: a}
	defer func() {
		for _, release := range slices.Backward(r.releases) {
			if releaseErr := release(); releaseErr != nil {
				err = errors.Join(err, releaseErr)
			}
		}
	}()
	if err := r.openFiles(); err != nil {
		return err
	}
	if a.ExportDir != "" {
		if r.export, err = newExport(a); err != nil {
			return err
		}
		r.atEnd(func() error { return r.export.finish(err == nil) })
	}
	if err := r.openDisplay(); err != nil {
		return err
	}
	if err := r.startProfiles(); err != nil {
		return err
	}
	err = r.play(ctx, systems)
	if errors.Is(err, replay.ErrForeign) || errors.Is(err, replay.ErrDamaged) || errors.Is(err, replay.ErrNewer) {
		err = fmt.Errorf("%s: %w", a.ReplayFile, err)
	}
	return err
}

// run holds what one run has opened.
type run struct {
	*App
	files  files
	export *export // nil unless one was asked for
	window platform.Window
	gl     *opengl.Renderer // nil if headless, unless for a screenshot or an export

	// releases undo all that, and are called in reverse.
	releases []func() error

	// verdict is the warning that says why a replay has not matched, if it gave one.
	verdict error
}

func (r *run) atEnd(release func() error) { r.releases = append(r.releases, release) }

func (r *run) openDisplay() (err error) {
	config, virtual := r.Config.Window(), r.Headless || r.export != nil
	if !virtual || r.ScreenshotFile != "" || r.export != nil {
		onDesktop := config
		if virtual { // The window is there for its GL context, and for Raw hooks that bind it.
			onDesktop = platform.Config{Width: config.Width, Height: config.Height, Invisible: true}
		}
		window, err := desktop.Open(onDesktop)
		switch {
		case err != nil && r.export != nil:
			return fmt.Errorf("an export needs OpenGL, though it shows no window: %w", err)
		case err != nil && r.Headless:
			return fmt.Errorf("a screenshot needs OpenGL, even when headless: %w", err)
		case err != nil:
			return err
		}
		r.window = window
		r.atEnd(window.Close)
		if r.live != nil && !r.live.Window.Empty() {
			window.SetPosition(r.live.Window.Min)
		}
		if r.gl, err = opengl.New(); err != nil {
			return err
		}
		r.atEnd(func() error { r.gl.Close(); return nil })
		r.gl.SetOffscreen(virtual)
	}
	if virtual {
		r.window, err = headless.New(r.virtualDisplay(config))
	}
	return err
}

func (r *run) virtualDisplay(window platform.Config) headless.Config {
	if r.export != nil {
		return headless.Config{Window: window, Sync: headless.SyncOff}
	}
	if !r.RealTime {
		return headless.Config{Window: window, Cost: func(int) time.Duration { return virtualCost }}
	}
	c := headless.Config{Window: window, RealTime: true}
	// A step rate that no display has gets the default of 60 frames a second.
	if rate := r.Config.StepRate; !rate.IsZero() && rate.Float() >= timing.MinRefreshHz && rate.Float() <= timing.MaxRefreshHz {
		c.Refresh = rate
	}
	return c
}

func (r *run) startProfiles() error {
	if out := r.files.cpuProfile; out != nil {
		if err := pprof.StartCPUProfile(out); err != nil {
			return err
		}
		r.atEnd(func() error { pprof.StopCPUProfile(); return out.incomplete(out.err) })
	}
	if out := r.files.goTrace; out != nil {
		if err := trace.Start(out); err != nil {
			return err
		}
		r.atEnd(func() error { trace.Stop(); return out.incomplete(out.err) })
	}
	return nil
}

func (r *run) config() engine.Config {
	c := r.Config
	c.Warn = r.warn
	if c.Seed == 0 && !r.seeded && (!r.Headless || r.RealTime) {
		c.Seed = rand.Uint64()
	}
	if r.files.record != nil {
		c.Record = r.files.record
	}
	if r.files.trace != nil {
		c.Trace = r.files.trace
	}
	if r.files.replay != nil {
		c.Replay = r.files.replay
	}
	if r.export != nil {
		return r.export.configure(c)
	}
	return c
}

// warn passes a warning on, and keeps those that belong in the run's last words.
func (r *run) warn(err error) {
	if r.live != nil && errors.Is(err, replay.ErrUnchecked) {
		return
	}
	if _, ok := errors.AsType[*report.Written](err); ok {
		r.report = err
	}
	if _, ok := errors.AsType[*replay.DivergenceError](err); ok || errors.Is(err, replay.ErrUnchecked) {
		r.verdict = err
	}
	if r.Config.Warn != nil {
		r.Config.Warn(err)
	} else {
		fmt.Fprintln(os.Stderr, "warning:", err)
	}
}

// renderer returns what the loop is to draw with, which may be nil.
func (r *run) renderer() render.Renderer {
	switch {
	case r.gl == nil:
		return nil
	case r.Headless || r.export != nil:
		// This hides GPUTime, since the real GPU's speed must not change a virtual run.
		return struct{ render.Renderer }{r.gl}
	}
	return r.gl
}

func (r *run) play(ctx context.Context, systems []engine.System) (err error) {
	c := r.config()
	loop, err := engine.New(r.window, r.renderer(), c, systems...)
	if err != nil {
		return err
	}
	defer func() { _ = loop.Close() }() // for a panic: otherwise it is closed below

	if err := r.goToStart(ctx, loop); err != nil {
		return err
	}
	if r.export != nil {
		err = r.export.play(ctx, loop, r.window, r.gl, r.Frames)
	} else {
		r.runFrames(ctx, loop)
	}
	if r.files.screenshot != nil {
		r.gl.SetOffscreen(true) // The window may be covered.
		if loop.Redraw() == nil {
			err = errors.Join(err, r.screenshot())
		}
	}
	var outcome string
	if r.live == nil && (loop.Stats().Replaying || c.Record != nil) {
		outcome = r.outcome(loop)
	}
	if err = errors.Join(loop.Close(), err); err == nil && outcome != "" {
		fmt.Println(outcome)
	}
	return err
}

// goToStart seeks in a replay, and hands it over, as far as that was asked for.
func (r *run) goToStart(ctx context.Context, loop *engine.Loop) error {
	start := r.Seek
	if r.TakeControl {
		start = cmp.Or(start, replay.End())
	}
	if start == (replay.Position{}) {
		return nil
	}
	if err := loop.Seek(ctx, start); err != nil || !r.TakeControl || ctx.Err() != nil {
		return err
	}
	return loop.TakeControl()
}

func (r *run) runFrames(ctx context.Context, loop *engine.Loop) {
	frame := loop.Frame
	if r.live != nil {
		frame = func() bool { return r.live.frame(ctx, loop, r.window) }
	} else if r.Headless && !r.RealTime && loop.Stats().Replaying && r.Frames == 0 && r.TraceFile == "" && r.Config.Trace == nil {
		steps := replayBatch
		if r.Config.SyncTest > 0 {
			steps = 1 // It must see what each Update and Draw does.
		}
		frame = func() bool { return loop.Advance(steps) }
	}
	for n := 1; ctx.Err() == nil && frame() && n != r.Frames; n++ {
		continue
	}
}

func (r *run) outcome(loop *engine.Loop) string {
	stats, what := loop.Stats(), "replay matched"
	switch difference, differs := errors.AsType[*replay.DivergenceError](r.verdict); {
	case !stats.Replaying:
		what = "recorded"
	case differs:
		what = fmt.Sprintf("replay first differed at tick %d", difference.Tick)
	case !stats.ReplayDone:
		what = "replay stopped before its end"
	case r.verdict != nil:
		what = "replay ended, and nothing was checked"
	}
	return fmt.Sprintf("%s: %d ticks, final hash %016x", what, stats.Ticks-timing.Tick(stats.Predicted), loop.Hash())
}

func (r *run) screenshot() error {
	picture, err := r.gl.Screenshot()
	if err == nil {
		err = png.Encode(r.files.screenshot, picture)
	}
	if err != nil {
		return fmt.Errorf("cannot save the screenshot: %w", err)
	}
	return nil
}
