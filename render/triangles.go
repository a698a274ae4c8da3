package render

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Vertex is a corner of a triangle in 2D.
type Vertex struct {
	Pos   mgl32.Vec2
	UV    mgl32.Vec2 // (0, 0) is the texture's top left, and (1, 1) its bottom right
	Color Color      // multiplies the texture; the zero Color is transparent
}

// Triangles fills a triangle for each three indices into vertices, or with nil
// indices for each three vertices. They may wind either way. A nil texture is
// white. Their edges are not anti-aliased, so that they meet without seams.
//
// Triangles keeps neither slice. Calls with one texture that follow each other
// in a layer are drawn as a batch.
func (f *Frame) Triangles(texture *Texture, vertices []Vertex, indices []uint32) {
	motion, l := f.takeMotion(), f.list()
	first := len(l.Triangles)
	triangles, mean, err := appendTriangles(l.Triangles, vertices, indices)
	data, textureErr := texture.optional()
	if f.failed("Triangles", cmp.Or(err, textureErr)) || len(triangles) == first {
		return
	}
	if cmd := f.flatCommand("Triangles", drawlist.Triangles, data, first, motion, mean); cmd != nil {
		cmd.Count += int32(len(triangles) - first)
		l.Triangles = triangles
	}
}

// appendTriangles also returns the mean of the new corners. It looks only at the vertices
// that are used, since a UI library draws many small parts of one long slice.
func appendTriangles(triangles []drawlist.Triangle, vertices []Vertex, indices []uint32) (_ []drawlist.Triangle, mean mgl32.Vec2, _ error) {
	corners := len(indices)
	if indices == nil {
		corners = len(vertices)
	}
	if corners%3 != 0 {
		return nil, mean, fmt.Errorf("there are %d corners, which is not three to a triangle", corners)
	}
	var x, y float64
	for corner := range corners {
		i := uint64(corner)
		if indices != nil {
			i = uint64(indices[corner])
		}
		if i >= uint64(len(vertices)) {
			return nil, mean, fmt.Errorf("index %d, at indices[%d], is out of range for %d vertices", i, corner, len(vertices))
		}
		v := &vertices[i]
		if err := checkFinite(v.Pos[0] + v.Pos[1] + v.UV[0] + v.UV[1]); err != nil {
			return nil, mean, fmt.Errorf("vertex %d: %w", i, err)
		}
		if corner%3 == 0 {
			extend(&triangles)
		}
		triangles[len(triangles)-1][corner%3] = drawlist.TriangleVertex{Pos: v.Pos, UV: v.UV, Color: v.Color.packed()}
		x, y = x+float64(v.Pos[0]), y+float64(v.Pos[1])
	}
	return triangles, mgl32.Vec2{float32(x / float64(corners)), float32(y / float64(corners))}, nil
}
