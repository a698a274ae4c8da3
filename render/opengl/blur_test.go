package opengl_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

const film = 180 * render.Degree

// glide returns a value that goes from one to another in the rig's step.
func glide[T render.Value](from, to T) *render.Smooth[T] {
	var s render.Smooth[T]
	s.Set(1, from)
	s.Set(2, to)
	return &s
}

func (r *rig) blurred(shutter render.Angle, draw func(*render.Frame)) picture {
	return r.draw(func(f *render.Frame) {
		f.SetShutter(shutter)
		draw(f)
	})
}

// averaged is the truth that blur stands for: many sharp frames over the shutter's time.
func (r *rig) averaged(shutter render.Angle, draw func(*render.Frame)) picture {
	const frames = 48
	moment := r.moment
	defer func() { r.moment = moment }()
	var p picture
	var sum []int
	for i := range frames {
		r.moment.Alpha = moment.Alpha + moment.Advance*float32(shutter/(360*render.Degree))*((float32(i)+0.5)/frames-0.5)
		if p = r.draw(draw); sum == nil {
			sum = make([]int, len(p.Pix))
		}
		for j, v := range p.Pix {
			sum[j] += int(v)
		}
	}
	for j := range sum {
		p.Pix[j] = uint8((sum[j] + frames/2) / frames)
	}
	return p
}

// distance is the sum of all the differences between two pictures.
func (p picture) distance(q picture) (sum float64) {
	for i := range p.Pix {
		sum += float64(apart(p.Pix[i], q.Pix[i]))
	}
	return sum
}

// movers returns one of each thing that blurs, going the given number of pixels
// in a step, past the middle of a 160×100 screen.
func (r *rig) movers(move vec2) map[string]func(*render.Frame) {
	middle := vec2{80, 50}
	pos := glide(middle.Sub(move.Mul(0.5)), middle.Add(move.Mul(0.5)))
	far := vec3{move[0], -move[1], 0}.Mul(0.05)
	place := glide(render.Transform{Position: far.Mul(-1)}, render.Transform{Position: far})
	sprite, card := r.solid(white), r.card(1)
	sprite.Origin = vec2{0.5, 0.5}
	moving := func(f *render.Frame) *render.Frame { return f.Moving(render.Motion{Move: pos.Delta(f)}) }
	mesh := func(samples int) func(*render.Frame) {
		return func(f *render.Frame) {
			camera := front()
			camera.Samples = samples
			f.SetCamera3D(camera)
			f.Mesh(card, unlit, f.Pose(place), white)
		}
	}
	return map[string]func(*render.Frame){
		"sprite": func(f *render.Frame) { moving(f).Sprite(sprite, pos.At(f), vec2{10, 10}, 0, white) },
		"circle": func(f *render.Frame) { moving(f).Circle(pos.At(f), 6, white) },
		"text":   func(f *render.Frame) { moving(f).Text("ox", pos.At(f), 20, white) },
		"polygon": func(f *render.Frame) {
			p := pos.At(f)
			moving(f).Polygon([]vec2{p.Add(vec2{-8, 6}), p.Add(vec2{0, -9}), p.Add(vec2{8, 6})}, white)
		},
		"triangles": func(f *render.Frame) {
			p := pos.At(f)
			moving(f).Triangles(nil, []render.Vertex{
				{Pos: p.Add(vec2{-6, -6}), Color: white}, {Pos: p.Add(vec2{6, -6}), Color: white}, {Pos: p.Add(vec2{6, 6}), Color: white}, {Pos: p.Add(vec2{-6, 6}), Color: white},
			}, squareIndices)
		},
		"camera on one thing": func(f *render.Frame) {
			moving(f).SetCamera(render.Camera{Center: pos.At(f)})
			f.Circle(middle, 6, white)
		},
		"camera on several": func(f *render.Frame) {
			moving(f).SetCamera(render.Camera{Center: pos.At(f)})
			f.Circle(middle, 6, white)
			f.Sprite(sprite, middle.Add(vec2{8, 4}), vec2{10, 10}, 0, white)
		},
		"mesh":              mesh(0),
		"multisampled mesh": mesh(4),
		"translucent mesh": func(f *render.Frame) {
			f.SetCamera3D(front())
			f.Mesh(card, unlit, f.Pose(place), white.Fade(0.8))
		},
		"3D camera": func(f *render.Frame) {
			camera := front()
			camera.Pose = f.Pose(place).Child(camera.Pose)
			f.SetCamera3D(camera)
			f.Mesh(card, unlit, render.Pose{}, white)
		},
	}
}

