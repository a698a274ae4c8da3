package opengl

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// batchQuads is the most quads that 16-bit indices reach.
const batchQuads = 1 << 14

// stream is a buffer of vertices that is filled afresh each frame.
type stream struct{ array, buffer uint32 }

// attribute is a field of a vertex. Bytes are read as fractions of 255.
type attribute struct {
	size   int32
	kind   uint32
	offset uintptr
}

// describe points consecutive attributes, from first, at the bound buffer.
func describe(first uint32, stride, start uintptr, attributes ...attribute) {
	for i, a := range attributes {
		gl.EnableVertexAttribArray(first + uint32(i))
		gl.VertexAttribPointerWithOffset(first+uint32(i), a.size, a.kind, a.kind == gl.UNSIGNED_BYTE, int32(stride), start+a.offset)
	}
}

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

func byteSize[T any](s []T) int { return len(s) * int(unsafe.Sizeof(s[0])) }

// upload replaces a buffer's storage, so that it need not wait for the last frame.
func upload[T any](buffer uint32, data []T) {
	if len(data) > 0 {
		gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
		gl.BufferData(gl.ARRAY_BUFFER, byteSize(data), address(data), gl.STREAM_DRAW)
	}
}

func generate(gen func(n int32, ids *uint32)) uint32 {
	var id uint32
	gen(1, &id)
	return id
}

func release(del func(n int32, ids *uint32), ids ...uint32) { del(int32(len(ids)), &ids[0]) }

func (r *Renderer) makeStreams() {
	indices := make([]uint16, 0, 6*batchQuads)
	for quad := range uint16(batchQuads) {
		v := 4 * quad
		indices = append(indices, v, v+1, v+2, v, v+2, v+3)
	}
	r.quadIndices, r.instances = generate(gl.GenBuffers), generate(gl.GenBuffers)
	r.seamBuffer, r.seamTexture = generate(gl.GenBuffers), generate(gl.GenTextures)
	r.noVertices = generate(gl.GenVertexArrays)
	gl.BindVertexArray(r.noVertices)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, r.quadIndices)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, byteSize(indices), address(indices), gl.STATIC_DRAW)

	var q drawlist.Vertex
	r.quads = r.newStream(unsafe.Sizeof(q),
		attribute{2, gl.FLOAT, unsafe.Offsetof(q.X)},
		attribute{4, gl.UNSIGNED_BYTE, unsafe.Offsetof(q.Color)},
		attribute{4, gl.SHORT, unsafe.Offsetof(q.Region)})
	var s drawlist.ShapeVertex
	shape := []attribute{
		{2, gl.FLOAT, unsafe.Offsetof(s.Pos)},
		{4, gl.UNSIGNED_BYTE, unsafe.Offsetof(s.Color)},
		{4, gl.FLOAT, unsafe.Offsetof(s.Half)}, // with Radius and Stroke
		{2, gl.FLOAT, unsafe.Offsetof(s.Local)},
	}
	r.shapes = r.newStream(unsafe.Sizeof(s), shape...)
	// The table of seams starts with a number for each vertex. The shader cannot look
	// that up by gl_VertexID, in which Apple's driver for AMD leaves out the base vertex.
	r.touchingShapes = r.newArray(r.shapes.buffer, unsafe.Sizeof(s), shape...)
	gl.BindBuffer(gl.ARRAY_BUFFER, r.seamBuffer)
	describe(uint32(len(shape)), unsafe.Sizeof(float32(0)), 0, attribute{1, gl.FLOAT, 0})
	var t drawlist.TriangleVertex
	r.triangles = r.newStream(unsafe.Sizeof(t),
		attribute{2, gl.FLOAT, unsafe.Offsetof(t.Pos)},
		attribute{4, gl.UNSIGNED_BYTE, unsafe.Offsetof(t.Color)},
		attribute{2, gl.FLOAT, unsafe.Offsetof(t.UV)})
	var w sweptVertex
	r.swept = r.newStream(unsafe.Sizeof(w),
		attribute{2, gl.FLOAT, unsafe.Offsetof(w.pos)},
		attribute{4, gl.UNSIGNED_BYTE, unsafe.Offsetof(w.color)},
		attribute{4, gl.FLOAT, unsafe.Offsetof(w.detail)},
		attribute{2, gl.FLOAT, unsafe.Offsetof(w.middle)},
		attribute{4, gl.FLOAT, unsafe.Offsetof(w.path)})
	gl.BindVertexArray(0)
}

func (r *Renderer) newStream(stride uintptr, attributes ...attribute) stream {
	buffer := generate(gl.GenBuffers)
	return stream{r.newArray(buffer, stride, attributes...), buffer}
}

// newArray makes a vertex array that reads quads from a buffer, and leaves it bound.
func (r *Renderer) newArray(buffer uint32, stride uintptr, attributes ...attribute) uint32 {
	array := generate(gl.GenVertexArrays)
	gl.BindVertexArray(array)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, r.quadIndices)
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	describe(0, stride, 0, attributes...)
	return array
}

func (r *Renderer) deleteStreams() {
	release(gl.DeleteVertexArrays, r.quads.array, r.shapes.array, r.triangles.array, r.swept.array, r.touchingShapes, r.noVertices)
	release(gl.DeleteBuffers, r.quads.buffer, r.shapes.buffer, r.triangles.buffer, r.swept.buffer, r.quadIndices, r.instances, r.seamBuffer)
	release(gl.DeleteTextures, r.seamTexture)
}

func (r *Renderer) drawQuads(array uint32, quads drawlist.Range) {
	r.bindVertices(array)
	r.beginDraw(array)
	for first := quads.First; first < quads.End(); first += batchQuads {
		if first > quads.First {
			gl.Flush() // so that one full batch is drawn while the driver prepares the next
		}
		gl.DrawElementsBaseVertex(gl.TRIANGLES, 6*min(quads.End()-first, batchQuads), gl.UNSIGNED_SHORT, nil, 4*first)
	}
	r.endDraw()
}

func (r *Renderer) drawTriangles(array uint32, which drawlist.Range) {
	r.bindVertices(array)
	r.beginDraw(array)
	gl.DrawArrays(gl.TRIANGLES, 3*which.First, 3*which.Count)
	r.endDraw()
}

// drawScreen covers the canvas, with a program whose vertex stage is screen.vert.
func (r *Renderer) drawScreen() { r.drawTriangles(r.noVertices, drawlist.Range{Count: 1}) }
