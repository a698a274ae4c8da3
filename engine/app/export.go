package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app/internal/footage"
	"github.com/isotick/isotick/engine/internal/score"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render/opengl"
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
	samples [][2]float32
}

// newExport checks a's export, and makes its folder.
func newExport(a *App) (*export, error) {
	if a.RealTime {
		return nil, errors.New("an export runs on a virtual clock: leave out -realtime")
	}
	if a.TakeControl {
		return nil, errors.New("an export has no player, and would never end: leave out -take-control")
	}
	e := &export{rate: timing.Hz(60)}
	if limit := a.Config.Settings.FrameCap; !limit.IsZero() {
		e.rate = limit
	}
	var errClock, errSampler error
	e.clock, errClock = e.perFrame(int(time.Second))
	e.sampler, errSampler = e.perFrame(score.Rate)
	if err := cmp.Or(errClock, errSampler); err != nil {
		return nil, err
	}
	var err error
	e.files, err = footage.Create(a.ExportDir, score.Rate)
	return e, err
}

// perFrame returns a resampler to which a frame is rate.Den ticks, and whose
// events come the given number of times a second.
func (e *export) perFrame(hz int) (*timing.Resampler, error) {
	return timing.NewResampler(timing.Counter{Frequency: uint64(e.rate.Num)}, timing.Hz(hz))
}

// configure returns c with what an export needs.
func (e *export) configure(c engine.Config) engine.Config {
	c.NoQuantize, c.LockSpeed = true, false // The clock has no jitter to remove.
	unpace(&c.Settings)
	size, _ := c.Window().Size() // The config has been validated.
	// The capture starts first, so that no sound device is opened.
	c.Global = slices.Concat([]engine.System{&e.sound}, c.Global, []engine.System{&overruler{size}})
	return c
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

// play runs the loop until it ends, ctx is done or there are as many frames as
// a positive limit says.
func (e *export) play(ctx context.Context, loop *engine.Loop, window platform.Window, gl *opengl.Renderer, limit int) error {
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
		picture, err := gl.Screenshot()
		if err != nil {
			return err
		}
		last = !running || ctx.Err() != nil || e.files.Frames()+1 == limit

		// The sounds that start during this picture are known only after the next frame's steps.
		frame := uint64(e.rate.Den)
		window.Sleep(time.Duration(e.clock.Add(frame)))
		running = loop.Frame()
		count := int(e.sampler.Add(frame))
		e.samples = slices.Grow(e.samples[:0], count)[:count]
		e.sound.Read(e.samples)
		if err := e.files.Add(picture, e.samples); err != nil {
			return err
		}
	}
	return nil
}

// finish completes the files after a run, and says what they hold if all went well.
func (e *export) finish(wentWell bool) error {
	if err := e.files.Close(); err != nil || !wentWell {
		return err
	}
	frames := e.files.Frames()
	fmt.Printf("exported: %d frames at %v a second, and %.3f s of sound\n", frames, e.rate, float64(frames)/e.rate.Float())
	return nil
}
