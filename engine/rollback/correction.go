package rollback

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// correctionHalfLife is the game time in which half of a correction is shown.
// Much less looks like a jump, and much more leaves a thing drawn where it is not.
const correctionHalfLife = 40 * time.Millisecond

// A Correction draws one [render.Smooth] value so that a rollback moves it to its
// true place in about a tenth of a second, and not in one frame. It adds no lag
// to a value that was predicted rightly.
//
// Keep one for each thing that a remote player can move, outside the state: in a
// system that only draws, or in a field tagged `state:"-"`. The zero value is
// ready to use.
type Correction[T render.Value] struct {
	// Limit is the distance beyond which a correction is shown at once, so that a
	// thing which has teleported does not glide. Zero means none. It does not
	// apply to a Quat or a Color.
	Limit float32

	drawn     bool
	tick      timing.Tick // of the last frame
	alpha     float32
	value     T   // after that tick, as it was then believed to be
	rollbacks int // how many the session had made
	// offset is what is added to the true value, in the form that Smooth.Shift takes.
	offset render.Smooth[T]
}

// At is [render.Smooth.At], with what is left of the session's corrections. Call
// it in each frame in which the value is drawn. After a gap it starts afresh.
func (c *Correction[T]) At(f *render.Frame, v *render.Smooth[T], s *Session) T {
	steps := int64(f.Tick - c.tick)
	passed := time.Duration((float64(steps) + float64(f.Alpha-c.alpha)) * float64(f.Step))
	scratch := &s.scratch
	if !c.drawn || steps < 0 || passed > 8*correctionHalfLife {
		c.offset = render.Smooth[T]{}
	} else {
		if c.rollbacks != s.rollbacks {
			// The value is taken back to the last frame's tick, along its last
			// step. That is exact unless this frame ran several steps.
			corrected := v.At(at(scratch, f.Tick, float32(1-steps)))
			c.offset.Shift(between(scratch, corrected, c.value))
		}
		var none render.Smooth[T]
		left := float32(math.Exp2(-float64(max(passed, 0)) / float64(correctionHalfLife)))
		c.offset.Teleport(0, blend(scratch, none.Get(), c.offset.Get(), left))
	}
	if c.Limit > 0 && length(c.offset.Get()) > c.Limit {
		c.offset = render.Smooth[T]{}
	}
	c.drawn, c.tick, c.alpha, c.value, c.rollbacks = true, f.Tick, f.Alpha, v.Get(), s.rollbacks
	return shifted(v.At(f), c.offset.Get())
}

// The functions below borrow Smooth's arithmetic, which knows every kind of value.

// at makes a frame show a moment.
func at(f *render.Frame, tick timing.Tick, alpha float32) *render.Frame {
	f.Tick, f.Alpha = tick, alpha
	return f
}

// oneStep returns a value that moves from one place to another in tick 1.
func oneStep[T render.Value](from, to T) (v render.Smooth[T]) {
	v.Teleport(0, from)
	v.Set(1, to)
	return v
}

func blend[T render.Value](scratch *render.Frame, from, to T, share float32) T {
	v := oneStep(from, to)
	return v.At(at(scratch, 1, share))
}

// between returns what shifts one value to another.
func between[T render.Value](scratch *render.Frame, from, to T) T {
	v := oneStep(from, to)
	return v.Delta(at(scratch, 1, 0))
}

func shifted[T render.Value](value, by T) T {
	v := oneStep(value, value)
	v.Shift(by)
	return v.Get()
}

func length[T render.Value](offset T) float32 {
	switch v := any(&offset).(type) {
	case *float32:
		return mgl32.Abs(*v)
	case *render.Angle:
		return mgl32.Abs(float32(*v))
	case *mgl32.Vec2:
		return v.Len()
	case *mgl32.Vec3:
		return v.Len()
	case *render.Transform:
		return v.Position.Len()
	}
	return 0
}
