// Package sampletest plays a sample with the real renderer, for the samples' tests.
package sampletest

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/platform/desktop/desktoptest"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
	"github.com/isotick/isotick/timing"
)

const (
	// The window is small and the frames are few, since the renderer may be a software one.
	width, height = 200, 120
	frames        = 36
	framesASecond = 6
	// Escape ends some samples, so it is pressed only once the rest has been played.
	escapeFrame = 24
)

// controls are those that the samples use, with F3 for the overlay.
var controls = []platform.Control{
	platform.KeyEnter, platform.KeySpace, platform.MouseLeft, platform.KeyB, platform.KeyN, platform.KeyR,
	platform.KeyUp, platform.KeyDown, platform.KeyLeft, platform.KeyRight, platform.KeyF3,
}

// watcher is a renderer that fails the test if a draw call is not ready.
type watcher struct {
	*opengl.Renderer
	t      *testing.T
	frames int
}

func (w *watcher) Render(f *render.Frame) error {
	before := f.Delays() // That is what Prepare has spent, outside any draw call.
	err := w.Renderer.Render(f)
	// The first frame is part of loading: a sample rehearses in it.
	if after := f.Delays(); w.frames > 0 && (after.Compile > before.Compile || after.Upload > before.Upload) {
		w.t.Errorf("frame %d compiled for %v, and uploaded for %v", w.frames, after.Compile-before.Compile, after.Upload-before.Upload)
	}
	w.frames++
	return err
}

// CheckFirstUses plays six seconds of a game, pressing every control in turn. It
// fails the test if, after loading, a draw call has to compile a shader, or to upload
// anything but glyphs.
func CheckFirstUses(t *testing.T, c engine.Config, systems ...engine.System) {
	t.Helper()
	desktoptest.Require(t)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	context, err := desktop.Open(platform.Config{Width: width, Height: height, Invisible: true})
	check(err)
	defer func() { check(context.Close()) }()
	renderer, err := opengl.New()
	check(err)
	defer renderer.Close()
	window, err := headless.New(headless.Config{Window: platform.Config{Width: width, Height: height}})
	check(err)

	w := &watcher{Renderer: renderer, t: t}
	c.FailOnBadDraw, c.SaveFolder, c.Warn = true, t.TempDir(), func(err error) { t.Log("warning:", err) }
	c.Settings.FrameCap = timing.Hz(framesASecond)
	loop, err := engine.New(window, w, c, systems...)
	check(err)
	random := rand.New(rand.NewPCG(1, 1))
	for frame := 0; frame < frames && loop.Frame(); frame++ {
		control := controls[frame%len(controls)]
		if frame == escapeFrame {
			control = platform.KeyEscape
		}
		window.Send(
			platform.Event{Kind: platform.EventCursor, Vec: mgl32.Vec2{width * random.Float32(), height * random.Float32()}},
			platform.Event{Kind: platform.EventControl, Control: controls[(frame+len(controls)-2)%len(controls)]},
			platform.Event{Kind: platform.EventControl, Control: control, Value: 1})
	}
	check(loop.Close())
	if w.frames <= escapeFrame {
		t.Errorf("the game ended after %d frames", w.frames)
	}
}
