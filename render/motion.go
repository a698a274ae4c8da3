package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Motion is how something in 2D changes in one step, for motion blur. Take each
// part from [Smooth.Delta]. In 3D a [Pose] knows its own motion.
type Motion struct {
	Move mgl32.Vec2
	Turn Angle   // about a sprite's or a text's position, or a shape's centre
	Grow float32 // the change of size or zoom, as a fraction of it
}

// SetShutter turns motion blur on for what is drawn next. The angle is the part
// of each frame for which the shutter is open: 0, as at first, is no blur,
// 180 * Degree is that of film, and a full turn leaves no gap between frames.
func (f *Frame) SetShutter(a Angle) {
	if !(a >= 0 && a <= fullTurn*1.0001) {
		f.failed("SetShutter", fmt.Errorf("the angle is %g radians: use 0 to 360 * render.Degree", a))
		return
	}
	f.shutter, f.view, f.open = a, 0, nil
}

// Moving gives the motion of the next sprite, shape, triangles, text or 2D camera,
// and returns f so that the call can follow:
//
//	f.Moving(render.Motion{Move: pos.Delta(f)}).Circle(pos.At(f), 8, render.White)
//
// Whatever is drawn without it is still in the world, and is blurred only by
// the camera's motion.
func (f *Frame) Moving(m Motion) *Frame {
	if f.failed("Moving", checkFinite(m.Move[0]+m.Move[1]+float32(m.Turn)+m.Grow)) {
		m = Motion{}
	}
	if f.motion = m; f.blurs(m) {
		f.open = nil
	}
	return f
}

// exposure is how long the shutter is open, in steps. A streak is centred on the
// moment shown, so it is the same whichever way time runs.
func (f *Frame) exposure() float32 { return abs(f.Advance) * float32(f.shutter) * (1 / fullTurn) }

// blurs reports whether a motion is worth recording.
func (f *Frame) blurs(m Motion) bool { return f.exposure() > 0 && m != Motion{} }

// takeMotion ends the effect of Moving, and returns the motion.
func (f *Frame) takeMotion() (m Motion) {
	m, f.motion = f.motion, Motion{}
	return m
}

// swept returns the part of m that happens while the shutter is open.
func (f *Frame) swept(m Motion, pivot mgl32.Vec2) drawlist.Motion {
	t := f.exposure()
	if !(t > 0) {
		return drawlist.Motion{}
	}
	return drawlist.Motion{Pivot: pivot, Move: m.Move.Mul(t), Turn: float32(m.Turn) * t, Grow: m.Grow * t}
}

// flatCommand is command for a 2D call with a motion, which it records once.
func (f *Frame) flatCommand(call string, kind drawlist.Kind, texture *drawlist.Texture, first int, m Motion, pivot mgl32.Vec2) *drawlist.Command {
	cmd := f.command(call, drawlist.State{Kind: kind, Texture: texture, Moving: f.blurs(m)}, f.shader, first)
	if cmd != nil && cmd.Moving {
		*extend(&f.list().Motions) = f.swept(m, pivot)
	}
	return cmd
}
