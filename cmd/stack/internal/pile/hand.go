package pile

import (
	"slices"
	"time"

	"github.com/ByteArena/box2d"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

const (
	pushRadius = 4.5 // metres
	pushSpeed  = 14  // metres a second, given to a body at the centre
	gripForce  = 400 // newtons for each kilogram held
)

// hand is what the player does to the pile.
type hand struct {
	physics *physics

	cursor render.Smooth[mgl32.Vec2] // in the world
	held   *body
	grip   *box2d.B2MouseJoint

	pushedAt mgl32.Vec2
	ripple   engine.Timer
}

func (h *hand) Step(t *engine.Tick) {
	at := camera().ToWorld(t.Input.Cursor(), t.Size)
	h.cursor.Set(t.N, at)

	grab := t.Input.Action("grab")
	if grab.Pressed() {
		h.letGo()
		if b := h.physics.bodyAt(at); b != nil {
			h.take(b, at)
		} else {
			h.push(t, at)
		}
	}
	if !grab.Held {
		h.letGo()
	} else if h.held != nil {
		h.grip.SetTarget(toBox2D(at))
	}
	if t.Input.Action("push").Pressed() {
		h.push(t, at)
	}
	if t.Input.Action("reset").Pressed() {
		t.Replace(Scene()...)
	}
}

// take ties a point of a body to the cursor, with a spring.
func (h *hand) take(b *body, at mgl32.Vec2) {
	def := box2d.MakeB2MouseJointDef()
	def.BodyA, def.BodyB, def.CollideConnected = h.physics.walls, b.B2Body, true
	def.Target, def.MaxForce = toBox2D(at), gripForce*b.GetMass()
	h.held, h.grip = b, h.physics.world.CreateJoint(&def).(*box2d.B2MouseJoint)
	b.SetAwake(true)
}

func (h *hand) letGo() {
	if h.held != nil {
		h.physics.world.DestroyJoint(h.grip)
		h.held, h.grip = nil, nil
	}
}

// push throws bodies away from a point, the nearest hardest.
func (h *hand) push(t *engine.Tick, from mgl32.Vec2) {
	for _, b := range h.physics.bodies {
		away := b.pos.Get().Sub(from)
		if distance := away.Len(); distance > 0 && distance < pushRadius {
			speed := pushSpeed * (1 - distance/pushRadius)
			b.ApplyLinearImpulseToCenter(toBox2D(away.Mul(speed*float32(b.GetMass())/distance)), true)
		}
	}
	h.pushedAt = from
	h.ripple.Start(t, 400*time.Millisecond)
}

func (h *hand) Draw(f *render.Frame) {
	f.SetLayer(handLayer)
	if spread := h.ripple.At(f); spread > 0 && spread < 1 {
		radius, left := pushRadius*spread*(2-spread), 1-spread
		f.Circle(h.pushedAt, radius, render.White.Fade(0.1*left))
		f.Ring(h.pushedAt, radius, 0.08, render.White.Fade(left))
	}
	if h.held != nil {
		cursor, anchor := h.cursor.At(f), h.held.place(f).point(fromBox2D(h.grip.M_localAnchorB))
		f.Line(anchor, cursor, 0.05, render.White)
		f.Circle(anchor, 0.1, render.White)
		f.Ring(cursor, 0.22, 0.05, render.White)
	}
}

func (h *hand) Hash(sum *engine.Hash) { sum.Int(slices.Index(h.physics.bodies, h.held)) }

func (h *hand) State(s *engine.State) { s.Keep("", h) }
