package main

import (
	"errors"
	"image"
	"math"
	"time"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// bare is the least that GL can be asked: it uploads vertices that are ready
// made, already in clip space, and draws them in one call.
type bare struct {
	window                  image.Point
	vertices                []bareVertex
	program, array, texture uint32
	buffers                 [2]uint32 // vertices and indices
}

type bareVertex struct {
	x, y, u, v float32
	color      [4]uint8
}

const (
	bareVertexShader = `#version 410 core
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 color;
out vec2 uv;
out vec4 tint;
void main() { uv = corner.zw; tint = color; gl_Position = vec4(corner.xy, 0.0, 1.0); }`
	bareFragmentShader = `#version 410 core
uniform sampler2D image;
in vec2 uv;
in vec4 tint;
out vec4 result;
void main() { result = texture(image, uv) * tint; }`
)

// newBare prepares the picture that the others draw in their first frame.
func newBare(s *scene) (*bare, error) {
	b := &bare{window: s.Window, program: gl.CreateProgram()}
	var indices []uint32
	for _, from := range s.Sprites {
		n := uint32(len(b.vertices))
		indices = append(indices, n, n+1, n+2, n, n+2, n+3)
		sin, cos := math.Sincos(float64(from.Angle + alpha*from.Turn))
		for _, uv := range [4][2]float32{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			dx, dy := (uv[0]-0.5)*s.Side, (uv[1]-0.5)*s.Side
			x := from.X + alpha*from.DX + dx*float32(cos) - dy*float32(sin)
			y := from.Y + alpha*from.DY + dx*float32(sin) + dy*float32(cos)
			b.vertices = append(b.vertices, bareVertex{2*x/float32(s.Window.X) - 1, 1 - 2*y/float32(s.Window.Y), uv[0], uv[1], [4]uint8{255, 255, 255, 255}})
		}
	}

	for stage, text := range map[uint32]string{gl.VERTEX_SHADER: bareVertexShader, gl.FRAGMENT_SHADER: bareFragmentShader} {
		shader := gl.CreateShader(stage)
		source, free := gl.Strs(text + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(b.program, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(b.program)
	var linked int32
	if gl.GetProgramiv(b.program, gl.LINK_STATUS, &linked); linked != gl.TRUE {
		return nil, errors.New("the driver refuses the bare GL shader")
	}

	gl.GenTextures(1, &b.texture)
	gl.BindTexture(gl.TEXTURE_2D, b.texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(s.Image.Rect.Dx()), int32(s.Image.Rect.Dy()), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(s.Image.Pix))
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	for _, axis := range []uint32{gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T} {
		gl.TexParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE)
	}

	gl.GenVertexArrays(1, &b.array)
	gl.BindVertexArray(b.array)
	gl.GenBuffers(2, &b.buffers[0])
	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffers[0])
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, b.buffers[1])
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, 4*len(indices), gl.Ptr(indices), gl.STATIC_DRAW)
	var v bareVertex
	gl.EnableVertexAttribArray(0)
	gl.VertexAttribPointerWithOffset(0, 4, gl.FLOAT, false, int32(unsafe.Sizeof(v)), 0)
	gl.EnableVertexAttribArray(1)
	gl.VertexAttribPointerWithOffset(1, 4, gl.UNSIGNED_BYTE, true, int32(unsafe.Sizeof(v)), unsafe.Offsetof(v.color))
	return b, nil
}

func (b *bare) draw() (game time.Duration, err error) {
	gl.Viewport(0, 0, int32(b.window.X), int32(b.window.Y))
	gl.ClearColor(0, 0, 0, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.UseProgram(b.program)
	gl.BindTexture(gl.TEXTURE_2D, b.texture)
	gl.BindVertexArray(b.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffers[0])
	gl.BufferData(gl.ARRAY_BUFFER, len(b.vertices)*int(unsafe.Sizeof(b.vertices[0])), unsafe.Pointer(&b.vertices[0]), gl.STREAM_DRAW)
	gl.DrawElements(gl.TRIANGLES, int32(len(b.vertices)/4*6), gl.UNSIGNED_INT, nil)
	return 0, nil
}

func (b *bare) close() {
	gl.DeleteProgram(b.program)
	gl.DeleteTextures(1, &b.texture)
	gl.DeleteVertexArrays(1, &b.array)
	gl.DeleteBuffers(2, &b.buffers[0])
}
