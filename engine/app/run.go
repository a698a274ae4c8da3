package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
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
	if err := cmp.Or(a.Config.Validate(), a.checkCombination()); err != nil {
		return err
	}
	r := run{App: a, config: a.Config}
	r.config.Warn = r.warn
	if r.config.Seed == 0 && !a.seeded && (!a.Headless || a.RealTime) {
		r.config.Seed = rand.Uint64()
	}
	defer func() {
		for _, release := range slices.Backward(r.releases) {
			if releaseErr := release(); releaseErr != nil {
				err = errors.Join(err, releaseErr)
			}
		}
	}()
	for _, open := range []func() error{r.openFiles, r.openExport, r.openDisplay, r.startProfiles} {
		if err := open(); err != nil {
			return err
		}
	}
	err = r.play(ctx, systems)
	if errors.Is(err, replay.ErrForeign) || errors.Is(err, replay.ErrDamaged) || errors.Is(err, replay.ErrNewer) {
		err = fmt.Errorf("%s: %w", a.ReplayFile, err)
	}
	return err
}

// checkCombination refuses settings that make no sense together.
func (a *App) checkCombination() error {
	replays, exports := a.ReplayFile != "" || a.Config.Replay != nil, a.ExportDir != ""
	switch {
	case !replays && (a.Seek != replay.Position{} || a.TakeControl):
		return errors.New("only a replay can seek, or hand the game over: give -replay FILE too")
	case exports && !replays:
		return errors.New("an export is made from a recording: name one with -replay")
	case exports && a.RealTime:
		return errors.New("an export runs on a virtual clock: leave out -realtime")
	case exports && a.TakeControl:
		return errors.New("an export has no player, and would never end: leave out -take-control")
	}
	return nil
}

// run holds what one run has opened.
type run struct {
	*App
	config engine.Config // the App's, with what the run adds

	// Each of these is nil if it was not asked for.
	screenshot, cpuProfile, goTrace io.Writer
	export                          *export

	window   platform.Window
	gl       *opengl.Renderer // nil if headless, unless for a screenshot or an export
	renderer render.Renderer  // what the loop is given of gl

	// releases undo all that, and are called in reverse.
	releases []func() error

	// verdict is the warning that says why a replay has not matched, if it gave one.
	verdict error
}

func (r *run) atEnd(release func() error) { r.releases = append(r.releases, release) }

func (r *run) startProfiles() error {
	if r.cpuProfile != nil {
		if err := pprof.StartCPUProfile(r.cpuProfile); err != nil {
			return err
		}
		r.atEnd(func() error { pprof.StopCPUProfile(); return nil })
	}
	if r.goTrace != nil {
		if err := trace.Start(r.goTrace); err != nil {
			return err
		}
		r.atEnd(func() error { trace.Stop(); return nil })
	}
	return nil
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
	report.OrPrint(r.Config.Warn)(err)
}

func (r *run) play(ctx context.Context, systems []engine.System) (err error) {
	loop, err := engine.New(r.window, r.renderer, r.config, systems...)
	if err != nil {
		return err
	}
	defer func() { _ = loop.Close() }() // for a panic: otherwise it is closed below

	if err := r.goToStart(ctx, loop); err != nil {
		return err
	}
	if r.export != nil {
		err = r.exportFrames(ctx, loop)
	} else {
		r.runFrames(ctx, loop)
	}
	if r.screenshot != nil {
		err = errors.Join(err, r.saveScreenshot(loop))
	}
	var outcome string
	if r.live == nil && (loop.Stats().Replaying || r.config.Record != nil) {
		outcome = r.outcome(loop)
	}
	if err = errors.Join(loop.Close(), err); err != nil {
		return err
	}
	fmt.Print(outcome)
	if r.export != nil {
		fmt.Println(r.export)
	}
	return nil
}

// goToStart seeks in a replay, and hands it over, as far as that was asked for.
func (r *run) goToStart(ctx context.Context, loop *engine.Loop) error {
	if r.Seek == (replay.Position{}) && !r.TakeControl {
		return nil
	}
	if err := loop.Seek(ctx, cmp.Or(r.Seek, replay.End())); err != nil || !r.TakeControl || ctx.Err() != nil {
		return err
	}
	return loop.TakeControl()
}

func (r *run) runFrames(ctx context.Context, loop *engine.Loop) {
	frame := loop.Frame
	if r.live != nil {
		frame = func() bool { return r.live.frame(ctx, loop, r.window) }
	} else if r.Headless && !r.RealTime && loop.Stats().Replaying && r.Frames == 0 && r.config.Trace == nil {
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

// outcome is the line that says what came of a recording or a replay.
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
	return fmt.Sprintf("%s: %d ticks, final hash %016x\n", what, stats.Ticks-timing.Tick(stats.Predicted), loop.Hash())
}

// openDisplay opens the window, or the virtual display with OpenGL if that is needed.
func (r *run) openDisplay() (err error) {
	window := r.Config.Window()
	if !r.Headless && r.export == nil {
		return r.openDesktop(window)
	}
	if r.screenshot != nil || r.export != nil {
		// This window is there for its GL context, and for Raw hooks that bind it.
		if err := r.openDesktop(platform.Config{Width: window.Width, Height: window.Height, Invisible: true}); err != nil {
			return fmt.Errorf("an export or a screenshot needs OpenGL, even when no window is shown: %w", err)
		}
		r.gl.SetOffscreen(true)
		// This hides GPUTime, since the real GPU's speed must not change a virtual run.
		r.renderer = struct{ render.Renderer }{r.gl}
	}
	virtual := headless.Config{Window: window, RealTime: r.RealTime}
	switch rate := r.Config.StepRate; {
	case r.export != nil:
		virtual.Sync = headless.SyncOff
	case !r.RealTime:
		virtual.Cost = func(int) time.Duration { return virtualCost }
	case rate.Float() >= timing.MinRefreshHz && rate.Float() <= timing.MaxRefreshHz:
		virtual.Refresh = rate // A step rate that no display has gets the default of 60 frames a second.
	}
	r.window, err = headless.New(virtual)
	return err
}

func (r *run) openDesktop(c platform.Config) error {
	window, err := desktop.Open(c)
	if err != nil {
		return err
	}
	r.atEnd(window.Close)
	if r.live != nil && !r.live.Window.Empty() {
		window.SetPosition(r.live.Window.Min)
	}
	if r.gl, err = opengl.New(); err != nil {
		return err
	}
	r.window, r.renderer = window, r.gl
	r.atEnd(func() error { r.gl.Close(); return nil })
	return nil
}

// saveScreenshot saves nothing if the run has failed, which closing the loop will report.
func (r *run) saveScreenshot(loop *engine.Loop) error {
	r.gl.SetOffscreen(true) // The window may be covered.
	if failed := loop.Redraw() != nil; failed {
		return nil
	}
	picture, err := r.gl.Screenshot()
	if err == nil {
		err = png.Encode(r.screenshot, picture)
	}
	if err != nil {
		return fmt.Errorf("cannot save the screenshot: %w", err)
	}
	return nil
}
