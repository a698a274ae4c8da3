package main

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
	"github.com/isotick/isotick/timing"
)

// isotick steps, interpolates and draws the scene, as a game would.
type isotick struct {
	renderer *opengl.Renderer
	viewport render.Viewport
	frame    render.Frame
	sprite   render.Sprite
	size     mgl32.Vec2
	tick     timing.Tick
	bodies   []body
}

type body struct {
	pos   render.Smooth[mgl32.Vec2]
	angle render.Smooth[render.Angle]
	move  mgl32.Vec2
	turn  render.Angle
}

func newIsotick(renderer *opengl.Renderer, s *scene) (*isotick, error) {
	texture, err := render.NewTexture(s.Image, render.TextureOptions{})
	if err != nil {
		return nil, err
	}
	g := &isotick{
		renderer: renderer, viewport: render.Screen{}.Fit(s.Window, s.Window), size: mgl32.Vec2{s.Side, s.Side},
		sprite: render.Sprite{Texture: texture, Origin: mgl32.Vec2{0.5, 0.5}}, bodies: make([]body, len(s.Sprites)),
	}
	for i, from := range s.Sprites {
		b := &g.bodies[i]
		b.pos.Set(0, mgl32.Vec2{from.X, from.Y})
		b.angle.Set(0, render.Angle(from.Angle))
		b.move, b.turn = mgl32.Vec2{from.DX, from.DY}, render.Angle(from.Turn)
	}
	return g, nil
}

func (g *isotick) draw() (game time.Duration, err error) {
	start := time.Now()
	g.step()
	g.record()
	game = time.Since(start)
	if err := g.frame.Err(); err != nil {
		return 0, err
	}
	return game, g.renderer.Render(&g.frame)
}

func (g *isotick) step() {
	g.tick++
	width, height := g.viewport.Size().Elem()
	for i := range g.bodies {
		b := &g.bodies[i]
		x, y := b.pos.Get().Elem()
		x, y = x+b.move[0], y+b.move[1]
		b.pos.Set(g.tick, mgl32.Vec2{x, y})
		b.angle.Set(g.tick, b.angle.Get()+b.turn)
		if x < 0 || x > width || y < 0 || y > height {
			b.pos.Shift(mgl32.Vec2{wrap(x, width), wrap(y, height)})
		}
	}
}

// wrap returns the shift that brings v back between 0 and limit.
func wrap(v, limit float32) float32 {
	if v < 0 {
		return limit
	}
	if v > limit {
		return -limit
	}
	return 0
}

func (g *isotick) record() {
	f := &g.frame
	f.Begin(g.viewport)
	f.BeginScene(render.Moment{Tick: g.tick, Alpha: alpha, Step: time.Second / 60, Advance: 1})
	for i := range g.bodies {
		b := &g.bodies[i]
		f.Sprite(g.sprite, b.pos.At(f), g.size, b.angle.At(f), render.White)
	}
}
