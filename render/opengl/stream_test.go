package opengl

import (
	"reflect"
	"testing"

	"github.com/isotick/isotick/render/internal/drawlist"
)

func TestEachLayoutHasTheSizeOfItsVertex(t *testing.T) {
	for vertex, layout := range map[any][]attribute{
		drawlist.Vertex{}: quadLayout, drawlist.ShapeVertex{}: shapeLayout, drawlist.TriangleVertex{}: triangleLayout,
		drawlist.MeshVertex{}: meshLayout, drawlist.Instance{}: instanceLayout, sweptVertex{}: sweptLayout,
	} {
		var size uintptr
		for _, a := range layout {
			size += uintptr(a.bytes)
		}
		if want := reflect.TypeOf(vertex).Size(); size != want {
			t.Errorf("the layout of %T has %d bytes, want %d", vertex, size, want)
		}
	}
}
