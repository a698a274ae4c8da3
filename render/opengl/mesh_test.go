package opengl_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

var unlit = render.Material{Unlit: true}

// front looks down the z axis from 10 units away, and sees 10 units from the
// top of the screen to the bottom at z = 0.
func front() render.Camera3D {
	return render.Camera3D{Pose: at(0, 0, 10), FOV: render.Angle(2 * math.Atan(0.5))}
}

func at(x, y, z float32) render.Pose { return render.Transform{Position: vec3{x, y, z}}.Pose() }

// card is a square that faces the front camera.
func (r *rig) card(side float32) *render.Mesh {
	g := render.Plane()
	for i, p := range g.Positions {
		g.Positions[i] = vec3{p[0], -p[2], 0}.Mul(side)
	}
	g.Normals = nil
	return r.mesh(g)
}

func TestPerspectiveAndDepth(t *testing.T) {
	r := newRig(t, 120, 100)
	card := r.card(2)
	var want vec2
	b := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(card, unlit, at(2, 4, -10), white)
		want, _ = front().ToScreen(vec3{2, 4, -10}, f.Size())
	}).blob()
	if b.bounds != image.Rect(65, 25, 75, 35) || want.Sub(vec2{70, 30}).Len() > 1e-3 {
		t.Errorf("twice as far away, it covers %v, and ToScreen gives %v", b.bounds, want)
	}

	p := r.draw(func(f *render.Frame) {
		f.Rect(vec2{58, 0}, vec2{4, 100}, white) // 2D is on top, whenever it is drawn
		f.SetCamera3D(front())
		f.Mesh(card, unlit, at(0, 0, 1), green)
		f.Mesh(card, unlit, at(1, 0, 0), red)
		f.Mesh(card, unlit, at(-1, 0, 2), blue)
		f.SetLayer(-1)
		f.Rect(vec2{}, f.Size(), grey)
	})
	for x, c := range map[int]render.Color{10: grey, 52: blue, 60: white, 66: green, 76: red} {
		p.want(x, 50, c)
	}

	r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(card, unlit, at(0, 0, 5), green)
		f.SetCamera3D(front()) // has its own depth
		f.Mesh(card, unlit, at(0, 0, 0), red)
	}).want(60, 50, red)
}

func TestLightIsLinear(t *testing.T) {
	r := newRig(t, 32, 32)
	card := r.card(8)
	lit := func(light render.Light, m render.Material, pose render.Pose, tint render.Color) picture {
		return r.draw(func(f *render.Frame) {
			f.SetCamera3D(front())
			f.SetLight(light)
			f.Mesh(card, m, pose, tint)
		})
	}
	head := render.Light{Direction: vec3{0, 0, -1}, Color: white}
	slant := render.Light{Direction: vec3{-float32(math.Sqrt(3)), 0, -1}, Color: white}
	half := render.RGB(0xbcbcbc) // half of white's light, in sRGB
	lit(head, render.Material{}, render.Pose{}, grey).want(16, 16, grey)
	lit(slant, render.Material{}, render.Pose{}, white).want(16, 16, half)
	lit(render.Light{Direction: vec3{0, 0, 1}, Color: white, Ambient: half}, render.Material{}, render.Pose{}, half).want(16, 16, render.RGB(0x8a8a8a))
	lit(head, render.Material{Gloss: 0.5}, at(0.15, -0.15, 0), black).want(16, 16, half)

	// Stretched along z, a card turned 45° faces a light 63° from the z axis.
	turned := render.Transform{Rotation: mgl32.QuatRotate(math.Pi/4, vec3{0, 1, 0})}.Pose()
	stretched := render.Transform{Scale: vec3{1, 1, 2}}.Pose().Child(turned)
	lit(render.Light{Direction: vec3{-2, 0, -1}, Color: white}, render.Material{}, stretched, white).want(16, 16, white)

	mirrored := render.Transform{Scale: vec3{-1, 1, 1}}.Pose()
	lit(head, render.Material{}, mirrored, white).want(16, 16, white)
	away := render.Transform{Rotation: mgl32.QuatRotate(math.Pi, vec3{0, 1, 0})}.Pose()
	lit(head, unlit, away, white).want(16, 16, black)
	lit(head, render.Material{TwoSided: true}, away, white).want(16, 16, white)
}

