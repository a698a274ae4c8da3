package opengl

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

const (
	// maxSmears bounds the runs of still things that are blurred as one in a
	// frame, since each may cost a pass over the screen. The rest go quad by quad.
	maxSmears = 16
	// maxTurn bounds the radians that a blur covers: its path is a parabola.
	maxTurn = 2
	// leastStreak is the length in pixels under which a blur is not worth drawing.
	leastStreak = 0.05
)

// similarity moves, turns and scales the plane: z ↦ scale × z + shift.
type similarity struct{ scale, shift complex128 }

func (s similarity) of(z complex128) complex128 { return s.scale*z + s.shift }

func (s similarity) after(t similarity) similarity {
	return similarity{s.scale * t.scale, s.of(t.shift)}
}

func (s similarity) inverse() similarity {
	x, y := real(s.scale), imag(s.scale)
	scale := complex(x/(x*x+y*y), -y/(x*x+y*y))
	return similarity{scale, -scale * s.shift}
}

func point(v mgl32.Vec2) complex128 { return complex(float64(v[0]), float64(v[1])) }

func vector(z complex128) mgl32.Vec2 { return mgl32.Vec2{float32(real(z)), float32(imag(z))} }

// moved returns where a motion has taken the plane at time t, which is from
// −0.5 to 0.5 while the shutter is open.
func moved(m drawlist.Motion, t float64) similarity {
	scale := complex(1, 0)
	if m.Turn != 0 || m.Grow != 0 {
		scale = cmplx.Exp(complex(t*float64(mgl32.Clamp(m.Grow, -maxTurn, maxTurn)), t*float64(mgl32.Clamp(m.Turn, -maxTurn, maxTurn))))
	}
	return similarity{scale, point(m.Pivot)*(1-scale) + point(m.Move)*complex(t, 0)}
}

// path is where the drawn world seems to be when the shutter opens, and closes.
type path [2]similarity

// cameraPath returns the path of what is still in the world.
func cameraPath(v *drawlist.View) path {
	m := v.Motion
	m.Grow = -m.Grow // zooming in shrinks the camera
	return path{moved(m, -0.5).inverse(), moved(m, 0.5).inverse()}
}

func (p path) with(m drawlist.Motion) path {
	return path{p[0].after(moved(m, -0.5)), p[1].after(moved(m, 0.5))}
}

// draw2D draws the first command, and any more that are blurred with it. It
// returns how many that was.
func (r *Renderer) draw2D(commands []drawlist.Command) int {
	c := &commands[0]
	view := &r.list.Views[c.View]
	if view.RehearsesBlur && c.Blend != drawlist.BlendReplace {
		nudge := cameraPath(&drawlist.View{Motion: drawlist.Motion{Move: mgl32.Vec2{view.Pixel, 0}}})
		r.drawSharp(c, c.Blend)
		if r.smear(commands[:1], nudge); !c.MovesAsOne() {
			r.sweep(c, nudge)
		}
		return 1
	}
	if !c.Moving && view.Motion.Still() || c.Blend == drawlist.BlendReplace {
		r.drawSharp(c, c.Blend)
		return 1
	}
	var quads int32
	run := span(commands, func(next *drawlist.Command) bool {
		joins := next.Kind.IsFlat() && !next.Moving &&
			next.Blend == drawlist.BlendAlpha && next.Clip == c.Clip && r.list.Views[next.View] == *view
		if joins {
			quads += next.Count
		}
		return joins
	})
	if quads > 1 && r.smears < maxSmears {
		r.smears++
		r.smear(commands[:run], cameraPath(view))
		return run
	}
	for i := range max(run, 1) {
		r.drawBlurred(commands[i : i+1])
	}
	return max(run, 1)
}

// drawBlurred draws a single command with blur.
func (r *Renderer) drawBlurred(command []drawlist.Command) {
	c := &command[0]
	way := cameraPath(&r.list.Views[c.View])
	if !c.MovesAsOne() {
		r.sweep(c, way)
		return
	}
	if c.Moving {
		way = way.with(r.list.Motions[c.Motion])
	}
	r.smear(command, way)
}

// corners returns the corners of one of a command's quads. A triangle's first
// corner comes twice.
func (r *Renderer) corners(c *drawlist.Command, i int32) (corners [4]complex128) {
	for j := range corners {
		switch c.Kind {
		case drawlist.Sprites:
			v := &r.list.Quads[i][j]
			corners[j] = point(mgl32.Vec2{v.X, v.Y})
		case drawlist.Triangles:
			corners[j] = point(r.list.Triangles[i][j%3].Pos)
		default:
			corners[j] = point(r.list.Shapes[i][j].Pos)
		}
	}
	return corners
}

// bounds is a rectangle that grows to hold points.
type bounds struct{ left, top, right, bottom float64 }

func (b *bounds) add(z complex128) {
	*b = bounds{min(b.left, real(z)), min(b.top, imag(z)), max(b.right, real(z)), max(b.bottom, imag(z))}
}

// addPath adds the parabola from open through middle to close, which lies
// within its Bézier control points.
func (b *bounds) addPath(open, middle, shut complex128) {
	b.add(open)
	b.add(2*middle - (open+shut)*0.5)
	b.add(shut)
}

func (b *bounds) corners() [4]complex128 {
	return [4]complex128{complex(b.left, b.top), complex(b.right, b.top), complex(b.right, b.bottom), complex(b.left, b.bottom)}
}

