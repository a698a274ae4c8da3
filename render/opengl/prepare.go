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
	_, made = drawlist.ReadNews(r.nextNews)
	return made, r.nextNews
}

// Prepare implements [render.Preparer]. It copies new textures and meshes to the
// GPU, and has the driver compile the standard shaders for them. What goes wrong
// is not reported until the resource is drawn, since it may never be.
func (r *Renderer) Prepare(f *render.Frame, hasTime func() bool) {
	// Later news must wait, since a texture that keeps changing would have no end.
	made, ready := r.Progress()
	if r.closed || ready == made {
		return
	}
	r.begin(drawlist.Of(f))
	r.texture(r.white)
	for r.nextNews < made {
		news, _ := drawlist.ReadNews(r.nextNews)
		if !r.prepareTexture(news.Texture) && !r.prepareMesh(news.Mesh) && !r.warmUpNext() {
			r.nextNews++
		} else if !hasTime() {
			break
		}
	}
	gl.Flush()
	r.end()
}

// prepareTexture copies a slice of src, if there is one, and reports false if there is no more to do.
func (r *Renderer) prepareTexture(src *drawlist.Texture) bool {
	// A texture that is being written will be announced again.
	if src == nil || !src.Pixels.TryLock() {
		return false
	}
	defer src.Pixels.Unlock()
	r.warmUps.addTexture(src)
	return r.copyTexture(src, sliceBytes)
}

// prepareMesh is prepareTexture for a mesh.
func (r *Renderer) prepareMesh(src *drawlist.Mesh) bool {
	if src == nil {
		return false
	}
	r.warmUps.addMesh(src)
	if r.screen != (image.Point{}) {
		r.surface(surfaceKind{purpose: forStage}, r.screen)
	}
	return r.copyMesh(src, sliceBytes)
}

// charge adds the time since began to one of the frame's delays.
func charge(delay *time.Duration, began time.Duration) { *delay += drawlist.Now() - began }
