package main

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/vector"

	"github.com/isotick/isotick/render"
)

// dartImage draws a paper dart that points right, with one wing in shade.
func dartImage() image.Image {
	const side = 64
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for _, wing := range []struct {
		tip   float32
		shade uint8
	}{{10, 255}, {54, 150}} {
		path := vector.NewRasterizer(side, side)
		path.MoveTo(61, 32)
		path.LineTo(5, wing.tip)
		path.LineTo(18, 32)
		path.ClosePath()
		path.Draw(img, img.Rect, image.NewUniform(color.Gray{Y: wing.shade}), image.Point{})
	}
	return img
}

// palette runs from gold at 0, the middle of the swarm, to blue at 1, its rim.
func palette(out float32) render.Color {
	stops := [...]uint32{0xffd98a, 0xff9a4d, 0xf0508c, 0x9a5cff, 0x3f8cff, 0x35d6e8}
	at := mgl32.Clamp(out, 0, 0.999) * float32(len(stops)-1)
	i := int(at)
	return render.RGB(stops[i]).Mix(render.RGB(stops[i+1]), at-float32(i))
}
