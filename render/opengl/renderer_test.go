package opengl_test

import (
	"image"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/isotick/isotick/platform/desktop/desktoptest"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
)

// level has one of every resource.
type level struct {
	texture *render.Texture
	target  *render.Target
	font    *render.Font
	mesh    *render.Mesh
	shader  *render.Shader
}

func (r *rig) loadLevel() *level {
	return &level{
		texture: r.quarters(nearest), target: must(render.NewTarget(8, 8, nearest))(r),
		font: must(render.NewFont("mono", gomono.TTF))(r), mesh: r.card(2),
	}
}

func (l *level) draw(f *render.Frame) {
	f.SetTarget(l.target)
	f.Sprite(render.Sprite{Texture: l.texture}, vec2{}, f.Size(), 0, white)
	f.SetTarget(nil)
	f.SetFont(l.font)
	f.Text("a", vec2{}, 6, white)
	f.SetCamera3D(front())
	f.Mesh(l.mesh, unlit, render.Pose{}, white)
	f.SetShader(l.shader)
	f.Sprite(render.Sprite{Texture: l.target.Texture()}, vec2{}, f.Size(), 0, white)
}

func (l *level) free() {
	l.texture.Free()
	l.target.Free()
	l.font.Free()
	l.mesh.Free()
	l.shader.Free()
}

// glObjects asks GL itself how many objects are alive.
func glObjects() (count int) {
	for _, exists := range []func(uint32) bool{gl.IsTexture, gl.IsBuffer, gl.IsVertexArray, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsProgram, gl.IsShader} {
		for id := range uint32(10_000) {
			if exists(id) {
				count++
			}
		}
	}
	return count
}

func heapSize() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestThousandLoadsLeakNothing(t *testing.T) {
	r := newRig(t, 16, 16)
	load := func(shaded bool) {
		l := r.loadLevel()
		if shaded {
			l.shader = r.shader("", "vec4 fragment(Fragment f) { return standard(f); }")
		}
		p := r.draw(func(f *render.Frame) {
			l.draw(f)
			l.free() // calls already made still draw
		})
		p.wantQuarters(p.Rect, red, green, blue, white)
	}
	load(false)
	objects, heap := glObjects(), heapSize()
	for i := range 1000 {
		load(i%25 == 0) // compiling is slow
	}
	if after := glObjects(); after != objects {
		t.Errorf("GL had %d objects, and has %d", objects, after)
	}
	if grown := heapSize() - heap; grown > 100_000 {
		t.Errorf("the heap grew by %d bytes", grown)
	}

	r.renderer.Close()
	if left := glObjects(); left != 0 {
		t.Errorf("Close left %d objects", left)
	}
	if err := r.renderer.Render(&r.frame); err == nil {
		t.Error("a closed renderer renders")
	}
}

func TestForgottenResourcesAreCollected(t *testing.T) {
	r := newRig(t, 16, 16)
	first := r.loadLevel()
	r.draw(first.draw)
	first.free()
	r.draw(func(*render.Frame) {})
	objects := glObjects()

	func() {
		l := r.loadLevel()
		l.shader = r.shader("", invert)
		r.draw(l.draw)
		if glObjects() <= objects {
			t.Fatal("the level made no GL objects")
		}
	}()
	for frame := 0; glObjects() != objects; frame++ {
		if frame == 200 {
			t.Fatalf("GL had %d objects, and has %d", objects, glObjects())
		}
		r.draw(func(*render.Frame) {})
		runtime.GC()
		time.Sleep(time.Millisecond) // cleanups run on a goroutine of their own
	}
}

func TestTargetsComeAndGoWhileMinimized(t *testing.T) {
	r := newRig(t, 8, 8)
	r.viewport = render.Viewport{}
	var objects []int
	for range 3 {
		l := r.loadLevel()
		check(t, r.render(func(f *render.Frame) {
			l.draw(f)
			l.free()
		}))
		objects = append(objects, glObjects())
	}
	if objects[2] != objects[0] {
		t.Errorf("the numbers of GL objects are %v", objects)
	}
}

func TestResourcesOutliveARenderer(t *testing.T) {
	r := newRig(t, 16, 16)
	l := r.loadLevel()
	want := r.draw(l.draw)
	r.renderer.Close()
	r.renderer = must(opengl.New())(t)
	r.renderer.SetOffscreen(true)
	defer r.renderer.Close()
	if d := r.draw(l.draw).difference(want); d != 0 {
		t.Errorf("the picture differs by %d", d)
	}
}

func TestLongestTexture(t *testing.T) {
	r := newRig(t, 8, 8)
	img := image.NewGray(image.Rect(0, 0, render.MaxTextureSize, 1))
	img.Pix[len(img.Pix)-1] = 255
	end := render.Sprite{Texture: must(render.NewTexture(img, render.TextureOptions{}))(t), Region: image.Rect(len(img.Pix)-1, 0, len(img.Pix), 1)}
	r.draw(func(f *render.Frame) { f.Sprite(end, vec2{}, f.Size(), 0, white) }).want(0, 4, white)
}

func TestNoContext(t *testing.T) {
	desktoptest.Require(t)
	if _, err := opengl.New(); err == nil || !strings.Contains(err.Error(), "opengl:") {
		t.Errorf("the error is %v", err)
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	r := newRig(t, 160, 100)
	l := r.loadLevel()
	l.shader = r.shader("", "uniform ivec2 pair; uniform float level, unused; uniform sampler2D map;\nvec4 fragment(Fragment f) { return standard(f) * level * pair.x * texture(map, f.uv); }")
	l.shader.SetTexture("map", l.texture)
	var movers []func(*render.Frame)
	for _, draw := range r.movers(vec2{10, 0}) {
		movers = append(movers, draw)
	}
	hook := func(render.Canvas) {}
	var level float32
	draw := func(f *render.Frame) {
		f.Clear(grey)
		f.SetShutter(film)
		f.SetCamera(render.Camera{Rotation: 1})
		f.PushClip(vec2{-40, -40}, vec2{80, 80})
		f.ResetCamera()
		for _, draw := range movers {
			draw(f)
		}
		for i := range 100 {
			f.SetLayer(-i % 3)
			f.Line(vec2{}, vec2{9, 9}, 1, white)
		}
		f.Rect(vec2{0.5, 0}, vec2{9, 9}, white)
		f.Rect(vec2{9.5, 0}, vec2{9, 9}, white)
		f.Raw(hook)
		level++
		l.shader.Set("level", level)
		l.shader.Set("unused", level)
		l.shader.Set("pair", 1, 2)
		l.draw(f)
		f.PostProcess(l.shader)
	}
	if allocs := testing.AllocsPerRun(10, func() { check(t, r.render(draw)) }); allocs != 0 {
		t.Errorf("a frame allocates %g times", allocs)
	}
}
