package render

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/timing"
)

type (
	vec2 = mgl32.Vec2
	vec3 = mgl32.Vec3
)

var zAxis = vec3{0, 0, 1}

func frameAt(tick timing.Tick, alpha float32) *Frame {
	return &Frame{Moment: Moment{Tick: tick, Alpha: alpha, Step: time.Second / 60, Advance: 1}}
}

// glide returns a value that goes from one to another in step 2.
func glide[T Value](from, to T) *Smooth[T] {
	var s Smooth[T]
	s.Set(1, from)
	s.Set(2, to)
	return &s
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want, tolerance float32) {
	t.Helper()
	if !(abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func aboutZ(a Angle) mgl32.Quat { return mgl32.QuatRotate(float32(a), zAxis) }

// wantTurn checks that q turns by a about the z axis.
func wantTurn(t *testing.T, what string, q mgl32.Quat, a Angle) {
	t.Helper()
	x := vec3{1, 0, 0}
	near(t, what+": the error", q.Rotate(x).Sub(aboutZ(a).Rotate(x)).Len(), 0, 1e-5)
}

func TestSpawnAndTeleportAreNeverDrawnOnTheWay(t *testing.T) {
	var x Smooth[float32]
	x.Set(7, 500)
	equal(t, "the spawned value", x.At(frameAt(7, 0.5)), 500)
	x.Set(8, 510)
	x.Teleport(8, -500)
	equal(t, "the teleported value", x.At(frameAt(8, 0.5)), -500)
	equal(t, "its extrapolation", x.Ahead(frameAt(8, 0.5)), -500)
	equal(t, "its change", x.Delta(frameAt(8, 0.5)), 0)
	x.Set(9, -490)
	equal(t, "the step after", x.At(frameAt(9, 0.5)), -495)

	var early Smooth[float32]
	early.Set(0, 1)
	early.Set(0, 9)
	equal(t, "a value set twice before any step", early.At(frameAt(0, 0.5)), 9)
}

func TestWrappingKeepsTheSpeed(t *testing.T) {
	const width, speed = 100, 7
	var x Smooth[vec2]
	x.Set(0, vec2{50, 0})
	for tick := timing.Tick(1); tick < 50; tick++ {
		x.Set(tick, x.Get().Add(vec2{speed, 0}))
		if x.Get()[0] >= width {
			x.Shift(vec2{-width, 0})
		}
		for _, alpha := range []float32{0, 0.25, 0.75} {
			unwrapped := 50 + speed*(float64(tick-1)+float64(alpha))
			near(t, "the error", float32(math.Remainder(float64(x.At(frameAt(tick, alpha))[0])-unwrapped, width)), 0, 1e-4)
		}
		equal(t, "the change", x.Delta(frameAt(tick, 0)), vec2{speed, 0})
	}
}

func TestUnwrittenValueRests(t *testing.T) {
	x := glide[float32](0, 10)
	for _, alpha := range []float32{0, 0.5, 0.99} {
		equal(t, "At", x.At(frameAt(3, alpha)), 10)
		equal(t, "Ahead", x.Ahead(frameAt(3, alpha)), 10)
		equal(t, "Delta", x.Delta(frameAt(3, alpha)), 0)
	}
	x.Set(90, 20)
	equal(t, "after a rest", x.At(frameAt(90, 0.5)), 15)
}

func TestValueWrittenTwiceInAStep(t *testing.T) {
	x := glide[float32](0, 1000)
	x.Set(2, 10)
	equal(t, "At", x.At(frameAt(2, 0.4)), 4)
	equal(t, "Get", x.Get(), 10)
}

func TestFollowedTargetStaysPut(t *testing.T) {
	var target, center Smooth[vec2]
	screen := vec2{1280, 720}
	for frame := range 144 {
		tick := timing.Tick(1 + frame*60/144)
		p := vec2{3.7 * float32(tick), 90 * float32(math.Sin(float64(tick)/5))}
		target.Set(tick, p)
		center.Set(tick, p.Add(vec2{40, 0}))
		f := frameAt(tick, float32(frame*60%144)/144)
		seen := Camera{Center: center.At(f)}.ToScreen(target.At(f), screen)
		near(t, "the wobble", seen.Sub(vec2{600, 360}).Len(), 0, 1e-3)
	}
}

func TestTurnsTakeTheShortWay(t *testing.T) {
	f := frameAt(2, 0.5)
	angle := glide(179*Degree, -179*Degree)
	near(t, "the angle", float32(angle.At(f)), math.Pi, 1e-5)
	near(t, "its change", float32(angle.Delta(f)), float32(2*Degree), 1e-5)
	quat := glide(aboutZ(179*Degree), aboutZ(-179*Degree))
	wantTurn(t, "the quaternion", quat.At(f), 180*Degree)
	wantTurn(t, "its change", quat.Delta(f), 2*Degree)
	wantTurn(t, "the transform", glide(Transform{Rotation: aboutZ(179 * Degree)}, Transform{Rotation: aboutZ(-179 * Degree)}).At(f).Rotation, 180*Degree)
	wantTurn(t, "a wide turn", glide(aboutZ(0), aboutZ(160*Degree)).At(frameAt(2, 0.25)), 40*Degree)
}

func TestMotionIsAsFineAfterADay(t *testing.T) {
	const day, turn = 24 * 3600 * 60, 0.05
	var angle Smooth[Angle]
	for tick := range timing.Tick(day + 1) {
		angle.Set(tick, angle.Get()+turn)
	}
	for i := range 10 {
		before, after := frameAt(day, float32(i)/10), frameAt(day, float32(i+1)/10)
		near(t, "a frame's turn", float32(angle.At(after)-angle.At(before)), turn/10, 2e-6)
		near(t, "a frame's nanoseconds", float32(after.Time()-before.Time()), 1e9/600, 3)
	}
	equal(t, "the time before any step", Moment{Alpha: 0.5, Step: time.Second}.Time(), 0)
}

// checkLinear tests a type whose values are made from a number, in proportion.
func checkLinear[T Value](t *testing.T, of func(float32) T) {
	t.Helper()
	s, f := glide(of(0.25), of(0.5)), frameAt(2, 0.5)
	equal(t, "At", s.At(f), of(0.375))
	equal(t, "Ahead", s.Ahead(f), of(0.625))
	s.Shift(s.Delta(f))
	equal(t, "shifted by its own change", s.At(f), of(0.625))
}

func TestEveryType(t *testing.T) {
	checkLinear(t, func(x float32) float32 { return x })
	checkLinear(t, func(x float32) Angle { return Angle(x) })
	checkLinear(t, func(x float32) vec2 { return vec2{x, -x} })
	checkLinear(t, func(x float32) vec3 { return vec3{x, -x, 2 * x} })
	checkLinear(t, func(x float32) Color { return Color{x, x / 2, 0, 1} })
	checkLinear(t, func(x float32) Transform { return Transform{Position: vec3{x, 0, 0}}.filled() })

	f := frameAt(2, 0.5)
	quat := glide(mgl32.Quat{}, aboutZ(2*Degree))
	wantTurn(t, "Ahead", quat.Ahead(f), 3*Degree)
	quat.Shift(aboutZ(90 * Degree))
	wantTurn(t, "shifted", quat.At(f), 91*Degree)
	equal(t, "a Quat never set", new(Smooth[mgl32.Quat]).At(f), mgl32.QuatIdent())

	grown := glide(Transform{}, Transform{Scale: vec3{3, 1, 1}})
	equal(t, "the scale", grown.At(f).Scale, vec3{2, 1, 1})
	equal(t, "its change", grown.Delta(f).Scale, vec3{3, 1, 1})
	equal(t, "a fade to nothing", glide(RGB(0xff0000), Color{}).At(f), Color{1, 0, 0, 0.5})
}

func TestSincos(t *testing.T) {
	for a := Angle(-2000); a < 2000; a += 0.0371 {
		sin, cos := a.sincos()
		wantSin, wantCos := math.Sincos(float64(a))
		if abs(sin-float32(wantSin)) > 5e-7 || abs(cos-float32(wantCos)) > 5e-7 {
			t.Fatalf("sincos(%g) is %g, %g, want %g, %g", a, sin, cos, wantSin, wantCos)
		}
	}
}

func TestColor(t *testing.T) {
	equal(t, "packed", RGB(0xff8000).Fade(0.5).packed(), 0x80004080)
	equal(t, "out of range", Color{2, -1, float32(math.NaN()), 7}.packed(), 0xff0000ff)
	r, g, b, a := Color{1, 0.5, 0, 0.5}.RGBA()
	equal(t, "RGBA", [4]uint32{r, g, b, a}, [4]uint32{0x8000, 0x4000, 0, 0x8000})
}
