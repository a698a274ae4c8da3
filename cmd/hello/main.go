// Hello bounces a ball.
package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/render"
)

type ball struct {
	pos render.Smooth[mgl32.Vec2] // written by steps, drawn between them
	vel mgl32.Vec2
}

func (b *ball) Step(t *engine.Tick) {
	pos := b.pos.Get().Add(b.vel.Mul(t.DT))
	for i := range pos {
		if pos[i] < 30 && b.vel[i] < 0 || pos[i] > t.Size[i]-30 && b.vel[i] > 0 {
			b.vel[i] = -b.vel[i]
		}
	}
	b.pos.Set(t.N, pos)
}

func (b *ball) Draw(f *render.Frame) {
	f.Clear(render.RGB(0x141824))
	f.Circle(b.pos.At(f), 30, render.RGB(0xffb347))
}

func main() { app.Main(engine.Config{Title: "hello"}, &ball{vel: mgl32.Vec2{420, 300}}) }
