package opengl

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// textureUnits is how many GL 4.1 gives each stage.
const textureUnits = 16

// bindings remembers GL's state, to spare calls. Zero is unknown.
type bindings struct {
	program  *program
	vertices uint32
	blend    drawlist.Blend // plus one
	textures [textureUnits]uint32
	image    textureKind // of the texture that the program was last given to draw
}

// canvas is a part of a framebuffer to draw on.
type canvas struct {
	framebuffer uint32
	kind        surfaceKind     // of a surface like it
	area        image.Rectangle // in GL's coordinates
	topDown     bool            // its first row is the top, as a texture's is
	clip        *drawlist.Clip  // nil for all of the area
}

// resetState puts all the state that drawing depends on into a known condition,
// whatever a hook or the host has done to it.
func (r *Renderer) resetState() {
	for _, feature := range [...]uint32{
		gl.CULL_FACE, gl.DEPTH_TEST, gl.DEPTH_CLAMP, gl.STENCIL_TEST, gl.SCISSOR_TEST,
		gl.RASTERIZER_DISCARD, gl.PRIMITIVE_RESTART, gl.FRAMEBUFFER_SRGB, gl.COLOR_LOGIC_OP, gl.DITHER,
		gl.POLYGON_OFFSET_FILL, gl.POLYGON_SMOOTH, gl.SAMPLE_ALPHA_TO_COVERAGE, gl.SAMPLE_ALPHA_TO_ONE,
		gl.SAMPLE_COVERAGE, gl.SAMPLE_MASK, gl.SAMPLE_SHADING,
	} {
		gl.Disable(feature)
	}
	for i := range uint32(drawlist.MaxEdges) {
		gl.Disable(gl.CLIP_DISTANCE0 + i)
	}
	gl.Enable(gl.MULTISAMPLE)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	gl.CullFace(gl.BACK)
	gl.FrontFace(gl.CCW)
	gl.ColorMask(true, true, true, true)
	gl.BlendEquation(gl.FUNC_ADD)
	gl.DepthMask(true)
	gl.DepthFunc(gl.LEQUAL)
	gl.DepthRange(0, 1)
	gl.ClearDepth(1)
	for _, name := range [...]uint32{
		gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS,
		gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS,
	} {
		gl.PixelStorei(name, 0)
	}
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 4)
	gl.PixelStorei(gl.PACK_ALIGNMENT, 4)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	gl.ActiveTexture(gl.TEXTURE0)
	r.bound = bindings{}
}

// unbind puts the renderer's objects out of harm's way.
func (r *Renderer) unbind() {
	gl.UseProgram(0)
	gl.BindVertexArray(0)
	gl.BindBuffer(gl.ARRAY_BUFFER, 0)
	for unit, id := range r.bound.textures {
		if id != 0 {
			r.bindTexture(unit, 0)
		}
	}
	r.bound = bindings{}
}

func (r *Renderer) setCanvas(c canvas) {
	r.canvas = c
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.framebuffer)
	gl.Viewport(box(c.area))
}

func box(r image.Rectangle) (x, y, width, height int32) {
	return int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())
}

func (r *Renderer) setBlend(b drawlist.Blend) {
	if r.bound.blend == b+1 {
		return
	}
	r.bound.blend = b + 1
	gl.Enable(gl.BLEND)
	switch b {
	case drawlist.BlendAlpha:
		gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	case drawlist.BlendAdd: // light added to a transparent target still adds when that is drawn
		gl.BlendFuncSeparate(gl.ONE, gl.ONE, gl.ZERO, gl.ONE)
	case drawlist.BlendMultiply: // where a target is transparent, there is nothing to darken
		gl.BlendFuncSeparate(gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	case drawlist.BlendScreen:
		gl.BlendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_COLOR, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	case drawlist.BlendReplace:
		gl.Disable(gl.BLEND)
	}
}

func (r *Renderer) bindVertices(array uint32) {
	if r.bound.vertices != array {
		r.bound.vertices = array
		gl.BindVertexArray(array)
	}
}

// bindTexture leaves unit 0 active.
func (r *Renderer) bindTexture(unit int, id uint32) {
	if r.bound.textures[unit] == id && id != 0 {
		return
	}
	r.bound.textures[unit] = id
	gl.BindSampler(uint32(unit), 0)
	if unit == 0 {
		gl.BindTexture(gl.TEXTURE_2D, id)
		return
	}
	gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	gl.BindTexture(gl.TEXTURE_2D, id)
	gl.ActiveTexture(gl.TEXTURE0)
}

// callHook runs the game's own GL calls, and then takes the context back.
func (r *Renderer) callHook(c *drawlist.Command, matrix mgl32.Mat4) {
	r.setBlend(c.Blend)
	r.unbind()
	r.canvas.scissor() // even with no clip, so that a clear spares the black bars
	r.list.Hooks[c.First].Call(drawlist.Canvas{Size: r.canvas.area.Size(), Matrix: matrix})
	r.noticeWindowBound()
	r.resetState()
	r.setCanvas(r.canvas)
	buffer := uint32(gl.COLOR_ATTACHMENT0)
	if r.canvas.framebuffer == 0 {
		buffer = gl.BACK
	}
	gl.DrawBuffer(buffer)
	gl.ReadBuffer(buffer)
}
