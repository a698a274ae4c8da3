package opengl

import "github.com/go-gl/gl/v4.1-core/gl"

// Driver names the GPU and its driver, for a crash report.
func (*Renderer) Driver() string {
	return gl.GoStr(gl.GetString(gl.RENDERER)) + ", OpenGL " + gl.GoStr(gl.GetString(gl.VERSION))
}
