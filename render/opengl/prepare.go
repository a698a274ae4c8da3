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

// backlog is the work that Prepare has taken on.
type backlog struct {
	news []drawlist.News // the next is last
	seen uint64          // the number of the latest news that has been taken on
}

// Progress implements [render.Preparer].
func (r *Renderer) Progress() (made, ready uint64) {
	// The first thing to prepare is the shaders that every game may need.
	made, ready = drawlist.LatestNews()+1, r.backlog.seen+1
	if n := len(r.backlog.news); n > 0 {
		ready = r.backlog.news[n-1].Number
	} else if len(r.warmUps.waiting) > 0 {
		ready = 0
	}
	return made, ready
}

// Prepare implements [render.Preparer]. It copies new textures and meshes to the
// GPU, and has the driver compile the standard shaders for them. What goes wrong
// is not reported until the resource is drawn, since it may never be.
func (r *Renderer) Prepare(f *render.Frame, hasTime func() bool) {
	b := &r.backlog
	if len(b.news) == 0 {
		b.news, b.seen = drawlist.NewsSince(b.seen, b.news)
	}
	if r.closed || len(b.news) == 0 && len(r.warmUps.waiting) == 0 {
		return
	}
	r.begin(drawlist.Of(f))
	r.texture(r.white)
	for r.prepareSlice() && hasTime() {
		continue
	}
	gl.Flush()
	r.end()
}

// prepareSlice does the next piece of work, and reports false if there was none.
func (r *Renderer) prepareSlice() bool {
	for b := &r.backlog; !r.warmUpNext(); {
		last := len(b.news) - 1
		if last < 0 {
			return false
		}
		if news := b.news[last]; news.Mesh != nil && r.prepareMesh(news.Mesh) || news.Texture != nil && r.prepareTexture(news.Texture) {
			return true
		}
		if len(r.warmUps.waiting) == 0 { // Otherwise it is not ready until those are done.
			b.news[last], b.news = drawlist.News{}, b.news[:last]
		}
	}
	return true
}

// prepareTexture copies a slice of src, and reports false if there is no more to do.
func (r *Renderer) prepareTexture(src *drawlist.Texture) bool {
	// A texture that is being written will be announced again.
	if src.Freed() || !src.Pixels.TryLock() {
		return false
	}
	defer src.Pixels.Unlock()
	t := r.textures[src]
	if t == nil {
		return r.newTexture(src) != nil
	}
	// One pass over the rows is enough, or one that keeps changing would hold up the rest.
	if t.version != src.Version() && !r.uploadRows(t, src, sliceBytes) {
		return true
	}
	r.warmUps.addTexture(src)
	return false
}

// prepareMesh copies a slice of src, and reports false if there is no more to do.
func (r *Renderer) prepareMesh(src *drawlist.Mesh) bool {
	m := r.meshes[src]
	switch {
	case src.Freed():
		return false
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
