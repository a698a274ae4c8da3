package opengl_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
)

func TestMeshesBlendWithThe2DBeneath(t *testing.T) {
	r := newRig(t, 48, 32)
	r.viewport = render.Screen{Width: 16, Height: 16}.Fit(image.Pt(24, 16), image.Pt(48, 32))
	card, place := r.card(4), glide(render.Transform{}, render.Transform{Position: vec3{0.05}})
	for blend, want := range map[render.Blend]render.Color{
		render.BlendAdd:      render.RGB(0xffff80),
		render.BlendMultiply: render.RGB(0x804000),
		render.BlendScreen:   render.RGB(0xffc080),
		render.BlendReplace:  grey,
	} {
		for _, samples := range []int{0, 4} {
			for _, shutter := range []render.Angle{0, film} {
				t.Log(blend, samples, shutter)
				p := r.blurred(shutter, func(f *render.Frame) {
					f.Clear(render.RGB(0xff8000))
					f.SetLayer(-1)
					f.Rect(vec2{}, vec2{16, 2}, blue)
					camera := front()
					camera.Samples = samples
					f.SetCamera3D(camera)
					f.SetBlend(blend)
					f.Mesh(card, unlit, f.Pose(place), grey)
				})
				p.want(24, 16, want)
				p.want(24, 1, blue)
				p.want(24, 30, render.RGB(0xff8000))
				p.want(2, 16, black)
			}
		}
	}
}

func TestMultiplyLeavesATransparentTargetClear(t *testing.T) {
	r := newRig(t, 8, 8)
	target := must(render.NewTarget(8, 8, render.TextureOptions{}))(t)
	p := r.draw(func(f *render.Frame) {
		f.SetTarget(target)
		f.Rect(vec2{}, vec2{4, 8}, white)
		f.SetBlend(render.BlendMultiply)
		f.Rect(vec2{}, vec2{8, 8}, red)
		f.SetTarget(nil)
		f.SetBlend(render.BlendAlpha)
		f.Clear(blue)
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
	})
	p.want(1, 4, red)
	p.want(6, 4, blue)
}

func TestEachMeshHasItsOwnShutter(t *testing.T) {
	r := newRig(t, 160, 100)
	card := r.card(1)
	pass := func(f *render.Frame, y float32, c render.Color) {
		f.Mesh(card, unlit, f.Pose(glide(render.Transform{Position: vec3{-1, y}}, render.Transform{Position: vec3{1, y}})), c)
	}
	sharp := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		pass(f, -3, red)
	})
	mixed := r.blurred(film, func(f *render.Frame) {
		f.SetCamera3D(front())
		pass(f, 3, blue)
		f.SetShutter(0)
		pass(f, -3, red)
	})
	if got, want := mixed.blob(), sharp.blob(); got != want {
		t.Errorf("the mesh with no shutter is %+v, want %+v", got, want)
	}
}

func TestThinPolygonKeepsToItsLength(t *testing.T) {
	r := newRig(t, 200, 16)
	for _, width := range []float32{0.6, 1.5, 3.4} {
		top, bottom := 8.3-width, float32(8.3) // a row of pixels is just outside it
		b := r.draw(func(f *render.Frame) {
			f.Polygon([]vec2{{50, top}, {150, top}, {150, bottom}, {50, bottom}}, white)
		}).blob()
		if b.bounds.Min.X < 48 || b.bounds.Max.X > 152 {
			t.Errorf("a beam from 50 to 150, %g wide, covers %v", width, b.bounds)
		}
	}
}

func TestVertexShaderMovesAShapesUV(t *testing.T) {
	r := newRig(t, 32, 32)
	s := r.shader("void vertex(inout Vertex v) { v.uv = 1.0 - v.uv; }", "vec4 fragment(Fragment f) { return vec4(step(0.5, f.uv), 0, 1); }")
	for _, shutter := range []render.Angle{0, film} {
		r.blurred(shutter, func(f *render.Frame) {
			f.SetShader(s)
			f.Moving(render.Motion{Move: vec2{2, 0}}).Rect(vec2{}, f.Size(), white)
		}).wantQuarters(image.Rect(0, 0, 32, 32), render.RGB(0xffff00), green, red, black)
	}
}

func TestA2DShaderMayHaveItsOwnToLight(t *testing.T) {
	r := newRig(t, 8, 8)
	s := r.shader("", "uniform vec3 toLight; vec4 fragment(Fragment f) { return vec4(toLight, 1); }")
	s.Set("toLight", 0, 1, 0)
	r.draw(fillWith(s)).want(4, 4, green)
}

