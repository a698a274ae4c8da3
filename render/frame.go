package render

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Renderer shows frames. Package opengl has the one for a window.
type Renderer interface {
	// Render draws f. It may be given the same frame again.
	Render(f *Frame) error
}

type holder = drawlist.Holder

// Frame records what is drawn, for a [Renderer] to show. The zero Frame is
// ready to use, and one that is reused stops allocating. It must not be copied,
// or used from two goroutines at once.
//
// Positions are in screen units, from the top left with y down, until a camera
// is set. What the Set methods set lasts until it is set again or the scene
// ends. A bad call draws nothing, and is reported by [Frame.Err].
type Frame struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	Moment
	// Warn, if set, is told of what was drawn less well than it might be, such as a
	// character that no font has. The loop sets it.
	Warn func(error)
	holder

	pen
	viewport   Viewport
	scene      int32
	targets    int32 // the passes into targets so far
	overlay    bool
	rehearsing bool
	clips      []pushedClip // outermost first
	bad        BadCall      // the first that has not been taken
	builtin    Font
}

// pen is the state that a scene starts afresh. It is small, so that an empty frame is cheap.
type pen struct {
	layer  int
	font   *Font
	shader *Shader
	target *Target
	// open is the texture of the last command, if more sprites can join it
	// without a look at the state.
	open *Texture

	shutter      Angle
	camera       Camera // its Zoom is 0 while there is none
	cameraMotion Motion
	motion       Motion // of the next call
	moving       bool   // whether motion is worth recording
	blend        Blend

	// The list's entries for this state, as an index plus one: each is made
	// by the first call to need it.
	view, stage, light, clip int32
	uniforms                 snapshot
}

func (f *Frame) list() *drawlist.List { return drawlist.In(&f.holder) }

// Begin empties the frame. It is for the loop to call, as are BeginScene and
// BeginOverlay.
func (f *Frame) Begin(v Viewport) {
	l := f.list()
	l.Reset()
	l.Framebuffer, l.Screen, f.viewport = v.framebuffer, v.area, v
	f.scene, f.targets, f.bad.Err, f.rehearsing = 0, 0, nil, false
	f.resetPen()
}

// BeginScene starts a scene, which is drawn over those before it, and undoes
// every Set call and PushClip.
func (f *Frame) BeginScene(m Moment) {
	f.Moment = m
	f.scene++
	f.resetPen()
}

func (f *Frame) resetPen() {
	f.pen = pen{}
	f.clips = f.clips[:0]
	f.overlay = false
}

// BeginOverlay starts a scene that covers the whole window, in the window's
// units, over every other scene and its post-processing.
func (f *Frame) BeginOverlay(m Moment) {
	f.BeginScene(m)
	f.overlay = true
}

// A BadCall is a call of a Frame's method that was skipped, such as one with a NaN
// for a position, a freed resource, or a region outside its texture. The loop warns
// of it once and plays on, but package enginetest fails the test.
type BadCall struct {
	Method string
	Err    error
}

func (b BadCall) Error() string { return fmt.Sprintf("render: Frame.%s: %v", b.Method, b.Err) }

func (b BadCall) Unwrap() error { return b.Err }

// Err returns the first [BadCall] since Begin or TakeBadCall, or nil.
func (f *Frame) Err() error {
	if f.bad.Err == nil {
		return nil
	}
	return f.bad
}

// TakeBadCall returns what Err would, if there is any, and forgets it. It is for the
// loop to call after each Draw hook.
func (f *Frame) TakeBadCall() (call BadCall, found bool) {
	if f.bad.Err != nil {
		call, f.bad = f.bad, BadCall{}
	}
	return call, call.Err != nil
}

func (f *Frame) fail(call string, err error) {
	if f.bad.Err == nil {
		f.bad = BadCall{call, err}
	}
}

// Size returns the size of the screen in its units, or of the target that is set.
func (f *Frame) Size() mgl32.Vec2 {
	size, _ := f.canvas()
	return size
}

