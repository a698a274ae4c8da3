package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

var up = mgl32.Vec3{0, 1, 0}

// rotor turns steadily about the y axis.
type rotor struct {
	period    float64 // seconds a turn
	turns     float64 // the part of one that it has made
	transform render.Smooth[render.Transform]
}

func (r *rotor) step(t *engine.Tick, seconds float32) {
	r.turns = math.Mod(r.turns+float64(seconds)/r.period, 1)
	r.transform.Set(t.N, render.Transform{Rotation: mgl32.QuatRotate(float32(2*math.Pi*r.turns), up)})
}

// body is a planet or a moon, carried on an arm that turns about its parent. It
// is the arm that is interpolated, so the body keeps to its circle between steps.
type body struct {
	distance, diameter float32
	tilt               render.Angle // of its axis, and of its moons' orbits
	arm, spin          rotor
	material           render.Material
	rings              *render.Texture
	moons              []*body
	track              *render.Mesh
}

// each visits b and all that orbits it.
func (b *body) each(visit func(*body)) {
	visit(b)
	for _, moon := range b.moons {
		moon.each(visit)
	}
}

func scaled(s float32) render.Pose { return render.Transform{Scale: mgl32.Vec3{s, s, s}}.Pose() }

func (b *body) draw(f *render.Frame, s *sky, parent render.Pose) {
	f.Mesh(b.track, render.Material{Unlit: true}, parent.Child(scaled(2*b.distance)), render.RGB(0x34406a))

	place := render.Transform{Position: mgl32.Vec3{b.distance, 0, 0}, Rotation: mgl32.QuatRotate(float32(b.tilt), mgl32.Vec3{0, 0, 1})}
	center := parent.Child(f.Pose(&b.arm.transform)).Child(place.Pose())
	f.SetLight(sunlightAt(center.Position()))
	f.Mesh(s.ball, b.material, center.Child(f.Pose(&b.spin.transform)).Child(scaled(b.diameter)), render.White)
	if b.rings != nil {
		rings := render.Material{Texture: b.rings, Unlit: true, TwoSided: true, Translucent: true}
		f.Mesh(s.sheet, rings, center.Child(scaled(2.3*b.diameter)), render.White)
	}
	for _, moon := range b.moons {
		moon.draw(f, s, center)
	}
}

// sunlightAt is the light of the sun, which is at the origin.
func sunlightAt(p mgl32.Vec3) render.Light {
	return render.Light{Direction: p, Color: render.Color{R: 1.2, G: 1.14, B: 1.02, A: 1}, Ambient: render.RGB(0x4a5270)}
}
