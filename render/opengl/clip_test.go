package opengl_test

import (
	"image"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
)

// wantOnly checks that an area has a colour, and that all the rest is black.
func (p picture) wantOnly(area image.Rectangle, c render.Color) {
	p.t.Helper()
	for i := 0; i < len(p.Pix)/4 && !p.t.Failed(); i++ {
		if at := image.Pt(i%p.Rect.Dx(), i/p.Rect.Dx()); at.In(area) {
			p.want(at.X, at.Y, c)
		} else {
			p.want(at.X, at.Y, black)
		}
	}
}

func fill(f *render.Frame, c render.Color) { f.Rect(vec2{-500, -500}, vec2{1000, 1000}, c) }

func TestClipsNest(t *testing.T) {
	r := newRig(t, 40, 30)
	sprite := r.solid(red)
	p := r.draw(func(f *render.Frame) {
		f.PushClip(vec2{5, 4}, vec2{20, 10})
		f.Sprite(sprite, vec2{}, f.Size(), 0, black)
		f.PushClip(vec2{100, 100}, vec2{-90, -92})
		f.Sprite(sprite, vec2{}, f.Size(), 0, white)
		f.PushClip(vec2{}, vec2{3, 3}) // outside the others
		fill(f, green)
		f.PopClip()
		f.PopClip()
		f.PopClip()
	})
	p.wantOnly(image.Rect(10, 8, 25, 14), red)

	p = r.draw(func(f *render.Frame) {
		f.PushClip(vec2{}, vec2{20, 30})
		f.PushClip(vec2{}, vec2{20, 15})
		f.SetLayer(1)
		fill(f, red)
		f.PopClip()
		f.SetLayer(0)
		fill(f, blue)
		f.PopClip()
		f.SetLayer(-1)
		fill(f, green)
		f.PushClip(vec2{}, vec2{})
		f.BeginScene(r.moment) // which ends the clip
		f.Rect(vec2{20, 15}, vec2{20, 15}, white)
	})
	p.wantQuarters(p.Rect, red, green, blue, white)
}

func TestClipsThatTouchShareNoPixel(t *testing.T) {
	r := newRig(t, 30, 4)
	for _, width := range []float32{2.5, 3.1, 7.49} {
		r.draw(func(f *render.Frame) {
			for i := range 12 {
				f.PushClip(vec2{float32(i) * width, 0}, vec2{width, 4})
				fill(f, white.Fade(0.5))
				f.PopClip()
			}
		}).wantOnly(image.Rect(0, 0, 30, 4), grey)
	}
}

func TestClipIsInTheScreensUnits(t *testing.T) {
	r := newRig(t, 80, 61)
	r.viewport = render.Screen{Width: 20, Height: 10}.Fit(image.Pt(40, 30), image.Pt(80, 61))
	r.draw(func(f *render.Frame) {
		f.PushClip(vec2{2, -50}, vec2{5.5, 53})
		fill(f, red)
	}).wantOnly(image.Rect(8, 10, 30, 22), red)

	r.viewport = render.Screen{}.Fit(image.Pt(40, 30), image.Pt(80, 60))
	r.draw(func(f *render.Frame) {
		f.BeginOverlay(r.moment)
		f.PushClip(vec2{1, 2}, vec2{3, 4})
		f.Raw(func(render.Canvas) {
			gl.ClearColor(0, 1, 0, 1)
			gl.Clear(gl.COLOR_BUFFER_BIT)
		})
	}).wantOnly(image.Rect(2, 4, 8, 12), green)
}

func TestClipBelongsToItsCanvas(t *testing.T) {
	r := newRig(t, 32, 32)
	target := must(render.NewTarget(32, 32, nearest))(t)
	r.draw(func(f *render.Frame) {
		f.PushClip(vec2{0, 0}, vec2{20, 32})
		f.SetTarget(target)
		f.PushClip(vec2{4, 2}, vec2{28, 6})
		fill(f, red)
		f.PopClip()
		f.SetTarget(nil)
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
	}).wantOnly(image.Rect(4, 2, 20, 8), red)
	r.draw(func(f *render.Frame) {
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
	}).wantOnly(image.Rect(4, 2, 32, 8), red)
}