func TestUniformsThatCannotBeSetAreNamed(t *testing.T) {
	r := newRig(t, 8, 8)
	const source = `// A uniform glow; once.
		/* uniform float old; */
		uniform float weights[2], unused;
		uniform struct Lamp { float power; float reach; } lamps[2];
		vec4 fragment(Fragment f) { return f.color * weights[1] * lamps[1].power; }`
	for name, want := range map[string]string{
		"color": "there is no uniform", "glow": "there is no uniform", "old": "there is no uniform",
		"weights[1]": `set all of "weights"`,
		"unused":     "<nil>", "lamps[1].power": "<nil>", "lamps[0].reach": "<nil>",
	} {
		s := r.shader("", source)
		s.Set(name, 1)
		if got := fmt.Sprint(r.render(fillWith(s))); !strings.Contains(got, want) {
			t.Errorf("setting %s gives %s, want %s", name, got, want)
		}
	}
}

func TestRawGLMayChangeTheDrawAndReadBuffers(t *testing.T) {
	r := newRig(t, 8, 8)
	target := must(render.NewTarget(8, 8, render.TextureOptions{}))(t)
	swap := r.shader("", "vec4 fragment(Fragment f) { return texel(f.uv).brga; }")
	depthOnly := func(render.Canvas) {
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	}
	r.draw(func(f *render.Frame) {
		f.SetTarget(target)
		f.Raw(depthOnly)
		f.Rect(vec2{}, f.Size(), red)
		f.PostProcess(swap)
		f.SetTarget(nil)
		f.Raw(depthOnly)
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
		f.PostProcess(swap)
	}).want(4, 4, blue)
}

// Everything at once must look the same in a target, and in a letterbox on a
// HiDPI window, and when the frame is rendered again after one of another size.
func TestACrowdedFrameIsTheSameOnEveryCanvas(t *testing.T) {
	r := newRig(t, 200, 120)
	post := r.shader("", "vec4 fragment(Fragment f) { return texel(f.uv) * vec4(1, f.uv, 1); }")
	for name, mover := range r.movers(vec2{16, 10}) {
		scene := func(f *render.Frame) {
			f.Clear(render.RGB(0x203040))
			f.SetShutter(film)
			f.SetLayer(1)
			f.Circle(vec2{20, 20}, 8, green)
			f.SetLayer(0)
			f.PostProcess(post)
			mover(f)
		}
		r.viewport = render.Screen{}.Fit(image.Pt(160, 100), image.Pt(160, 100))
		plain := r.draw(scene)
		target := must(render.NewTarget(160, 100, render.TextureOptions{}))(t)
		inTarget := r.draw(func(f *render.Frame) {
			f.SetTarget(target)
			scene(f)
			f.SetTarget(nil)
			f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
		})
		r.viewport = render.Screen{Width: 160, Height: 100, Scaling: render.ScaleInteger}.Fit(image.Pt(100, 60), image.Pt(200, 120))
		boxed := r.draw(scene)
		check(t, r.renderer.Render(&r.frame))
		if d := r.picture().difference(boxed); d != 0 {
			t.Errorf("%s differs by %d when rendered again", name, d)
		}
		want := plain.blob()
		for where, c := range map[string]struct {
			blob
			corner vec2
		}{"a target": {inTarget.blob(), vec2{}}, "a letterbox": {boxed.blob(), vec2{20, 10}}} {
			what := name + " in " + where
			near(t, "the light of "+what, c.area, want.area, 4)
			near(t, "the x of "+what, c.x-float64(c.corner[0]), want.x, 0.05)
			near(t, "the y of "+what, c.y-float64(c.corner[1]), want.y, 0.05)
		}
	}
}

func TestARepeatingRegionScrollsForEver(t *testing.T) {
	r := newRig(t, 8, 8)
	tiles := r.quarters(render.TextureOptions{Filter: render.FilterNearest, Repeat: true})
	for _, corner := range []image.Point{{1, 0}, {32767, 2}, {1_000_001, -3_000_000}, {-70_001, 0}} {
		r.draw(func(f *render.Frame) {
			f.Sprite(render.Sprite{Texture: tiles, Region: image.Rect(0, 0, 2, 2).Add(corner)}, vec2{}, f.Size(), 0, white)
		}).wantQuarters(image.Rect(0, 0, 8, 8), green, red, white, blue)
	}
}

func TestAnEditBrokenBeforeTheFirstDrawKeepsWhatWasLoaded(t *testing.T) {
	r := newRig(t, 8, 8)
	dir := t.TempDir()
	s := r.shader("", "vec4 fragment(Fragment f) { return vec4(0, 1, 0, 1); }")
	defer s.Free()
	check(t, os.WriteFile(filepath.Join(dir, "test.frag"), []byte("\noops"), 0o600))
	reports := make(chan error, 100)
	check(t, s.Watch(dir, func(err error) { reports <- err }))
	for deadline := time.Now().Add(10 * time.Second); len(reports) == 0; {
		if time.Now().After(deadline) {
			t.Fatal("the edit was not reported")
		}
		time.Sleep(20 * time.Millisecond)
		r.renderer.Close() // so that each draw is the first
		r.renderer = must(opengl.New())(t)
		r.draw(fillWith(s)).want(4, 4, green)
	}
	r.renderer.Close()
}
