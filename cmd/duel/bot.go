package main

import (
	"github.com/go-gl/mathgl/mgl32"
)

// botInput returns what a bot does with an action or an axis. Like a person, it
// sees the predicted game, and has keys that are either up or down.
func (r *rink) botInput(player int, name string) float32 {
	side, m := sides[player], &r.mallets[player]
	me, puck := m.pos.Get(), r.puck.pos.Get().Add(r.puck.velocity.Mul(0.1))

	// It guards its goal, unless the puck is in reach and is not about to pass it.
	target, strike := mgl32.Vec2{side * (halfLength - 70), puck[1] / 4}, false
	if side*puck[0] > -puckRadius && side*r.puck.velocity[0] < 350 {
		// It aims at one post and then the other, so that no rally repeats for ever.
		post := mgl32.Vec2{-side * halfLength, 55 * sides[int(mgl32.Abs(me[0]+puck[1]))/90%2]}
		shot := post.Sub(puck).Normalize()
		target = puck.Sub(shot.Mul(malletRadius + 2*puckRadius))
		target[1] = mgl32.Clamp(target[1], malletRadius-halfWidth, halfWidth-malletRadius)
		if puck.Sub(me).Dot(shot) > 0.6*puck.Sub(me).Len() {
			target, strike = puck.Add(shot.Mul(puckRadius)), puck.Sub(me).Len() < 90
		}
	}
	// It lets go of a key early enough to glide the rest of the way.
	way := target.Sub(me).Sub(m.velocity.Mul(0.08))
	switch {
	case name == "x":
		return key(way[0])
	case name == "y":
		return key(way[1])
	case strike:
		return 1
	}
	return 0
}

func key(distance float32) float32 {
	if mgl32.Abs(distance) < 10 {
		return 0
	}
	return distance / mgl32.Abs(distance)
}
