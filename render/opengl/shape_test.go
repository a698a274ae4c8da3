package opengl_test

import (
	"image"
	"math"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

func TestShapesHaveTheirAreaAndPlace(t *testing.T) {
	r := newRig(t, 96, 96)
	at := vec2{40.3, 50.7}
	corner := at.Sub(vec2{15, 10})
	polygon := func(points ...vec2) func(*render.Frame) {
		for i := range points {
			points[i] = points[i].Add(at)
		}
		return func(f *render.Frame) { f.Polygon(points, white) }
	}
	for _, c := range []struct {
		name string
		draw func(f *render.Frame)
		area float64
	}{
		{"circle", func(f *render.Frame) { f.Circle(at, 20, white) }, math.Pi * 400},
		{"ring", func(f *render.Frame) { f.Ring(at, 20, 3, white) }, math.Pi * (400 - 289)},
		{"hairline ring", func(f *render.Frame) { f.Ring(at, 20, 0.5, white) }, math.Pi * (400 - 19.5*19.5)},
		{"rect", func(f *render.Frame) { f.Rect(corner, vec2{30, 20}, white) }, 600},
		{"rect of negative size", func(f *render.Frame) { f.Rect(at.Add(vec2{15, 10}), vec2{-30, -20}, white) }, 600},
		{"round rect", func(f *render.Frame) { f.RoundRect(corner, vec2{30, 20}, 8, white) }, 600 - 64*(4-math.Pi)},
		{"outline", func(f *render.Frame) { f.Outline(corner, vec2{30, 20}, 0, 2, white) }, 600 - 26*16},
		{"outline wider than its box", func(f *render.Frame) { f.Outline(corner, vec2{30, 20}, 0, 40, white) }, 600},
		{"line", func(f *render.Frame) { f.Line(at.Sub(vec2{15, 20}), at.Add(vec2{15, 20}), 4, white) }, 200 + 4*math.Pi},
		{"hairline", func(f *render.Frame) { f.Line(at.Sub(vec2{15, 20}), at.Add(vec2{15, 20}), 0.25, white) }, 12.5},
		{"line of no length", func(f *render.Frame) { f.Line(at, at, 16, white) }, 64 * math.Pi},
		{"triangle", polygon(vec2{-20, 10}, vec2{0, -20}, vec2{20, 10}), 600},
		{"anticlockwise polygon", polygon(vec2{-20, 0}, vec2{0, 20}, vec2{20, 0}, vec2{0, -20}), 800},
		{"closed polygon", polygon(vec2{-20, 0}, vec2{0, 20}, vec2{20, 0}, vec2{0, -20}, vec2{-20, 0}), 800},
		{"star", polygon(vec2{0, -30}, vec2{10, -10}, vec2{30, 0}, vec2{10, 10}, vec2{0, 30}, vec2{-10, 10}, vec2{-30, 0}, vec2{-10, -10}), 1200},
	} {
		b := r.draw(c.draw).blob()
		near(t, c.name+": the area", b.area, c.area, 0.5+0.01*c.area)
		near(t, c.name+": x", b.x, float64(at[0]), 0.15)
		near(t, c.name+": y", b.y, float64(at[1]), 0.15)
		if b.partial == 0 {
			t.Errorf("%s is not anti-aliased", c.name)
		}
	}
}

func TestRectOnWholePixelsIsCrisp(t *testing.T) {
	b := newRig(t, 32, 32).draw(func(f *render.Frame) { f.Rect(vec2{4, 6}, vec2{10, 5}, white) }).blob()
	if b.bounds != image.Rect(4, 6, 14, 11) || b.partial != 0 {
		t.Errorf("it covers %v, with %d soft pixels", b.bounds, b.partial)
	}
}

func TestTranslucentPolygonHasNoSeams(t *testing.T) {
	p := newRig(t, 64, 64).draw(func(f *render.Frame) {
		f.Polygon([]vec2{{2.2, 3.1}, {61.7, 1.4}, {60.1, 62.6}, {1.3, 60.9}}, white.Fade(0.5))
	})
	for y := 6; y < 58; y++ {
		for x := 6; x < 58; x++ {
			p.want(x, y, grey)
		}
	}
}

func TestSlowStepsAdvanceEvenly(t *testing.T) {
	r := newRig(t, 96, 32)
	var pos render.Smooth[vec2]
	pos.Set(0, vec2{12, 16})
	for frame := range 24 { // 10 Hz steps, 60 Hz frames
		r.moment.Tick, r.moment.Alpha = timing.Tick(1+frame/6), float32(frame%6)/6
		if frame%6 == 0 {
			pos.Set(r.moment.Tick, pos.Get().Add(vec2{7.9, 0}))
		}
		b := r.draw(func(f *render.Frame) { f.Circle(pos.At(f), 8, white) }).blob()
		near(t, "x", b.x, 12+7.9*float64(frame)/6, 0.02)
	}
}

func TestTextFillsItsMeasure(t *testing.T) {
	r := newRig(t, 256, 128)
	mono := must(render.NewFont("mono", gomono.TTF))(t)
	var areas []float64
	for _, font := range []*render.Font{nil, mono} {
		var size vec2
		b := r.draw(func(f *render.Frame) {
			f.SetFont(font)
			size = f.Font().Measure("Éil Жук\nαgH", 32)
			f.Text("Éil Жук\nαgH", vec2{10, 20}, 32, white)
		}).blob()
		near(t, "the left", float64(b.bounds.Min.X), 12, 3)
		near(t, "the top", float64(b.bounds.Min.Y), 21, 3)
		near(t, "the right", float64(b.bounds.Max.X), 9+float64(size[0]), 3)
		near(t, "the bottom", float64(b.bounds.Max.Y), 19+float64(size[1]), 3)
		areas = append(areas, b.area)
	}
	if areas[0] == areas[1] {
		t.Error("the game's font looks like the built-in one")
	}
}

func TestTextMovesWithoutShimmer(t *testing.T) {
	r := newRig(t, 64, 32)
	var first blob
	for i := range 8 {
		x := float32(i) / 8
		b := r.draw(func(f *render.Frame) { f.Text("lll", vec2{10 + x, 8}, 13, white) }).blob()
		if i == 0 {
			first = b
		}
		near(t, "the ink", b.area, first.area, 0.02*first.area)
		near(t, "x", b.x, first.x+float64(x), 0.05)
	}
}

func TestTextIsSharpUnderZoom(t *testing.T) {
	r := newRig(t, 128, 128)
	large := r.draw(func(f *render.Frame) { f.Text("R", vec2{16, 16}, 80, white) })
	zoomed := r.draw(func(f *render.Frame) {
		f.SetCamera(render.Camera{Center: vec2{8, 8}, Zoom: 8})
		f.Text("R", vec2{2, 2}, 10, white)
	})
	if d := large.difference(zoomed); d > 2 || large.blob().solid < 500 {
		t.Errorf("zoomed text differs from large text by %d; %d pixels are solid", d, large.blob().solid)
	}
}
