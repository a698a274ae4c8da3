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
		f.fail("SetShutter", fmt.Errorf("the angle is %g radians: use 0 to 360 * render.Degree", a))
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
	if !finite(m.Move[0] + m.Move[1] + float32(m.Turn) + m.Grow) {
		f.fail("Moving", errNotFinite)
		m = Motion{}
	}
	f.motion, f.moving = m, f.exposure() > 0 && m != Motion{}
	return f
}

// exposure is how long the shutter is open, in steps. A streak is centred on the
// moment shown, so it is the same whichever way time runs.
func (f *Frame) exposure() float32 { return abs(f.Advance) * float32(f.shutter) * (1 / fullTurn) }

// takeMotion ends the effect of Moving. It returns the motion, and whether
// there is any to record.
func (f *Frame) takeMotion() (Motion, bool) {
	m, moving := f.motion, f.moving
	f.motion, f.moving = Motion{}, false
	return m, moving
}

// swept returns the part of m that happens while the shutter is open.
func (f *Frame) swept(m Motion, pivot mgl32.Vec2) drawlist.Motion {
	t := f.exposure()
	if !(t > 0) {
		return drawlist.Motion{}
	}
	return drawlist.Motion{Pivot: pivot, Move: m.Move.Mul(t), Turn: float32(m.Turn) * t, Grow: m.Grow * t}
}

func (f *Frame) addMotion(m Motion, pivot mgl32.Vec2) {
	l := f.list()
	l.Motions = append(l.Motions, f.swept(m, pivot))
}
