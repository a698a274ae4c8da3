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
	// fine is the part of the position that a float32 cannot hold. Ten thousand
	// units from the origin, its loss would shake what is near the camera.
	fine  mgl32.Vec3
	rate  mgl32.Mat4 // the change of matrix in a step
	moves bool       // whether rate is not zero
}

// Pose returns the pose of something that does not move relative to its parent.
func (t Transform) Pose() Pose {
	t = t.filled()
	return newPose(t, t, t, 0)
}

// Pose returns the pose of a transform that steps write.
func (f *Frame) Pose(s *Smooth[Transform]) Pose {
	if s.SmoothState.stamp != f.Tick+1 {
		return s.Get().Pose()
	}
	p := newPose(s.At(f), s.SmoothState.from, s.SmoothState.to, 1)
	for i := range 3 {
		from, to := float64(s.SmoothState.from.Position[i]), float64(s.SmoothState.to.Position[i])
		p.setCoordinate(i, from+(to-from)*float64(f.Alpha))
	}
	return p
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
	from = from.mirroredLike(to)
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
	for i := range 3 {
		sum := p.coordinate(i)
		for j := range 3 {
			sum += float64(parent[4*j+i]) * local.coordinate(j)
		}
		world.setCoordinate(i, sum)
	}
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

// coordinate returns one part of the position, as precisely as it is known.
func (p *Pose) coordinate(i int) float64 { return float64(p.matrix[12+i]) + float64(p.fine[i]) }

func (p *Pose) setCoordinate(i int, v float64) {
	p.matrix[12+i] = float32(v)
	p.fine[i] = float32(v - float64(float32(v)))
}

// seenFrom returns the pose's matrix in a world whose origin is another pose's
// position, given with its fine part.
func (p *Pose) seenFrom(origin, fine mgl32.Vec3) mgl32.Mat4 {
	m := p.Matrix()
	for i := range 3 {
		m[12+i] = float32(p.coordinate(i) - (float64(origin[i]) + float64(fine[i])))
	}
	return m
}

// sum adds up the pose's numbers, for checkFinite.
func (p *Pose) sum() (sum float32) {
	for i := range p.matrix {
		sum += p.matrix[i] + p.rate[i]
	}
	return sum
}
