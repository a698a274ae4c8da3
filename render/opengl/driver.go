package opengl

import "github.com/go-gl/gl/v4.1-core/gl"

// Driver names the GPU and its driver, for a crash report.
func (*Renderer) Driver() string {
	return gl.GoStr(gl.GetString(gl.RENDERER)) + ", OpenGL " + gl.GoStr(gl.GetString(gl.VERSION))
}

// Finish waits until the GPU has done all that it was given.
func (r *Renderer) Finish() {
	if !r.closed {
		gl.Finish()
	}
}

// AwaitBackBuffer waits until the driver has a buffer free to draw the next frame in. Many drivers
// return from a swap at once, and wait at the first use of that buffer, when input has already been read.
// The loop calls this straight after the swap, to take the wait there. It clears the whole
// buffer, since Mesa clears a part by drawing, for which it first compiles a shader.
func (r *Renderer) AwaitBackBuffer() {
	if r.closed {
		return
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}
