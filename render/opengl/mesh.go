package opengl

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// mesh is GL's copy of a mesh.
type mesh struct {
	objects
	array, vertices, indices uint32
	sent                     int // in bytes: the vertices, and then the indices
}

// copyMesh does the next piece of the work of copying src: it finds room, or copies
// up to limit more bytes. It reports false if there was nothing to do, or after an error.
func (r *Renderer) copyMesh(src *drawlist.Mesh, limit int) bool {
	m := r.meshes[src]
	if m != nil && m.sent == m.held {
		return false
	}
	defer charge(&r.delays.Upload, drawlist.Now())
	if m == nil {
		return r.addMesh(src)
	}
	buffer, data, size, at := m.vertices, address(src.Vertices), byteSize(src.Vertices), m.sent
	if at >= size {
		buffer, data, size, at = m.indices, address(src.Indices), byteSize(src.Indices), at-size
	}
	n := min(size-at, limit)
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	gl.BufferSubData(gl.ARRAY_BUFFER, at, n, unsafe.Add(data, at))
	m.sent += n
	return true
}

// addMesh finds room for src, and reports false after an error.
func (r *Renderer) addMesh(src *drawlist.Mesh) bool {
	m := new(mesh)
	m.held, m.vertices, m.indices = byteSize(src.Vertices)+byteSize(src.Indices), m.newBuffer(), m.newBuffer()
	m.array = m.newArray(m.indices, m.vertices, meshLayout)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, byteSize(src.Indices), nil, gl.STATIC_DRAW)
	gl.BufferData(gl.ARRAY_BUFFER, byteSize(src.Vertices), nil, gl.STATIC_DRAW)
	for i := range instanceLayout {
		gl.VertexAttribDivisor(uint32(len(meshLayout)+i), 1)
	}
	if r.made(&m.objects, src.Name) {
		r.meshes[src] = m
	}
	return r.meshes[src] != nil
}
