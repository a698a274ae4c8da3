package opengl

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// viewState is all that the view uniforms depend on.
type viewState struct {
	drawlist.View
	topDown bool
}

// viewAxes returns the columns of the matrix from the world, about the view's
// centre, to clip space.
func (r *Renderer) viewAxes(v *drawlist.View) mgl32.Vec4 {
	sin, cos := math.Sincos(float64(v.Rotation))
	x, y := 2*v.Zoom/v.Size[0], -2*v.Zoom/v.Size[1]
	if r.canvas.topDown {
		y = -y
	}
	return mgl32.Vec4{x * float32(cos), -y * float32(sin), x * float32(sin), y * float32(cos)}
}

func (r *Renderer) viewMatrix(v *drawlist.View) mgl32.Mat4 {
	return mgl32.Mat2(r.viewAxes(v)).Mat4().Mul4(mgl32.Translate3D(-v.Center[0], -v.Center[1], 0))
}

// setView gives the bound program a view, unless it has it already.
func (r *Renderer) setView(v *drawlist.View) {
	p, state := r.program, viewState{*v, r.canvas.topDown}
	if p.view == state {
		return
	}
	p.view = state
	axes := r.viewAxes(v)
	gl.Uniform4f(p.at("isoAxes"), axes[0], axes[1], axes[2], axes[3])
	gl.Uniform2f(p.at("isoCenter"), v.Center[0], v.Center[1])
	gl.Uniform1f(p.at("isoPixel"), v.Pixel)
	gl.Uniform2f(p.at("screenSize"), v.Size[0], v.Size[1])
	gl.Uniform1ui(p.at("isoSeconds"), uint32(v.Time/time.Second))
	gl.Uniform1f(p.at("isoMilliseconds"), float32(float64(v.Time%time.Second)/float64(time.Millisecond)))
}

// useTextured is use for a command that draws its texture, or white if it has none.
func (r *Renderer) useTextured(c *drawlist.Command, v variant) *program {
	src := cmp.Or(c.Texture, r.white)
	v.options |= pixelArt.when(src.Filter == drawlist.FilterPixelArt)
	p := r.use(c, v)
	if p != nil {
		bindTexture(imageUnit, r.texture(src).id)
		p.image = kindOf(src)
		gl.Uniform2f(p.at("isoImageSize"), float32(src.Size.X), float32(src.Size.Y))
	}
	return p
}

// use2D prepares to draw sprites, shapes or triangles, and reports whether that can be done.
func (r *Renderer) use2D(c *drawlist.Command, o options, blend drawlist.Blend) bool {
	r.setBlend(blend)
	switch c.Kind {
	case drawlist.Sprites:
		return r.useTextured(c, variant{drawSprites, o | crop.when(c.Cropped)}) != nil
	case drawlist.Triangles:
		return r.useTextured(c, variant{drawSprites, o | triangles}) != nil
	}
	return r.use(c, variant{drawShapes, o | replace.when(blend == drawlist.BlendReplace)}) != nil
}

// drawSharp draws sprites, shapes or triangles with no blur.
func (r *Renderer) drawSharp(c *drawlist.Command, blend drawlist.Blend) {
	touch := c.Kind == drawlist.Shapes && r.seams.Among(c.Range)
	switch {
	case !r.use2D(c, seams.when(touch), blend):
	case c.Kind == drawlist.Sprites:
		r.drawQuads(r.quads.array, c.Range)
	case c.Kind == drawlist.Triangles:
		r.drawTriangles(r.triangles.array, c.Range)
	case touch:
		gl.ActiveTexture(gl.TEXTURE0 + imageUnit)
		gl.BindTexture(gl.TEXTURE_BUFFER, r.seamTexture)
		gl.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32F, r.touching.buffer)
		r.drawQuads(r.touching.array, c.Range)
		gl.BindTexture(gl.TEXTURE_BUFFER, 0)
	default:
		r.drawQuads(r.shapes.array, c.Range)
	}
}

// postProcess copies the canvas, and draws it back through a shader.
func (r *Renderer) postProcess(c *drawlist.Command) {
	copied := r.copyCanvas()
	if copied == nil || r.use(c, variant{drawPost, bottomUp.when(!r.canvas.topDown)}) == nil {
		return
	}
	v := &r.list.Views[c.View]
	r.setView(&drawlist.View{Size: v.Size, Center: v.Size.Mul(0.5), Zoom: 1, Time: v.Time}) // the camera has no part in it
	bindTexture(imageUnit, copied.images[0])
	r.setBlend(drawlist.BlendReplace)
	r.drawQuads(r.noVertices, drawlist.Range{Count: 1})
}
