package render

import (
	"errors"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Canvas describes the framebuffer and viewport that are bound for raw GL calls.
type Canvas struct {
	Size   image.Point // of the viewport, in pixels
	Matrix mgl32.Mat4  // from the current camera's world to clip space
}

type hook func(Canvas)

func (h hook) Call(size image.Point, matrix mgl32.Mat4) { h(Canvas{size, matrix}) }

// Raw has the renderer call fn at this point in the drawing order, to make its
// own GL calls. The blend mode is set, for premultiplied colour, and no program
// or vertex array is bound. The scissor box is round the clip. fn may leave any
// state changed, but must not alter objects that it did not make, nor use the
// frame. Without a renderer, fn is not called.
func (f *Frame) Raw(fn func(Canvas)) { f.addHook("Raw", drawlist.Raw, fn) }

// Raw3D is Raw for the 3D camera, with its depth buffer. fn is called after the
// opaque meshes and before the translucent ones.
func (f *Frame) Raw3D(fn func(Canvas)) {
	if !f.failed("Raw3D", f.checkStage()) {
		f.addHook("Raw3D", drawlist.Raw3D, fn)
	}
}

func (f *Frame) addHook(call string, kind drawlist.Kind, fn hook) {
	if l := f.list(); fn == nil {
		f.failed(call, errors.New("the function is nil"))
	} else if f.command(call, drawlist.State{Kind: kind}, f.shader, len(l.Hooks)) != nil {
		l.Hooks = append(l.Hooks, fn)
	}
}
