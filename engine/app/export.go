package app

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app/internal/footage"
	"github.com/isotick/isotick/engine/internal/score"
	"github.com/isotick/isotick/timing"
)

// An export turns the frames of a replay into files. It moves the virtual clock
// on by exactly one frame at a time, so the machine's speed plays no part.
type export struct {
	files   *footage.Writer
	rate    timing.Rate
	clock   *timing.Resampler // from frames to nanoseconds
	sampler *timing.Resampler // from frames to samples
	sound   score.Capture
}

// openExport makes the folder of an export, if one was asked for, and adds what that
// needs to the run's config.
func (r *run) openExport() (err error) {
	if r.ExportDir == "" {
		return nil
	}
	c, e := &r.config, &export{rate: timing.Hz(60)}
	if !c.Settings.FrameCap.IsZero() {
		e.rate = c.Settings.FrameCap
	}
	frames := timing.Counter{Frequency: uint64(e.rate.Num)} // A frame is rate.Den of its ticks.
	if e.clock, err = timing.NewResampler(frames, timing.Hz(int(time.Second))); err != nil {
		return err
	}
	if e.sampler, err = timing.NewResampler(frames, timing.Hz(score.Rate)); err != nil {
		return err
	}
	if e.files, err = footage.Create(r.ExportDir, score.Rate); err != nil {
		return err
	}
	r.export = e
	r.atEnd(e.files.Close)

	c.NoQuantize, c.LockSpeed = true, false // The clock has no jitter to remove.
	unpace(&c.Settings)
	size, _ := c.Window().Size() // The config has been validated.
	// The capture starts first, so that no sound device is opened.
	c.Global = slices.Concat([]engine.System{&e.sound}, c.Global, []engine.System{&overruler{size}})
	return nil
}

// An overruler is a system that undoes whatever the game's Update hooks ask of
// pacing and of the window's size, as when they load the viewer's options.
type overruler struct{ size image.Point }

// Update runs after the game's own Update hooks.
func (o *overruler) Update(u *engine.Update) {
	unpace(u.Settings)
	u.Settings.MinSize = image.Point{}
	u.Fail(u.SetWindowSize(o.size))
}

// unpace keeps the loop from waiting, and from pausing for ever.
func unpace(s *engine.Settings) {
	s.NoVsync, s.FrameCap, s.Cadence, s.LowLatency, s.Paused = true, timing.Rate{}, 1, false, false
}

// exportFrames runs the loop until it ends, ctx is done or there are as many frames as were asked for.
func (r *run) exportFrames(ctx context.Context, loop *engine.Loop) error {
	e := r.export
	if ctx.Err() != nil { // It was cancelled during the seek, so this is not the place to start.
		return nil
	}
	if stats := loop.Stats(); stats.ReplayDone {
		return fmt.Errorf("there is nothing to export: the recording ends at tick %d, where the export would start", stats.Ticks)
	}
	// The loop does not play the time of its first frame, which it takes for loading.
	// So that frame is given none, and is not saved.
	loop.Frame()
	running := loop.Frame()
	// The frame in which a replay ends is drawn too, unless it ends with an error.
	for last := false; !last && (running || loop.Stats().ReplayDone); {
		if e.files.Frames() == 0 {
			e.sound.Begin()
		}
		picture, err := r.gl.Screenshot()
		if err != nil {
			return err
		}
		last = !running || ctx.Err() != nil || e.files.Frames()+1 == r.Frames

		// The sounds that start during this picture are known only after the next frame's steps.
		frame := uint64(e.rate.Den)
		r.window.Sleep(time.Duration(e.clock.Add(frame)))
		running = loop.Frame()
		samples := make([][2]float32, e.sampler.Add(frame))
		e.sound.Read(samples)
		if err := e.files.Add(picture, samples); err != nil {
			return err
		}
	}
	return e.files.Flush()
}

// String says what the files hold.
func (e *export) String() string {
	frames := e.files.Frames()
	return fmt.Sprintf("exported: %d frames at %v a second, and %.3f s of sound", frames, e.rate, float64(frames)/e.rate.Float())
}
