package main

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

var (
	night  = render.RGB(0x070a14)
	ice    = render.RGB(0x0e1526)
	ink    = render.RGB(0xe8eefc)
	dim    = render.RGB(0x7d8bab)
	colors = [2]render.Color{render.RGB(0x35d6ff), render.RGB(0xff5f8f)}
	names  = [2]string{"Blue", "Red"}
)

// view draws a rink. What it keeps is for frames alone, and is never rolled back.
type view struct {
	rink    *rink
	session *rollback.Session
	mallets [2]rollback.Correction[mgl32.Vec2]
	puck    rollback.Correction[mgl32.Vec2]
}

func newView(r *rink, session *rollback.Session) *view {
	// A puck that is farther out than this was put back for a face-off, and should not glide there.
	return &view{rink: r, session: session, puck: rollback.Correction[mgl32.Vec2]{Limit: 200}}
}

// since returns the seconds from a tick to the moment that f shows.
func since(f *render.Frame, tick timing.Tick) float32 {
	return (float32(f.Tick-tick) + f.Alpha) * float32(f.Step.Seconds())
}

func (v *view) Draw(f *render.Frame) {
	r := v.rink
	f.Clear(night)
	var shake float32
	if age := since(f, r.goal); r.goal > 0 && age < 0.4 {
		shake = 18 * (0.4 - age) * float32(math.Sin(float64(70*age)))
	}
	f.SetCamera(render.Camera{Center: mgl32.Vec2{shake, -8}})
	drawIce(f)
	v.drawPuck(f)
	for i := range r.mallets {
		m := &r.mallets[i]
		c := colors[i]
		if status := v.session.Status(); status.Phase != rollback.Idle && !status.Present[i] {
			c = ice.Mix(dim, 0.5)
		}
		drawMallet(f, v.mallets[i].At(f, &m.pos, v.session), c, m.recharge.At(f))
	}
	f.SetBlend(render.BlendAdd)
	for _, b := range r.bursts {
		drawBurst(f, b)
	}
	f.SetBlend(render.BlendAlpha)
	for i, side := range sides {
		centered(f, strconv.Itoa(r.mallets[i].score), mgl32.Vec2{side * 44, -halfWidth - 42}, 52, colors[i])
	}
	centered(f, ":", mgl32.Vec2{0, -halfWidth - 45}, 40, dim)
	// A goal may yet be rolled back, so the winner is named only when it cannot be.
	if player, won := r.winner(); won && v.session.Confirmed(r.goal) {
		f.RoundRect(mgl32.Vec2{-170, -45}, mgl32.Vec2{340, 90}, 16, night.Fade(0.85))
		centered(f, names[player]+" wins", mgl32.Vec2{}, 56, colors[player])
	}
}

func centered(f *render.Frame, text string, at mgl32.Vec2, size float32, c render.Color) {
	f.TextIn(text, render.TextBox{Pos: at, Align: mgl32.Vec2{0.5, 0.5}}, size, c)
}

func drawIce(f *render.Frame) {
	half := mgl32.Vec2{halfLength, halfWidth}
	f.RoundRect(half.Mul(-1), half.Mul(2), 12, ice)
	for x := float32(20 - halfLength); x < halfLength; x += 40 {
		for y := float32(20 - halfWidth); y < halfWidth; y += 40 {
			f.Circle(mgl32.Vec2{x, y}, 1.3, dim.Fade(0.3))
		}
	}
	f.Line(mgl32.Vec2{0, -halfWidth}, mgl32.Vec2{0, halfWidth}, 2, dim.Fade(0.35))
	f.Circle(mgl32.Vec2{}, 64, ice)
	f.Ring(mgl32.Vec2{}, 64, 2, dim.Fade(0.35))
	for out := float32(3); out <= 15; out += 3 {
		edge := half.Add(mgl32.Vec2{out, out})
		f.Outline(edge.Mul(-1), edge.Mul(2), 12+out, out, render.RGB(0x7f9cff).Fade(min(7/(out*out), 1)*0.8))
	}
	for i, side := range sides {
		x := side * (halfLength + 2)
		f.Outline(mgl32.Vec2{min(x, x-side*72), -halfGoal - 22}, mgl32.Vec2{72, 2*halfGoal + 44}, 6, 2, colors[i].Fade(0.22))
		for width := float32(30); width >= 6; width -= 6 {
			f.Line(mgl32.Vec2{x, -halfGoal}, mgl32.Vec2{x, halfGoal}, width, colors[i].Fade(36/(width*width)))
		}
	}
}

func glow(f *render.Frame, at mgl32.Vec2, radius float32, c render.Color) {
	for out := float32(2); out <= 20; out += 2 {
		f.Circle(at, radius+out, c.Fade(0.002*(24-out)))
	}
}

// drawMallet shows the dash's charge as the size of the mallet's core.
func drawMallet(f *render.Frame, at mgl32.Vec2, c render.Color, charge float32) {
	glow(f, at, malletRadius, c)
	f.Circle(at, malletRadius, ice.Mix(c, 0.18))
	f.Ring(at, malletRadius, 4, c)
	f.Circle(at, 3+10*charge, c.Mix(ink, 0.6*float32(int(charge))))
}

func (v *view) drawPuck(f *render.Frame) {
	r := v.rink
	at, c := v.puck.At(f, &r.puck.pos, v.session), colors[r.hitter]
	// The trail is shifted as far as the puck is, so that a correction moves both.
	shift, from := at.Sub(r.puck.pos.At(f)), at
	for i, past := range r.trail {
		left := 1 - (float32(i)+f.Alpha)/float32(len(r.trail))
		f.Line(from, past.Add(shift), 1.6*puckRadius*left, ice.Mix(c, 0.5*left*left))
		from = past.Add(shift)
	}
	glow(f, at, puckRadius, c)
	f.Circle(at, puckRadius, ink)
	if wait := 1 - r.serve.At(f); wait > 0 {
		f.Ring(at, puckRadius+50*wait, 2, ink.Fade(1-wait))
	}
}

func drawBurst(f *render.Frame, b burst) {
	age := since(f, b.tick) / (0.3 + 0.15*b.power)
	if b.power == 0 || age >= 1 {
		return
	}
	reach, c := (1-(1-age)*(1-age))*(30+60*b.power), colors[b.player].Fade(1-age)
	f.Ring(b.at, 0.7*reach, 2, c.Fade(0.5))
	for i := range 6 + int(10*b.power) {
		sin, cos := math.Sincos(2.4*float64(i) + float64(b.tick%64))
		way := mgl32.Vec2{float32(cos), float32(sin)}.Mul(reach * (0.55 + 0.15*float32(i%4)))
		f.Line(b.at.Add(way.Mul(0.7+0.3*age)), b.at.Add(way), 2.5, c)
	}
}
