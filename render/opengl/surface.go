package opengl

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// surfaceLife is the number of frames for which an unused surface is kept.
const surfaceLife = 600

// purpose is what a surface is for.
type purpose uint8

const (
	forLayer purpose = iota
	forStage
	forBlurred // a stage with velocities
	forTiles
	forReach
	forOutput
)

// formats has what the surfaces for each purpose hold.
var formats = [...]struct {
	colors                 []uint32
	depth, depthAttachment uint32
}{
	forLayer:   {colors: []uint32{gl.RGBA8}},
	forStage:   {[]uint32{gl.RGBA8}, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT},
	forBlurred: {[]uint32{gl.RGBA8, gl.RGBA16F}, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT},
	forTiles:   {colors: []uint32{gl.RGBA16F}},
	forReach:   {colors: []uint32{gl.RGBA16F}},
	forOutput:  {[]uint32{gl.RGBA8}, gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL_ATTACHMENT}, // as a window has
}

type surfaceKind struct {
	purpose purpose
	samples int // 0 unless multisampled
}

type surfaceKey struct {
	surfaceKind
	size image.Point
}

// surface is an off-screen framebuffer that the renderer borrows within a frame.
type surface struct {
	objects
	surfaceKey
	used        uint64      // the last frame
	rehearsedOn image.Point // the size of the screen when a rehearsal last used it
	images      [2]uint32   // of its colours, unless it is multisampled
}

// isIdle reports whether a surface has been unused for over some frames. One that the
// game has rehearsed with is never idle, and nor is the one for the game's meshes.
func (r *Renderer) isIdle(s *surface, frames uint64) bool {
	forMeshes := s.surfaceKind == surfaceKind{purpose: forStage} && s.size == r.screen && r.warmUps.meshes
	rehearsed := s.rehearsedOn == r.screen && s.rehearsedOn != image.Point{}
	return r.frame-s.used > frames && !forMeshes && !rehearsed
}

func (r *Renderer) dropSurfaces(drop func(*surface) bool) {
	for key, s := range r.surfaces {
		if drop(s) {
			s.delete()
			delete(r.surfaces, key)
		}
	}
}

// surface returns a surface with any content, or nil after an error.
func (r *Renderer) surface(kind surfaceKind, size image.Point) *surface {
	key := surfaceKey{kind, size}
	s := r.surfaces[key]
	if s == nil {
		defer charge(&r.delays.Upload, drawlist.Now())
		// A window being resized has a new size each frame.
		r.dropSurfaces(func(old *surface) bool { return old.purpose == kind.purpose && r.isIdle(old, 1) })
		if s = newSurface(key); !r.made(&s.objects, fmt.Sprintf("a %d×%d buffer", size.X, size.Y)) {
			return nil
		}
		r.surfaces[key] = s
	}
	if s.used = r.frame; r.rehearsing {
		s.rehearsedOn = r.screen
	}
	return s
}

func newSurface(key surfaceKey) *surface {
	s, format := &surface{surfaceKey: key}, formats[key.purpose]
	s.bindNewFramebuffer()
	if format.depth != 0 {
		s.attachRenderbuffer(format.depthAttachment, format.depth)
	}
	for i, color := range format.colors {
		if attachment := gl.COLOR_ATTACHMENT0 + uint32(i); s.samples > 0 {
			s.attachRenderbuffer(attachment, color)
		} else {
			s.images[i] = s.newImage(s.size, int32(color), gl.RGBA, drawlist.FilterLinear, false)
			gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, s.images[i], 0)
		}
	}
	return s
}

func (s *surface) attachRenderbuffer(attachment, format uint32) {
	id := s.add(gl.GenRenderbuffers, gl.DeleteRenderbuffers)
	gl.BindRenderbuffer(gl.RENDERBUFFER, id)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(s.samples), format, int32(s.size.X), int32(s.size.Y))
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, id)
}

// canvas returns all of s, the same way up as another canvas.
func (s *surface) canvas(like canvas) canvas {
	return canvas{framebuffer: s.framebuffer, kind: s.surfaceKind, area: image.Rectangle{Max: s.size}, topDown: like.topDown}
}

// copyCanvas returns a surface that holds the picture so far, or nil after an error.
func (r *Renderer) copyCanvas() *surface {
	copied := r.surface(surfaceKind{purpose: forLayer}, r.canvas.area.Size())
	if copied != nil {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, copied.framebuffer)
		blit(r.canvas.area)
		r.setCanvas(r.canvas)
	}
	return copied
}

// blit copies an area of the framebuffer being read to the corner of the one being drawn.
func blit(from image.Rectangle) {
	x, y, w, h := box(from)
	gl.BlitFramebuffer(x, y, x+w, y+h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}
