package opengl_test

import (
	"image"
	"testing"

	"github.com/isotick/isotick/render"
)

func TestCameraAgreesWithToScreen(t *testing.T) {
	r := newRig(t, 96, 64)
	camera := render.Camera{Center: vec2{50000, -300}, Zoom: 2.5, Rotation: 0.7}
	spot := camera.Center.Add(vec2{8, 3})
	var want vec2
	p := r.draw(func(f *render.Frame) {
		f.SetCamera(camera)
		f.Circle(spot, 2, white)
		want = camera.ToScreen(spot, f.Size())
		f.ResetCamera()
		f.Rect(vec2{}, vec2{4, 4}, blue)
	})
	b := p.blob()
	near(t, "x", b.x, float64(want[0]), 0.05)
	near(t, "y", b.y, float64(want[1]), 0.05)
	near(t, "the area", b.area, 78.5, 1)
	p.want(2, 2, blue)
}

func TestLogicalSize(t *testing.T) {
	r := newRig(t, 100, 71)
	framebuffer := image.Pt(100, 71)
	for _, c := range []struct {
		screen render.Screen
		window image.Point
		want   image.Rectangle
	}{
		{render.Screen{Width: 40, Height: 20}, framebuffer, image.Rect(0, 10, 100, 60)},
		{render.Screen{Width: 40, Height: 20, Scaling: render.ScaleInteger}, framebuffer, image.Rect(10, 15, 90, 55)},
		{render.Screen{Width: 40, Height: 20, Scaling: render.ScaleInteger}, image.Pt(50, 36), image.Rect(10, 15, 90, 55)},
		{render.Screen{}, image.Pt(50, 36), image.Rect(0, 0, 100, 71)},
	} {
		r.viewport = c.screen.Fit(c.window, framebuffer)
		for _, fill := range []func(f *render.Frame){
			func(f *render.Frame) { f.Clear(white) },
			func(f *render.Frame) { f.Rect(vec2{-99, -99}, vec2{999, 999}, white) },
		} {
			if got := r.draw(fill).blob().bounds; got != c.want {
				t.Errorf("%+v fills %v, want %v", c.screen, got, c.want)
			}
		}

		// What is drawn at the cursor, and the overlay's mark there, appear under it.
		cursor := vec2{0.3 * float32(c.window.X), 0.6 * float32(c.window.Y)}
		for _, mark := range []func(f *render.Frame){
			func(f *render.Frame) { f.Circle(r.viewport.FromWindow(cursor), 3, white) },
			func(f *render.Frame) { f.BeginOverlay(r.moment); f.Circle(cursor, 3, white) },
		} {
			b := r.draw(mark).blob()
			near(t, "x", b.x, 30, 0.05)
			near(t, "y", b.y, 42.6, 0.05)
		}
	}
}

func TestPixelArtScrollsSmoothly(t *testing.T) {
	r := newRig(t, 128, 32)
	r.viewport = render.Screen{Width: 32, Height: 8, Scaling: render.ScaleInteger}.Fit(image.Pt(128, 32), image.Pt(128, 32))
	tile := render.Sprite{Texture: r.texture(render.TextureOptions{Filter: render.FilterPixelArt}, []render.Color{blue, white, white, blue})}
	ground := r.solid(blue)
	for frame := range 12 {
		x := 0.11 * float32(frame) // under half a pixel a frame
		p := r.draw(func(f *render.Frame) {
			f.SetCamera(render.Camera{Center: vec2{16 + x, 4}})
			for i := range 10 {
				f.Sprite(map[bool]render.Sprite{true: tile, false: ground}[i == 3], vec2{4 * float32(i), 0}, vec2{4, 8}, 0, white)
			}
		})
		b := p.blob()
		near(t, "x", b.x, 4*(14-float64(x)), 0.02)
		if b.bounds.Dx() > 9 {
			t.Errorf("two texels are smeared over %d pixels", b.bounds.Dx())
		}
		for x := range 128 {
			if p.RGBAAt(x, 16).B != 255 {
				t.Errorf("frame %d has a seam at x = %d", frame, x)
			}
		}
	}
}

func TestWindowWithNoPixels(t *testing.T) {
	r := newRig(t, 16, 16)
	whole := r.viewport
	baked := must(render.NewTarget(4, 4, nearest))(t)
	cube, filter := r.mesh(render.Cube()), r.shader("", "vec4 fragment(Fragment f) { return standard(f); }")
	for _, screen := range []render.Screen{{}, {Width: 320, Height: 180, Scaling: render.ScaleInteger}} {
		r.viewport = screen.Fit(image.Point{}, image.Point{})
		check(t, r.render(func(f *render.Frame) {
			f.SetTarget(baked)
			f.Clear(green)
			f.SetTarget(nil)
			f.Text("hidden", vec2{}, 12, white)
			f.SetCamera3D(render.Camera3D{})
			f.Mesh(cube, render.Material{}, render.Pose{}, white)
			f.PostProcess(filter)
		}))
	}
	if _, err := r.renderer.Screenshot(); err == nil {
		t.Error("a screenshot of nothing is not an error")
	}
	check(t, r.renderer.Render(&render.Frame{}))

	r.viewport = whole
	r.draw(func(f *render.Frame) { f.Sprite(render.Sprite{Texture: baked.Texture()}, vec2{}, f.Size(), 0, white) }).want(8, 8, green)
}
