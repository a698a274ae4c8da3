package opengl_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

func TestMeshNearTheCameraIsStillFarFromTheOrigin(t *testing.T) {
	r := newRig(t, 96, 96)
	ball := r.mesh(render.Sphere(16))
	held := render.Transform{Position: vec3{0.003, -0.002, -0.5}, Scale: vec3{0.05, 0.05, 0.05}}
	turned := mgl32.QuatRotate(0.7, vec3{0.6, 0.8, 0})
	for _, distance := range []float32{1e4, 1e6} {
		for name, poseOf := range map[string]func(f *render.Frame, walker *render.Smooth[render.Transform], from, to vec3) render.Pose{
			"held by the camera": func(f *render.Frame, walker *render.Smooth[render.Transform], _, _ vec3) render.Pose {
				return f.Pose(walker).Child(held.Pose())
			},
			"moving beside it": func(f *render.Frame, _ *render.Smooth[render.Transform], from, to vec3) render.Pose {
				ahead := turned.Rotate(held.Position)
				beside := glide(render.Transform{Position: from.Add(vec3{1, 0, 0})}, render.Transform{Position: to.Add(vec3{1, 0, 0})})
				return f.Pose(beside).Child(render.Transform{Position: ahead.Sub(vec3{1, 0, 0}), Rotation: turned, Scale: held.Scale}.Pose())
			},
		} {
			scene := func(from vec3) picture {
				to := from.Add(vec3{0.25, 0.125, -0.5})
				walker := glide(render.Transform{Position: from, Rotation: turned}, render.Transform{Position: to, Rotation: turned})
				return r.blurred(film, func(f *render.Frame) {
					// A pixel is as wide an angle as at 720p with the usual lens.
					f.SetCamera3D(render.Camera3D{Pose: f.Pose(walker), FOV: 9 * render.Degree})
					f.Mesh(ball, render.Material{Gloss: 1}, poseOf(f, walker, from, to), grey)
				})
			}
			want := scene(vec3{}).blob()
			for _, r.moment.Alpha = range []float32{0.13, 0.37, 0.61, 0.89} {
				got := scene(vec3{distance, -distance, distance}).blob()
				near(t, name+": x", got.x, want.x, 0.02)
				near(t, name+": y", got.y, want.y, 0.02)
				near(t, name+": the light", got.area, want.area, 0.002*want.area)
			}
		}
	}
}

func TestShadersAndRawGLStillSeeTheWorld(t *testing.T) {
	r := newRig(t, 40, 40)
	card, square := r.card(4), rawSquare(vec3{103, 203, 300}, 2)
	shader := r.shader("void vertex(inout Vertex v) { v.position.x -= 2.0; }", `vec4 fragment(Fragment f) {
		return vec4(step(vec2(98.0, 200.0), f.position.xy), float(eye == vec3(100, 200, 310) && abs(f.position.z - 300.0) < 0.01), 1.0);
	}`)
	p := r.draw(func(f *render.Frame) {
		camera := front()
		camera.Pose = at(100, 200, 310)
		f.SetCamera3D(camera)
		f.Raw3D(square)
		f.SetShader(shader)
		f.Mesh(card, unlit, at(100, 200, 300), white)
	})
	p.want(8, 16, render.RGB(0x00ffff))
	p.want(16, 16, white)
	p.want(8, 24, blue)
	p.want(16, 24, render.RGB(0xff00ff))
	p.want(36, 4, green)
}

func TestMirroringIsAtOnceAndSharp(t *testing.T) {
	r := newRig(t, 40, 40)
	card, material := r.card(6), render.Material{Unlit: true, Texture: r.quarters(nearest)}
	for _, scale := range []vec3{{-1, 1, 1}, {1, -1, 1}, {-1, -1, 1}} {
		flip := glide(render.Transform{}, render.Transform{Scale: scale})
		want := r.draw(func(f *render.Frame) {
			f.SetCamera3D(front())
			f.Mesh(card, material, flip.Get().Pose(), white)
		})
		for _, r.moment.Alpha = range []float32{0.1, 0.5, 0.9} {
			got := r.blurred(film, func(f *render.Frame) {
				f.SetCamera3D(front())
				f.Mesh(card, material, f.Pose(flip), white)
			})
			if d := got.difference(want); d != 0 || want.blob().area < 200 || flip.At(&r.frame).Scale != scale {
				t.Errorf("at %g of the way to %v, the scale is %v and the picture differs by %d", r.moment.Alpha, scale, flip.At(&r.frame).Scale, d)
			}
		}
	}
}
