package render

import (
	"testing"

	"pgregory.net/rapid"
)

func TestWrappedTextFitsItsOwnMeasure(t *testing.T) {
	font := new(Font)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("AVWiloé一-.  \n\t"))).Draw(t, "text")
		size := rapid.Float32Range(1, 100).Draw(t, "size")
		box := TextBox{Size: vec2{size * rapid.Float32Range(1, 20).Draw(t, "width"), 0}}
		_, extent := font.MeasureIn(text, box, size)
		if extent[0] > box.Size[0]*1.001 {
			t.Fatalf("%q is %g wide", text, extent[0])
		}
		if _, again := font.MeasureIn(text, TextBox{Size: extent}, size); again[1] != extent[1] {
			t.Fatalf("%q measures %v, and in a box of that size %v", text, extent, again)
		}
	})
}

func TestBoxWithNoSizeAlignsOnAPoint(t *testing.T) {
	var font *Font
	pos, extent := font.MeasureIn("Game over", TextBox{Pos: vec2{100, 50}, Align: vec2{0.5, 1}}, 20)
	equal(t, "the size", extent, font.Measure("Game over", 20))
	equal(t, "the top left", pos, vec2{100 - extent[0]/2, 50 - extent[1]})
}

func TestUICallsAllocateNothing(t *testing.T) {
	f, label := newFrame(), []byte("a label in a buffer")
	draw := func() {
		restart(f).PushClip(vec2{}, vec2{50, 50})
		f.TextIn(string(label), TextBox{Size: vec2{50, 50}, Align: vec2{0.5, 0.5}}, 12, White)
		f.Triangles(nil, []Vertex{{}, {}, {}}, []uint32{0, 1, 2})
		f.PopClip()
	}
	equal(t, "the allocations", testing.AllocsPerRun(10, draw), 0)
}
