package opengl

import (
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// surfaceLife is the number of frames for which an unused surface is kept.
const surfaceLife = 600

// purpose is what a surface is for, which decides what it has.
type purpose uint8

const (
	forLayer   purpose = iota // colour
	forStage                  // colour and depth
	forBlurred                // colour, depth and velocity
	forTiles                  // velocity, in place of colour
	forReach                  // the same
	forOutput                 // colour, depth and stencil, as a window has
)

type surfaceKind struct {
	purpose purpose
	samples int // 0 unless multisampled
}

// surface is an off-screen framebuffer that the renderer borrows within a frame.
type surface struct {
	surfaceKind
	size          image.Point
	used          uint64      // the last frame
	rehearsedOn   image.Point // the size of the screen when a rehearsal last used it
	framebuffer   uint32
	images        [2]uint32 // colour and velocity, unless multisampled
	renderbuffers [3]uint32 // the same if multisampled, and depth
}

func (s *surface) delete() {
	gl.DeleteFramebuffers(1, &s.framebuffer)
	gl.DeleteTextures(int32(len(s.images)), &s.images[0])
	gl.DeleteRenderbuffers(int32(len(s.renderbuffers)), &s.renderbuffers[0])
}

func (r *Renderer) dropSurfaces(drop func(*surface) bool) {
	r.surfaces = slices.DeleteFunc(r.surfaces, func(s *surface) bool {
		if !drop(s) {
			return false
		}
		s.delete()
		return true
	})
}

// surface returns a surface with any content, or nil after an error.
func (r *Renderer) surface(kind surfaceKind, size image.Point) *surface {
	for _, s := range r.surfaces {
		if s.surfaceKind == kind && s.size == size {
			return r.borrow(s)
		}
	}
	defer charge(&r.delays.Upload, drawlist.Now())
	// A window being resized has a new size each frame.
	r.dropSurfaces(func(s *surface) bool { return s.purpose == kind.purpose && r.frame-s.used > 1 && !r.expects(s) })

	s := &surface{surfaceKind: kind, size: size, framebuffer: generate(gl.GenFramebuffers)}
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.framebuffer)
	switch kind.purpose {
	case forTiles, forReach:
		r.attach(s, 0, gl.RGBA16F)
	case forOutput:
		s.attachRenderbuffer(2, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8)
		r.attach(s, 0, gl.RGBA8)
	case forBlurred:
		r.attach(s, 1, gl.RGBA16F)
		fallthrough
	case forStage:
		s.attachRenderbuffer(2, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24)
		fallthrough
	case forLayer:
		r.attach(s, 0, gl.RGBA8)
	}
	name := fmt.Sprintf("a %d×%d buffer", size.X, size.Y)
	ok := r.allocated(name) && r.complete(name)
	gl.BindFramebuffer(gl.FRAMEBUFFER, r.canvas.framebuffer)
	if !ok {
		s.delete()
		return nil
	}
	r.surfaces = append(r.surfaces, s)
	return r.borrow(s)
}

func (r *Renderer) borrow(s *surface) *surface {
	if s.used = r.frame; r.rehearsing {
		s.rehearsedOn = r.screen
	}
	return s
}

// expects reports whether to keep a surface however long it is unused, because
// the game has rehearsed with it, or has meshes to draw on it.
func (r *Renderer) expects(s *surface) bool {
	forMeshes := s.surfaceKind == surfaceKind{purpose: forStage} && s.size == r.screen && r.warmUps.meshes
	return forMeshes || s.rehearsedOn == r.screen && s.rehearsedOn != image.Point{}
}

func (r *Renderer) attach(s *surface, index, format uint32) {
	if s.samples > 0 {
		s.attachRenderbuffer(index, gl.COLOR_ATTACHMENT0+index, format)
		return
	}
	s.images[index] = r.newImage(s.size, int32(format), gl.RGBA, drawlist.FilterLinear)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0+index, gl.TEXTURE_2D, s.images[index], 0)
}

func (s *surface) attachRenderbuffer(index, attachment, format uint32) {
	gl.GenRenderbuffers(1, &s.renderbuffers[index])
	gl.BindRenderbuffer(gl.RENDERBUFFER, s.renderbuffers[index])
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(s.samples), format, int32(s.size.X), int32(s.size.Y))
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, s.renderbuffers[index])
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
