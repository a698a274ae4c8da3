package render

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestFit(t *testing.T) {
	pixelArt := Screen{Width: 320, Height: 180, Scaling: ScaleInteger}
	for _, c := range []struct {
		screen              Screen
		window, framebuffer image.Point
		size                vec2
		area                image.Rectangle
	}{
		{Screen{}, image.Pt(640, 360), image.Pt(1280, 720), vec2{640, 360}, image.Rect(0, 0, 1280, 720)},
		{Screen{Width: 400, Height: 400}, image.Pt(1000, 500), image.Pt(1000, 500), vec2{400, 400}, image.Rect(250, 0, 750, 500)},
		{pixelArt, image.Pt(1000, 700), image.Pt(1000, 700), vec2{320, 180}, image.Rect(20, 80, 980, 620)},
		{pixelArt, image.Pt(600, 400), image.Pt(900, 600), vec2{320, 180}, image.Rect(130, 120, 770, 480)},
		{pixelArt, image.Pt(160, 100), image.Pt(160, 100), vec2{320, 180}, image.Rect(0, 5, 160, 95)},
	} {
		v := c.screen.Fit(c.window, c.framebuffer)
		equal(t, "the size", v.Size(), c.size)
		equal(t, "the area", v.area, c.area)
		toWindow := float32(c.window.X) / float32(c.framebuffer.X)
		near(t, "the top left's error", v.FromWindow(vec(c.area.Min).Mul(toWindow)).Len(), 0, 1e-3)
		near(t, "the bottom right's error", v.FromWindow(vec(c.area.Max).Mul(toWindow)).Sub(c.size).Len(), 0, 1e-3)
	}
	equal(t, "the cursor in no window", pixelArt.Fit(image.Point{}, image.Point{}).FromWindow(vec2{3, 4}), vec2{3, 4})
}

func TestScreenValidate(t *testing.T) {
	for _, good := range []Screen{{}, {Width: 1, Height: MaxTextureSize, Scaling: ScaleInteger}} {
		check(t, good.Validate())
	}
	wantError(t, Screen{Width: -1, Height: 5}.Validate(), "Screen.Width is -1")
	wantError(t, Screen{Width: 5}.Validate(), "Screen.Height is 0")
	wantError(t, Screen{Scaling: ScaleInteger}.Validate(), "needs a Width")
	wantError(t, Screen{Scaling: 9}.Validate(), "Screen.Scaling is 9")
}

func TestCameraConversions(t *testing.T) {
	screen := vec2{200, 100}
	c := Camera{Center: vec2{10, 20}, Zoom: 2, Rotation: 90 * Degree}
	near(t, "ToScreen's error", c.ToScreen(vec2{15, 20}, screen).Sub(vec2{100, 40}).Len(), 0, 1e-4)
	near(t, "ToWorld's error", c.ToWorld(vec2{100, 40}, screen).Sub(vec2{15, 20}).Len(), 0, 1e-4)

	eye, spot := vec3{3, 4, 5}, vec3{-1, 0.5, 1}
	deep := Camera3D{Pose: LookAt(eye, vec3{}, vec3{0, 1, 0}).Pose()}
	middle, _ := deep.ToScreen(vec3{}, screen)
	near(t, "the target's error", middle.Sub(vec2{100, 50}).Len(), 0, 1e-3)
	p, _ := deep.ToScreen(spot, screen)
	near(t, "the ray's error", deep.Ray(p, screen).Sub(spot.Sub(eye).Normalize()).Len(), 0, 1e-5)
	if _, seen := deep.ToScreen(eye.Mul(2), screen); seen {
		t.Error("a point behind the camera is on the screen")
	}
}

func TestLookAtInAnyDirection(t *testing.T) {
	for _, way := range []vec3{{0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0.6, 0, 0.8}} {
		for _, up := range []vec3{{0, 1, 0}, {0, 0, 1}, {}} {
			near(t, "the error", LookAt(vec3{}, way, up).Rotation.Rotate(vec3{0, 0, -1}).Sub(way).Len(), 0, 1e-5)
		}
	}
	equal(t, "looking at itself", LookAt(zAxis, zAxis, zAxis).Rotation, mgl32.QuatIdent())
}

// A pose's rate must be the derivative of its matrix, through any hierarchy.
func TestPoseKnowsItsMotion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() vec3 { return vec3{random.Float32() + 0.5, random.Float32() + 0.5, random.Float32() + 0.5} }
	transform := func() Transform {
		return Transform{vector(), mgl32.QuatRotate(random.Float32(), vector().Normalize()), vector()}
	}
	for range 100 {
		parent, still, child := glide(transform(), transform()), transform(), glide(transform(), transform())
		pose := func(alpha float32) Pose {
			f := frameAt(2, alpha)
			return Pose{}.Child(f.Pose(parent)).Child(still.Pose()).Child(f.Pose(child))
		}
		slope := pose(0.51).Matrix().Sub(pose(0.49).Matrix()).Mul(50)
		for i, rate := range pose(0.5).rate {
			near(t, "the rate", rate, slope[i], 2e-3)
		}
	}

	f := frameAt(2, 0.5)
	f.Advance = 0.25
	near(t, "the speed of a per-frame pose", f.PoseSince(Transform{}, Transform{Position: zAxis}).rate[14], 4, 0)
	f.Advance = 0
	equal(t, "whether it moves in a pause", f.PoseSince(Transform{}, Transform{Position: zAxis}).moves, false)
}

func TestSolidsFaceOutward(t *testing.T) {
	for name, g := range map[string]Geometry{
		"plane": Plane(), "cube": Cube(), "sphere": Sphere(16), "least sphere": Sphere(-1), "cylinder": Cylinder(8), "torus": Torus(0.2, 16),
	} {
		check(t, g.validate())
		for i := 0; i < len(g.Indices); i += 3 {
			a, b, c := g.Indices[i], g.Indices[i+1], g.Indices[i+2]
			front := g.Positions[b].Sub(g.Positions[a]).Cross(g.Positions[c].Sub(g.Positions[a]))
			if front.Dot(g.Normals[a].Add(g.Normals[b]).Add(g.Normals[c])) < -1e-6 {
				t.Fatalf("%s: triangle %d faces against its normals", name, i/3)
			}
		}
	}
}
