package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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
	target *Texture // of the Target that is set
	// open is the texture of the last command, if more sprites can join it
	// without a look at the state.
	open *Texture

	shutter      Angle
	camera       Camera // its Zoom is 0 while there is none
	cameraMotion Motion
	motion       Motion // of the next call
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

// Size returns the size of the screen in its units, or of the target that is set.
func (f *Frame) Size() mgl32.Vec2 {
	size, _ := f.canvas()
	return size
}

// canvas returns the size of what is being drawn on, in its units and in pixels.
func (f *Frame) canvas() (units, pixels mgl32.Vec2) {
	switch {
	case f.target != nil:
		size := vec(f.target.size)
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
		f.failed("SetBlend", fmt.Errorf("there is no blend mode %d", b))
	} else if b != f.blend {
		f.blend, f.open = b, nil
	}
}

// Clear fills the screen, or the target that is set, with c, as far as the clip
// allows. The fill lies beneath every layer of this scene, and hides the scenes
// before it. The screen starts each frame black.
func (f *Frame) Clear(c Color) {
	if cmd := f.command("Clear", drawlist.State{Kind: drawlist.Clear}, nil, 0); cmd != nil {
		cmd.Layer, cmd.Color = math.MinInt, c.premultiplied()
	}
}

// command completes a call's state from the pen, and returns the command to which
// the element at index first belongs: the last one, if it has the same state and
// order, or else a new and empty one. If the target or the shader cannot be used,
// it fails the call and returns nil.
func (f *Frame) command(call string, s drawlist.State, shader *Shader, first int) *drawlist.Command {
	l, order := f.list(), drawlist.Order{Pass: drawlist.ScreenPass, Scene: f.scene, Layer: f.layer}
	f.currentView()
	if s.Kind.OnStage() {
		order.Layer, s.Stage = 0, f.stage-1
	}
	if f.target != nil {
		if f.failed(call, cmp.Or(f.target.usable(), f.checkFeedback(s.Texture))) {
			return nil
		}
		order.Pass, s.Target = f.targets-1, f.target.data
	} else if f.overlay {
		order.Pass = drawlist.OverlayPass
	}
	if shader != nil {
		if f.failed(call, f.takeSnapshot(shader)) {
			return nil
		}
		s.Shader, s.Uniforms = shader.data, f.uniforms.at
	}
	s.Blend, s.View, s.Clip, s.Rehearsed = drawlist.Blend(f.blend), f.view-1, f.clip, f.rehearsing
	f.open = nil
	if n := len(l.Commands); n > 0 {
		if last := &l.Commands[n-1]; last.State == s && last.Order == order && s.Joins() && !s.Surface.Translucent {
			return last
		}
	}
	cmd := extend(&l.Commands)
	*cmd = drawlist.Command{Order: order, State: s, Range: drawlist.Range{First: int32(first)}, Motion: int32(len(l.Motions))}
	return cmd
}

// extend adds an element to a slice, for the caller to fill in whole.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = slices.Grow(*s, 1)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}