// canvas returns the size of what is being drawn on, in its units and in pixels.
func (f *Frame) canvas() (units, pixels mgl32.Vec2) {
	switch {
	case f.target != nil:
		size := vec(f.target.texture.size)
		return size, size
	case f.overlay:
		return f.viewport.window, vec(f.viewport.framebuffer)
	}
	return f.viewport.size, vec(f.viewport.area.Size())
}

// SetLayer chooses the layer for 2D drawing, 0 at first. Higher layers cover
// lower ones; within a layer, later calls cover earlier ones. Meshes lie between
// layers −1 and 0.
func (f *Frame) SetLayer(layer int) {
	if layer != f.layer {
		f.layer, f.open = layer, nil
	}
}

// Blend is how what is drawn combines with what lies beneath.
type Blend uint8

// The blend modes.
const (
	BlendAlpha    Blend = iota // covers it, as far as alpha says
	BlendAdd                   // adds light
	BlendMultiply              // darkens
	BlendScreen                // lightens, never past white
	BlendReplace               // overwrites it, alpha included
)

// SetBlend chooses the blend mode, BlendAlpha at first.
func (f *Frame) SetBlend(b Blend) {
	if b >= Blend(drawlist.Blends) {
		f.fail("SetBlend", fmt.Errorf("there is no blend mode %d", b))
	} else if b != f.blend {
		f.blend, f.open = b, nil
	}
}

// Clear fills the screen, or the target that is set, with c, as far as the clip
// allows. The fill lies beneath every layer of this scene, and hides the scenes
// before it. The screen starts each frame black.
func (f *Frame) Clear(c Color) {
	if f.target != nil && f.targetData() == nil {
		f.fail("Clear", f.target.texture.usable())
		return
	}
	l := f.list()
	order := f.order(drawlist.PhaseClear)
	order.Layer = math.MinInt
	l.Commands = append(l.Commands, drawlist.Command{
		Order: order,
		State: drawlist.State{Kind: drawlist.Clear, Target: f.targetData(), Clip: f.clip, Rehearsed: f.rehearsing},
		Color: c.premultiplied(),
	})
	f.open = nil
}

func (f *Frame) order(phase drawlist.Phase) drawlist.Order {
	o := drawlist.Order{Pass: drawlist.ScreenPass, Scene: f.scene, Layer: f.layer, Phase: phase}
	if f.target != nil {
		o.Pass = f.targets - 1
	} else if f.overlay {
		o.Pass = drawlist.OverlayPass
	}
	return o
}

// state returns the state for a command that uses texture, which may be nil.
// It reports false, having failed the call, if something in it cannot be used.
func (f *Frame) state(call string, kind drawlist.Kind, texture *drawlist.Texture) (drawlist.State, bool) {
	s := drawlist.State{Kind: kind, Texture: texture, Target: f.targetData(), Blend: drawlist.Blend(f.blend), View: f.viewIndex(), Clip: f.clip, Rehearsed: f.rehearsing}
	var err error
	switch {
	case f.target != nil && s.Target == nil:
		err = f.target.texture.usable()
	case texture != nil && texture == s.Target:
		err = errFeedback(texture)
	case f.shader != nil:
		s.Shader = f.shader.data
		s.Uniforms, err = f.snapshot(f.shader)
	}
	if err != nil {
		f.fail(call, err)
	}
	return s, err == nil
}

// command returns the command to which the element at index first belongs: the
// last one, if it has the same state and order, or else a new and empty one.
func (f *Frame) command(order drawlist.Order, s drawlist.State, first int) *drawlist.Command {
	l := f.list()
	f.open = nil
	if n := len(l.Commands); n > 0 {
		if last := &l.Commands[n-1]; last.State == s && last.Order == order && s.Joins() && !s.Surface.Translucent {
			return last
		}
	}
	l.Commands = append(l.Commands, drawlist.Command{
		Order: order, State: s, Range: drawlist.Range{First: int32(first)}, Motion: int32(len(l.Motions)),
	})
	return &l.Commands[len(l.Commands)-1]
}

// extend adds an element to a slice, for the caller to fill in whole.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n < cap(*s) {
		*s = (*s)[:n+1]
	} else {
		var zero T
		*s = append(*s, zero)
	}
	return &(*s)[n]
}
