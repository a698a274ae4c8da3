package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

const (
	bulletSpeed   = 900 // in screen units a second
	lanternRadius = 20
	barrel        = 52
)

var turret = mgl32.Vec2{270, 496}

// A mover is a bullet or a lantern.
type mover struct {
	pos      render.Smooth[mgl32.Vec2]
	velocity mgl32.Vec2
}

// gallery is the game: a gun, and lanterns that rise. It knows nothing of the options screen.
type gallery struct {
	player *prefs // only for drawing

	aim         render.Smooth[mgl32.Vec2]
	lanterns    [9]mover
	bullets     []mover
	shots, hits int
}

func (g *gallery) Start(t *engine.Tick) error {
	g.aim.Teleport(t.N, mgl32.Vec2{0, -1})
	for i := range g.lanterns {
		g.lanterns[i].release(t, 80+t.Rand.Float32()*360)
	}
	return nil
}

// release starts a lantern at some height.
func (m *mover) release(t *engine.Tick, y float32) {
	m.pos.Teleport(t.N, mgl32.Vec2{40 + t.Rand.Float32()*(screenWidth-80), y})
	m.velocity = mgl32.Vec2{t.Rand.Float32()*16 - 8, -25 - t.Rand.Float32()*30}
}

func (m *mover) move(t *engine.Tick, steps float32) {
	m.pos.Set(t.N, m.pos.Get().Add(m.velocity.Mul(steps*t.DT)))
}

func (g *gallery) Step(t *engine.Tick) {
	if toward := t.Input.Cursor().Sub(turret); toward.Len() > 1 {
		g.aim.Set(t.N, toward.Normalize())
	}
	for i := range g.bullets {
		g.bullets[i].move(t, 1)
	}
	if fire := t.Input.Action("fire"); fire.Pressed() {
		bullet := mover{velocity: g.aim.Get().Mul(bulletSpeed)}
		bullet.pos.Teleport(t.N-1, turret.Add(g.aim.Get().Mul(barrel)))
		bullet.move(t, 1-fire.Phase) // It has flown for the rest of the step.
		g.bullets, g.shots = append(g.bullets, bullet), g.shots+1
	}
	g.bullets = slices.DeleteFunc(g.bullets, func(b mover) bool { return b.pos.Get().Sub(turret).Len() > screenWidth })
	for i := range g.lanterns {
		l := &g.lanterns[i]
		l.move(t, 1)
		hit := slices.IndexFunc(g.bullets, func(b mover) bool { return b.pos.Get().Sub(l.pos.Get()).Len() < lanternRadius })
		if hit >= 0 {
			g.bullets, g.hits = slices.Delete(g.bullets, hit, hit+1), g.hits+1
		}
		if hit >= 0 || l.pos.Get()[1] < -3*lanternRadius {
			l.release(t, screenHeight+3*lanternRadius)
		}
	}
}

func (g *gallery) Hash(h *engine.Hash) {
	h.Int(g.shots, g.hits, len(g.bullets))
	for i := range g.bullets {
		h.Vec2(g.bullets[i].pos.Get())
	}
}

func (g *gallery) Draw(f *render.Frame) {
	dusk := render.RGB(0x6d3f7a)
	gradient(f, box(0, 0, screenWidth, 280), render.RGB(0x161a3d), dusk)
	gradient(f, box(0, 280, screenWidth, 260), dusk, render.RGB(0xff9d6c))
	hills(f, 410, 1, render.RGB(0x5a3568), render.RGB(0x8c4c6c))
	for i := range g.lanterns {
		at := g.lanterns[i].pos.At(f)
		f.Circle(at, 1.7*lanternRadius, gold.Fade(0.08))
		f.Circle(at, 1.3*lanternRadius, gold.Fade(0.14))
		f.RoundRect(at.Sub(mgl32.Vec2{15, 19}), mgl32.Vec2{30, 38}, 11, gold)
		f.RoundRect(at.Add(mgl32.Vec2{-8, 15}), mgl32.Vec2{16, 6}, 2, render.RGB(0xb3502d))
	}
	hills(f, 485, 4, render.RGB(0x261c42), night)

	tint := hue(g.player.Hue)
	for i := range g.bullets {
		at := g.bullets[i].pos.At(f)
		f.Line(at.Sub(g.bullets[i].velocity.Mul(0.015)), at, 4, tint)
	}
	f.Line(turret, turret.Add(g.aim.At(f).Mul(barrel)), 11, tint.Mix(night, 0.35))
	f.Circle(turret, 24, tint)
	f.RoundRect(turret.Add(mgl32.Vec2{-38, 6}), mgl32.Vec2{76, 50}, 8, render.RGB(0x343a63))
	f.Text(g.player.Name, mgl32.Vec2{24, 18}, 24, tint)
	f.Text(fmt.Sprintf("%d hits from %d shots", g.hits, g.shots), mgl32.Vec2{24, 48}, 16, ink)
}

// hills draws a ridge about some height, whose shape the seed picks.
func hills(f *render.Frame, height float32, seed float64, top, bottom render.Color) {
	ridge := func(x float32) mgl32.Vec2 {
		return mgl32.Vec2{x, height + float32(22*math.Sin(float64(x)/130+seed)+9*math.Sin(float64(x)/47*seed/3+seed))}
	}
	const stride = 8
	for x := float32(0); x < screenWidth; x += stride {
		quad(f, render.Vertex{Pos: ridge(x), Color: top}, render.Vertex{Pos: ridge(x + stride), Color: top},
			render.Vertex{Pos: mgl32.Vec2{x + stride, screenHeight}, Color: bottom}, render.Vertex{Pos: mgl32.Vec2{x, screenHeight}, Color: bottom})
		f.Line(ridge(x), ridge(x+stride), 2, top) // A triangle's edge is not smoothed, and a line's is.
	}
}
