package render

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Scaling is how a [Screen] of a fixed size fills a window.
type Scaling uint8

const (
	// ScaleFit scales as far as fits, keeping the shape, with black bars.
	ScaleFit Scaling = iota
	// ScaleInteger scales by the largest whole number of pixels that fits, for pixel
	// art. In a window too small for that it is ScaleFit.
	ScaleInteger
)

// Screen is the size that a game draws for, in its own units. The zero Screen
// follows the window: a unit is a pixel, or a point on a HiDPI display.
//
// Drawing is always at the window's full resolution, so a small screen still
// scrolls by fractions of a unit.
type Screen struct {
	Width, Height int
	Scaling       Scaling
}

// Validate returns an error that names the field at fault, if there is one.
func (s Screen) Validate() error {
	switch {
	case s.Scaling > ScaleInteger:
		return fmt.Errorf("render: Screen.Scaling is %d: use ScaleFit or ScaleInteger", s.Scaling)
	case s.Width == 0 && s.Height == 0 && s.Scaling == ScaleInteger:
		return fmt.Errorf("render: Screen.Scaling is ScaleInteger, which needs a Width and a Height")
	case s.Width == 0 && s.Height == 0:
		return nil
	case s.Width < 1 || s.Width > MaxTextureSize:
		return fmt.Errorf("render: Screen.Width is %d: use 1 to %d, or 0 with a Height of 0", s.Width, MaxTextureSize)
	case s.Height < 1 || s.Height > MaxTextureSize:
		return fmt.Errorf("render: Screen.Height is %d: use 1 to %d, or 0 with a Width of 0", s.Height, MaxTextureSize)
	}
	return nil
}

// Fit places the screen in a window, given the window's size in its own units
// and its framebuffer's in pixels.
func (s Screen) Fit(window, framebuffer image.Point) Viewport {
	framebuffer = image.Pt(max(framebuffer.X, 0), max(framebuffer.Y, 0))
	if window.X <= 0 || window.Y <= 0 {
		window = framebuffer
	}
	v := Viewport{window: vec(window), size: vec(window), framebuffer: framebuffer, area: image.Rectangle{Max: framebuffer}}
	if s.Width <= 0 || s.Height <= 0 {
		return v
	}
	w, h := float64(s.Width), float64(s.Height)
	scale := min(float64(framebuffer.X)/w, float64(framebuffer.Y)/h)
	if s.Scaling == ScaleInteger && scale >= 1 {
		scale = math.Floor(scale)
	}
	size := image.Pt(int(math.Round(w*scale)), int(math.Round(h*scale)))
	corner := framebuffer.Sub(size).Div(2)
	v.size, v.area = mgl32.Vec2{float32(w), float32(h)}, image.Rectangle{corner, corner.Add(size)}
	return v
}

// Viewport is a [Screen] placed in a window.
type Viewport struct {
	window, size mgl32.Vec2
	framebuffer  image.Point
	area         image.Rectangle // the screen, in the framebuffer's pixels
}

// Size returns the size of the screen in its own units.
func (v Viewport) Size() mgl32.Vec2 { return v.size }

// FromWindow converts a position in the window, such as the cursor's, to screen
// units. A position in the black bars is outside the screen.
func (v Viewport) FromWindow(p mgl32.Vec2) mgl32.Vec2 {
	if v.area.Empty() {
		return p
	}
	pixels, corner, size := vec(v.framebuffer), vec(v.area.Min), vec(v.area.Size())
	for i := range p {
		p[i] = (p[i]*(pixels[i]/v.window[i]) - corner[i]) * (v.size[i] / size[i])
	}
	return p
}

func vec(p image.Point) mgl32.Vec2 { return mgl32.Vec2{float32(p.X), float32(p.Y)} }
