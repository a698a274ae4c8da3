package opengl

import "github.com/go-gl/gl/v4.1-core/gl"

// AwaitBackBuffer waits until the driver has a buffer free to draw the next frame in. Many drivers
// return from a swap at once, and wait at the first use of that buffer, when input has already been read.
// The loop calls this straight after the swap, to take the wait there. It clears one pixel.
func (r *Renderer) AwaitBackBuffer() {
	if r.closed {
		return
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(0, 0, 1, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Disable(gl.SCISSOR_TEST)
}
