package pile

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

// The layers of the picture, from the back.
const (
	roomLayer = iota
	shadowLayer
	bodyLayer
	floorLayer
	handLayer
)

// room draws what never moves. It is the first system, and sets the camera for
// those that follow.
type room struct{}

func (*room) Draw(f *render.Frame) {
	f.Clear(render.RGB(0x1b2138))
	f.SetCamera(camera())
	grid := render.RGB(0x222a46)
	for i := range 25 {
		f.Rect(mgl32.Vec2{float32(i) - 12.02, -14}, mgl32.Vec2{0.04, 14}, grid)
	}
	for i := range 13 {
		f.Rect(mgl32.Vec2{-roomWidth / 2, -float32(i) - 1.02}, mgl32.Vec2{roomWidth, 0.04}, grid)
	}
	f.SetLayer(floorLayer)
	f.Rect(mgl32.Vec2{-roomWidth / 2, 0}, mgl32.Vec2{roomWidth, 2}, render.RGB(0x10131f))
	f.Rect(mgl32.Vec2{-roomWidth / 2, 0}, mgl32.Vec2{roomWidth, 0.08}, render.RGB(0x4a5785))

	f.ResetCamera()
	const help, note, size = "Drag a body   ·   Click beside one to push   ·   R to reset", "Box2D in fixed steps, drawn between them", 18
	text := render.RGB(0x9aa6cc)
	f.Text(help, mgl32.Vec2{28, 678}, size, text)
	f.Text(note, mgl32.Vec2{f.Size()[0] - 28 - f.Font().Measure(note, size)[0], 678}, size, text.Fade(0.7))
	f.SetCamera(camera())
}

func (p *physics) Draw(f *render.Frame) {
	f.SetLayer(shadowLayer)
	for _, b := range p.bodies {
		at := b.place(f)
		at.pos = at.pos.Add(mgl32.Vec2{0.16, 0.2})
		b.fill(f, at, 0, render.RGB(0x141829))
	}

	f.SetLayer(bodyLayer)
	rod := render.RGB(0x7f8db3)
	f.Line(p.pivot, p.ball.pos.At(f), 0.09, rod)
	f.Circle(p.pivot, 0.26, rod)
	f.Circle(p.pivot, 0.11, render.RGB(0x10131f))
	for _, b := range p.bodies {
		at := b.place(f)
		b.fill(f, at, 0, b.color)
		b.fill(f, at, 0.08, b.color.Mix(render.RGB(0x1b2138), 0.24))
		if b.round { // a spoke shows it turn
			f.Line(at.pos, at.point(mgl32.Vec2{0, 0.08 - b.half[1]}), 0.07, b.color)
			f.Circle(at.pos, b.half[0]/5, b.color)
		}
	}
}

// A place is where a body is in one frame.
type place struct {
	pos  mgl32.Vec2
	turn mgl32.Mat2
}

func (b *body) place(f *render.Frame) place {
	return place{b.pos.At(f), mgl32.Rotate2D(float32(b.angle.At(f)))}
}

// point returns where a point of the body is in the world.
func (p place) point(local mgl32.Vec2) mgl32.Vec2 { return p.pos.Add(p.turn.Mul2x1(local)) }

// fill draws the body's shape, less a border.
func (b *body) fill(f *render.Frame, at place, border float32, c render.Color) {
	x, y := b.half[0]-border, b.half[1]-border
	if b.round {
		f.Circle(at.pos, x, c)
		return
	}
	corners := [...]mgl32.Vec2{{-x, -y}, {x, -y}, {x, y}, {-x, y}}
	for i, corner := range corners {
		corners[i] = at.point(corner)
	}
	f.Polygon(corners[:], c)
}

// spectrum returns a colour from blue at 0, through pink, to yellow at 1.
func spectrum(at float32) render.Color {
	stops := [...]uint32{0x4cc3f0, 0x8a8cff, 0xf56fb4, 0xff9566, 0xffdf6b}
	at *= float32(len(stops) - 1)
	i := min(int(at), len(stops)-2)
	return render.RGB(stops[i]).Mix(render.RGB(stops[i+1]), at-float32(i))
}
