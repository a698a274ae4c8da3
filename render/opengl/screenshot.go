package opengl

import (
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// SetOffscreen has later frames drawn into a framebuffer object, in place of the
// window. They then have the size of their viewport, whatever the window's is.
//
// Turn it on for frames that Screenshot will read. The pixels of a window that
// is hidden or covered are undefined, and NVIDIA's driver does not draw them.
//
// If a Raw hook leaves framebuffer 0 bound, what it drew may be in the window. That
// frame is then drawn again, and it and all later ones go to the window after all.
func (r *Renderer) SetOffscreen(on bool) { r.offscreen = on }

// noticeWindowBound is called after a Raw hook.
func (r *Renderer) noticeWindowBound() {
	if r.output != 0 && r.canvas.framebuffer == r.output {
		gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &r.binding)
		r.hooksUseWindow = r.hooksUseWindow || r.binding == 0
	}
}

// findOutput chooses the framebuffer that stands for the window in this frame.
// It reports false after an error.
func (r *Renderer) findOutput() bool {
	r.output = 0
	if !r.offscreen || r.hooksUseWindow {
		return true
	}
	if max(r.shown.X, r.shown.Y) > r.maxSize {
		r.fail(fmt.Errorf("opengl: the picture is %d×%d, and this driver's limit is %d", r.shown.X, r.shown.Y, r.maxSize))
	} else if s := r.surface(surfaceKind{purpose: forOutput}, r.shown); s != nil {
		r.output = s.framebuffer
		return true
	}
	r.shown = image.Point{}
	return false
}

// Screenshot returns what was last rendered. Call it before the swap, and see
// [Renderer.SetOffscreen].
func (r *Renderer) Screenshot() (*image.RGBA, error) {
	if r.closed {
		return nil, errClosed
	}
	if r.shown.X <= 0 || r.shown.Y <= 0 {
		return nil, errors.New("opengl: there is no picture: nothing was rendered, or the window has no pixels")
	}
	resetState()
	gl.BindFramebuffer(gl.FRAMEBUFFER, r.output)
	img := image.NewRGBA(image.Rectangle{Max: r.shown})
	gl.ReadPixels(0, 0, int32(r.shown.X), int32(r.shown.Y), gl.RGBA, gl.UNSIGNED_BYTE, address(img.Pix))
	if err := r.debug.check(); err != nil {
		return nil, err
	}
	spare := make([]byte, img.Stride)
	for top, bottom := 0, len(img.Pix)-img.Stride; top < bottom; top, bottom = top+img.Stride, bottom-img.Stride {
		copy(spare, img.Pix[top:])
		copy(img.Pix[top:top+img.Stride], img.Pix[bottom:])
		copy(img.Pix[bottom:], spare)
	}
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255 // a window is opaque, whatever its framebuffer holds
	}
	return img, nil
}