// A streak of length L adds L²/12 to the variance of a picture's light.
func TestStreakIsSpeedTimesShutter(t *testing.T) {
	r := newRig(t, 160, 100)
	for _, c := range []struct {
		move    vec2
		shutter render.Angle
		advance float32
	}{
		{vec2{60, 0}, film, 1},
		{vec2{-48, 64}, 90 * render.Degree, 0.4},
		{vec2{40, 10}, 360 * render.Degree, 2},
	} {
		r.moment.Advance = c.advance
		want := float64(c.move.Len() * c.advance * float32(c.shutter/(360*render.Degree)))
		for name, draw := range r.movers(c.move) {
			sharp, blurred := r.draw(draw).blob(), r.blurred(c.shutter, draw).blob()
			near(t, name+": the streak", math.Sqrt(12*(blurred.varX+blurred.varY-sharp.varX-sharp.varY)), want, 0.05*want)
			near(t, name+": the light", blurred.area, sharp.area, 0.05*sharp.area)
			near(t, name+": the shift", math.Hypot(blurred.x-sharp.x, blurred.y-sharp.y), 0, 0.5)
		}
	}
}

func TestBlurIsNearTheAverageOfSubFrames(t *testing.T) {
	r := newRig(t, 160, 100)
	scenes := r.movers(vec2{50, -20})
	q := r.quarters(nearest)
	turn, zoom := glide[render.Angle](0, 1), glide[float32](1, 1.5)
	scenes["spinning sprite"] = func(f *render.Frame) {
		f.Moving(render.Motion{Turn: turn.Delta(f)}).Sprite(render.Sprite{Texture: q, Origin: vec2{0.3, 0.5}, FlipX: true}, vec2{80, 50}, vec2{60, 30}, turn.At(f), white)
	}
	turningCamera := func(f *render.Frame) {
		f.Moving(render.Motion{Turn: turn.Delta(f), Grow: zoom.Delta(f) / zoom.At(f)})
		f.SetCamera(render.Camera{Center: vec2{5, 5}, Zoom: zoom.At(f), Rotation: turn.At(f)})
		f.Sprite(render.Sprite{Texture: q}, vec2{10, 0}, vec2{20, 20}, 0, white)
		f.Rect(vec2{-20, -10}, vec2{10, 30}, white)
	}
	scenes["turning, zooming camera"] = turningCamera
	target := must(render.NewTarget(160, 100, nearest))(t)
	scenes["camera in a target"] = func(f *render.Frame) {
		f.SetTarget(target)
		f.Clear(black)
		turningCamera(f)
		f.SetTarget(nil)
		f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
	}
	card, wall := r.card(3), r.card(30)
	tumble := glide(render.Transform{Position: vec3{-2, 0, 0}}, render.Transform{Position: vec3{2, 1, 0}, Rotation: mgl32.QuatRotate(0.5, vec3{0, 0, 1})})
	scenes["mesh between still ones"] = func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(wall, unlit, at(0, 0, -3), grey)
		f.Mesh(card, render.Material{Texture: q, Unlit: true}, f.Pose(tumble), white)
		f.Mesh(card, unlit, at(2.5, -1.5, 1), black)
	}
	for name, draw := range scenes {
		truth := r.averaged(film, draw)
		share := r.blurred(film, draw).distance(truth) / r.draw(draw).distance(truth)
		t.Logf("%s: %.3f", name, share)
		if !(share < 0.2) {
			t.Errorf("%s: blur leaves %.2f of a sharp frame's error", name, share)
		}
	}
}

