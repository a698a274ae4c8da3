package main

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// The rink, whose middle is the origin. Speeds are in units a second.
const (
	halfLength, halfWidth = 420, 200
	halfGoal              = 90
	malletRadius          = 27
	puckRadius            = 13

	malletSpeed, dashSpeed = 380, 950
	puckSpeed              = 1050
	winningScore           = 5
	// turnTime is how long a player can keep the puck before it goes to the other.
	turnTime = 7 * time.Second
	// substeps divides a step, so that a fast puck cannot pass through a mallet.
	substeps = 4
)

// sides has the sign of x in each player's half.
var sides = [2]float32{-1, 1}

type disc struct {
	pos      render.Smooth[mgl32.Vec2]
	velocity mgl32.Vec2
}

type mallet struct {
	disc
	recharge engine.Timer // of the dash
	score    int
}

// A burst is the sparks from one blow. They are drawn from its age, so it needs no steps.
type burst struct {
	at     mgl32.Vec2
	tick   timing.Tick
	power  float32
	player int // whose colour it has
}

// rink is the whole game. It knows nothing of networks: it reads each player's
// input, and says what its state is.
type rink struct {
	mallets [2]mallet
	puck    disc
	hitter  int          // who touched the puck last
	serve   engine.Timer // the puck is held until this runs out
	turn    engine.Timer // the puck must cross the middle before this runs out
	goal    timing.Tick  // when the last one was scored

	trail  [14]mgl32.Vec2 // the puck's past, newest first
	bursts [6]burst       // likewise
}

func (r *rink) State(s *engine.State) {
	s.Keep("rink", r)
	s.AfterLoad(r.check)
}

// check refuses a state from a host that would have this peer index out of range.
func (r *rink) check(*engine.Tick, int) error {
	sound := r.hitter == 0 || r.hitter == 1
	for _, b := range r.bursts {
		sound = sound && (b.player == 0 || b.player == 1) && b.power <= 100
	}
	if !sound {
		return errors.New("the rink has a third player, or an endless burst")
	}
	return nil
}

func (r *rink) Start(t *engine.Tick) error {
	for i := range r.mallets {
		r.mallets[i].pos.Set(t.N, mgl32.Vec2{sides[i] * 300, 0})
	}
	r.faceOff(t, t.Rand.IntN(2), time.Second)
	return nil
}

// faceOff puts the puck in a player's half.
func (r *rink) faceOff(t *engine.Tick, player int, wait time.Duration) {
	r.puck.pos.Teleport(t.N, mgl32.Vec2{sides[player] * 120, 160*t.Rand.Float32() - 80})
	r.puck.velocity, r.hitter = mgl32.Vec2{}, player
	r.serve.Start(t, wait)
	r.turn.Start(t, wait+turnTime)
	for i := range r.trail {
		r.trail[i] = r.puck.pos.Get()
	}
}

// winner returns who has won, until the next game starts.
func (r *rink) winner() (player int, won bool) {
	if r.mallets[1].score == winningScore {
		return 1, true
	}
	return 0, r.mallets[0].score == winningScore
}

func (r *rink) Step(t *engine.Tick) {
	for i := range r.mallets {
		r.mallets[i].steer(t, t.Input.Player(i+1))
	}
	if _, won := r.winner(); won && r.serve.Fired(t) {
		r.mallets[0].score, r.mallets[1].score = 0, 0
	}
	if !t.Input.Player(1).Present() || !t.Input.Player(2).Present() {
		r.holdPuck(t)
	}
	copy(r.trail[1:], r.trail[:])
	r.trail[0] = r.puck.pos.Get()
	for range substeps {
		for i := range r.mallets {
			r.mallets[i].slide(t, sides[i])
		}
		if !r.serve.Running(t) {
			r.slidePuck(t)
		}
	}
	switch x := r.puck.pos.Get().X(); {
	case x*r.trail[0].X() < 0:
		r.turn.Start(t, turnTime)
	case r.turn.Fired(t) && x < 0:
		r.faceOff(t, 1, time.Second)
	case r.turn.Fired(t):
		r.faceOff(t, 0, time.Second)
	}
}

