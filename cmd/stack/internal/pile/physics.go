package pile

import (
	"github.com/ByteArena/box2d"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

// Steps this long need more of the solver's passes than the usual 8 and 3, for
// a tall pile to stand.
const velocityPasses, positionPasses = 20, 6

// A body is one of Box2D's, and what is needed to draw it.
type body struct {
	*box2d.B2Body
	half  mgl32.Vec2 // of its size
	round bool
	color render.Color

	pos   render.Smooth[mgl32.Vec2]
	angle render.Smooth[render.Angle]
}

// physics is the Box2D world, as a system.
type physics struct {
	world  box2d.B2World
	walls  *box2d.B2Body
	bodies []*body
	ball   *body // swings from the pivot
	pivot  mgl32.Vec2
}

func (p *physics) Start(t *engine.Tick) error {
	p.world = box2d.MakeB2World(box2d.MakeB2Vec2(0, 10))
	p.build(t.Rand)
	p.publish(t)
	return nil
}

func (p *physics) Step(t *engine.Tick) {
	p.world.Step(float64(t.DT), velocityPasses, positionPasses)
	p.world.M_profile = box2d.B2Profile{} // Its times come from the clock, and would never repeat.
	p.publish(t)
}

// State keeps the whole of Box2D's world, which is ordinary Go data: its bodies,
// contacts and tree, with all the pointers between them. A save needs to
// be told the types that the library's interfaces hold.
func (p *physics) State(s *engine.State) {
	s.Keep("", p)
	s.Types(&box2d.B2CircleShape{}, &box2d.B2PolygonShape{}, &box2d.B2RevoluteJoint{}, &box2d.B2MouseJoint{},
		&box2d.B2CircleContact{}, &box2d.B2PolygonContact{}, &box2d.B2PolygonAndCircleContact{},
		&box2d.B2ContactFilter{})
}

// publish is all that smooth motion takes.
func (p *physics) publish(t *engine.Tick) {
	for _, b := range p.bodies {
		b.pos.Set(t.N, fromBox2D(b.GetPosition()))
		b.angle.Set(t.N, render.Angle(b.GetAngle()))
	}
}

// Hash reads Box2D's own state, in full precision. The library replays exactly:
// it ranges over no map, and reads the clock only for its profile.
func (p *physics) Hash(h *engine.Hash) {
	for _, b := range p.bodies {
		pos, vel := b.GetPosition(), b.GetLinearVelocity()
		h.Float64(pos.X, pos.Y, b.GetAngle(), vel.X, vel.Y, b.GetAngularVelocity())
		h.Bool(b.IsAwake())
	}
}

// bodyAt returns the body that covers a point, or nil.
func (p *physics) bodyAt(point mgl32.Vec2) *body {
	for _, b := range p.bodies {
		if b.GetFixtureList().TestPoint(toBox2D(point)) {
			return b
		}
	}
	return nil
}
