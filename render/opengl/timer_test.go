package opengl_test

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
)

func TestGPUTimeIsUnknownOnLlvmpipe(t *testing.T) {
	r := newRig(t, 16, 16)
	var took time.Duration
	for range 3 {
		r.draw(func(f *render.Frame) { f.Circle(vec2{8, 8}, 8, red) })
		r.renderer.Finish()
		took = r.renderer.GPUTime()
	}
	if name := gl.GoStr(gl.GetString(gl.RENDERER)); strings.Contains(name, "llvmpipe") && took != 0 {
		t.Errorf("%s is believed, and says %v", name, took)
	}
}

func TestGPUTimeIsOfTheNewestFinishedFrame(t *testing.T) {
	r := newRig(t, 16, 16)
	r.renderer.TrustTimestamps()
	if took := r.renderer.GPUTime(); took != 0 {
		t.Errorf("before any frame the time is %v", took)
	}
	var own uint32
	gl.GenQueries(1, &own)
	var pause time.Duration
	hook := func(render.Canvas) {
		gl.BeginQuery(gl.TIME_ELAPSED, own) // the game's own timing must not clash
		gl.Finish()
		time.Sleep(pause)
		gl.EndQuery(gl.TIME_ELAPSED)
	}
	draw := func(f *render.Frame) {
		f.Circle(vec2{8, 8}, 8, red)
		f.Raw(hook)
		f.Circle(vec2{8, 8}, 4, blue)
	}
	for range 20 { // more frames than there are queries, and nobody asks
		check(t, r.render(draw))
	}
	for _, pause = range []time.Duration{20 * time.Millisecond, time.Millisecond} {
		r.renderer.Finish()
		start := time.Now()
		check(t, r.render(draw))
		r.renderer.Finish()
		if took, most := r.renderer.GPUTime(), time.Since(start); took < pause || took > most {
			t.Errorf("the frame took %v, want %v to %v", took, pause, most)
		}
	}
	pause = 0
	if allocs := testing.AllocsPerRun(20, func() { check(t, r.render(draw)); r.renderer.GPUTime() }); allocs != 0 {
		t.Errorf("a timed frame allocates %g times", allocs)
	}
}
