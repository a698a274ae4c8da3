package render

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/timing"
)

// Value is a type that [Smooth] can interpolate. An Angle and a Quat take the
// shorter way round. A Transform whose scale changes sign is mirrored at once.
type Value interface {
	float32 | mgl32.Vec2 | mgl32.Vec3 | Angle | mgl32.Quat | Transform | Color
}

// Smooth is a value that steps write and frames draw between steps.
//
// It remembers the tick of its last write, so it needs no registry and no pass
// to save the previous state: it starts where it is first put, and rests when
// nobody writes it. It holds no pointers, and may be copied. JSON and gob keep
// it whole.
type Smooth[T Value] struct {
	// SmoothState is exported only so that JSON and gob keep the value. Were their
	// methods the Smooth's own, a struct that embeds one would inherit them, and
	// lose its other fields.
	SmoothState smoothState[T] `json:"smooth"`
}

type smoothState[T Value] struct {
	from, to T
	stamp    timing.Tick // the tick of the last write, plus one; 0 before the first
}

// Set gives the value at the end of a step. After several calls in one step,
// frames blend from the step before to the last call's value.
//
// An Angle beyond a full turn has its whole turns removed, so that one that
// grows for ever stays precise.
func (s *Smooth[T]) Set(tick timing.Tick, v T) {
	state := &s.SmoothState
	if state.stamp != tick+1 {
		state.from = state.to
	}
	if _, ok := asVec2(&v); !ok {
		v = canonical(v)
	}
	if state.stamp == 0 || tick == 0 {
		state.from = v
	}
	state.to, state.stamp = v, tick+1
}

// asVec2 is a type assertion that is decided at compile time, for the type that
// every sprite has: no other Value is its size.
func asVec2[T Value](v *T) (*mgl32.Vec2, bool) {
	if unsafe.Sizeof(*v) != unsafe.Sizeof(mgl32.Vec2{}) {
		return nil, false
	}
	return (*mgl32.Vec2)(unsafe.Pointer(v)), true
}

// Get returns the value last set: the one for game logic. Before any is set, it
// is zero, or the identity for a Quat or a Transform.
func (s *Smooth[T]) Get() T {
	state := &s.SmoothState
	if unsafe.Sizeof(state.to) >= unsafe.Sizeof(mgl32.Quat{}) && state.stamp == 0 {
		return canonical(state.to)
	}
	return state.to
}

// Teleport sets the value with no motion: no frame shows it on the way there.
func (s *Smooth[T]) Teleport(tick timing.Tick, v T) {
	state := &s.SmoothState
	v = canonical(v)
	state.from, state.to, state.stamp = v, v, tick+1
}

// Shift moves the value and its past together, so its speed on screen is
// unbroken: for wrapping round an edge, or moving the world's origin. Numbers,
// vectors and positions are added, rotations applied, and scales multiplied.
func (s *Smooth[T]) Shift(by T) {
	state := &s.SmoothState
	state.from, state.to = shifted(state.from, by), shifted(state.to, by)
}

// At returns the value to draw in f. It lags the newest step by up to a step.
func (s *Smooth[T]) At(f *Frame) (v T) {
	if s.SmoothState.stamp != f.Tick+1 {
		return s.Get()
	}
	s.blend(&v, f.Alpha)
	return v
}

// Ahead is At without the lag: it carries the last step's motion on from the
// newest value. It overshoots for up to a step when the motion changes.
func (s *Smooth[T]) Ahead(f *Frame) (v T) {
	if s.SmoothState.stamp != f.Tick+1 {
		return s.Get()
	}
	s.blend(&v, 1+f.Alpha)
	return v
}

// Delta returns the change over the step that f shows, in the form that Shift
// takes. A value that rests or has just teleported has not changed. See [Motion].
func (s *Smooth[T]) Delta(f *Frame) T {
	state := &s.SmoothState
	if state.stamp != f.Tick+1 {
		var none T
		return canonical(none)
	}
	return difference(state.from, state.to)
}

// blend sets v to the value a fraction t of the way through its last step.
func (s *Smooth[T]) blend(v *T, t float32) {
	state := &s.SmoothState
	if p, ok := asVec2(v); ok {
		from, _ := asVec2(&state.from)
		to, _ := asVec2(&state.to)
		p[0], p[1] = lerp(from[0], to[0], t), lerp(from[1], to[1], t)
		return
	}
	switch p := any(v).(type) {
	case *Angle:
		from := as[Angle](state.from)
		*p = from + (as[Angle](state.to)-from).shortest()*Angle(t)
	case *float32:
		*p = lerp(as[float32](state.from), as[float32](state.to), t)
	case *mgl32.Vec3:
		*p = lerp3(as[mgl32.Vec3](state.from), as[mgl32.Vec3](state.to), t)
	case *mgl32.Quat:
		*p = slerp(as[mgl32.Quat](state.from), as[mgl32.Quat](state.to), t)
	case *Transform:
		*p = as[Transform](state.from).mix(as[Transform](state.to), t)
	case *Color:
		*p = as[Color](state.from).Mix(as[Color](state.to), t)
	}
}

// canonical fills in the parts of v for which zero stands for the identity, and
// takes whole turns off an angle.
func canonical[T Value](v T) T {
	switch p := any(&v).(type) {
	case *Angle:
		if *p > fullTurn || *p < -fullTurn {
			*p = p.reduced()
		}
	case *mgl32.Quat:
		*p = orIdentity(*p)
	case *Transform:
		*p = p.filled()
	}
	return v
}

// as returns v as the type that a type switch has shown it to be.
func as[U, T Value](v T) U { return *any(&v).(*U) }

func shifted[T Value](v, by T) T {
	switch p := any(&v).(type) {
	case *mgl32.Quat:
		*p = orIdentity(as[mgl32.Quat](by)).Mul(orIdentity(*p))
	case *Transform:
		*p = p.filled().shifted(as[Transform](by).filled())
	default:
		for i, x := range numbers(&by) {
			numbers(&v)[i] += x
		}
	}
	return v
}

func difference[T Value](from, to T) T {
	switch p := any(&to).(type) {
	case *Angle:
		*p = (*p - as[Angle](from)).shortest()
	case *mgl32.Quat:
		*p = turnBetween(as[mgl32.Quat](from), *p)
	case *Transform:
		*p = p.since(as[Transform](from))
	default:
		for i, x := range numbers(&from) {
			numbers(&to)[i] -= x
		}
	}
	return to
}

func lerp(a, b, t float32) float32 { return a + (b-a)*t }

func lerp3(a, b mgl32.Vec3, t float32) mgl32.Vec3 {
	return mgl32.Vec3{lerp(a[0], b[0], t), lerp(a[1], b[1], t), lerp(a[2], b[2], t)}
}
