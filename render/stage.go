package render

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Camera3D is a perspective view of a right-handed world. It looks along its
// −z axis, with y up.
type Camera3D struct {
	Pose      Pose
	FOV       Angle   // from the top of the screen to the bottom; zero: 60°
	Near, Far float32 // the nearest and farthest distances shown; zero: 0.1 and 1000
	// Samples asks for multisampling (MSAA), such as 4. A driver gives what it can.
	Samples int
}

func (c Camera3D) filled() Camera3D {
	c.FOV, c.Near, c.Far = cmp.Or(c.FOV, 60*Degree), cmp.Or(c.Near, 0.1), cmp.Or(c.Far, 1000)
	return c
}

func (c Camera3D) validate() error {
	switch {
	case checkFinite(c.Pose.sum()+c.Near+c.Far) != nil:
		return errNotFinite
	case !(c.FOV > 0 && c.FOV < 180*Degree):
		return fmt.Errorf("Camera3D.FOV is %g radians: use less than 180 * render.Degree", c.FOV)
	case c.Near <= 0 || c.Far <= c.Near:
		return fmt.Errorf("Camera3D.Near is %g and Far is %g: they must be positive, and Near the less", c.Near, c.Far)
	case c.Samples < 0:
		return fmt.Errorf("Camera3D.Samples is %d: it must not be negative", c.Samples)
	case c.view() == mgl32.Mat4{}:
		return errors.New("Camera3D.Pose has a scale of zero")
	}
	return nil
}

// view returns the matrix from the world, with the camera as its origin, to the
// camera's own space. It is zero if there is none.
func (c Camera3D) view() mgl32.Mat4 { return c.Pose.seenFrom(c.Pose.Position(), c.Pose.fine).Inv() }

func (c Camera3D) projection(screen mgl32.Vec2) mgl32.Mat4 {
	c = c.filled()
	aspect := float32(1)
	if screen[0] > 0 && screen[1] > 0 {
		aspect = screen[0] / screen[1]
	}
	return mgl32.Perspective(float32(c.FOV), aspect, c.Near, c.Far)
}

// ToScreen returns where a point of the world is on a screen of the given size,
// as for a label. It reports false if the point is behind the camera.
func (c Camera3D) ToScreen(p mgl32.Vec3, screen mgl32.Vec2) (mgl32.Vec2, bool) {
	fromEye := p.Sub(c.Pose.Position()).Sub(c.Pose.fine)
	clip := c.projection(screen).Mul4x1(c.view().Mul4x1(fromEye.Vec4(1)))
	if clip[3] <= 0 {
		return mgl32.Vec2{}, false
	}
	return mgl32.Vec2{(1 + clip[0]/clip[3]) * screen[0] / 2, (1 - clip[1]/clip[3]) * screen[1] / 2}, true
}

// Ray returns the unit direction, from the camera's position, of what is at p
// on a screen of the given size, as for picking with the mouse.
func (c Camera3D) Ray(p, screen mgl32.Vec2) mgl32.Vec3 {
	lens := c.projection(screen)
	local := mgl32.Vec4{(2*p[0]/screen[0] - 1) / lens[0], (1 - 2*p[1]/screen[1]) / lens[5], -1, 0}
	return c.Pose.Matrix().Mul4x1(local).Vec3().Normalize()
}

// SetCamera3D chooses the camera for the meshes that follow. Each call starts
// with a clear depth buffer, so its meshes cover those of the calls before.
func (f *Frame) SetCamera3D(c Camera3D) {
	if f.failed("SetCamera3D", c.filled().validate()) {
		return
	}
	lens, view := c.projection(f.Size()), c.view()
	stage := drawlist.Stage{Matrix: lens.Mul4(view), Eye: c.Pose.Position(), FineEye: c.Pose.fine, Samples: c.Samples, Moves: c.Pose.moves}
	if c.Pose.moves {
		stage.Rate = stage.Matrix.Mul4(c.Pose.rate).Mul4(view).Mul(-1) // the derivative of an inverse
	}
	l := f.list()
	l.Stages = append(l.Stages, stage)
	f.stage = int32(len(l.Stages))
}

