package game

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

type spark struct {
	pos   render.Smooth[mgl32.Vec2]
	life  render.Smooth[float32] // seconds left
	vel   mgl32.Vec2
	color render.Color
}

// sparks are particles. Nothing depends on them, but they are state, so that they
// are right after a replay has stepped back.
type sparks struct{ live []spark }

func (ss *sparks) State(s *engine.State) { s.Keep("", ss) }

// burst throws sparks in every direction.
func (ss *sparks) burst(t *engine.Tick, at mgl32.Vec2, count int, speed float32, c render.Color) {
	for range count {
		sin, cos := math.Sincos(2 * math.Pi * t.Rand.Float64())
		vel := mgl32.Vec2{float32(cos), float32(sin) - 0.4}.Mul(speed * (0.4 + 0.6*t.Rand.Float32()))
		ss.emit(t, at, vel, 0.3+speed/200*t.Rand.Float32(), c)
	}
}

// dust kicks up a little, to each side.
func (ss *sparks) dust(t *engine.Tick, at mgl32.Vec2) {
	for range 6 {
		ss.emit(t, at, mgl32.Vec2{90 * (t.Rand.Float32() - 0.5), -20 - 25*t.Rand.Float32()}, 0.3, cream.Fade(0.7))
	}
}

func (ss *sparks) emit(t *engine.Tick, at, vel mgl32.Vec2, life float32, c render.Color) {
	s := spark{vel: vel, color: c}
	s.pos.Set(t.N, at)
	s.life.Set(t.N, life)
	ss.live = append(ss.live, s)
}

func (ss *sparks) Step(t *engine.Tick) {
	ss.live = slices.DeleteFunc(ss.live, func(s spark) bool { return s.life.Get() <= 0 })
	for i := range ss.live {
		s := &ss.live[i]
		s.vel[1] += 170 * t.DT
		s.pos.Set(t.N, s.pos.Get().Add(s.vel.Mul(t.DT)))
		s.life.Set(t.N, s.life.Get()-t.DT)
	}
}

func (ss *sparks) Draw(f *render.Frame) {
	f.SetLayer(playerLayer)
	for i := range ss.live {
		s := &ss.live[i]
		if half := min(4*s.life.At(f), 1); half > 0 {
			corner := mgl32.Vec2{half, half}
			f.Rect(s.pos.At(f).Sub(corner), corner.Mul(2), s.color)
		}
	}
}
