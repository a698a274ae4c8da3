package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Color is an sRGB colour with straight (not premultiplied) alpha, each part
// from 0 to 1. The zero Color is transparent. It is an [image/color.Color].
type Color struct{ R, G, B, A float32 }

// White and Black are opaque. As a tint, White changes nothing.
var (
	White = Color{1, 1, 1, 1}
	Black = Color{0, 0, 0, 1}
)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) Color {
	return Color{float32(hex>>16&0xff) / 255, float32(hex>>8&0xff) / 255, float32(hex&0xff) / 255, 1}
}

// Fade returns c with its alpha multiplied by a.
func (c Color) Fade(a float32) Color {
	c.A *= a
	return c
}

// RGBA returns the premultiplied 16-bit parts of c.
func (c Color) RGBA() (r, g, b, a uint32) {
	p := c.premultiplied().Mul(0xffff)
	return uint32(p[0] + 0.5), uint32(p[1] + 0.5), uint32(p[2] + 0.5), uint32(p[3] + 0.5)
}

func (c Color) premultiplied() mgl32.Vec4 {
	a := unit(c.A)
	return mgl32.Vec4{unit(c.R) * a, unit(c.G) * a, unit(c.B) * a, a}
}

// packed is c as a vertex holds it.
func (c Color) packed() uint32 {
	a := unit(c.A) * 255
	return uint32(int32(unit(c.R)*a+0.5)) | uint32(int32(unit(c.G)*a+0.5))<<8 |
		uint32(int32(unit(c.B)*a+0.5))<<16 | uint32(int32(a+0.5))<<24
}

// linear is the light that c stands for, scaled by its alpha.
func (c Color) linear() mgl32.Vec3 {
	decode := func(v float32) float32 {
		if v <= 0.04045 {
			return max(v, 0) / 12.92
		}
		return float32(math.Pow((float64(v)+0.055)/1.055, 2.4))
	}
	return mgl32.Vec3{decode(c.R), decode(c.G), decode(c.B)}.Mul(c.A)
}

// unit clamps x to between 0 and 1. NaN becomes 0.
func unit(x float32) float32 {
	if x > 1 {
		return 1
	}
	if x > 0 {
		return x
	}
	return 0
}

// Mix returns the colour a fraction t of the way from c to another. Each counts
// by its alpha, so a fade to or from transparent keeps its hue.
func (c Color) Mix(to Color, t float32) Color {
	a := lerp(c.A, to.A, t)
	if a > 0 && c.A != to.A {
		t *= to.A / a
	}
	return Color{lerp(c.R, to.R, t), lerp(c.G, to.G, t), lerp(c.B, to.B, t), a}
}
