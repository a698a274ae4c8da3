package opengl

import (
	"fmt"
	"image"
	"math"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// texture is GL's copy of a texture or a target.
type texture struct {
	id           uint32
	framebuffer  uint32 // of a target
	size         int64  // in bytes, roughly
	staleMipmaps bool   // of a target

	version uint64 // of the original: no row here is older than this
	// A pass over the rows brings the copy up to passVersion.
	passVersion uint64
	row         int // the next that it will look at
}

func (t *texture) delete() {
	release(gl.DeleteTextures, t.id)
	release(gl.DeleteFramebuffers, t.framebuffer)
}

// texture returns an up-to-date copy of src, or after an error a white texture.
// It may change what is bound to unit 0.
func (r *Renderer) texture(src *drawlist.Texture) *texture {
	t := r.textures[src]
	if t == nil {
		if t = r.newTexture(src); t == nil {
			return r.whiteInstead(src)
		}
	}
	for t.version != src.Version() {
		r.uploadRows(t, src, math.MaxInt)
	}
	if t.staleMipmaps {
		r.bindTexture(0, t.id)
		gl.GenerateMipmap(gl.TEXTURE_2D)
		t.staleMipmaps = false
	}
	return t
}

func (r *Renderer) whiteInstead(failed *drawlist.Texture) *texture {
	if failed == r.white {
		return &texture{}
	}
	return r.texture(r.white)
}

// uploadRows goes on with a pass that copies the rows that have changed, for about
// limit bytes.
func (r *Renderer) uploadRows(t *texture, src *drawlist.Texture, limit int) {
	defer charge(r.delayFor(src), drawlist.Now())
	if t.row == 0 {
		t.passVersion = src.Version()
	}
	r.bindTexture(0, t.id)
	_, format := formatOf(src)
	for stride := len(src.Pix) / src.Size.Y; t.row < src.Size.Y && limit > 0; {
		first := t.row
		for ; t.row < src.Size.Y && src.Rows[t.row] > t.version && limit > 0; t.row++ {
			limit -= stride
		}
		if t.row == first {
			t.row++ // It has not changed.
		} else {
			gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, int32(first), int32(src.Size.X), int32(t.row-first), format, gl.UNSIGNED_BYTE, address(src.Pix[first*stride:]))
		}
	}
	if t.row < src.Size.Y {
		return
	}
	t.version, t.row = t.passVersion, 0
	if src.Filter == drawlist.FilterMipmap {
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
}

// delayFor returns the delay to which work on a texture belongs.
func (r *Renderer) delayFor(src *drawlist.Texture) *time.Duration {
	if src.Format == drawlist.Coverage {
		return &r.delays.Glyphs
	}
	return &r.delays.Upload
}

func formatOf(src *drawlist.Texture) (internal int32, format uint32) {
	if src.Format == drawlist.Coverage {
		return gl.R8, gl.RED
	}
	return gl.RGBA8, gl.RGBA
}

// newTexture finds room for src, but copies no pixels. It returns nil after an error.
func (r *Renderer) newTexture(src *drawlist.Texture) *texture {
	defer charge(r.delayFor(src), drawlist.Now())
	if max(src.Size.X, src.Size.Y) > r.maxSize {
		r.fail(fmt.Errorf("opengl: %s is %d×%d, and this driver's limit is %d", src.Name, src.Size.X, src.Size.Y, r.maxSize))
		return nil
	}
	internal, format := formatOf(src)
	t := &texture{id: r.newImage(src.Size, internal, format, src.Filter), size: 4 * int64(src.Size.X) * int64(src.Size.Y)}
	t.staleMipmaps = src.Filter == drawlist.FilterMipmap && src.Version() == 0 // There are no rows to wait for.
	if src.Repeat {
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.REPEAT)
	}
	if src.Format == drawlist.Coverage {
		for _, part := range [...]uint32{gl.TEXTURE_SWIZZLE_G, gl.TEXTURE_SWIZZLE_B, gl.TEXTURE_SWIZZLE_A} {
			gl.TexParameteri(gl.TEXTURE_2D, part, gl.RED)
		}
	}
	ok := r.allocated(src.Name)
	if ok && src.Format == drawlist.Drawn {
		t.framebuffer = generate(gl.GenFramebuffers)
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.id, 0)
		if ok = r.complete(src.Name); ok {
			gl.ClearColor(0, 0, 0, 0)
			gl.Clear(gl.COLOR_BUFFER_BIT)
		}
		gl.BindFramebuffer(gl.FRAMEBUFFER, r.canvas.framebuffer)
	}
	if !ok {
		t.delete()
		r.bound.textures = [textureUnits]uint32{}
		return nil
	}
	r.textures[src] = t
	return t
}

// newImage makes a clamped texture with any content, and leaves it bound to unit 0.
func (r *Renderer) newImage(size image.Point, internal int32, format uint32, filter drawlist.Filter) uint32 {
	id := generate(gl.GenTextures)
	r.bound.textures = [textureUnits]uint32{} // id may be that of one since deleted
	r.bindTexture(0, id)
	// The filter comes first, since a driver takes it as a hint of whether mipmaps will follow.
	minify, magnify := int32(gl.LINEAR), int32(gl.LINEAR)
	switch filter {
	case drawlist.FilterMipmap:
		minify = gl.LINEAR_MIPMAP_LINEAR
	case drawlist.FilterNearest:
		minify, magnify = gl.NEAREST, gl.NEAREST
	}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify)
	gl.TexImage2D(gl.TEXTURE_2D, 0, internal, int32(size.X), int32(size.Y), 0, format, gl.UNSIGNED_BYTE, nil)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	return id
}

// complete reports whether the bound framebuffer can be drawn into.
func (r *Renderer) complete(name string) bool {
	status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER)
	if status != gl.FRAMEBUFFER_COMPLETE {
		r.fail(fmt.Errorf("opengl: the driver cannot draw into %s (status %#04x)", name, status))
	}
	return status == gl.FRAMEBUFFER_COMPLETE
}
