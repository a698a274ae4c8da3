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

func (h hook) Call(c drawlist.Canvas) { h(Canvas(c)) }

// Raw has the renderer call fn at this point in the drawing order, to make its
// own GL calls. The blend mode is set, for premultiplied colour, and no program
// or vertex array is bound. The scissor box is round the clip. fn may leave any
// state changed, but must not alter objects that it did not make, nor use the
// frame. Without a renderer, fn is not called.
func (f *Frame) Raw(fn func(Canvas)) {
	if s, ok := f.state("Raw", drawlist.Raw, nil); ok {
		f.addHook("Raw", f.order(drawlist.Phase2D), s, fn)
	}
}

// Raw3D is Raw for the 3D camera, with its depth buffer. fn is called after the
// opaque meshes and before the translucent ones.
func (f *Frame) Raw3D(fn func(Canvas)) {
	if s, order, ok := f.onStage("Raw3D", drawlist.Raw3D, nil); ok {
		f.addHook("Raw3D", order, s, fn)
	}
}

func (f *Frame) addHook(call string, order drawlist.Order, s drawlist.State, fn hook) {
	if fn == nil {
		f.fail(call, errors.New("the function is nil"))
		return
	}
	l := f.list()
	f.command(order, s, len(l.Hooks)).Count++
	l.Hooks = append(l.Hooks, fn)
}
