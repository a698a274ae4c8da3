package main

import (
	"slices"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

type paddle struct{ x render.Smooth[float32] }

func (p *paddle) Start(t *engine.Tick) error {
	p.x.Set(t.N, t.Size.X()/2)
	return nil
}

func (p *paddle) Step(t *engine.Tick) {
	x := p.x.Get() + 500*t.Input.Axis("move")*t.DT
	p.x.Set(t.N, mgl32.Clamp(x, 40, t.Size.X()-40))
}

func (p *paddle) Draw(f *render.Frame) {
	f.Clear(render.RGB(0x141824))
	f.RoundRect(mgl32.Vec2{p.x.At(f) - 40, 330}, mgl32.Vec2{80, 12}, 6, render.White)
}

type rain struct {
	paddle *paddle
	drops  []render.Smooth[mgl32.Vec2]
	next   engine.Timer
	score  int
}

func (r *rain) Step(t *engine.Tick) {
	if !r.next.Running(t) {
		r.next.Start(t, 700*time.Millisecond)
		var drop render.Smooth[mgl32.Vec2]
		drop.Set(t.N, mgl32.Vec2{t.Rand.Float32() * t.Size.X(), -10})
		r.drops = append(r.drops, drop)
	}
	for i := range r.drops {
		r.drops[i].Set(t.N, r.drops[i].Get().Add(mgl32.Vec2{0, 200 * t.DT}))
	}
	r.drops = slices.DeleteFunc(r.drops, func(drop render.Smooth[mgl32.Vec2]) bool {
		caught := drop.Get().Sub(mgl32.Vec2{r.paddle.x.Get(), 350}).Len() < 45
		if caught {
			r.score++
		}
		return caught || drop.Get().Y() > t.Size.Y()+10
	})
	if t.Input.Action("pause").Pressed() {
		t.PushOver(pause{})
	}
}

func (r *rain) Draw(f *render.Frame) {
	for i := range r.drops {
		f.Circle(r.drops[i].At(f), 8, render.RGB(0x6cc6ff))
	}
	f.Text(strconv.Itoa(r.score), mgl32.Vec2{16, 8}, 28, render.White)
}

type pause struct{}

func (pause) Step(t *engine.Tick) {
	if t.Input.Action("pause").Pressed() {
		t.Pop()
	}
}

func (pause) Draw(f *render.Frame) {
	f.Rect(mgl32.Vec2{}, f.Size(), render.Black.Fade(0.6))
	f.Text("Paused", f.Size().Sub(f.Font().Measure("Paused", 40)).Mul(0.5), 40, render.White)
}

func (p *paddle) State(s *engine.State) { s.Keep("", p) }
func (r *rain) State(s *engine.State)   { s.Keep("", r) }
