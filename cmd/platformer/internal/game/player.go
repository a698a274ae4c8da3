package game

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

// The feel of the game. A full jump is three tiles high and four long.
const (
	playerWidth, playerHeight = 8, 14

	runSpeed    = 112
	groundGrip  = 1000 // acceleration, to speed up or to stop
	airGrip     = 700
	jumpSpeed   = 312
	bounceSpeed = 430
	fallSpeed   = 340 // at most

	riseGravity = 900
	hopGravity  = 2400 // on the way up, once the button is let go
	fallGravity = 1200

	coyoteTime = 100 * time.Millisecond // a jump still works this long after a ledge
	jumpBuffer = 120 * time.Millisecond // and is kept this long before a landing
)

type player struct {
	level *level

	pos      render.Smooth[mgl32.Vec2] // of the feet
	vel      mgl32.Vec2                // relative to any lift
	facing   float32                   // -1 or 1
	grounded bool
	riding   *lift
	jumping  bool // rising from a jump, which letting go cuts short
	gone     bool // waiting to respawn
	coyote   engine.Timer
	buffer   engine.Timer

	stride  float32                // the distance run, which drives the legs
	stretch render.Smooth[float32] // taller if positive, squashed if negative
}

func (p *player) spawn(t *engine.Tick, at mgl32.Vec2) {
	*p = player{level: p.level, facing: 1, grounded: true}
	p.pos.Teleport(t.N, at)
}

func (p *player) box() box           { return standing(p.pos.Get(), playerWidth, playerHeight) }
func (p *player) middle() mgl32.Vec2 { return p.pos.Get().Sub(mgl32.Vec2{0, playerHeight / 2}) }

func (p *player) Step(t *engine.Tick) {
	if p.gone {
		return
	}
	p.stretch.Set(t.N, approach(p.stretch.Get(), 0, 1.6*t.DT))
	p.run(t)
	p.jump(t)
	p.move(t)
	if p.middle()[1] > p.level.tiles.waterline() {
		p.level.lose(t, render.RGB(0xc9c4ff))
	}
}

func (p *player) run(t *engine.Tick) {
	push := t.Input.Axis("run")
	if p.level.won {
		push = 0
	}
	if push*p.facing < 0 {
		p.facing = -p.facing
	}
	grip := float32(airGrip)
	if p.grounded {
		grip = groundGrip
	}
	p.vel[0] = approach(p.vel[0], push*runSpeed, grip*t.DT)
	p.stride += mgl32.Abs(p.vel[0]) * t.DT
}

func (p *player) jump(t *engine.Tick) {
	button := t.Input.Action("jump")
	if button.Pressed() {
		p.buffer.Start(t, jumpBuffer)
	}
	if p.grounded {
		p.coyote.Start(t, coyoteTime)
	}
	if p.buffer.Running(t) && p.coyote.Running(t) {
		p.launch(t, jumpSpeed)
		p.jumping = true
		p.level.playAt(t, p.level.sounds.Jump, p.middle(), 1)
	}
	gravity := float32(riseGravity)
	if p.vel[1] >= 0 {
		gravity, p.jumping = fallGravity, false
	} else if p.jumping && !button.Held {
		gravity = hopGravity
	}
	p.vel[1] = min(p.vel[1]+gravity*t.DT, fallSpeed)
}

// launch throws the player upward, and uses up any jump that was due.
func (p *player) launch(t *engine.Tick, speed float32) {
	p.vel[1], p.grounded, p.jumping = -speed, false, false
	p.buffer.Stop()
	p.coyote.Stop()
	p.stretch.Set(t.N, 0.25)
	p.level.sparks.dust(t, p.pos.Get())
}

// move goes across and then up or down, so that the player slides along
// whatever stops one of the two.
func (p *player) move(t *engine.Tick) {
	from, move := p.pos.Get(), p.vel.Mul(t.DT)
	if p.riding != nil {
		move = move.Add(p.riding.moved)
	}
	to, tiles := from.Add(move), p.level.tiles

	if wall, hit := tiles.obstacle(p.box(), 0, move[0]); hit {
		to[0], p.vel[0] = wall-playerWidth/2, 0
		if move[0] < 0 {
			to[0] = wall + playerWidth/2
		}
	}

	body := standing(mgl32.Vec2{to[0], from[1]}, playerWidth, playerHeight)
	edge, hit := tiles.obstacle(body, 1, move[1])
	landed := hit && move[1] >= 0
	if landed {
		to[1] = edge
	} else if hit {
		to[1], p.vel[1] = edge+playerHeight, 0
	}
	if p.riding = p.level.lifts.catch(body, to[1]); p.riding != nil {
		to[1], landed = p.riding.pos.Get()[1], true
	}

	if landed {
		if p.vel[1] > fallSpeed/2 {
			p.stretch.Set(t.N, -0.3*p.vel[1]/fallSpeed)
			p.level.sparks.dust(t, to)
			p.level.playAt(t, p.level.sounds.Land, to, 1)
		}
		p.vel[1] = 0
	}
	p.grounded = landed
	p.pos.Set(t.N, to)
}

func (p *player) Draw(f *render.Frame) {
	if p.gone {
		return
	}
	var sprite render.Sprite
	switch a := p.level.art; {
	case p.vel[1] < 0:
		sprite = a.Jump[0]
	case !p.grounded:
		sprite = a.Jump[1]
	case p.vel[0] != 0:
		sprite = a.Run.Loop(int(p.stride / 7))
	default:
		sprite = a.Idle.Loop(int(f.Time() / (220 * time.Millisecond)))
	}
	sprite.FlipX = p.facing < 0
	size, stretch := sprite.Size(), p.stretch.At(f)
	f.SetLayer(playerLayer)
	f.Sprite(sprite, p.pos.At(f), mgl32.Vec2{size[0] * (1 - stretch), size[1] * (1 + stretch)}, 0, render.White)
}

func (p *player) State(s *engine.State) { s.Keep("", p) }

func (p *player) Hash(h *engine.Hash) {
	h.Vec2(p.pos.Get(), p.vel)
	h.Float32(p.facing)
	h.Bool(p.grounded, p.riding != nil, p.jumping, p.gone)
	h.Timer(p.coyote, p.buffer)
}

// approach moves a value toward a goal, by at most a step.
func approach(value, goal, step float32) float32 { return mgl32.Clamp(goal, value-step, value+step) }
