package app_test

import (
	"image"
	"math"
	"testing"
	"time"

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

// mover goes right at 100 units a second.
type mover struct{ x render.Smooth[float32] }

func (m *mover) Step(t *engine.Tick)  { m.x.Set(t.N, m.x.Get()+100*t.DT) }
func (m *mover) Draw(f *render.Frame) { f.Circle(mgl32.Vec2{m.x.At(f), 20}, 8, render.White) }

// centroid returns the x of the picture's light.
func centroid(picture *image.RGBA) float64 {
	var moment, mass float64
	for i := 0; i < len(picture.Pix); i += 4 {
		moment += float64(picture.Pix[i]) * float64(i%picture.Stride/4)
		mass += float64(picture.Pix[i])
	}
	return moment / mass
}

// The pixels are real GL's. The clock is virtual, so that the machine's own
// stalls cannot disturb it, and noisy, so that raw deltas would fail.
func TestTenStepsASecondAdvanceEvenlyOnScreen(t *testing.T) {
	desktoptest.Require(t)
	size := platform.Config{Width: 400, Height: 40, Invisible: true}
	context, err := desktop.Open(size)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = context.Close() }()
	gl, err := opengl.New()
	if err != nil {
		t.Fatal(err)
	}
	defer gl.Close()
	gl.SetOffscreen(true)
	window, err := headless.New(headless.Config{Window: size, Refresh: timing.Rate{Num: 60000, Den: 1001}, Noise: 500 * time.Microsecond})
	if err != nil {
		t.Fatal(err)
	}
	loop, err := engine.New(window, gl, engine.Config{StepRate: timing.Hz(10)}, &mover{})
	if err != nil {
		t.Fatal(err)
	}
	var last float64
	for frame := range 200 {
		loop.Frame()
		picture, err := gl.Screenshot()
		if err != nil {
			t.Fatal(err)
		}
		x := centroid(picture)
		if move := x - last; frame > 20 && !(math.Abs(move-100/59.94) < 0.03) {
			t.Errorf("frame %d moved by %.3f px, want %.3f", frame, move, 100/59.94)
		}
		last = x
	}
	if err := loop.Close(); err != nil {
		t.Error(err)
	}
}
