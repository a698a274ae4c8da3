package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Geometry is a list of triangles, whose fronts wind anticlockwise. Normals,
// UVs and Colors each have an element for each position, or are nil.
type Geometry struct {
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // nil: the mean of the triangles that share each vertex
	UVs       []mgl32.Vec2 // (0, 0) is a texture's top left
	Colors    []Color      // nil: white
	Indices   []uint32     // three to a triangle; nil: the positions in order
}

// Mesh is geometry to draw. Like a texture, it needs no window.
type Mesh struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	data *drawlist.Mesh // nil once freed
	name string
}

// NewMesh checks and copies g. The name is for errors.
func NewMesh(name string, g Geometry) (*Mesh, error) {
	name = fmt.Sprintf("mesh %q", name)
	if g.Indices = slices.Clone(g.Indices); g.Indices == nil {
		for i := range g.Positions {
			g.Indices = append(g.Indices, uint32(i))
		}
	}
	if err := g.validate(); err != nil {
		return nil, fmt.Errorf("render: %s: %w", name, err)
	}
	if g.Normals == nil {
		g.Normals = g.meanNormals()
	}
	data := &drawlist.Mesh{Vertices: make([]drawlist.MeshVertex, len(g.Positions)), Indices: g.Indices}
	for i, p := range g.Positions {
		v := drawlist.MeshVertex{Position: p, Normal: g.Normals[i], Color: White.packed()}
		if g.UVs != nil {
			v.UV = g.UVs[i]
		}
		if g.Colors != nil {
			v.Color = g.Colors[i].packed()
		}
		if err := checkFinite(p[0] + p[1] + p[2] + v.Normal[0] + v.Normal[1] + v.Normal[2] + v.UV[0] + v.UV[1]); err != nil {
			return nil, fmt.Errorf("render: %s: vertex %d: %w", name, i, err)
		}
		data.Vertices[i], data.Holes = v, data.Holes || v.Color>>24 != 255
	}
	m := &Mesh{data: data, name: name}
	drawlist.Own(m, &data.Resource, name)
	data.Announce(drawlist.News{Mesh: data})
	return m, nil
}

func (g Geometry) validate() error {
	n := len(g.Positions)
	switch {
	case len(g.Indices) == 0:
		return errors.New("there are no triangles")
	case len(g.Indices)%3 != 0:
		return fmt.Errorf("there are %d corners, which is not three to a triangle", len(g.Indices))
	case g.Normals != nil && len(g.Normals) != n:
		return fmt.Errorf("there are %d Normals for %d Positions", len(g.Normals), n)
	case g.UVs != nil && len(g.UVs) != n:
		return fmt.Errorf("there are %d UVs for %d Positions", len(g.UVs), n)
	case g.Colors != nil && len(g.Colors) != n:
		return fmt.Errorf("there are %d Colors for %d Positions", len(g.Colors), n)
	}
	for i, index := range g.Indices {
		if uint64(index) >= uint64(n) {
			return fmt.Errorf("index %d, at Indices[%d], is out of range for %d Positions", index, i, n)
		}
	}
	return nil
}

// meanNormals weights each triangle by its area.
func (g Geometry) meanNormals() []mgl32.Vec3 {
	normals := make([]mgl32.Vec3, len(g.Positions))
	for corners := range slices.Chunk(g.Indices, 3) {
		a, b, c := g.Positions[corners[0]], g.Positions[corners[1]], g.Positions[corners[2]]
		normal := b.Sub(a).Cross(c.Sub(a))
		for _, i := range corners {
			normals[i] = normals[i].Add(normal)
		}
	}
	for i, normal := range normals {
		if normal.Len() > 0 {
			normals[i] = normal.Normalize()
		}
	}
	return normals
}

// Free releases the mesh, as [Texture.Free] does.
func (m *Mesh) Free() {
	if !m.Freed() {
		m.data.Free()
		m.data = nil
	}
}
