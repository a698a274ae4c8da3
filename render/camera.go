package render

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Camera is a view of a 2D world. Build it each frame from [Smooth] values, and
// what it follows stays still on the screen.
type Camera struct {
	Center   mgl32.Vec2 // the point of the world in the middle of the screen
	Zoom     float32    // screen units to a world unit; zero: 1
	Rotation Angle      // of the camera: the world seems to turn the other way
}

func (c Camera) zoom() float32 { return cmp.Or(c.Zoom, 1) }

// ToWorld returns the point of the world that is at p on a screen of the given size.
//
// In a step, make the camera from [Smooth.Get]. One that Draw made differs with
// the frame rate, so a step that aims through it does not replay.
func (c Camera) ToWorld(p, screen mgl32.Vec2) mgl32.Vec2 {
	return c.Center.Add(rotated(p.Sub(screen.Mul(0.5)), c.Rotation).Mul(1 / c.zoom()))
}

// ToScreen is the inverse of ToWorld.
func (c Camera) ToScreen(p, screen mgl32.Vec2) mgl32.Vec2 {
	return screen.Mul(0.5).Add(rotated(p.Sub(c.Center), -c.Rotation).Mul(c.zoom()))
}

func rotated(p mgl32.Vec2, a Angle) mgl32.Vec2 {
	sin, cos := a.sincos()
	return mgl32.Vec2{p[0]*cos - p[1]*sin, p[0]*sin + p[1]*cos}
}

// SetCamera makes 2D positions and sizes those of the world that c looks at.
func (f *Frame) SetCamera(c Camera) {
	motion, err := f.takeMotion(), checkFinite(c.Center[0]+c.Center[1]+c.Zoom+float32(c.Rotation))
	if err == nil && c.Zoom < 0 {
		err = fmt.Errorf("Camera.Zoom is %g: it must be positive", c.Zoom)
	}
	if !f.failed("SetCamera", err) {
		c.Zoom = c.zoom()
		f.camera, f.cameraMotion, f.view, f.open = c, motion, 0, nil
	}
}

// ResetCamera goes back to screen units, as for a score drawn over the world.
func (f *Frame) ResetCamera() {
	f.camera, f.view, f.open = Camera{}, 0, nil
}

// currentView returns the list's entry for the 2D view, which it adds if need be.
func (f *Frame) currentView() *drawlist.View {
	if f.view == 0 {
		f.addView()
	}
	return &f.list().Views[f.view-1]
}

func (f *Frame) addView() {
	units, pixels := f.canvas()
	v := drawlist.View{Size: units, Pixels: pixels, Center: units.Mul(0.5), Zoom: 1, Pixel: 1, Time: f.Time(), RehearsesBlur: f.rehearsing && f.shutter > 0}
	if f.camera.Zoom != 0 {
		v.Center, v.Zoom, v.Rotation = f.camera.Center, f.camera.Zoom, float32(f.camera.Rotation)
		v.Motion = f.swept(f.cameraMotion, v.Center)
	}
	if pixels[0] > 0 {
		v.Pixel = units[0] / pixels[0] / v.Zoom
	}
	l := f.list()
	l.Views = append(l.Views, v)
	f.view = int32(len(l.Views))
}
