package opengl_test

import (
	"image"
	"testing"

	"github.com/isotick/isotick/render"
)

// squareIndices wind one triangle each way.
var squareIndices = []uint32{0, 1, 2, 0, 3, 2}

func square(pos vec2, side float32, c render.Color) []render.Vertex {
	var vertices []render.Vertex
	for _, uv := range []vec2{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		vertices = append(vertices, render.Vertex{Pos: pos.Add(uv.Mul(side)), UV: uv, Color: c})
	}
	return vertices
}

func TestTrianglesBlendTheirCornersColours(t *testing.T) {
	r := newRig(t, 64, 64)
	p := r.draw(func(f *render.Frame) {
		f.Clear(grey)
		f.Triangles(nil, []render.Vertex{{Pos: vec2{0.5, 0.5}, Color: red}, {Pos: vec2{60.5, 0.5}, Color: green}, {Pos: vec2{0.5, 60.5}, Color: blue}}, nil)
		f.Triangles(nil, []render.Vertex{{Pos: vec2{63.5, 23.5}}, {Pos: vec2{63.5, 63.5}, Color: white}, {Pos: vec2{23.5, 63.5}}}, nil)
	})
	p.want(20, 20, render.RGB(0x555555))
	p.want(45, 6, render.Color{R: 0.15, G: 0.75, B: 0.1, A: 1})
	p.want(35, 35, grey)
	p.want(53, 53, render.RGB(0xc0c0c0)) // halfway to transparent, with no dark fringe
}

func TestTrianglesDrawAsASpriteDoes(t *testing.T) {
	r := newRig(t, 64, 64)
	r.viewport = render.Screen{Width: 30, Height: 20}.Fit(image.Pt(32, 32), image.Pt(64, 64))
	target, tint := must(render.NewTarget(30, 20, nearest))(t), render.RGB(0xffc080).Fade(0.75)
	shader := r.shader("void vertex(inout Vertex v) { v.position.x += 2.0; }", invert)
	for _, filter := range []render.Filter{render.FilterLinear, render.FilterPixelArt} {
		texture := r.quarters(render.TextureOptions{Filter: filter})
		for name, prepare := range map[string]func(*render.Frame){
			"plain":  func(*render.Frame) {},
			"camera": func(f *render.Frame) { f.SetCamera(render.Camera{Center: vec2{9, 9}, Zoom: 1.3, Rotation: 0.4}) },
			"shader": func(f *render.Frame) { f.SetShader(shader) },
			"blend":  func(f *render.Frame) { f.SetBlend(render.BlendMultiply) },
			"target": func(f *render.Frame) {
				f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
				f.SetTarget(target)
				f.Clear(blue)
			},
		} {
			scene := func(draw func(*render.Frame)) picture {
				return r.draw(func(f *render.Frame) { f.Clear(grey); prepare(f); draw(f) })
			}
			want := scene(func(f *render.Frame) { f.Sprite(render.Sprite{Texture: texture}, vec2{3, 3}, vec2{12, 12}, 0, tint) })
			got := scene(func(f *render.Frame) { f.Triangles(texture, square(vec2{3, 3}, 12, tint), squareIndices) })
			if d := got.difference(want); d > 1 || got.difference(scene(func(*render.Frame) {})) < 50 {
				t.Errorf("%s, filter %d: the pictures differ by %d, or are empty", name, filter, d)
			}
		}
	}
}

func TestTrianglesKeepToTheirLayers(t *testing.T) {
	r := newRig(t, 100, 2)
	for _, n := range []int{4, 100} { // many commands are merged when they are sorted
		p := r.draw(func(f *render.Frame) {
			for i := range n {
				f.SetLayer(1)
				f.Triangles(nil, square(vec2{float32(i), 0}, 1, green), squareIndices)
				f.SetLayer(0)
				f.Triangles(nil, square(vec2{float32(i), 0}, 2, red), squareIndices)
			}
		})
		for x := range n {
			p.want(x, 0, green)
			p.want(x, 1, red)
		}
	}
}