// Whatever is drawn, a clip leaves it unchanged inside and hides it outside.
func TestClipCutsEverythingUnderAnyCamera(t *testing.T) {
	r := newRig(t, 160, 100)
	scenes, inverted := r.movers(vec2{50, -20}), r.shader("", invert)
	delete(scenes, "multisampled mesh") // it is slow, and goes the way of the others
	scenes["clear"] = func(f *render.Frame) { f.Clear(red) }
	scenes["post-processing"] = func(f *render.Frame) { f.PostProcess(inverted) }
	scenes["shader"] = func(f *render.Frame) { f.SetShader(inverted); fill(f, blue) }
	target := must(render.NewTarget(160, 100, nearest))(t)
	screen, pos, size := vec2{160, 100}, vec2{985, 1000.3}, vec2{17.2, 9}

	for i, cameras := range [][]render.Camera{
		{{Center: vec2{1000, 1001}, Zoom: 2}},
		{{Center: vec2{1000, 1001}, Zoom: 3, Rotation: 90 * render.Degree}},
		{{Center: vec2{1000, 1001}, Zoom: 2, Rotation: 0.5}, {Center: vec2{999, 1002}, Zoom: 3, Rotation: 0.5}, {Center: vec2{1000, 1002}, Zoom: 2, Rotation: -0.2}},
		{{Center: vec2{1000, 1001}, Zoom: 2, Rotation: 2}},
	} {
		// depth is how far a pixel's centre is inside the clips, in the world's units.
		depth := func(x, y int) float32 {
			least := float32(1e9)
			for _, camera := range cameras {
				p := camera.ToWorld(vec2{float32(x) + 0.5, float32(y) + 0.5}, screen).Sub(pos)
				least = min(least, p[0], p[1], size[0]-p[0], size[1]-p[1])
			}
			return least
		}
		for name, draw := range scenes {
			scene := func(cameras []render.Camera) picture {
				return r.blurred(film, func(f *render.Frame) {
					if i == 3 {
						f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, screen, 0, white)
						f.SetTarget(target)
						f.Clear(black)
					}
					for _, camera := range cameras {
						f.SetCamera(camera)
						f.PushClip(pos, size)
					}
					f.ResetCamera()
					draw(f)
				})
			}
			whole, clipped := scene(nil), scene(cameras)
			var wrong, kept int
			for y := range 100 {
				for x := range 160 {
					got, unclipped := clipped.RGBAAt(x, y).R, whole.RGBAAt(x, y).R
					if d := depth(x, y); d > 0.05 && apart(got, unclipped) > 8 || d < -0.05 && got != 0 {
						wrong++
					}
					kept += int(got)
				}
			}
			if wrong > 0 || kept == 0 || clipped.difference(whole) == 0 {
				t.Errorf("%s, cameras %d: %d pixels are wrong, and the light kept is %d", name, i, wrong, kept)
			}
		}
	}
}

func TestMeshesOfOneCameraHaveTheirOwnClips(t *testing.T) {
	r := newRig(t, 40, 40)
	card := r.card(20)
	p := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.PushClip(vec2{}, vec2{20, 20})
		f.Mesh(card, unlit, at(0, 0, 1), red)
		f.PopClip()
		f.Mesh(card, unlit, at(0, 0, 0), blue)
		f.SetCamera(render.Camera{Rotation: 45 * render.Degree})
		f.PushClip(vec2{-3, 5}, vec2{6, 50}) // a band toward the bottom right
		f.Mesh(card, unlit, at(0, 0, 1), green)
	})
	p.wantQuarters(p.Rect, red, blue, blue, green)
	p.want(38, 24, blue)
}
