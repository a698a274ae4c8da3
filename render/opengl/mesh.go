package opengl

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

const (
	// firstInstanceAttribute follows those of a MeshVertex.
	firstInstanceAttribute = 4
	instanceAttributes     = 7
)

// mesh is GL's copy of a mesh.
type mesh struct {
	array, vertices, indices uint32
	size, sent               int // in bytes: the vertices, and then the indices
}

func (m *mesh) delete() {
	release(gl.DeleteVertexArrays, m.array)
	release(gl.DeleteBuffers, m.vertices, m.indices)
}

// mesh returns the complete copy of src, or nil after an error.
func (r *Renderer) mesh(src *drawlist.Mesh) *mesh {
	m := r.meshes[src]
	if m == nil {
		m = r.newMesh(src)
	}
	for m != nil && m.sent < m.size {
		r.uploadMesh(m, src, m.size)
	}
	return m
}

// newMesh finds room for src, and returns nil after an error.
func (r *Renderer) newMesh(src *drawlist.Mesh) *mesh {
	defer charge(&r.delays.Upload, drawlist.Now())
	m := &mesh{array: generate(gl.GenVertexArrays), vertices: generate(gl.GenBuffers), indices: generate(gl.GenBuffers)}
	m.size = byteSize(src.Vertices) + byteSize(src.Indices)
	r.bindVertices(m.array)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, m.indices)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, byteSize(src.Indices), nil, gl.STATIC_DRAW)
	gl.BindBuffer(gl.ARRAY_BUFFER, m.vertices)
	gl.BufferData(gl.ARRAY_BUFFER, byteSize(src.Vertices), nil, gl.STATIC_DRAW)
	var v drawlist.MeshVertex
	describe(0, unsafe.Sizeof(v), 0,
		attribute{3, gl.FLOAT, unsafe.Offsetof(v.Position)},
		attribute{4, gl.UNSIGNED_BYTE, unsafe.Offsetof(v.Color)},
		attribute{3, gl.FLOAT, unsafe.Offsetof(v.Normal)},
		attribute{2, gl.FLOAT, unsafe.Offsetof(v.UV)})
	for i := range uint32(instanceAttributes) {
		gl.VertexAttribDivisor(firstInstanceAttribute+i, 1)
	}
	if !r.allocated(src.Name) {
		r.bindVertices(0)
		m.delete()
		return nil
	}
	r.meshes[src] = m
	return m
}

// uploadMesh copies up to limit more bytes of the vertices, or else of the indices.
func (r *Renderer) uploadMesh(m *mesh, src *drawlist.Mesh, limit int) {
	defer charge(&r.delays.Upload, drawlist.Now())
	buffer, data, size, at := m.vertices, address(src.Vertices), byteSize(src.Vertices), m.sent
	if at >= size {
		buffer, data, size, at = m.indices, address(src.Indices), byteSize(src.Indices), at-size
	}
	n := min(size-at, limit)
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	gl.BufferSubData(gl.ARRAY_BUFFER, at, n, unsafe.Add(data, at))
	m.sent += n
}
