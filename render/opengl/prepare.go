package opengl

import (
	"image"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/internal/drawlist"
)

// sliceBytes is about how much Prepare copies to the GPU before it looks at the time.
const sliceBytes = 256 << 10

// Progress implements [render.Preparer].
func (r *Renderer) Progress() (made, ready uint64) {
	news, made := drawlist.NewsAfter(r.prepared)
	if len(r.warmUps.waiting) > 0 {
		// They are for the last resource, or at first for the shaders that every game may need.
		return made, r.prepared
	}
	return made, news.Number
}

// Prepare implements [render.Preparer]. It copies new textures and meshes to the
// GPU, and has the driver compile the standard shaders for them. What goes wrong
// is not reported until the resource is drawn, since it may never be.
func (r *Renderer) Prepare(f *render.Frame, hasTime func() bool) {
	made, ready := r.Progress()
	if r.closed || ready == made {
		return
	}
	r.begin(drawlist.Of(f))
	r.texture(r.white)
	for r.prepareSlice(made) && hasTime() {
		continue
	}
	gl.Flush()
	r.end()
}

// prepareSlice does the next piece of work, and reports false if there was none. It leaves
// the news from a number on, since a texture that keeps changing would have no end.
func (r *Renderer) prepareSlice(before uint64) bool {
	for !r.warmUpNext() {
		news, _ := drawlist.NewsAfter(r.prepared)
		if news.Number >= before {
			return false
		}
		if news.Mesh != nil && r.prepareMesh(news.Mesh) || news.Texture != nil && r.prepareTexture(news.Texture) {
			return true
		}
		r.prepared = news.Number
	}
	return true
}

// prepareTexture copies a slice of src, and reports false if there is no more to do.
func (r *Renderer) prepareTexture(src *drawlist.Texture) bool {
	// A texture that is being written will be announced again.
	if !src.Pixels.TryLock() {
		return false
	}
	defer src.Pixels.Unlock()
	t := r.textures[src]
	if t == nil {
		return r.newTexture(src) != nil
	}
	if t.version != src.Version() {
		r.uploadRows(t, src, sliceBytes)
		return true
	}
	r.warmUps.addTexture(src)
	return false
}

// prepareMesh copies a slice of src, and reports false if there is no more to do.
func (r *Renderer) prepareMesh(src *drawlist.Mesh) bool {
	m := r.meshes[src]
	switch {
	case m == nil:
		return r.newMesh(src) != nil
	case m.sent < m.size:
		r.uploadMesh(m, src, sliceBytes)
		return true
	}
	r.warmUps.addMesh(src)
	if size := r.list.Screen.Size(); size != (image.Point{}) {
		r.surface(surfaceKind{purpose: forStage}, size)
	}
	return false
}

// charge adds the time since began to one of the frame's delays.
func charge(delay *time.Duration, began time.Duration) { *delay += drawlist.Now() - began }
