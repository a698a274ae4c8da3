package render

import (
	"cmp"
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Circle fills a circle. Like every shape it is anti-aliased, so it moves by
// fractions of a pixel.
func (f *Frame) Circle(center mgl32.Vec2, radius float32, c Color) {
	f.box("Circle", box{center: center, axis: mgl32.Vec2{1, 0}, half: mgl32.Vec2{radius, radius}, radius: radius}, c)
}

// Ring draws the outline of a circle, inward from its radius.
func (f *Frame) Ring(center mgl32.Vec2, radius, width float32, c Color) {
	f.box("Ring", box{center: center, axis: mgl32.Vec2{1, 0}, half: mgl32.Vec2{radius, radius}, radius: radius}.outlined(width), c)
}

// Rect fills a rectangle whose top left is pos. A negative size extends the
// other way. Rectangles that touch leave no seam, wherever the pixels fall.
func (f *Frame) Rect(pos, size mgl32.Vec2, c Color) {
	f.box("Rect", rect(pos, size, 0), c)
}

// RoundRect is Rect with corners of the given radius.
func (f *Frame) RoundRect(pos, size mgl32.Vec2, radius float32, c Color) {
	f.box("RoundRect", rect(pos, size, radius), c)
}

// Outline draws the outline of a RoundRect, inward from its edge.
func (f *Frame) Outline(pos, size mgl32.Vec2, radius, width float32, c Color) {
	f.box("Outline", rect(pos, size, radius).outlined(width), c)
}

// Line draws a line with round ends, so that lines join without a gap.
func (f *Frame) Line(a, b mgl32.Vec2, width float32, c Color) {
	axis, length := mgl32.Vec2{1, 0}, b.Sub(a).Len()
	if length > 1e-12 {
		axis = b.Sub(a).Mul(1 / length)
	}
	f.box("Line", box{center: a.Add(b).Mul(0.5), axis: axis, half: mgl32.Vec2{(length + width) / 2, width / 2}, radius: width / 2}, c)
}

// box is a rounded rectangle, of which every shape but a polygon is a case.
type box struct {
	center, axis, half mgl32.Vec2
	radius, stroke     float32
}

func rect(pos, size mgl32.Vec2, radius float32) box {
	return box{center: pos.Add(size.Mul(0.5)), axis: mgl32.Vec2{1, 0}, half: mgl32.Vec2{abs(size[0]) / 2, abs(size[1]) / 2}, radius: radius}
}

func (b box) outlined(width float32) box {
	if width <= 0 {
		b.half = mgl32.Vec2{}
	}
	b.stroke = width
	return b
}

func (f *Frame) box(call string, b box, c Color) {
	motion, l := f.takeMotion(), f.list()
	if f.failed(call, checkFinite(b.center[0]+b.center[1]+b.half[0]+b.half[1]+b.radius+b.stroke)) || b.half[0] <= 0 || b.half[1] <= 0 {
		return
	}
	cmd := f.flatCommand(call, drawlist.Shapes, nil, len(l.Shapes), motion, b.center)
	if cmd == nil {
		return
	}
	cmd.Count++
	pixel := f.currentView().Pixel // a margin for the soft edge
	w, h := b.half[0]+pixel, b.half[1]+pixel
	v := drawlist.ShapeVertex{Half: b.half, Radius: max(0, min(b.radius, b.half[0], b.half[1])), Stroke: b.stroke, Color: c.packed()}
	shape := extend(&l.Shapes)
	for i, p := range [4]mgl32.Vec2{{-w, -h}, {w, -h}, {w, h}, {-w, h}} {
		v.Local = p
		v.Pos = mgl32.Vec2{b.center[0] + p[0]*b.axis[0] - p[1]*b.axis[1], b.center[1] + p[0]*b.axis[1] + p[1]*b.axis[0]}
		shape[i] = v
	}
}

// Polygon fills a convex polygon, or any other, such as a star, whose whole
// outline can be seen from the mean of its points. It does not keep points.
func (f *Frame) Polygon(points []mgl32.Vec2, c Color) {
	motion, l := f.takeMotion(), f.list()
	if len(points) < 3 {
		return
	}
	var sum mgl32.Vec2
	for _, p := range points {
		sum = sum.Add(p.Sub(points[0]))
	}
	o := outline{points, points[0].Add(sum.Mul(1 / float32(len(points)))), f.currentView().Pixel}
	if f.failed("Polygon", cmp.Or(checkFinite(o.center[0]+o.center[1]), o.checkVisibleFromCenter())) {
		return
	}
	cmd := f.flatCommand("Polygon", drawlist.Polygon, nil, len(l.Shapes), motion, o.center)
	for i := range points {
		if cmd != nil && o.depth(i) != 0 {
			l.Shapes = append(l.Shapes, o.wedge(i, c.packed()))
			cmd.Count++
		}
	}
}

// outline is a polygon, drawn as a fan of wedges from its centre. A wedge is
// soft along its outer edge only.
type outline struct {
	points []mgl32.Vec2
	center mgl32.Vec2
	pixel  float32
}

// at returns a point, from the centre.
func (o outline) at(i int) mgl32.Vec2 {
	return o.points[(i+len(o.points))%len(o.points)].Sub(o.center)
}

func cross(a, b mgl32.Vec2) float32 { return a[0]*b[1] - a[1]*b[0] }

func (o outline) checkVisibleFromCenter() error {
	var clockwise, anticlockwise float32
	for i := range o.points {
		area := cross(o.at(i), o.at(i+1))
		clockwise, anticlockwise = clockwise+max(area, 0), anticlockwise-min(area, 0)
	}
	if min(clockwise, anticlockwise) <= max(1e-3*max(clockwise, anticlockwise), o.pixel*o.pixel) {
		return nil
	}
	return errors.New("the polygon is too concave: draw it in convex parts")
}

// depth returns the distance from the centre to the line from point i to the
// next, or 0 if they are the same.
func (o outline) depth(i int) float32 {
	a, b := o.at(i), o.at(i+1)
	if a == b {
		return 0
	}
	return abs(cross(a, b)) / b.Sub(a).Len()
}

// stretch returns the factor that takes point i at least half a pixel outside
// both of its edges. Neighbouring wedges agree on it, so they meet exactly.
func (o outline) stretch(i int) float32 {
	before, after := i-1, i
	for n := len(o.points); n > 0 && o.at(before) == o.at(i); n-- {
		before = (before + len(o.points) - 1) % len(o.points)
	}
	for n := len(o.points); n > 0 && o.at(after+1) == o.at(i); n-- {
		after++
	}
	return 1 + 0.5*o.pixel/max(min(o.depth(before), o.depth(after)), o.pixel/2)
}

func (o outline) wedge(i int, color uint32) drawlist.Shape {
	// The wedge is part of a box whose middle is well behind the centre. The box
	// is only just wider, or a thin polygon's soft edge would run on past its ends.
	depth, along := o.depth(i), o.at(i+1).Sub(o.at(i)).Normalize()
	a, b := o.at(i).Dot(along), o.at(i+1).Dot(along)
	left, right, behind := min(a, 0), max(b, 0), 2*o.pixel
	v := drawlist.ShapeVertex{
		Pos: o.center, Local: mgl32.Vec2{-(left + right) / 2, behind},
		Half: mgl32.Vec2{(right-left)/2 + o.pixel, depth + behind}, Color: color,
	}
	wedge := drawlist.Shape{v, v, v, v}
	for j, across := range [2]float32{a, b} {
		k := o.stretch(i + j)
		wedge[1+j].Pos = o.center.Add(o.at(i + j).Mul(k))
		wedge[1+j].Local = v.Local.Add(mgl32.Vec2{across, depth}.Mul(k))
	}
	return wedge
}