// holdPuck stops play while a player is away, and until a second after its return.
func (r *rink) holdPuck(t *engine.Tick) {
	r.puck.velocity = mgl32.Vec2{}
	r.serve.Start(t, time.Second)
	r.turn.Start(t, time.Second+turnTime)
}

func (m *mallet) steer(t *engine.Tick, in input.Player) {
	way := limit(mgl32.Vec2{in.Axis("x"), in.Axis("y")}, 1)
	m.velocity = m.velocity.Add(way.Mul(malletSpeed).Sub(m.velocity).Mul(min(9*t.DT, 1)))
	if in.Action("dash").Pressed() && !m.recharge.Running(t) && way.Len() > 0 {
		m.velocity = way.Normalize().Mul(dashSpeed)
		m.recharge.Start(t, 900*time.Millisecond)
	}
}

// slide moves a mallet within its own half.
func (m *mallet) slide(t *engine.Tick, side float32) {
	free := m.pos.Get().Add(m.velocity.Mul(t.DT / substeps))
	pos := mgl32.Vec2{
		side * mgl32.Clamp(side*free[0], malletRadius, halfLength-malletRadius),
		mgl32.Clamp(free[1], malletRadius-halfWidth, halfWidth-malletRadius),
	}
	for axis := range pos {
		if pos[axis] != free[axis] {
			m.velocity[axis] = 0
		}
	}
	m.pos.Set(t.N, pos)
}

func (r *rink) slidePuck(t *engine.Tick) {
	dt, v := t.DT/substeps, r.puck.velocity
	pos := r.puck.pos.Get().Add(v.Mul(dt))
	for i := range r.mallets {
		m := &r.mallets[i]
		away := pos.Sub(m.pos.Get())
		if distance := away.Len(); distance > 0 && distance < malletRadius+puckRadius {
			away = away.Mul(1 / distance)
			closing := max(m.velocity.Sub(v).Dot(away), 0)
			pos, v, r.hitter = m.pos.Get().Add(away.Mul(malletRadius+puckRadius)), v.Add(away.Mul(1.8*closing)), i
			r.spark(t, pos.Sub(away.Mul(puckRadius)), closing/puckSpeed)
		}
	}
	for axis, wall := range [2]float32{halfLength - puckRadius, halfWidth - puckRadius} {
		inGoalMouth := axis == 0 && mgl32.Abs(pos[1]) < halfGoal
		if mgl32.Abs(pos[axis]) > wall && !inGoalMouth {
			pos[axis] = mgl32.Clamp(pos[axis], -wall, wall)
			v[axis] = -0.9 * mgl32.Abs(v[axis]) * (pos[axis] / wall)
			r.spark(t, pos, 0.5*mgl32.Abs(v[axis])/puckSpeed)
		}
	}
	r.puck.pos.Set(t.N, pos)
	r.puck.velocity = limit(v.Mul(1-0.35*dt), puckSpeed)
	for player, side := range sides {
		if -side*pos[0] > halfLength {
			r.score(t, player)
		}
	}
}

func (r *rink) score(t *engine.Tick, player int) {
	r.mallets[player].score++
	r.hitter, r.goal = player, t.N
	r.spark(t, r.puck.pos.Get(), 3)
	wait := time.Second
	if _, won := r.winner(); won {
		wait = 3 * time.Second
	}
	r.faceOff(t, 1-player, wait)
}

func (r *rink) spark(t *engine.Tick, at mgl32.Vec2, power float32) {
	if power > 0.1 {
		copy(r.bursts[1:], r.bursts[:])
		r.bursts[0] = burst{at, t.N, power, r.hitter}
	}
}

// limit shortens v to a length, if it is longer.
func limit(v mgl32.Vec2, length float32) mgl32.Vec2 {
	if v.Len() > length {
		return v.Mul(length / v.Len())
	}
	return v
}
