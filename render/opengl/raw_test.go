package opengl_test

import (
	"image"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
)

// rawSquare returns a hook that draws a green square with a program of its own.
func rawSquare(corner vec3, side float32) func(render.Canvas) {
	program := gl.CreateProgram()
	for stage, text := range map[uint32]string{
		gl.VERTEX_SHADER: `uniform mat4 matrix; uniform vec4 square;
			void main() { gl_Position = matrix * vec4(square.xyz + square.w * vec3(gl_VertexID & 1, gl_VertexID >> 1, 0), 1); }`,
		gl.FRAGMENT_SHADER: "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }",
	} {
		shader := gl.CreateShader(stage)
		source, free := gl.Strs("#version 410 core\n" + text + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(program, shader)
	}
	gl.LinkProgram(program)
	var array uint32
	gl.GenVertexArrays(1, &array)
	return func(c render.Canvas) {
		gl.UseProgram(program)
		gl.BindVertexArray(array)
		gl.UniformMatrix4fv(gl.GetUniformLocation(program, gl.Str("matrix\x00")), 1, false, &c.Matrix[0])
		gl.Uniform4f(gl.GetUniformLocation(program, gl.Str("square\x00")), corner[0], corner[1], corner[2], side)
		gl.DrawArrays(gl.TRIANGLE_STRIP, 0, 4)
	}
}

// leaveMess changes all the state that a careless hook might.
func leaveMess(render.Canvas) {
	var framebuffer, buffer, sampler uint32
	gl.GenFramebuffers(1, &framebuffer)
	gl.GenBuffers(1, &buffer)
	gl.GenSamplers(1, &sampler)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	for _, target := range []uint32{gl.ARRAY_BUFFER, gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_PACK_BUFFER} {
		gl.BindBuffer(target, buffer)
	}
	gl.BindSampler(0, sampler)
	gl.ActiveTexture(gl.TEXTURE5)
	for _, feature := range []uint32{gl.CULL_FACE, gl.DEPTH_TEST, gl.STENCIL_TEST, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD, gl.PRIMITIVE_RESTART, gl.COLOR_LOGIC_OP, gl.BLEND} {
		gl.Enable(feature)
	}
	gl.Viewport(0, 0, 1, 1)
	gl.Scissor(0, 0, 1, 1)
	gl.CullFace(gl.FRONT_AND_BACK)
	gl.ColorMask(false, false, false, false)
	gl.BlendFunc(gl.ZERO, gl.ZERO)
	gl.BlendEquation(gl.MIN)
	gl.DepthFunc(gl.NEVER)
	gl.DepthMask(false)
	gl.ClearDepth(0)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 1)
	gl.PixelStorei(gl.PACK_SKIP_ROWS, 3)
}

func TestRawGLIsInDrawOrder(t *testing.T) {
	r := newRig(t, 40, 40)
	square := rawSquare(vec3{100, 100, 0}, 10)
	var size image.Point
	p := r.draw(func(f *render.Frame) {
		f.SetCamera(render.Camera{Center: vec2{110, 110}, Zoom: 2})
		f.Rect(vec2{100, 100}, vec2{20, 20}, red)
		f.Raw(func(c render.Canvas) { size = c.Size; square(c) })
		f.Rect(vec2{100, 100}, vec2{5, 5}, blue)
	})
	p.want(5, 5, blue)
	p.want(15, 15, green)
	p.want(25, 25, red)
	if size != image.Pt(40, 40) {
		t.Errorf("the canvas is %v", size)
	}
}

func TestRawGLSharesDepth(t *testing.T) {
	r := newRig(t, 40, 40)
	square, card := rawSquare(vec3{-5, -5, 0}, 10), r.card(2)
	p := r.draw(func(f *render.Frame) {
		f.SetCamera3D(front())
		f.Raw3D(square)
		f.Mesh(card, unlit, at(-2, 0, 1), red)
		f.Mesh(card, unlit, at(2, 0, -1), blue)
	})
	p.want(11, 20, red)
	p.want(27, 20, green)
}

func TestStateIsSoundAfterRawGL(t *testing.T) {
	r := newRig(t, 64, 64)
	card := r.card(4)
	scene := func(hook func(render.Canvas)) func(*render.Frame) {
		return func(f *render.Frame) {
			f.SetLayer(-1)
			f.Sprite(r.solid(grey), vec2{}, vec2{9, 9}, 0, white)
			f.Raw(hook)
			f.Sprite(render.Sprite{Texture: r.quarters(render.TextureOptions{})}, vec2{9, 9}, vec2{50, 50}, 0, white.Fade(0.7))
			f.SetCamera3D(front())
			f.Mesh(card, render.Material{}, at(0, 0, 0), red)
			f.Raw3D(hook)
			f.Mesh(card, render.Material{}, at(1, 1, -1), green.Fade(0.5))
			f.SetLayer(0)
			f.Text("ok", vec2{}, 20, white)
			f.Raw(hook)
		}
	}
	want := r.draw(scene(func(render.Canvas) {}))
	for range 2 {
		got := r.draw(scene(leaveMess))
		if d := got.difference(want); d != 0 || want.blob().area < 500 {
			t.Errorf("the picture differs by %d", d)
		}
		leaveMess(render.Canvas{}) // as a host might, between frames
	}
}

func TestDebugModeReportsComplaints(t *testing.T) {
	r := newRig(t, 8, 8)
	if err := r.render(func(f *render.Frame) { f.Raw(func(render.Canvas) { gl.Enable(0xdead) }) }); err == nil {
		t.Error("a GL error went unreported")
	}
	check(t, r.render(func(*render.Frame) {}))

	if !hasExtension("GL_KHR_debug") {
		t.Skip("the driver has no KHR_debug")
	}
	err := r.render(func(f *render.Frame) {
		f.Raw(func(render.Canvas) {
			gl.DebugMessageInsert(gl.DEBUG_SOURCE_APPLICATION, gl.DEBUG_TYPE_OTHER, 131169, gl.DEBUG_SEVERITY_LOW, -1, gl.Str("storage was allocated\x00"))
			for id := range uint32(100) { // more than the log holds
				gl.DebugMessageInsert(gl.DEBUG_SOURCE_APPLICATION, gl.DEBUG_TYPE_PERFORMANCE, id, gl.DEBUG_SEVERITY_MEDIUM, -1, gl.Str("rather slow\x00"))
			}
			gl.DebugMessageInsert(gl.DEBUG_SOURCE_APPLICATION, gl.DEBUG_TYPE_UNDEFINED_BEHAVIOR, 1, gl.DEBUG_SEVERITY_LOW, -1, gl.Str("undefined\x00"))
		})
	})
	if err == nil || !strings.HasSuffix(err.Error(), "undefined") {
		t.Errorf("a warning gave %v", err)
	}
}

func hasExtension(name string) bool {
	var count int32
	gl.GetIntegerv(gl.NUM_EXTENSIONS, &count)
	for i := range uint32(count) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, i)) == name {
			return true
		}
	}
	return false
}
