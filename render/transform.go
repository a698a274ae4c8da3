package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Transform places something in 3D, relative to its parent: scaled, then
// rotated, then moved. The zero Transform changes nothing.
type Transform struct {
	Position mgl32.Vec3
	Rotation mgl32.Quat // zero: none
	Scale    mgl32.Vec3 // zero: 1 on each axis
}

// LookAt returns the transform at eye whose −z axis, the way a camera looks,
// points at target, and whose y axis leans toward up.
func LookAt(eye, target, up mgl32.Vec3) Transform {
	back := eye.Sub(target)
	if back.LenSqr() == 0 {
		return Transform{Position: eye}.filled()
	}
	back = back.Normalize()
	right := up.Cross(back)
	if right.LenSqr() < 1e-12 { // looking along up: any roll will do
		right = mgl32.Vec3{back[1], -back[0], 0}
		if right.LenSqr() < 1e-12 {
			right = mgl32.Vec3{1, 0, 0}
		}
	}
	right = right.Normalize()
	axes := mgl32.Mat3FromCols(right, back.Cross(right), back)
	return Transform{Position: eye, Rotation: mgl32.Mat4ToQuat(axes.Mat4())}.filled()
}

func (t Transform) filled() Transform {
	t.Rotation = orIdentity(t.Rotation)
	if t.Scale == (mgl32.Vec3{}) {
		t.Scale = mgl32.Vec3{1, 1, 1}
	}
	return t
}

func (t Transform) mix(to Transform, f float32) Transform {
	return Transform{lerp3(t.Position, to.Position, f), slerp(t.Rotation, to.Rotation, f), lerp3(t.mirroredLike(to).Scale, to.Scale, f)}
}

// mirroredLike returns t with the signs of another's scale. Something that turns
// to face the other way is then mirrored at once, and not squashed on the way.
func (t Transform) mirroredLike(other Transform) Transform {
	for i, s := range other.Scale {
		if s*t.Scale[i] < 0 {
			t.Scale[i] = -t.Scale[i]
		}
	}
	return t
}

func (t Transform) shifted(by Transform) Transform {
	t.Position = t.Position.Add(by.Position)
	t.Rotation = by.Rotation.Mul(t.Rotation)
	for i := range t.Scale {
		t.Scale[i] *= by.Scale[i]
	}
	return t
}

// since is the inverse of shifted.
func (t Transform) since(from Transform) Transform {
	d := Transform{t.Position.Sub(from.Position), turnBetween(from.Rotation, t.Rotation), mgl32.Vec3{1, 1, 1}}
	for i, s := range from.Scale {
		if s != 0 {
			d.Scale[i] = t.Scale[i] / s
		}
	}
	return d
}

func orIdentity(q mgl32.Quat) mgl32.Quat {
	if q == (mgl32.Quat{}) {
		return mgl32.QuatIdent()
	}
	return q
}

// turnBetween returns the shorter rotation that takes from to to.
func turnBetween(from, to mgl32.Quat) mgl32.Quat {
	if from == to {
		return mgl32.QuatIdent()
	}
	d := to.Mul(from.Conjugate()).Normalize()
	if d.W < 0 {
		return d.Scale(-1)
	}
	return d
}

// axisAngle returns a unit rotation as its axis scaled by its angle.
func axisAngle(q mgl32.Quat) mgl32.Vec3 {
	sin := q.V.Len()
	if sin == 0 {
		return mgl32.Vec3{}
	}
	return q.V.Mul(2 * float32(math.Atan2(float64(sin), float64(q.W))) / sin)
}

// slerp turns at an even speed for any t. mgl32.QuatSlerp does not: it changes
// to a straight line for small turns, which is wrong past t = 1.
func slerp(from, to mgl32.Quat, t float32) mgl32.Quat {
	turn := axisAngle(turnBetween(from, to))
	angle := turn.Len()
	if angle == 0 {
		return from.Normalize()
	}
	sin, cos := Angle(angle * t / 2).sincos()
	return mgl32.Quat{W: cos, V: turn.Mul(sin / angle)}.Mul(from).Normalize()
}
