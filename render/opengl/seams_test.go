package opengl_test

import (
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/shaders"
)

// tile covers a rectangle with smaller ones of uneven sizes, which meet at
// corners and in the middle of each other's edges.
func tile(random *rand.Rand, pos, size vec2, depth int) (tiles [][2]vec2) {
	if depth == 0 {
		return [][2]vec2{{pos, size}}
	}
	axis, first, next := random.IntN(2), size, pos
	first[axis] *= []float32{0.5, 0.5, 0.3, 0.61}[random.IntN(4)]
	next[axis] += first[axis]
	size[axis] -= first[axis]
	return append(tile(random, pos, first, depth-1), tile(random, next, size, depth-1)...)
}

func TestRectsThatTouchLookLikeOne(t *testing.T) { newRig(t, 96, 64).checkTiles(24) }

// Apple's driver for AMD leaves the base vertex out of gl_VertexID. This imitates it.
func TestRectsTouchWhereVertexIDLacksTheBaseVertex(t *testing.T) {
	files := fstest.MapFS{}
	for _, entry := range must(fs.ReadDir(shaders.FS(), "."))(t) {
		text := string(must(fs.ReadFile(shaders.FS(), entry.Name()))(t))
		if entry.Name() == "common.glsl" {
			text = "#extension GL_ARB_shader_draw_parameters : enable\n" + text
		}
		files[entry.Name()] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "gl_VertexID", "(gl_VertexID - gl_BaseVertexARB)"))}
	}
	r := newRig(t, 96, 64)
	if !hasExtension("GL_ARB_shader_draw_parameters") {
		t.Skip("this driver cannot tell a shader the base vertex")
	}
	r.renderer.UseGLSL(files)
	r.checkTiles(4)
}

// checkTiles compares tilings of a rectangle, each drawn in many batches, with the whole.
func (r *rig) checkTiles(tilings uint64) {
	faded, sprite := r.shader("", "vec4 fragment(Fragment f) { return 0.5 * f.color; }"), r.solid(black)
	for seed := range tilings {
		random := rand.New(rand.NewPCG(seed, 1))
		pos, size := vec2{1000, -300}, vec2{64, 32}
		camera := render.Camera{Center: pos.Add(vec2{32.5, 16.5})}
		if seed > 0 {
			camera.Center = camera.Center.Add(vec2{random.Float32(), random.Float32()})
			camera.Zoom, camera.Rotation = 0.4+2*random.Float32(), render.Angle(seed%2)*render.Angle(7*random.Float32())
		}
		tiles := tile(random, pos, size, 1+int(seed+5)%7)
		random.Shuffle(len(tiles), func(i, j int) { tiles[i], tiles[j] = tiles[j], tiles[i] })
		c := []render.Color{white, white, white.Fade(0.6)}[seed%3]
		scene := func(tiles [][2]vec2) picture {
			return r.draw(func(f *render.Frame) {
				if seed%5 == 4 {
					f.SetShader(faded)
				}
				for i, tile := range tiles {
					f.SetLayer(i % 3)
					f.SetCamera(camera)
					f.Rect(tile[0], tile[1], c)
					f.Sprite(sprite, vec2{}, vec2{1, 1}, 0, white) // out of sight, but it ends the batch
				}
			})
		}
		if d := scene(tiles).difference(scene([][2]vec2{{pos, size}})); d > 3 {
			r.Errorf("seed %d: %d tiles differ from one rectangle by %d", seed, len(tiles), d)
		}
	}
}

func TestSharedEdgeStillMovesByFractionsOfAPixel(t *testing.T) {
	r := newRig(t, 16, 4)
	for _, part := range []float32{0.1, 0.5, 0.75} {
		p := r.draw(func(f *render.Frame) {
			f.Clear(green)
			f.Rect(vec2{part, 0}, vec2{8, 4}, red)
			f.Rect(vec2{8 + part, 0}, vec2{4, 4}, blue)
		})
		p.want(0, 2, green.Mix(red, 1-part))
		p.want(8, 2, blue.Mix(red, part))
		p.want(12, 2, green.Mix(blue, part))
	}
}

func TestClippedRectHidesNothingOfItsNeighbour(t *testing.T) {
	r := newRig(t, 16, 4)
	r.draw(func(f *render.Frame) {
		f.Rect(vec2{0.5, 0}, vec2{8, 4}, white)
		f.PushClip(vec2{}, vec2{})
		f.Rect(vec2{8.5, 0}, vec2{4, 4}, white)
	}).want(8, 2, grey)
}
