package pile

import (
	"math/rand/v2"

	"github.com/ByteArena/box2d"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

const (
	roomWidth, roomHeight = 25.6, 30 // the ceiling is out of sight
	// gap is left between stacked boxes, for the skin that Box2D gives them.
	gap = 0.015
)

// build sets the scene: a pyramid, a tower, and a wrecking ball on its way.
func (p *physics) build(random *rand.Rand) {
	p.buildWalls()
	p.buildPyramid(0.6, 11)
	p.buildTower(9.4, 5)

	p.pivot = mgl32.Vec2{-4.2, -11.6}
	lift := mgl32.Rotate2D(1.02 + 0.06*random.Float32())
	p.ball = p.addBall(p.pivot.Add(lift.Mul2x1(mgl32.Vec2{0, 8.4})), 1.05, 6, render.RGB(0xe9edf5))
	hinge := box2d.MakeB2RevoluteJointDef()
	hinge.Initialize(p.walls, p.ball.B2Body, toBox2D(p.pivot))
	p.world.CreateJoint(&hinge)
}

func (p *physics) buildWalls() {
	def := box2d.MakeB2BodyDef()
	p.walls = p.world.CreateBody(&def)
	const half = roomHeight // of each wall: a square so thick that nothing is forced through
	for _, center := range []mgl32.Vec2{{0, half}, {0, -roomHeight - half}, {-roomWidth/2 - half, -half / 2}, {roomWidth/2 + half, -half / 2}} {
		shape := box2d.MakeB2PolygonShape()
		shape.SetAsBoxFromCenterAndAngle(half, half, toBox2D(center), 0)
		p.walls.CreateFixture(&shape, 0).SetFriction(0.8)
	}
}

func (p *physics) buildPyramid(x float32, rows int) {
	const side = 0.82
	for row := range rows {
		for i := range rows - row {
			across := float32(i) - float32(rows-row-1)/2
			center := mgl32.Vec2{x + across*side*1.06, side/2 - float32(row+1)*(side+gap)}
			p.addBox(center, mgl32.Vec2{side, side}, spectrum(float32(row)/float32(rows-1)))
		}
	}
}

// buildTower stacks floors of two posts and a beam, with a ball in each.
func (p *physics) buildTower(x float32, floors int) {
	const post, beam, span = 1.5, 0.34, 2.8
	var y float32
	for floor := range floors {
		c := spectrum(float32(floor) / float32(floors-1))
		p.addBall(mgl32.Vec2{x, y - 0.45 - gap}, 0.45, 0.6, c)
		for _, side := range []float32{-1, 1} {
			p.addBox(mgl32.Vec2{x + side, y - post/2 - gap}, mgl32.Vec2{beam, post}, render.RGB(0x7f8db3))
		}
		y -= post + beam + 2*gap
		p.addBox(mgl32.Vec2{x, y + beam/2}, mgl32.Vec2{span, beam}, render.RGB(0xaab6d6))
	}
}

func (p *physics) addBox(center, size mgl32.Vec2, c render.Color) {
	b := &body{half: size.Mul(0.5), color: c}
	shape := box2d.MakeB2PolygonShape()
	shape.SetAsBox(float64(b.half[0]), float64(b.half[1]))
	p.add(b, center, &shape, 1)
}

func (p *physics) addBall(center mgl32.Vec2, radius float32, density float64, c render.Color) *body {
	b := &body{half: mgl32.Vec2{radius, radius}, round: true, color: c}
	shape := box2d.MakeB2CircleShape()
	shape.M_radius = float64(radius)
	p.add(b, center, &shape, density)
	b.GetFixtureList().SetRestitution(0.3)
	b.SetAngularDamping(0.3)
	return b
}

func (p *physics) add(b *body, center mgl32.Vec2, shape box2d.B2ShapeInterface, density float64) {
	def := box2d.MakeB2BodyDef()
	def.Type, def.Position = box2d.B2BodyType.B2_dynamicBody, toBox2D(center)
	b.B2Body = p.world.CreateBody(&def)
	b.CreateFixture(shape, density).SetFriction(0.5)
	p.bodies = append(p.bodies, b)
}
