package opengl

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// texture is GL's copy of a texture or a target.
type texture struct {
	id           uint32
	framebuffer  uint32 // of a target
	version      uint64
	size         int64 // in bytes, roughly
	staleMipmaps bool
	cutout       bool // whether some texel may be less than opaque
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
		r.textures[src] = t
	}
	if t.version != src.Version {
		r.bindTexture(0, t.id)
		_, format := formatOf(src)
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, int32(src.Size.X), int32(src.Size.Y), format, gl.UNSIGNED_BYTE, address(src.Pix))
		t.uploaded(src)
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

func (t *texture) uploaded(src *drawlist.Texture) {
	t.version, t.staleMipmaps = src.Version, src.Filter == drawlist.FilterMipmap
	t.cutout = src.Format != drawlist.RGBA
	for i := 3; i < len(src.Pix) && !t.cutout; i += 4 {
		t.cutout = src.Pix[i] != 255
	}
}

func formatOf(src *drawlist.Texture) (internal int32, format uint32) {
	if src.Format == drawlist.Coverage {
		return gl.R8, gl.RED
	}
	return gl.RGBA8, gl.RGBA
}

func (r *Renderer) newTexture(src *drawlist.Texture) *texture {
	if max(src.Size.X, src.Size.Y) > r.maxSize {
		r.fail(fmt.Errorf("opengl: %s is %d×%d, and this driver's limit is %d", src.Name, src.Size.X, src.Size.Y, r.maxSize))
		return nil
	}
	internal, format := formatOf(src)
	t := &texture{id: r.newImage(src.Size, internal, format, address(src.Pix)), size: 4 * int64(src.Size.X) * int64(src.Size.Y)}
	t.uploaded(src)
	switch src.Filter {
	case drawlist.FilterMipmap:
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	case drawlist.FilterNearest:
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	}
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
	return t
}

// newImage makes a smooth, clamped texture, and leaves it bound to unit 0.
func (r *Renderer) newImage(size image.Point, internal int32, format uint32, pixels unsafe.Pointer) uint32 {
	id := generate(gl.GenTextures)
	r.bound.textures = [textureUnits]uint32{} // id may be that of one since deleted
	r.bindTexture(0, id)
	gl.TexImage2D(gl.TEXTURE_2D, 0, internal, int32(size.X), int32(size.Y), 0, format, gl.UNSIGNED_BYTE, pixels)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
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