func noBounds() bounds { return bounds{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

// smear draws commands sharp on a layer, and then the layer along a path. The
// clip applies to the second part alone, so that its edges stay sharp.
func (r *Renderer) smear(commands []drawlist.Command, way path) {
	dest, view := r.canvas, &r.list.Views[commands[0].View]

	// From here on the plane is in pixels from the canvas's middle, with y as GL has it.
	scale := cmplx.Rect(1/float64(view.Pixel), -float64(view.Rotation))
	toPixels := similarity{scale, -scale * point(view.Center)}
	upright := func(z complex128) complex128 {
		if dest.topDown {
			return z
		}
		return cmplx.Conj(z)
	}
	for i, s := range way {
		s = toPixels.after(s).after(toPixels.inverse())
		way[i] = similarity{upright(s.scale), upright(s.shift)}
	}
	world, drawn, custom := noBounds(), noBounds(), false
	for i := range commands {
		c := &commands[i]
		custom = custom || c.Shader != nil
		for quad := c.First; quad < c.End(); quad++ {
			for _, z := range r.corners(c, quad) {
				world.add(z)
			}
		}
	}
	for _, z := range world.corners() {
		z = upright(toPixels.of(z))
		drawn.addPath(way[0].of(z), z, way[1].of(z))
	}
	size := dest.area.Size()
	area := image.Rectangle{Max: size}
	if !custom { // a vertex shader may draw anywhere
		area = pixelsIn(drawn, size)
	}
	if area.Empty() {
		return
	}
	layer := r.surface(surfaceKind{purpose: forLayer}, size)
	if layer == nil {
		return
	}

	r.setCanvas(layer.canvas(dest))
	r.clear(0, 0, 0, 0)
	for i := range commands {
		r.drawSharp(&commands[i], drawlist.BlendAlpha)
	}
	r.setCanvas(dest)
	p := r.standard(variant{job: drawSmear})
	if p == nil {
		return
	}
	for i, name := range [...]string{"isoOpen", "isoClose"} {
		s := way[i].inverse()
		gl.Uniform4f(p.at(name), float32(real(s.scale)), float32(imag(s.scale)), float32(real(s.shift)), float32(imag(s.shift)))
	}
	r.smearClip = dest.clipWithin(area)
	r.canvas.clip = &r.smearClip
	r.drawScreen(layer.images[0], commands[0].Blend)
	r.canvas.clip = dest.clip
}

// pixelsIn returns the pixels of a canvas that b, measured from its middle, touches.
func pixelsIn(b bounds, size image.Point) image.Rectangle {
	within := func(v float64, side int) int { return int(max(0, min(v+float64(side)/2, float64(side)))) }
	return image.Rectangle{
		Min: image.Pt(within(b.left-1, size.X), within(b.top-1, size.Y)),
		Max: image.Pt(within(b.right+2, size.X), within(b.bottom+2, size.Y)),
	}
}

// sweptVertex is a corner of a quad that was enlarged to hold its blur. The
// fields are explained in sweep.glsl.
type sweptVertex struct {
	pos    mgl32.Vec2
	color  uint32
	detail mgl32.Vec4 // a sprite's region, or a shape's box
	middle mgl32.Vec2
	path   mgl32.Vec4
}

type sweptQuad [4]sweptVertex

// sweep blurs each of a command's quads by itself.
func (r *Renderer) sweep(c *drawlist.Command, camera path) {
	r.sweptQuads = r.sweptQuads[:0]
	least, blurs := leastStreak*float64(r.list.Views[c.View].Pixel), false
	for i := c.First; i < c.End(); i++ {
		way := camera
		if c.Moving {
			way = camera.with(r.list.Motions[c.Motion+i-c.First])
		}
		var v sweptVertex
		if c.Kind == drawlist.Sprites {
			first := &r.list.Quads[i][0]
			v.color, v.detail = first.Color, first.Region.Corners()
		} else {
			first := &r.list.Shapes[i][0]
			v.color, v.detail = first.Color, first.Half.Vec4(first.Radius, first.Stroke)
		}
		corners := r.corners(c, i)
		if quad, ok := enlarge(corners, way, v); ok {
			r.sweptQuads = append(r.sweptQuads, quad)
		}
		for j := 0; j < len(corners) && !blurs; j++ {
			blurs = cmplx.Abs(way[1].of(corners[j])-way[0].of(corners[j])) > least
		}
	}
	if !blurs { // as when the camera follows it
		r.drawSharp(c, c.Blend)
	} else if r.use2D(c, swept, c.Blend) {
		upload(r.swept.buffer, r.sweptQuads)
		r.drawQuads(r.swept.array, drawlist.Range{Count: int32(len(r.sweptQuads))})
	}
}

// enlarge returns the quad that holds a parallelogram's blur, its vertices like
// v. It reports false if the parallelogram has no area.
func enlarge(corners [4]complex128, way path, v sweptVertex) (quad sweptQuad, ok bool) {
	origin, right, down := corners[0], corners[1]-corners[0], corners[3]-corners[0]
	cross := func(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }
	if cross(right, down) == 0 {
		return quad, false
	}
	perArea := 1 / cross(right, down)
	local := func(z complex128) complex128 { // from 0 to 1 within the parallelogram
		return complex(cross(z-origin, down)*perArea, cross(right, z-origin)*perArea)
	}
	b := bounds{0, 0, 1, 1}
	for _, z := range corners {
		b.addPath(local(way[0].of(z)), local(z), local(way[1].of(z)))
	}
	back := path{way[0].inverse(), way[1].inverse()}
	for i, middle := range b.corners() {
		z := origin + right*complex(real(middle), 0) + down*complex(imag(middle), 0)
		open, shut := local(back[0].of(z)), local(back[1].of(z))
		bend := vector((open+shut)*0.5 - middle)
		v.pos, v.middle, v.path = vector(z), vector(middle), vector((shut-open)*0.5).Vec4(bend[0], bend[1])
		quad[i] = v
	}
	return quad, true
}
