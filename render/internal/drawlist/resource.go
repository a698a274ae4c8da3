package drawlist

import (
	"image"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
)

// Resource is what textures, meshes and shaders share. A freed resource keeps
// its data, since a list recorded earlier may still be played; the data goes
// with the last such list, and a back end drops its copy after each frame.
type Resource struct {
	Name    string
	freed   atomic.Bool
	cleanup atomic.Pointer[runtime.Cleanup]
	news    uint64 // the number of its news on the board, which guards it
}

// Own names r, and has it freed once its public handle is unreachable.
func Own[T any](handle *T, r *Resource, name string) {
	r.Name = name
	r.cleanup.Store(new(runtime.AddCleanup(handle, (*Resource).Free, r)))
}

// Free tells back ends to drop their copies.
func (r *Resource) Free() {
	if cleanup := r.cleanup.Load(); cleanup != nil {
		cleanup.Stop() // It would hold the data for as long as the game holds the handle.
	}
	r.freed.Store(true)
	r.Announce(News{})
}

// Freed reports whether Free was called.
func (r *Resource) Freed() bool { return r.freed.Load() }

// Filter is how a texture is sampled.
type Filter uint8

// The filters, in the order of their public names.
const (
	FilterLinear Filter = iota
	FilterMipmap
	FilterPixelArt
	FilterNearest
	Filters // how many there are
)

// Format is the layout of a texture's pixels.
type Format uint8

// The formats.
const (
	RGBA     Format = iota // premultiplied
	Coverage               // a byte a texel, read as premultiplied white
	Drawn                  // a render target: there are no pixels here
)

// Texture is an image, top row first.
type Texture struct {
	Resource
	Size   image.Point
	Format Format
	Filter Filter
	Repeat bool

	// Pixels guards the rest until the texture is first drawn, since a back end may
	// be copying it while the goroutine that made it is still writing.
	Pixels  sync.Mutex
	Pix     []byte
	Rows    []uint64 // the Version at which each row last changed
	Holes   bool     // whether some texel of an RGBA texture may be less than opaque
	Version uint64   // counts the calls of Changed
}

// Changed notes that a part of Pix has been written.
func (t *Texture) Changed(part image.Rectangle) {
	t.Version++
	if t.Rows == nil {
		t.Rows = slices.Repeat([]uint64{t.Version}, t.Size.Y)
	}
	t.Holes = t.Holes && part.Size() != t.Size
	for y := part.Min.Y; y < part.Max.Y; y++ {
		t.Rows[y] = t.Version
		for x := part.Min.X; x < part.Max.X && !t.Holes && t.Format == RGBA; x++ {
			t.Holes = t.Pix[4*(y*t.Size.X+x)+3] != 255
		}
	}
}

// MeshVertex is a vertex of a Mesh.
type MeshVertex struct {
	Position mgl32.Vec3
	Color    uint32 // premultiplied, red in the low byte
	Normal   mgl32.Vec3
	UV       mgl32.Vec2
}

// Mesh is a list of triangles.
type Mesh struct {
	Resource
	Vertices []MeshVertex
	Indices  []uint32
	Holes    bool // whether some vertex is less than opaque
}

// File is a piece of GLSL. With no Name, it is the standard one.
type File struct{ Name, Text string }

// Source is one version of a shader's files.
type Source struct{ Vertex, Fragment File }

// Shader is a game's GLSL.
type Shader struct {
	Resource
	Loaded *Source                // the first Source
	Source atomic.Pointer[Source] // replaced when a watched file is saved
	// Report, if set, takes the shader's errors, which then do not fail the frame.
	Report atomic.Pointer[func(error)]
}

// NewShader returns a shader at its first source.
func NewShader(source *Source) *Shader {
	s := &Shader{Loaded: source}
	s.Source.Store(source)
	return s
}