func TestStillThingsStaySharp(t *testing.T) {
	r := newRig(t, 160, 100)
	sprite, card := render.Sprite{Texture: r.quarters(nearest)}, r.card(2)
	jumped, jumped3D := glide(vec2{0, 0}, vec2{9, 9}), glide(render.Transform{}, render.Transform{Position: vec3{1, 0, 0}})
	jumped.Teleport(2, vec2{40, 20})
	jumped3D.Teleport(2, render.Transform{Position: vec3{-4, 2, 0}})
	run, run3D := glide(vec2{0, 0}, vec2{60, 0}), glide(render.Transform{}, render.Transform{Position: vec3{3, 0, 0}})
	top := image.Rect(0, 0, 160, 60)

	for name, draw := range map[string]func(*render.Frame){
		"teleported, beside a moving one": func(f *render.Frame) {
			f.Moving(render.Motion{Move: run.Delta(f)}).Circle(vec2{80, 85}, 5, white)
			f.Rect(vec2{100, 10}, vec2{9, 9}, white) // Moving was for one call
			f.Moving(render.Motion{Move: jumped.Delta(f)}).Sprite(sprite, jumped.At(f), vec2{20, 20}, 0, white)
		},
		"followed by the camera": func(f *render.Frame) {
			f.Moving(render.Motion{Move: run.Delta(f)}).SetCamera(render.Camera{Center: run.At(f)})
			f.Circle(vec2{30, 35}, 5, white)
			f.Moving(render.Motion{Move: run.Delta(f)}).Sprite(sprite, run.At(f).Sub(vec2{0, 30}), vec2{20, 20}, 0, white)
			f.ResetCamera()
			f.Text("score", vec2{}, 16, white)
		},
		"in 3D": func(f *render.Frame) {
			f.SetCamera3D(front())
			f.Mesh(card, unlit, f.Pose(jumped3D), white)
			f.Mesh(card, unlit, at(1, 0.5, 0), white)
			f.Mesh(card, unlit, f.Pose(run3D).Child(at(0, -2.2, 0)), white)
		},
		"followed in 3D": func(f *render.Frame) {
			camera := front()
			camera.Pose = f.Pose(run3D).Child(camera.Pose)
			f.SetCamera3D(camera)
			f.Mesh(card, unlit, f.Pose(run3D).Child(at(0, 1, 0)), white)
			f.Mesh(card, unlit, at(0, -3, 0), white)
		},
	} {
		sharp, blurred := r.draw(draw), r.blurred(film, draw)
		if sharp.difference(blurred) < 50 {
			t.Errorf("%s: nothing is blurred", name)
		}
		sharp.Pix, blurred.Pix = sharp.Pix[:top.Dy()*sharp.Stride], blurred.Pix[:top.Dy()*sharp.Stride]
		if d := sharp.difference(blurred); d > 1 {
			t.Errorf("%s: what is still changes by %d", name, d)
		}
	}

	r.moment.Advance = 0
	for name, draw := range r.movers(vec2{50, 0}) {
		if d := r.draw(draw).difference(r.blurred(film, draw)); d != 0 {
			t.Errorf("%s: a paused frame changes by %d", name, d)
		}
	}
}

func TestScrollingTilesHaveNoSeams(t *testing.T) {
	r := newRig(t, 64, 16)
	tiles := []render.Sprite{r.solid(white), r.solid(white)}
	p := r.blurred(film, func(f *render.Frame) {
		f.Moving(render.Motion{Move: vec2{24, 0}}).SetCamera(render.Camera{Center: vec2{48, 8}})
		for i := range 12 {
			f.Sprite(tiles[i%2], vec2{8 * float32(i), 0}, vec2{8, 16}, 0, white)
		}
	})
	for x := range 64 {
		p.want(x, 8, white)
	}
}

func TestRewindingBlursAsPlayingDoes(t *testing.T) {
	r := newRig(t, 160, 100)
	scenes := r.movers(vec2{50, -20})
	card := r.card(1)
	scenes["a pose that changes each frame"] = func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(card, unlit, f.PoseSince(render.Transform{Position: vec3{-4 * f.Advance, 0, 0}}, render.Transform{}), white)
	}
	for name, draw := range scenes {
		r.moment.Advance = 0.75
		forward := r.blurred(film, draw)
		r.moment.Advance = -0.75
		if backward := r.blurred(film, draw); backward.difference(forward) != 0 || backward.difference(r.draw(draw)) < 50 {
			t.Errorf("%s: going back differs from going forward by %d, or is sharp", name, backward.difference(forward))
		}
	}
}