func TestBuiltInMeshes(t *testing.T) {
	r := newRig(t, 100, 100)
	far := render.Camera3D{Pose: at(0, 0, 200), FOV: render.Angle(2 * math.Atan(1.0/200)), Near: 190, Far: 210} // 50 pixels a unit
	tipped := render.Transform{Rotation: mgl32.QuatRotate(math.Pi/2, vec3{1, 0, 0})}.Pose()
	for name, c := range map[string]struct {
		geometry render.Geometry
		pose     render.Pose
		area     float64
	}{
		"plane":        {render.Plane(), tipped, 1},
		"cube":         {render.Cube(), render.Pose{}, 1},
		"sphere":       {render.Sphere(48), render.Pose{}, math.Pi / 4},
		"cylinder":     {render.Cylinder(48), render.Pose{}, 1},
		"cylinder end": {render.Cylinder(48), tipped, math.Pi / 4},
		"torus":        {render.Torus(0.3, 64), tipped, 0.3 * math.Pi},
	} {
		m := r.mesh(c.geometry)
		b := r.draw(func(f *render.Frame) {
			f.SetCamera3D(far)
			f.Mesh(m, unlit, c.pose, white)
		}).blob()
		near(t, name+"'s area", b.area/2500, c.area, 0.03)
	}
}

func TestMeshTexturesAndColours(t *testing.T) {
	r := newRig(t, 40, 40)
	cube, card := r.mesh(render.Cube()), r.card(10)
	q := r.quarters(nearest)
	p := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(cube, render.Material{Texture: q, Unlit: true}, at(0, 0, 8.5), white)
	})
	p.wantQuarters(p.Rect, red, green, blue, white)

	triangle := r.mesh(render.Geometry{Positions: []vec3{{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}, Colors: []render.Color{green, green, green}})
	fence := r.texture(nearest, []render.Color{red.Fade(0.8), red.Fade(0.2)})
	p = r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(card, render.Material{Texture: fence, Unlit: true}, at(0, 0, 1), white)
		f.Mesh(triangle, unlit, render.Pose{}, white)
	})
	p.want(14, 20, red)
	p.want(26, 20, green)
}

func TestTranslucentMeshesAreSorted(t *testing.T) {
	r := newRig(t, 16, 16)
	card := r.card(5)
	r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(card, unlit, at(0, 0, 2), red.Fade(0.5))
		f.Mesh(card, unlit, at(0, 0, -1), white.Fade(0.5)) // hidden
		f.Mesh(card, unlit, at(0, 0, 1), green.Fade(0.5))
		f.Mesh(card, unlit, at(0, 0, 0), blue)
	}).want(8, 8, render.RGB(0x804040))
}

func TestInstances(t *testing.T) {
	r := newRig(t, 100, 100)
	card, other := r.card(0.2), r.card(0.2)
	shade := func(i int) render.Color { return render.RGB(uint32(5*(i%50)<<16 | 5*(i/50)<<8)) }
	p := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		for i := range 2500 {
			m := map[bool]*render.Mesh{true: card, false: other}[i < 1700]
			f.Mesh(m, unlit, at(0.2*float32(i%50)-4.9, 4.9-0.2*float32(i/50), 0), shade(i))
		}
	})
	for i := 0; i < 2500 && !t.Failed(); i++ {
		p.want(2*(i%50), 2*(i/50), shade(i))
	}
}

func TestChildFollowsItsArc(t *testing.T) {
	r := newRig(t, 100, 100)
	card := r.card(1)
	var arm render.Smooth[render.Transform]
	arm.Set(1, render.Transform{})
	arm.Set(2, render.Transform{Rotation: mgl32.QuatRotate(math.Pi/2, vec3{0, 0, 1})})
	b := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Mesh(card, unlit, f.Pose(&arm).Child(at(4, 0, 0)), white)
	}).blob()
	near(t, "x", b.x, 50+40/math.Sqrt2, 0.4)
	near(t, "y", b.y, 50-40/math.Sqrt2, 0.4)
}

func TestMultisampling(t *testing.T) {
	r := newRig(t, 64, 64)
	card := r.card(5)
	for _, samples := range []int{0, 4, 1000} {
		b := r.draw(func(f *render.Frame) {
			camera := front()
			camera.Samples = samples
			f.SetCamera3D(camera)
			f.Mesh(card, unlit, render.Transform{Rotation: mgl32.QuatRotate(0.3, vec3{0, 0, 1})}.Pose(), white)
		}).blob()
		near(t, "the area", b.area, 1024, 10)
		if soft := b.partial > 50; soft != (samples > 0) {
			t.Errorf("with %d samples, %d pixels are soft", samples, b.partial)
		}
	}
}
