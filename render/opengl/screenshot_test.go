package opengl_test

import (
	"image"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
)

func TestOffscreenPictureHasAnySize(t *testing.T) {
	r := newRig(t, 8, 8)
	sprite := render.Sprite{Texture: r.quarters(nearest)}
	var framebuffer int32
	draw := func(f *render.Frame) {
		f.Sprite(sprite, vec2{}, f.Size(), 0, white)
		f.Raw(func(render.Canvas) { gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &framebuffer) })
	}
	for _, size := range []image.Point{{3841, 30}, {4, 4}, {30, 2161}} {
		r.viewport = render.Screen{}.Fit(size, size)
		p := r.draw(draw)
		p.wantQuarters(image.Rectangle{Max: size}, red, green, blue, white)
		if p.Rect.Size() != size || framebuffer == 0 {
			t.Errorf("a picture of %v is %v, from framebuffer %d", size, p.Rect.Size(), framebuffer)
		}
	}

	huge := image.Pt(1<<20, 2)
	r.viewport = render.Screen{}.Fit(huge, huge)
	if err := r.render(draw); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a picture of %v gave %v", huge, err)
	}
	if _, err := r.renderer.Screenshot(); err == nil {
		t.Error("there is a screenshot of a frame that was not drawn")
	}
}

func TestWindowShowsWhatOffscreenDoes(t *testing.T) {
	r := newRigWith(t, 48, 32, false)
	r.viewport = render.Screen{Width: 16, Height: 16}.Fit(image.Pt(48, 32), image.Pt(48, 32))
	l, inverted := r.loadLevel(), r.shader("", invert)
	draw := func(f *render.Frame) {
		l.draw(f)
		f.Raw(leaveMess)
		f.PushClip(vec2{2, 2}, vec2{9, 5})
		f.PostProcess(inverted)
	}
	want := r.draw(draw)
	r.renderer.SetOffscreen(false)
	if d := r.draw(draw).difference(want); d != 0 || want.blob().area < 100 {
		t.Errorf("the pictures differ by %d", d)
	}
}

func TestAHookThatGoesBackToFramebufferZeroIsInTheScreenshot(t *testing.T) {
	r := newRigWith(t, 16, 16, false)
	for frame := range 2 {
		p := r.draw(func(f *render.Frame) {
			f.Raw(func(render.Canvas) {
				gl.BindFramebuffer(gl.FRAMEBUFFER, 0) // as after drawing into one of its own
				gl.ClearColor(1, 0, 0, 1)
				gl.Clear(gl.COLOR_BUFFER_BIT)
			})
			f.Rect(vec2{}, vec2{8, 16}, white)
		})
		if left, right := p.RGBAAt(2, 2), p.RGBAAt(12, 2); left.G != 255 || right.R != 255 || right.G != 0 {
			t.Errorf("frame %d is %v on the left and %v on the right, want white and red", frame, left, right)
		}
	}
}
