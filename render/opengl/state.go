package opengl

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// textureUnits is how many GL 4.1 gives each stage.
const textureUnits = 16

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
func resetState() {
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
	for unit := range uint32(textureUnits) {
		gl.BindSampler(unit, 0)
	}
}

// unbind puts the renderer's objects out of harm's way, and makes the first texture unit
// the active one. Textures stay bound to the others.
func (r *Renderer) unbind() {
	gl.UseProgram(0)
	gl.BindVertexArray(0)
	gl.BindBuffer(gl.ARRAY_BUFFER, 0)
	bindTexture(0, 0)
	r.program = nil
}

func (r *Renderer) setCanvas(c canvas) {
	r.canvas = c
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.framebuffer)
	gl.Viewport(box(c.area))
}

func box(r image.Rectangle) (x, y, width, height int32) {
	return int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())
}

// clearBlend draws white as GL's constant colour, over whatever was there.
const clearBlend = drawlist.Blends

// blendFactors has each blend mode's factors: for the colour that is drawn and the
// one beneath it, and then for their alphas.
var blendFactors = [...][4]uint32{
	drawlist.BlendAlpha: {gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA},
	// Light added to a transparent target still adds when that is drawn.
	drawlist.BlendAdd: {gl.ONE, gl.ONE, gl.ZERO, gl.ONE},
	// Where a target is transparent, there is nothing to darken.
	drawlist.BlendMultiply: {gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE},
	drawlist.BlendScreen:   {gl.ONE, gl.ONE_MINUS_SRC_COLOR, gl.ONE, gl.ONE_MINUS_SRC_ALPHA},
	drawlist.BlendReplace:  {gl.ONE, gl.ZERO, gl.ONE, gl.ZERO},
	clearBlend:             {gl.CONSTANT_COLOR, gl.ZERO, gl.CONSTANT_COLOR, gl.ZERO},
}

func (r *Renderer) setBlend(b drawlist.Blend) {
	r.blend = b
	enable(gl.BLEND, b != drawlist.BlendReplace)
	gl.BlendFuncSeparate(blendFactors[b][0], blendFactors[b][1], blendFactors[b][2], blendFactors[b][3])
}

func enable(feature uint32, on bool) {
	if on {
		gl.Enable(feature)
	} else {
		gl.Disable(feature)
	}
}

// bindTexture leaves the unit active.
func bindTexture(unit int32, id uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	gl.BindTexture(gl.TEXTURE_2D, id)
}

// callHook runs the game's own GL calls, and then takes the context back.
func (r *Renderer) callHook(c *drawlist.Command, matrix mgl32.Mat4) {
	r.setBlend(c.Blend)
	r.unbind()
	r.canvas.scissor() // even with no clip, so that a clear spares the black bars
	r.list.Hooks[c.First].Call(r.canvas.area.Size(), matrix)
	r.noticeWindowBound()
	resetState()
	r.setCanvas(r.canvas)
	buffer := uint32(gl.COLOR_ATTACHMENT0)
	if r.canvas.framebuffer == 0 {
		buffer = gl.BACK
	}
	gl.DrawBuffer(buffer)
	gl.ReadBuffer(buffer)
}
