package main

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

const (
	sunDiameter = 2.6
	beltRadius  = 6.1
	beltSectors = 24 // each is lit from one direction, and is one GL call
)

// sky is all that there is to see.
type sky struct {
	ball, sheet, rock *render.Mesh
	sun, corona       *render.Shader
	planets           []*body
	belt              rotor
	rocks             [beltSectors][40]speck
	stars             [3000]speck
}

// speck is a rock or a star.
type speck struct {
	pose render.Pose
	tint render.Color
}

func (s *sky) build(t *engine.Tick) error {
	var errs []error
	mesh := func(name string, g render.Geometry) *render.Mesh {
		m, err := render.NewMesh(name, g)
		errs = append(errs, err)
		return m
	}
	shader := func(file string) *render.Shader {
		sh, err := render.LoadShader(glsl, "", file)
		errs = append(errs, err)
		return sh
	}
	texture := func(p painting) *render.Texture {
		tex, err := render.NewTexture(p.image(), render.TextureOptions{Filter: render.FilterMipmap, Repeat: true})
		errs = append(errs, err)
		return tex
	}
	s.ball, s.sheet, s.rock = mesh("ball", render.Sphere(48)), mesh("sheet", render.Plane()), mesh("rock", render.Cube())
	s.sun, s.corona = shader("sun.frag"), shader("corona.frag")

	stone := render.Material{Texture: texture(rocky(0x77757c, 0xd8d4cc))}
	newBody := func(distance, diameter float32, period, turns float64, m render.Material, moons ...*body) *body {
		return &body{
			distance: distance, diameter: diameter, material: m, moons: moons,
			arm: rotor{period: period, turns: turns}, spin: rotor{period: 5 * float64(diameter)},
			track: mesh("track", render.Torus(0.008/distance, 128)),
		}
	}
	s.planets = []*body{
		newBody(2.4, 0.5, 5, 0.95, render.Material{Texture: texture(rocky(0x8c3a22, 0xf0a868))}),
		newBody(4.2, 1.15, 14, 0.45, render.Material{Texture: texture(oceanic), Gloss: 0.5},
			newBody(1.05, 0.3, 2.6, 0.1, stone, newBody(0.3, 0.1, 0.9, 0, stone))),
		newBody(8.8, 1.8, 44, 0.9, render.Material{Texture: texture(banded(0xa8683c, 0xf6e2b4))},
			newBody(2.5, 0.26, 4, 0.35, stone)),
		newBody(12, 1.4, 75, 0.15, render.Material{Texture: texture(banded(0x2c54b8, 0x8ad4f0)), Gloss: 0.2},
			newBody(1.2, 0.22, 2, 0.5, stone), newBody(1.7, 0.28, 3.3, 0.9, stone)),
	}
	s.planets[1].tilt, s.planets[2].tilt = 12*render.Degree, -20*render.Degree
	s.planets[2].rings = texture(rings)
	s.belt.period = 26
	s.scatter(t.Rand)
	s.turn(t, 0)
	return errors.Join(errs...)
}

// beltPlace returns the point of the belt's circle that is some sectors round it.
func beltPlace(sectors float64) mgl32.Vec3 {
	sin, cos := math.Sincos(2 * math.Pi * sectors / beltSectors)
	return mgl32.Vec3{float32(cos), 0, float32(sin)}.Mul(beltRadius)
}

func (s *sky) scatter(random *rand.Rand) {
	anyWay := func() mgl32.Vec3 {
		return mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
	}
	tumbled := func(at mgl32.Vec3, size float32) render.Pose {
		turn := mgl32.QuatRotate(6*random.Float32(), anyWay().Normalize())
		return render.Transform{Position: at, Rotation: turn, Scale: mgl32.Vec3{size, 0.8 * size, 0.65 * size}}.Pose()
	}
	for sector := range s.rocks {
		for i := range s.rocks[sector] {
			at, off := beltPlace(float64(sector)+random.Float64()-0.5), anyWay()
			at = at.Mul(1 + 0.035*off[0]).Add(up.Mul(0.06 * off[1]))
			shade := 0.5 + 0.35*random.Float32()
			s.rocks[sector][i] = speck{tumbled(at, 0.03+0.08*random.Float32()*random.Float32()), render.Color{R: shade, G: 0.9 * shade, B: 0.8 * shade, A: 1}}
		}
	}
	for i := range s.stars {
		shade := 0.45 + 0.55*random.Float32()
		s.stars[i] = speck{tumbled(anyWay().Normalize().Mul(400), 0.3+0.7*shade*shade), render.Color{R: shade * (0.8 + 0.2*random.Float32()), G: 0.9 * shade, B: shade, A: 1}}
	}
}

func (s *sky) step(t *engine.Tick) { s.turn(t, t.DT) }

func (s *sky) turn(t *engine.Tick, seconds float32) {
	s.belt.step(t, seconds)
	for _, planet := range s.planets {
		planet.each(func(b *body) {
			b.arm.step(t, seconds)
			b.spin.step(t, seconds)
		})
	}
}

func (s *sky) hash(h *engine.Hash) {
	h.Float64(s.belt.turns)
	for _, planet := range s.planets {
		planet.each(func(b *body) { h.Float64(b.arm.turns, b.spin.turns) })
	}
}

func (s *sky) draw(f *render.Frame) {
	for i := range s.stars {
		f.Mesh(s.rock, render.Material{Unlit: true}, s.stars[i].pose, s.stars[i].tint)
	}
	for _, planet := range s.planets {
		planet.draw(f, s, render.Pose{})
	}
	belt := f.Pose(&s.belt.transform)
	for sector := range s.rocks {
		f.SetLight(sunlightAt(mgl32.TransformCoordinate(beltPlace(float64(sector)), belt.Matrix())))
		for i := range s.rocks[sector] {
			rock := &s.rocks[sector][i]
			f.Mesh(s.rock, render.Material{}, belt.Child(rock.pose), rock.tint)
		}
	}

	f.SetShader(s.sun)
	f.Mesh(s.ball, render.Material{}, scaled(sunDiameter), render.White)
	s.corona.Set("radius", sunDiameter/2)
	s.corona.Set("reach", 1.4*sunDiameter)
	f.SetShader(s.corona)
	f.SetBlend(render.BlendAdd)
	f.Mesh(s.ball, render.Material{}, scaled(2.8*sunDiameter), render.White)
	f.SetShader(nil)
	f.SetBlend(render.BlendAlpha)
}
