package opengl

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// clipOf returns a command's clip, or nil if it has none.
func (r *Renderer) clipOf(c *drawlist.Command) *drawlist.Clip {
	if c.Clip == 0 {
		return nil
	}
	return &r.list.Clips[c.Clip-1]
}

// isTurned reports whether the canvas's clip needs more than a scissor box.
func (c *canvas) isTurned() bool { return c.clip != nil && c.clip.NumEdges > 0 }

// flipped converts a rectangle from rows that count from the canvas's top to GL's
// rows, or back.
func (c *canvas) flipped(r image.Rectangle) image.Rectangle {
	if !c.topDown {
		r.Min.Y, r.Max.Y = c.area.Dy()-r.Max.Y, c.area.Dy()-r.Min.Y
	}
	return r
}

// clipWithin returns the part of the canvas's clip that is in an area of GL's rows.
func (c *canvas) clipWithin(area image.Rectangle) drawlist.Clip {
	clip := drawlist.Clip{Box: c.flipped(area)}
	if c.clip != nil {
		clip = *c.clip
		clip.Box = clip.Box.Intersect(c.flipped(area))
	}
	return clip
}

// scissor confines GL to the canvas and to the box round its clip.
func (c *canvas) scissor() {
	area := c.area
	if c.clip != nil {
		area = c.flipped(c.clip.Box).Add(c.area.Min)
	}
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(box(area))
}

// setClip turns the canvas's clip on or off for the bound program's draw calls.
// It is off between them, since it would also cut copies and clears.
func (r *Renderer) setClip(on bool) {
	clip := r.canvas.clip
	if clip == nil {
		return
	}
	r.canvas.scissor()
	enable(gl.SCISSOR_TEST, on)
	// The edges are in pixels from the top left, and clip.glsl takes them in clip space.
	halfWidth, halfHeight, down := float64(r.canvas.area.Dx())/2, float64(r.canvas.area.Dy())/2, -1.0
	if r.canvas.topDown {
		down = 1
	}
	for i, e := range clip.Edges[:clip.NumEdges] {
		x, y := e.X*halfWidth, e.Y*halfHeight
		r.clipEdges[i] = mgl32.Vec3{float32(x), float32(down * y), float32(x + y + e.Offset)}
		enable(gl.CLIP_DISTANCE0+uint32(i), on)
	}
	gl.Uniform3fv(r.program.at("isoClipEdges"), int32(clip.NumEdges), &r.clipEdges[0][0])
}

// clear fills the canvas, as far as its clip allows.
func (r *Renderer) clear(red, green, blue, alpha float32) {
	if !r.canvas.isTurned() {
		r.canvas.scissor()
		gl.ClearColor(red, green, blue, alpha)
		gl.Clear(gl.COLOR_BUFFER_BIT)
		gl.Disable(gl.SCISSOR_TEST)
	} else if r.standard(variant{job: drawCopy}) != nil {
		// Only drawing obeys clip planes, so draw white, multiplied by the colour.
		gl.BlendColor(red, green, blue, alpha)
		r.drawScreen(r.texture(r.white).id, clearBlend)
	}
}
