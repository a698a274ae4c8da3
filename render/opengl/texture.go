package opengl

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// texture is GL's copy of a texture or a target.
type texture struct {
	objects
	id           uint32
	rows         []uint64 // the original's version of each row that is here
	version      uint64   // the original's, when all the rows were last here
	staleMipmaps bool     // of a target
}

// texture returns an up-to-date copy of src, or after an error an empty one.
// It may change what is bound to unit 0.
func (r *Renderer) texture(src *drawlist.Texture) *texture {
	for r.copyTexture(src, math.MaxInt) {
		continue
	}
	t := r.textures[src]
	if t == nil {
		return new(texture)
	}
	if t.staleMipmaps {
		bindTexture(0, t.id)
		gl.GenerateMipmap(gl.TEXTURE_2D)
		t.staleMipmaps = false
	}
	return t
}

// copyTexture does the next piece of the work of copying src: it finds room, or
// copies a run of changed rows of about limit bytes at most, or makes the mipmaps.
// It reports false if there was nothing to do, or after an error.
func (r *Renderer) copyTexture(src *drawlist.Texture, limit int) bool {
	t := r.textures[src]
	if t != nil && t.version == src.Version {
		return false
	}
	delay, internal, format := &r.delays.Upload, int32(gl.RGBA8), uint32(gl.RGBA)
	if src.Format == drawlist.Coverage {
		delay, internal, format = &r.delays.Glyphs, gl.R8, gl.RED
	}
	defer charge(delay, drawlist.Now())
	if t == nil {
		return r.addTexture(src, internal, format)
	}
	stride, first := len(src.Pix)/src.Size.Y, 0
	for first < len(t.rows) && t.rows[first] == src.Rows[first] {
		first++
	}
	end := first
	for ; end < len(t.rows) && t.rows[end] != src.Rows[end] && (end-first)*stride < limit; end++ {
		t.rows[end] = src.Rows[end]
	}
	bindTexture(0, t.id)
	if first < end {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, int32(first), int32(src.Size.X), int32(end-first), format, gl.UNSIGNED_BYTE, address(src.Pix[first*stride:]))
	} else if t.version = src.Version; src.Filter == drawlist.FilterMipmap {
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	return true
}

// addTexture finds room for src, but copies no pixels. It reports false after an error.
func (r *Renderer) addTexture(src *drawlist.Texture, internal int32, format uint32) bool {
	if max(src.Size.X, src.Size.Y) > r.maxSize {
		r.fail(fmt.Errorf("opengl: %s is %d×%d, and this driver's limit is %d", src.Name, src.Size.X, src.Size.Y, r.maxSize))
		return false
	}
	t := &texture{rows: make([]uint64, src.Size.Y)}
	t.id = t.newImage(src.Size, internal, format, src.Filter, src.Repeat)
	switch src.Format {
	case drawlist.Coverage:
		for _, part := range [...]uint32{gl.TEXTURE_SWIZZLE_G, gl.TEXTURE_SWIZZLE_B, gl.TEXTURE_SWIZZLE_A} {
			gl.TexParameteri(gl.TEXTURE_2D, part, gl.RED)
		}
	case drawlist.Drawn:
		t.bindNewFramebuffer()
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.id, 0)
		gl.ClearColor(0, 0, 0, 0)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	// A target or a warm-up's texture has no rows to wait for. Without its mipmaps, a driver would compile for another kind.
	t.staleMipmaps = src.Filter == drawlist.FilterMipmap && src.Version == 0
	if r.made(&t.objects, src.Name) {
		r.textures[src] = t
	}
	return r.textures[src] != nil
}

// filters has GL's settings for each filter.
var filters = [...]struct{ minify, magnify int32 }{
	drawlist.FilterLinear:   {gl.LINEAR, gl.LINEAR},
	drawlist.FilterMipmap:   {gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR},
	drawlist.FilterPixelArt: {gl.LINEAR, gl.LINEAR},
	drawlist.FilterNearest:  {gl.NEAREST, gl.NEAREST},
}

// newImage makes a texture with any content, and leaves it bound to unit 0.
func (o *objects) newImage(size image.Point, internal int32, format uint32, filter drawlist.Filter, repeat bool) uint32 {
	id := o.add(gl.GenTextures, gl.DeleteTextures)
	o.held += 4 * size.X * size.Y
	bindTexture(0, id)
	// The filter comes first, since a driver takes it as a hint of whether mipmaps will follow.
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filters[filter].minify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filters[filter].magnify)
	gl.TexImage2D(gl.TEXTURE_2D, 0, internal, int32(size.X), int32(size.Y), 0, format, gl.UNSIGNED_BYTE, nil)
	if !repeat {
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	}
	return id
}
