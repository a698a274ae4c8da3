package main

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

var (
	ink   = render.RGB(0xeef0f8)
	dim   = render.RGB(0x969cb8)
	night = render.RGB(0x14162b)
	gold  = render.RGB(0xffc86b)
)

// hue returns a soft, bright colour from the colour wheel.
func hue(degrees int) render.Color {
	channel := func(peak int) float32 { return 0.65 + 0.35*float32(math.Cos(float64(degrees-peak)*math.Pi/180)) }
	return render.Color{R: channel(0), G: channel(120), B: channel(240), A: 1}
}

// ring paints the window's icon and the custom pointer: a ring round a dot.
func ring(side int) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	half := float64(side) / 2
	for y := range side {
		for x := range side {
			r := math.Hypot(float64(x)+0.5-half, float64(y)+0.5-half)
			inside := max(0.1*half-math.Abs(r-0.8*half), 0.16*half-r) // in pixels
			picture.SetNRGBA(x, y, color.NRGBA{0xff, 0xc8, 0x6b, uint8(255 * min(max(inside+0.5, 0), 1))})
		}
	}
	return picture
}

// A rect is a rectangle on the screen.
type rect struct{ pos, size mgl32.Vec2 }

func box(x, y, width, height float32) rect { return rect{mgl32.Vec2{x, y}, mgl32.Vec2{width, height}} }

func (r rect) has(p mgl32.Vec2) bool {
	p = p.Sub(r.pos)
	return p[0] >= 0 && p[1] >= 0 && p[0] < r.size[0] && p[1] < r.size[1]
}

// at returns the point that is the given fractions of the way across and down.
func (r rect) at(across, down float32) mgl32.Vec2 {
	return r.pos.Add(mgl32.Vec2{across * r.size[0], down * r.size[1]})
}

// text returns a box for text, aligned by the given fractions.
func (r rect) text(across, down float32) render.TextBox {
	return render.TextBox{Pos: r.pos, Size: r.size, Align: mgl32.Vec2{across, down}}
}

// quad draws four corners, given clockwise, as two triangles.
func quad(f *render.Frame, corners ...render.Vertex) {
	f.Triangles(nil, corners, []uint32{0, 1, 2, 0, 2, 3})
}

// gradient fills a rectangle with a colour that changes from top to bottom.
func gradient(f *render.Frame, r rect, top, bottom render.Color) {
	quad(f, render.Vertex{Pos: r.at(0, 0), Color: top}, render.Vertex{Pos: r.at(1, 0), Color: top},
		render.Vertex{Pos: r.at(1, 1), Color: bottom}, render.Vertex{Pos: r.at(0, 1), Color: bottom})
}
