package game

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

const (
	lookAhead = 36 // the camera leads the player by this much
	headroom  = 24 // and looks this far above the ground
	leap      = 56 // the player may rise this far before it follows
)

// camera follows the player. It moves in steps and is drawn between them, just
// as the player is, so the two never shake against each other.
type camera struct {
	level  *level
	center render.Smooth[mgl32.Vec2]
	lead   float32
	ground float32 // the height that it watches, so that it does not bob with each jump
}

// cut goes to the player at once.
func (c *camera) cut(t *engine.Tick) {
	c.lead, c.ground = lookAhead, c.level.player.pos.Get()[1]
	c.center.Teleport(t.N, c.goal())
}

func (c *camera) Step(t *engine.Tick) {
	p := &c.level.player
	feet := p.pos.Get()[1]
	if c.ground = mgl32.Clamp(c.ground, feet, feet+leap); p.grounded {
		c.ground = feet
	}
	c.lead = approach(c.lead, p.facing*lookAhead, 0.7*mgl32.Abs(p.vel[0])*t.DT)
	center := c.center.Get()
	c.center.Set(t.N, center.Add(c.goal().Sub(center).Mul(min(6*t.DT, 1))))
}

// goal is where the camera would rest, without showing the map's sides or bottom.
func (c *camera) goal() mgl32.Vec2 {
	size := c.level.tiles.size()
	x := mgl32.Clamp(c.level.player.pos.Get()[0]+c.lead, screenWidth/2, float32(size.X)-screenWidth/2)
	return mgl32.Vec2{x, min(c.ground-headroom, float32(size.Y)-screenHeight/2)}
}

func (c *camera) State(s *engine.State) { s.Keep("", c) }

func (c *camera) Hash(h *engine.Hash) {
	h.Vec2(c.center.Get())
	h.Float32(c.lead, c.ground)
}
