package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// scene is what every contestant draws: turning, textured, blended sprites that
// wrap round the window. The Ebitengine program is sent it by gob.
type scene struct {
	Window  image.Point
	Side    float32 // of a sprite, in pixels
	Image   *image.RGBA
	Sprites []sprite
	Warmup  int // frames that are not timed
	Frames  int
}

// sprite has a position and an angle, and their changes in a step.
type sprite struct{ X, Y, Angle, DX, DY, Turn float32 }

// alpha is how far between two steps each frame is. Every frame has one step.
const alpha = 0.5

func newScene(window image.Point, sprites int) *scene {
	const texels = 16
	s := &scene{Window: window, Side: 4, Image: image.NewRGBA(image.Rect(0, 0, texels, texels))}
	for y := range texels {
		for x := range texels {
			out := math.Hypot(float64(x)-7.5, float64(y)-7.5)
			s.Image.Set(x, y, color.NRGBA{uint8(16 * x), uint8(16 * y), 255, uint8(255 * max(0, min(1, (9-out)/3)))})
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	for range sprites {
		s.Sprites = append(s.Sprites, sprite{
			X: between(0, float32(window.X)), Y: between(0, float32(window.Y)), Angle: between(-3, 3),
			DX: between(-2, 2), DY: between(-2, 2), Turn: between(-0.1, 0.1),
		})
	}
	return s
}
