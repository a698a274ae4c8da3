package opengl

import (
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// batchQuads is the most quads that 16-bit indices reach.
const batchQuads = 1 << 14

// attribute is a field of a vertex: some numbers of one of GL's types.
type attribute struct {
	count, bytes int32
	kind         uint32
}

func floats(count int32) attribute { return attribute{count, 4 * count, gl.FLOAT} }

// The layout of each kind of vertex lists its fields in order. They have no gaps between them.
var (
	color          = attribute{4, 4, gl.UNSIGNED_BYTE} // read as fractions of 255
	quadLayout     = []attribute{floats(2), color, {4, 8, gl.SHORT}}
	shapeLayout    = []attribute{floats(2), color, floats(4), floats(2)}
	triangleLayout = []attribute{floats(2), color, floats(2)}
	sweptLayout    = []attribute{floats(2), color, floats(4), floats(2), floats(4)}
	meshLayout     = []attribute{floats(3), color, floats(3), floats(2)}
	instanceLayout = slices.Repeat([]attribute{floats(4)}, 7)
)

// describe points consecutive attributes, from first, at a buffer's elements from start on.
func describe(first int, buffer uint32, start int32, layout []attribute) {
	var stride int32
	for _, a := range layout {
		stride += a.bytes
	}
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	offset := uintptr(start) * uintptr(stride)
	for i, a := range layout {
		gl.EnableVertexAttribArray(uint32(first + i))
		gl.VertexAttribPointerWithOffset(uint32(first+i), a.count, a.kind, a == color, stride, offset)
		offset += uintptr(a.bytes)
	}
}

// newArray makes a vertex array that reads two buffers, and leaves all three bound.
func (o *objects) newArray(indices, vertices uint32, layout []attribute) uint32 {
	array := o.add(gl.GenVertexArrays, gl.DeleteVertexArrays)
	gl.BindVertexArray(array)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices)
	describe(0, vertices, 0, layout)
	return array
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

// stream is a buffer of vertices that is filled afresh each frame.
type stream struct{ array, buffer uint32 }

func (r *Renderer) makeStreams() {
	quadIndices, indices := r.own.newBuffer(), make([]uint16, 0, 6*batchQuads)
	for quad := range uint16(batchQuads) {
		v := 4 * quad
		indices = append(indices, v, v+1, v+2, v, v+2, v+3)
	}
	r.noVertices = r.own.newArray(quadIndices, 0, nil)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, byteSize(indices), address(indices), gl.STATIC_DRAW)
	newStream := func(layout []attribute) stream {
		buffer := r.own.newBuffer()
		return stream{r.own.newArray(quadIndices, buffer, layout), buffer}
	}
	r.quads, r.shapes = newStream(quadLayout), newStream(shapeLayout)
	r.triangles, r.swept = newStream(triangleLayout), newStream(sweptLayout)
	r.instances, r.seamTexture = r.own.newBuffer(), r.own.add(gl.GenTextures, gl.DeleteTextures)
	// The table of seams starts with a number for each vertex. The shader cannot look
	// that up by gl_VertexID, in which Apple's driver for AMD leaves out the base vertex.
	r.touching = stream{r.own.newArray(quadIndices, r.shapes.buffer, shapeLayout), r.own.newBuffer()}
	describe(len(shapeLayout), r.touching.buffer, 0, []attribute{floats(1)})
	gl.BindVertexArray(0)
}

func (r *Renderer) drawQuads(array uint32, quads drawlist.Range) {
	gl.BindVertexArray(array)
	r.drawCall(array, func() {
		for first := quads.First; first < quads.End(); first += batchQuads {
			if first > quads.First {
				gl.Flush() // so that one full batch is drawn while the driver prepares the next
			}
			gl.DrawElementsBaseVertex(gl.TRIANGLES, 6*min(quads.End()-first, batchQuads), gl.UNSIGNED_SHORT, nil, 4*first)
		}
	})
}

func (r *Renderer) drawTriangles(array uint32, which drawlist.Range) {
	gl.BindVertexArray(array)
	r.drawCall(array, func() { gl.DrawArrays(gl.TRIANGLES, 3*which.First, 3*which.Count) })
}

// drawScreen covers the canvas with a texture, by a program whose vertex stage is screen.vert.
func (r *Renderer) drawScreen(texture uint32, blend drawlist.Blend) {
	bindTexture(imageUnit, texture)
	r.setBlend(blend)
	r.drawTriangles(r.noVertices, drawlist.Range{Count: 1})
}
