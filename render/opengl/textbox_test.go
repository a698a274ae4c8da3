package opengl_test

import (
	"image"
	"testing"

	"github.com/isotick/isotick/render"
)

func TestTextInABoxIsItsLinesAligned(t *testing.T) {
	r := newRig(t, 240, 200)
	r.viewport = render.Screen{}.Fit(image.Pt(120, 100), image.Pt(240, 200))
	const text, size = "Press any key   to go on\n\nnow", 14
	lines := []string{"Press any key", "to go on", "", "now"}
	for _, align := range []vec2{{0, 0}, {0.5, 0.5}, {1, 1}, {1, 0}} {
		box := render.TextBox{Pos: vec2{10, 5}, Size: vec2{96, 90}, Align: align}
		got := r.draw(func(f *render.Frame) { f.TextIn(text, box, size, white) })
		want := r.draw(func(f *render.Frame) {
			for i, line := range lines {
				width, height := f.Font().Measure(line, size).Elem()
				f.Text(line, box.Pos.Add(vec2{align[0] * (96 - width), align[1]*(90-4*height) + float32(i)*height}), size, white)
			}
		})
		if d := got.difference(want); d > 2 {
			t.Errorf("aligned at %v, the pictures differ by %d", align, d)
		}
		pos, extent := r.frame.Font().MeasureIn(text, box, size)
		ink := got.blob().bounds
		near(t, "the left", float64(ink.Min.X)/2, float64(pos[0]), 1.5)
		near(t, "the right", float64(ink.Max.X)/2, float64(pos[0]+extent[0]), 1.5)
		near(t, "the top", float64(ink.Min.Y)/2, float64(pos[1])+2, 2)
		near(t, "the bottom", float64(ink.Max.Y)/2, float64(pos[1]+extent[1])-2, 2)
	}
}
