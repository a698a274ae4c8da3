package drawlist

import (
	"container/list"
	"runtime"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
)

// Resource is what textures, meshes and shaders share. A freed resource keeps
// its data, since a list recorded earlier may still be played; the data goes
// with the last such list, and a back end drops its copy after each frame.
type Resource struct {
	Name  string
	freed atomic.Bool
	news  *list.Element // its place on the board, which guards it
}

// Free tells back ends to drop their copies.
func (r *Resource) Free() {
	r.freed.Store(true)
	r.withdraw()
}

// Freed reports whether Free was called.
func (r *Resource) Freed() bool { return r.freed.Load() }

// FreeWith frees r once its public handle is unreachable.
func FreeWith[T any](handle *T, r *Resource) runtime.Cleanup {
	return runtime.AddCleanup(handle, (*Resource).Free, r)
}

// MeshVertex is a vertex of a Mesh.
type MeshVertex struct {
	Position, Normal mgl32.Vec3
	UV               mgl32.Vec2
	Color            uint32 // premultiplied, red in the low byte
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
	Report func(error)
}
