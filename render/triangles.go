package render

import (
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
	motion, moving := f.takeMotion()
	corners := len(indices)
	if indices == nil {
		corners = len(vertices)
	}
	var data *drawlist.Texture
	err := checkTriangles(vertices, indices, corners)
	if err == nil && texture != nil {
		data, err = texture.data, texture.usable()
	}
	if err != nil {
		f.fail("Triangles", err)
		return
	}
	s, ok := f.state("Triangles", drawlist.Triangles, data)
	if !ok || corners == 0 {
		return
	}
	s.Moving = moving
	l := f.list()
	f.command(f.order(drawlist.Phase2D), s, len(l.Triangles)).Count += int32(corners / 3)
	for first := 0; first < corners; first += 3 {
		triangle := extend(&l.Triangles)
		for corner := range triangle {
			i := first + corner
			if indices != nil {
				i = int(indices[i])
			}
			v := &vertices[i]
			triangle[corner] = drawlist.TriangleVertex{Pos: v.Pos, UV: v.UV, Color: v.Color.packed()}
		}
	}
	if moving {
		f.addMotion(motion, meanPosition(l.Triangles[len(l.Triangles)-corners/3:]))
	}
}

// checkTriangles looks only at the vertices that are used, since a UI library
// draws many small parts of one long slice.
func checkTriangles(vertices []Vertex, indices []uint32, corners int) error {
	if corners%3 != 0 {
		return fmt.Errorf("there are %d corners, which is not three to a triangle", corners)
	}
	for corner := range corners {
		i := corner
		if indices != nil {
			if uint64(indices[corner]) >= uint64(len(vertices)) {
				return fmt.Errorf("index %d, at indices[%d], is out of range for %d vertices", indices[corner], corner, len(vertices))
			}
			i = int(indices[corner])
		}
		if v := &vertices[i]; !finite(v.Pos[0] + v.Pos[1] + v.UV[0] + v.UV[1]) {
			return fmt.Errorf("vertex %d: %w", i, errNotFinite)
		}
	}
	return nil
}

// meanPosition returns the mean of the corners of some triangles.
func meanPosition(triangles []drawlist.Triangle) mgl32.Vec2 {
	var x, y float64
	for i := range triangles {
		for _, v := range triangles[i] {
			x, y = x+float64(v.Pos[0]), y+float64(v.Pos[1])
		}
	}
	corners := float64(3 * len(triangles))
	return mgl32.Vec2{float32(x / corners), float32(y / corners)}
}
