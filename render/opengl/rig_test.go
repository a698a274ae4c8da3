package opengl_test

import (
	"image"
	"image/color"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/platform/desktop/desktoptest"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
)

type (
	vec2 = mgl32.Vec2
	vec3 = mgl32.Vec3
)

var (
	red   = render.RGB(0xff0000)
	green = render.RGB(0x00ff00)
	blue  = render.RGB(0x0000ff)
	grey  = render.RGB(0x808080)
	white = render.White
	black = render.Black
)

// rig is a hidden window whose renderer draws off screen, and fails on any GL error or warning.
type rig struct {
	*testing.T
	renderer *opengl.Renderer
	frame    render.Frame
	viewport render.Viewport
	moment   render.Moment
}

func newRig(t *testing.T, width, height int) *rig {
	t.Helper()
	return newRigWith(t, width, height, true)
}

func newRigWith(t *testing.T, width, height int, invisible bool) *rig {
	t.Helper()
	desktoptest.Require(t)
	t.Setenv("ISOTICK_GL_DEBUG", "1")
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	window, err := desktop.Open(platform.Config{Width: width, Height: height, Invisible: invisible})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(t, window.Close()) })
	size := image.Pt(width, height)
	r := &rig{
		T: t, renderer: must(opengl.New())(t), viewport: render.Screen{}.Fit(size, size),
		moment: render.Moment{Tick: 2, Alpha: 0.5, Step: time.Second / 50, Advance: 1},
	}
	r.renderer.SetOffscreen(true)
	t.Cleanup(r.renderer.Close)
	return r
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return v
	}
}

// render draws a frame of one scene, and returns the renderer's error.
func (r *rig) render(draw func(f *render.Frame)) error {
	r.frame.Begin(r.viewport)
	r.frame.BeginScene(r.moment)
	draw(&r.frame)
	if err := r.frame.Err(); err != nil {
		r.Fatal(err)
	}
	return r.renderer.Render(&r.frame)
}

func (r *rig) draw(draw func(f *render.Frame)) picture {
	r.Helper()
	check(r, r.render(draw))
	return r.picture()
}

func (r *rig) picture() picture {
	r.Helper()
	return picture{must(r.renderer.Screenshot())(r), r.T}
}

// texture makes a texture from rows of colours.
func (r *rig) texture(opts render.TextureOptions, rows ...[]render.Color) *render.Texture {
	img := image.NewRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, c := range row {
			img.Set(x, y, c)
		}
	}
	return must(render.NewTexture(img, opts))(r)
}

// quarters is red and green over blue and white.
func (r *rig) quarters(opts render.TextureOptions) *render.Texture {
	return r.texture(opts, []render.Color{red, green}, []render.Color{blue, white})
}

func (r *rig) solid(c render.Color) render.Sprite {
	return render.Sprite{Texture: r.texture(render.TextureOptions{}, []render.Color{c})}
}

func (r *rig) mesh(g render.Geometry) *render.Mesh { return must(render.NewMesh("test", g))(r) }

func (r *rig) shader(vertex, fragment string) *render.Shader {
	return must(render.NewShader("test", vertex, fragment))(r)
}

// picture is what was read back from GL.
type picture struct {
	*image.RGBA
	t *testing.T
}

func (p picture) want(x, y int, c render.Color) {
	p.t.Helper()
	got, want := p.RGBAAt(x, y), color.RGBAModel.Convert(c).(color.RGBA)
	if max(apart(got.R, want.R), apart(got.G, want.G), apart(got.B, want.B)) > 2 {
		p.t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

// wantQuarters checks the four quarters of an area, in reading order.
func (p picture) wantQuarters(area image.Rectangle, colors ...render.Color) {
	p.t.Helper()
	for i, c := range colors {
		p.want(area.Min.X+area.Dx()*(1+2*(i%2))/4, area.Min.Y+area.Dy()*(1+2*(i/2))/4, c)
	}
}

func apart(a, b uint8) int { return int(max(a, b) - min(a, b)) }

// blob describes the red in a picture as a distribution.
type blob struct {
	area           float64 // in whole pixels
	x, y           float64 // its centroid
	varX, varY     float64
	bounds         image.Rectangle
	partial, solid int // numbers of pixels
}

func (p picture) blob() blob {
	var b blob
	for y := range p.Rect.Dy() {
		for x := range p.Rect.Dx() {
			v := float64(p.RGBAAt(x, y).R) / 255
			if v == 0 {
				continue
			}
			cx, cy := float64(x)+0.5, float64(y)+0.5
			b.area, b.x, b.y, b.varX, b.varY = b.area+v, b.x+v*cx, b.y+v*cy, b.varX+v*cx*cx, b.varY+v*cy*cy
			b.bounds = b.bounds.Union(image.Rect(x, y, x+1, y+1))
			if v < 1 {
				b.partial++
			} else {
				b.solid++
			}
		}
	}
	b.x, b.y = b.x/b.area, b.y/b.area
	b.varX, b.varY = b.varX/b.area-b.x*b.x, b.varY/b.area-b.y*b.y
	return b
}

// difference returns the largest difference of any part of any pixel.
func (p picture) difference(q picture) int {
	worst := 0
	for i := range p.Pix {
		worst = max(worst, apart(p.Pix[i], q.Pix[i]))
	}
	return worst
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.3f, want %.3f ± %g", what, got, want, tolerance)
	}
}
