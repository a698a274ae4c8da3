package main

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

// painting gives a texture's colour at each point from (0, 0) to (1, 1).
type painting func(u, v float64) render.Color

func (p painting) image() image.Image {
	const side = 256
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			img.Set(x, y, p((float64(x)+0.5)/side, (float64(y)+0.5)/side))
		}
	}
	return img
}

// terrain is a height, mostly from −1 to 1, at a point of a map. It is a sum of
// waves through the globe, each bent by the last, so the map has no seam.
func terrain(u, v, seed float64) float64 {
	sinU, cosU := math.Sincos(2 * math.Pi * u)
	sinV, cosV := math.Sincos(math.Pi * v)
	x, y, z := sinV*cosU, cosV, sinV*sinU
	height, weight, frequency := 0.0, 0.6, 2.5
	for range 7 {
		height += weight * math.Sin(frequency*x+seed+2*height) * math.Cos(frequency*y-seed)
		x, y, z = 0.6*y+0.8*z, x, 0.8*y-0.6*z
		weight, frequency = 0.72*weight, 1.6*frequency
	}
	return height
}

func blend(a, b render.Color, t float64) render.Color {
	return a.Mix(b, mgl32.Clamp(float32(t), 0, 1))
}

func rocky(dark, light uint32) painting {
	return func(u, v float64) render.Color {
		return blend(render.RGB(dark), render.RGB(light), 0.5+terrain(u, v, 1))
	}
}

func banded(dark, light uint32) painting {
	return func(u, v float64) render.Color {
		v += 0.014 * terrain(u, v, 2)
		return blend(render.RGB(dark), render.RGB(light), 0.55+0.3*math.Sin(38*v)+0.18*math.Sin(97*v))
	}
}

func oceanic(u, v float64) render.Color {
	height := terrain(u, v, 4) - 0.1
	sea, land := blend(render.RGB(0x2f8fd0), render.RGB(0x14408c), -3*height), blend(render.RGB(0x4c9c4c), render.RGB(0xc8b070), 2*height)
	ice := 30 * (math.Abs(v-0.5) + 0.05*height - 0.39)
	return blend(blend(sea, land, 40*height), render.White, max(ice, 2.5*(terrain(u, v, 7)-0.3)))
}

func rings(u, v float64) render.Color {
	out := 2 * math.Hypot(u-0.5, v-0.5)
	edges := min(out-0.56, 0.98-out, math.Abs(out-0.83)-0.012)
	opacity := min(60*edges, 0.7+0.2*math.Sin(90*out))
	return blend(render.RGB(0x9c8464), render.RGB(0xe0cca4), 0.5+0.5*math.Sin(31*out)).Fade(float32(max(opacity, 0)))
}