// Light is light from one direction, as the sun's, and from all round. Lighting
// is worked out in linear colour. A part of a colour may be over 1.
type Light struct {
	Direction mgl32.Vec3 // in which it travels; zero: down
	Color     Color
	Ambient   Color
}

// SetLight chooses the light for the meshes that follow. At first it is white,
// from above and in front, with a grey ambient.
func (f *Frame) SetLight(light Light) {
	toward, color, ambient := light.Direction.Mul(-1), light.Color.linear(), light.Ambient.linear()
	if f.failed("SetLight", checkFinite(toward.LenSqr()+color.LenSqr()+ambient.LenSqr())) {
		return
	}
	if toward.LenSqr() == 0 {
		toward = mgl32.Vec3{0, 1, 0}
	}
	l := f.list()
	l.Lights = append(l.Lights, drawlist.Light{Toward: toward.Normalize(), Color: color, Ambient: ambient})
	f.light = int32(len(l.Lights))
}

// Material is how a mesh's surface looks. The zero Material is matt and opaque.
type Material struct {
	Texture  *Texture // nil: white
	Gloss    float32  // 0 to 1: how bright and tight its highlight is
	Unlit    bool     // show its colours as they are
	TwoSided bool     // draw the backs of triangles too
	// Translucent blends by the alpha of the texture, vertices or shader. Without
	// it, what is under half opaque is cut out, and the rest is solid. A tint that
	// is not opaque, or a blend mode other than BlendAlpha, implies it.
	Translucent bool
}

// Mesh draws m at a pose, its colours multiplied by tint, through the camera of
// the last SetCamera3D. Opaque copies of one mesh and material that follow each
// other are drawn as instances, in one GL call. Translucent meshes are drawn
// after the others, farthest first.
func (f *Frame) Mesh(m *Mesh, material Material, pose Pose, tint Color) {
	f.takeMotion()
	texture, err := material.Texture.optional()
	if f.failed("Mesh", cmp.Or(m.usable(), err, checkFinite(pose.sum()+material.Gloss), f.checkStage())) {
		return
	}
	if f.light == 0 {
		f.SetLight(Light{Direction: mgl32.Vec3{-1, -3, -2}, Color: RGB(0xececec), Ambient: RGB(0x707070)})
	}
	l := f.list()
	stage := &l.Stages[f.stage-1]
	matrix := pose.seenFrom(stage.Eye, stage.FineEye)
	s := drawlist.State{Kind: drawlist.Meshes, Mesh: m.data, Texture: texture, Light: f.light - 1}
	s.Surface = drawlist.Surface{
		Gloss: unit(material.Gloss), Shutter: max(f.exposure(), 0), Unlit: material.Unlit, TwoSided: material.TwoSided,
		Translucent: material.Translucent || tint.A < 1 || f.blend != BlendAlpha,
		Mirrored:    matrix.Mat3().Det() < 0,
	}
	cmd := f.command("Mesh", s, f.shader, len(l.Instances))
	if cmd == nil {
		return
	}
	stage.Blurs = stage.Blurs || s.Surface.Shutter > 0 && (stage.Moves || pose.moves)
	cmd.Count++
	if s.Surface.Translucent {
		cmd.Depth = matrix.Col(3).Vec3().Len()
	}
	instance := extend(&l.Instances)
	instance.Color = tint.premultiplied()
	for i := range 3 {
		instance.Model[i] = mgl32.Vec4{matrix[i], matrix[4+i], matrix[8+i], matrix[12+i]}
		instance.Rate[i] = mgl32.Vec4{pose.rate[i], pose.rate[4+i], pose.rate[8+i], pose.rate[12+i]}
	}
}

func (f *Frame) checkStage() error {
	if f.stage == 0 {
		return errors.New("there is no camera: call SetCamera3D first")
	}
	return nil
}
