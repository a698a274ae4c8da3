package render

import "github.com/go-gl/mathgl/mgl32"

// Pose is where something is in 3D in this frame, and how it is moving there,
// which motion blur uses. The zero Pose is at the origin, and still.
//
// Interpolate each part of a hierarchy by itself and combine the poses with
// [Pose.Child]: a moon then follows its arc, where interpolating its place in
// the world would cut the corner.
type Pose struct {
	matrix mgl32.Mat4 // zero: the identity
	rate   mgl32.Mat4 // the change of matrix in a step
	moves  bool       // whether rate is not zero
}

// Pose returns the pose of something that does not move relative to its parent.
func (t Transform) Pose() Pose {
	t = t.filled()
	return newPose(t, t, t, 0)
}

// Pose returns the pose of a transform that steps write.
func (f *Frame) Pose(s *Smooth[Transform]) Pose {
	if s.stamp != f.Tick+1 {
		return s.Get().Pose()
	}
	return newPose(s.At(f), s.from, s.to, 1)
}

// PoseSince returns the pose of a transform that changes each frame rather than
// each step, such as a camera turned by the mouse, given the last frame's too.
func (f *Frame) PoseSince(last, now Transform) Pose {
	if !(abs(f.Advance) > 0) {
		return now.Pose()
	}
	return newPose(now.filled(), last.filled(), now.filled(), 1/f.Advance)
}

// newPose returns the pose at t of something that goes from one transform to
// another the given number of times a step.
func newPose(t, from, to Transform, perStep float32) Pose {
	p := Pose{moves: from != to}
	axes := t.Rotation.Normalize().Mat4()
	var spin mgl32.Vec3
	if p.moves {
		spin = axisAngle(turnBetween(from.Rotation, to.Rotation))
		p.rate.SetCol(3, to.Position.Sub(from.Position).Mul(perStep).Vec4(0))
	}
	for i := range 3 {
		axis := mgl32.Vec3(axes[4*i:])
		scaled := axis.Mul(t.Scale[i])
		copy(p.matrix[4*i:], scaled[:])
		if p.moves {
			rate := spin.Cross(scaled).Add(axis.Mul(to.Scale[i] - from.Scale[i])).Mul(perStep)
			copy(p.rate[4*i:], rate[:])
		}
	}
	p.matrix.SetCol(3, t.Position.Vec4(1))
	return p
}

// Child returns the pose in the world of something whose pose relative to p is local.
func (p Pose) Child(local Pose) Pose {
	parent, child := p.Matrix(), local.Matrix()
	world := Pose{matrix: parent.Mul4(child), moves: p.moves || local.moves}
	if p.moves {
		world.rate = p.rate.Mul4(child)
	}
	if local.moves {
		world.rate = world.rate.Add(parent.Mul4(local.rate))
	}
	return world
}

// Matrix returns the matrix from the pose's own space to its parent's.
func (p Pose) Matrix() mgl32.Mat4 {
	if p.matrix[15] == 0 {
		return mgl32.Ident4()
	}
	return p.matrix
}

// Position returns where the pose's origin is.
func (p Pose) Position() mgl32.Vec3 { return mgl32.Vec3(p.matrix[12:]) }

func (p *Pose) finite() bool {
	var sum float32
	for i := range p.matrix {
		sum += p.matrix[i] + p.rate[i]
	}
	return finite(sum)
}
