// Package pile is the stack sample, without its window.
//
// Box2D keeps the true state. After each step, every body's place is copied to
// a pair of [render.Smooth] values, and frames draw those. The world is in
// metres, with y down and the floor at 0.
package pile

import (
	"github.com/ByteArena/box2d"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// Config returns the sample's window, step rate and controls.
func Config() engine.Config {
	return engine.Config{
		Title:    "stack",
		StepRate: timing.Hz(30),
		Screen:   render.Screen{Width: 1280, Height: 720},
		Bindings: input.Bindings{Actions: map[string][]platform.Control{
			"grab":  {platform.MouseLeft},
			"push":  {platform.MouseRight},
			"reset": {platform.KeyR},
		}},
	}
}

// Scene returns the systems of a new pile. The hand steps before the physics, so
// that what it does shows in the same step, and its layer puts it on top.
func Scene() []engine.System {
	p := &physics{}
	return []engine.System{&room{}, &hand{physics: p}, p}
}

// camera shows the room, which is 25.6 m wide.
func camera() render.Camera { return render.Camera{Center: mgl32.Vec2{0, -5.9}, Zoom: 50} }

func toBox2D(v mgl32.Vec2) box2d.B2Vec2   { return box2d.MakeB2Vec2(float64(v[0]), float64(v[1])) }
func fromBox2D(v box2d.B2Vec2) mgl32.Vec2 { return mgl32.Vec2{float32(v.X), float32(v.Y)} }
