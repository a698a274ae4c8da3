// Package drawlist is what a render.Frame records and a back end plays: flat
// arrays of vertices, commands that name ranges of them, and the resources
// that the commands use.
package drawlist

import (
	"image"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

// List is one frame's drawing. Its arrays are reused from frame to frame.
type List struct {
	Framebuffer image.Point     // in pixels
	Screen      image.Rectangle // the game's part of it, from the top left

	Commands  []Command // in the order of the calls
	Quads     []Quad
	Shapes    []Shape
	Triangles []Triangle
	Motions   []Motion
	Clips     []Clip
	Views     []View
	Stages    []Stage
	Lights    []Light
	Instances []Instance
	Uniforms  []Uniform
	Values    []float32
	Hooks     []Hook

	Delays Delays
}

// Delays is render.Delays. Both recording and playing a list add to it.
type Delays struct{ Glyphs, Compile, Upload time.Duration }

// Reset empties the list and lets go of the resources that it named.
func (l *List) Reset() {
	l.Delays = Delays{}
	if len(l.Commands)|len(l.Views)|len(l.Clips)|len(l.Stages)|len(l.Lights) == 0 {
		return // Whatever else a list holds comes with one of these.
	}
	clear(l.Commands)
	clear(l.Uniforms)
	clear(l.Hooks)
	l.Commands, l.Quads, l.Shapes = l.Commands[:0], l.Quads[:0], l.Shapes[:0]
	l.Motions, l.Views, l.Stages = l.Motions[:0], l.Views[:0], l.Stages[:0]
	l.Lights, l.Instances, l.Hooks = l.Lights[:0], l.Instances[:0], l.Hooks[:0]
	l.Uniforms, l.Values, l.Clips, l.Triangles = l.Uniforms[:0], l.Values[:0], l.Clips[:0], l.Triangles[:0]
}

// Holder lets a public type embed a List without exporting any part of it.
type Holder struct{ list List }

func (h *Holder) held() *List { return &h.list }

// In returns the list in a holder.
func In(h *Holder) *List { return &h.list }

// Of returns the list of a value that embeds a Holder.
func Of(owner interface{ held() *List }) *List { return owner.held() }

// Kind says what a command draws, and so which array its range is of.
type Kind uint8

// The kinds of command.
const (
	Clear     Kind = iota // fills with Command.Color
	Meshes                // a range of Instances
	Raw3D                 // one of Hooks, on a stage
	Sprites               // a range of Quads
	Shapes                // a range of Shapes
	Polygon               // a range of Shapes that fit edge to edge, with one Motion
	Triangles             // a range of Triangles, with one Motion
	Raw                   // one of Hooks
	Post                  // filters what lies beneath through State.Shader
)

// OnStage reports whether a kind of command is seen through a 3D camera.
func (k Kind) OnStage() bool { return k == Meshes || k == Raw3D }

// IsFlat reports whether a kind of command draws 2D geometry.
func (k Kind) IsFlat() bool { return Sprites <= k && k <= Triangles }

// Blend is how a premultiplied colour is combined with what lies beneath.
type Blend uint8

// The blend modes, in the order of their public names.
const (
	BlendAlpha Blend = iota
	BlendAdd
	BlendMultiply
	BlendScreen
	BlendReplace
	Blends // how many there are
)

// Passes that draw into targets are numbered from 0. These follow them.
const (
	ScreenPass  = math.MaxInt32 - 1
	OverlayPass = math.MaxInt32
)

// Order places a command: by Pass, Scene and Layer, then by its phase, and then as called.
type Order struct {
	Layer       int
	Pass, Scene int32
}

// Range is a run of elements of one of a List's arrays.
type Range struct{ First, Count int32 }

// End is the index after the run.
func (r Range) End() int32 { return r.First + r.Count }

// State is all that two commands must share to be drawn as one.
type State struct {
	Target    *Texture // nil for the window
	Texture   *Texture
	Shader    *Shader
	Mesh      *Mesh
	Uniforms  Range
	View      int32
	Clip      int32 // an index into Clips, plus one; 0 for none
	Stage     int32
	Light     int32
	Surface   Surface
	Kind      Kind
	Blend     Blend
	Moving    bool // Command.Motion is valid
	Rehearsed bool // it is drawn before all the rest, where it will not be seen
}

// Joins reports whether neighbouring commands in this state may be made one.
func (s *State) Joins() bool {
	return s.Kind == Meshes || s.Kind.IsFlat() && (!s.Moving || !s.MovesAsOne())
}

// MovesAsOne reports whether a command has one Motion, rather than one for each element.
func (s *State) MovesAsOne() bool { return s.Kind == Polygon || s.Kind == Triangles }

// Command draws a range of one array in one state.
type Command struct {
	Order
	State
	Range
	Motion  int32      // where the range's Motions start
	Cropped bool       // some quad shows only a part of its texture
	Color   mgl32.Vec4 // of a Clear, premultiplied
	Depth   float32    // of a translucent mesh: its distance from the camera
}

// Vertex is a corner of a Quad. The fields of each kind of vertex are in the order
// of the shaders' attributes.
type Vertex struct {
	X, Y   float32
	Color  uint32 // premultiplied, red in the low byte
	Region Region
}

// Region is the texels at a quad's first and third corners. Each is two int16,
// x in the low half: the compiler keeps this in registers, as it would not an array.
type Region struct{ from, to uint32 }

// NewRegion returns the region from (x0, y0) to (x1, y1).
func NewRegion(x0, y0, x1, y1 int) Region {
	return Region{uint32(uint16(x0)) | uint32(y0)<<16, uint32(uint16(x1)) | uint32(y1)<<16}
}

// Corners is the inverse of NewRegion.
func (r Region) Corners() mgl32.Vec4 {
	return mgl32.Vec4{float32(int16(r.from)), float32(int16(r.from >> 16)), float32(int16(r.to)), float32(int16(r.to >> 16))}
}

// Quad is a textured parallelogram: top left, top right, bottom right, bottom left.
type Quad [4]Vertex

// ShapeVertex is a corner of a Shape.
type ShapeVertex struct {
	Pos    mgl32.Vec2
	Color  uint32
	Half   mgl32.Vec2 // half the box's size
	Radius float32    // of its corners
	Stroke float32    // the width of its outline, inward; 0 fills it
	Local  mgl32.Vec2 // Pos in the box's own axes, from its centre
}

// Shape is a quad that encloses a rounded box, corners ordered as a Quad's.
type Shape [4]ShapeVertex

// TriangleVertex is a corner of a Triangle.
type TriangleVertex struct {
	Pos   mgl32.Vec2
	Color uint32 // premultiplied, red in the low byte
	UV    mgl32.Vec2
}

// Triangle is a textured triangle in 2D.
type Triangle [3]TriangleVertex

// Motion is how far something moves while the shutter is open, evenly about
// the moment at which it is drawn.
type Motion struct {
	Pivot, Move mgl32.Vec2
	Turn, Grow  float32 // radians, and the logarithm of the change of scale
}

// Still reports whether there is nothing to blur.
func (m Motion) Still() bool { return m.Move == mgl32.Vec2{} && m.Turn == 0 && m.Grow == 0 }

// View is a 2D camera, and the time that shaders see through it.
type View struct {
	Size           mgl32.Vec2 // of the screen or target, in its units
	Pixels         mgl32.Vec2 // the same, in pixels
	Center         mgl32.Vec2
	Zoom, Rotation float32
	Pixel          float32 // the side of a pixel, in world units
	Motion         Motion
	Time           time.Duration
	RehearsesBlur  bool // it is in a rehearsal, with the shutter open
}

// Stage is a 3D camera. Each has a depth buffer of its own. Positions are measured
// from its eye, so that what is near it is precise however far they both are
// from the origin.
type Stage struct {
	Matrix  mgl32.Mat4 // from the world, with the eye as its origin, to clip space
	Rate    mgl32.Mat4 // its change in a step
	Eye     mgl32.Vec3
	FineEye mgl32.Vec3 // the part of that position that a float32 cannot hold
	Samples int
	Moves   bool // whether the camera does
	Blurs   bool // whether any mesh moves on the screen with its shutter open
}

// Light is a directional light, in linear colour.
type Light struct{ Toward, Color, Ambient mgl32.Vec3 }

// Surface is how meshes look, apart from their resources.
type Surface struct {
	Gloss                        float32
	Shutter                      float32 // in steps
	Unlit, TwoSided, Translucent bool
	Mirrored                     bool // the instances' matrices reverse the winding
}

// Instance is one copy of a mesh.
type Instance struct {
	Model [3]mgl32.Vec4 // the rows of its matrix, with its stage's eye as the origin
	Rate  [3]mgl32.Vec4 // their change in a step
	Color mgl32.Vec4    // premultiplied
}

// Uniform is the value that a shader's uniform had at a draw call.
type Uniform struct {
	Name    string
	Values  Range
	Texture *Texture
}

// Hook makes the game's own GL calls. It is told the fields of a render.Canvas.
type Hook interface {
	Call(size image.Point, matrix mgl32.Mat4)
}
