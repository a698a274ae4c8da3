package opengl

import (
	"cmp"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// objects makes GL objects that are deleted together.
type objects struct {
	deleters    []func()
	framebuffer uint32 // if one of them is
	held        int    // in bytes, roughly
}

func (o *objects) add(generate, remove func(n int32, ids *uint32)) (id uint32) {
	generate(1, &id)
	o.deleters = append(o.deleters, func() { remove(1, &id) })
	return id
}

func (o *objects) newBuffer() uint32 { return o.add(gl.GenBuffers, gl.DeleteBuffers) }

// bindNewFramebuffer leaves the framebuffer bound until [Renderer.made].
func (o *objects) bindNewFramebuffer() {
	o.framebuffer = o.add(gl.GenFramebuffers, gl.DeleteFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, o.framebuffer)
}

func (o *objects) bytes() int { return o.held }

func (o *objects) delete() {
	for _, remove := range o.deleters {
		remove()
	}
}

// made reports whether the GL calls just made for some objects found memory and, if
// they are a framebuffer, whether it can be drawn into. If not, it deletes them.
// Unlike other errors, these are looked for even when not debugging.
func (r *Renderer) made(o *objects, name string) bool {
	var err error
	switch code, status := gl.GetError(), gl.CheckFramebufferStatus(gl.FRAMEBUFFER); {
	case code == gl.OUT_OF_MEMORY:
		err = fmt.Errorf("opengl: there is no video memory left for %s", name)
	case status != gl.FRAMEBUFFER_COMPLETE && o.framebuffer != 0:
		err = fmt.Errorf("opengl: the driver cannot draw into %s (status %#04x)", name, status)
	case code != gl.NO_ERROR && r.debug.on:
		r.fail(cmp.Or(r.debug.check(), fmt.Errorf("opengl: GL error %#04x", code)))
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, r.canvas.framebuffer)
	if r.fail(err); err != nil {
		o.delete()
	}
	return err == nil
}
