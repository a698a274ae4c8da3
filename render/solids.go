package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Plane returns a square of side 1 about the origin, facing up the y axis.
func Plane() Geometry {
	var g Geometry
	g.addFace(mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, 1}, 0)
	return g
}

// Cube returns a cube of side 1 about the origin, with the whole texture on each face.
func Cube() Geometry {
	var g Geometry
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	for _, sign := range []float32{1, -1} {
		g.addFace(x.Mul(sign), y.Mul(-1), 0.5)
		g.addFace(z.Mul(sign), y.Mul(-1), 0.5)
		g.addFace(x, z.Mul(sign), 0.5)
	}
	return g
}

// Sphere returns a sphere of diameter 1 about the origin, with the given number
// of segments (3 at least) round its equator. A texture wraps it as a map does.
func Sphere(segments int) Geometry {
	var g Geometry
	g.addRevolved(segments, max(segments/2, 2), func(v float32) (at, normal mgl32.Vec2) {
		sin, cos := Angle(v * math.Pi).sincos()
		return mgl32.Vec2{sin / 2, cos / 2}, mgl32.Vec2{sin, cos}
	})
	return g
}

// Cylinder returns a closed cylinder of diameter and height 1 about the origin,
// along the y axis, with the given number of segments (3 at least) round it.
func Cylinder(segments int) Geometry {
	var g Geometry
	g.addRevolved(segments, 1, func(v float32) (at, normal mgl32.Vec2) { return mgl32.Vec2{v / 2, 0.5}, mgl32.Vec2{0, 1} })
	g.addRevolved(segments, 1, func(v float32) (at, normal mgl32.Vec2) { return mgl32.Vec2{0.5, 0.5 - v}, mgl32.Vec2{1, 0} })
	g.addRevolved(segments, 1, func(v float32) (at, normal mgl32.Vec2) { return mgl32.Vec2{0.5 - v/2, -0.5}, mgl32.Vec2{0, -1} })
	return g
}

// Torus returns a tube of the given thickness along a circle of diameter 1 round
// the y axis, with the given number of segments (3 at least) round that circle.
func Torus(thickness float32, segments int) Geometry {
	var g Geometry
	g.addRevolved(segments, max(6, int(float32(segments)*min(2*thickness, 1))), func(v float32) (at, normal mgl32.Vec2) {
		sin, cos := Angle(v * fullTurn).sincos()
		return mgl32.Vec2{0.5 + sin*thickness/2, cos * thickness / 2}, mgl32.Vec2{sin, cos}
	})
	return g
}

// addFace adds a unit square, some way out from the origin, whose texture runs
// along right and down.
func (g *Geometry) addFace(right, down mgl32.Vec3, out float32) {
	normal := down.Cross(right)
	g.addGrid(1, 1, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		return normal.Mul(out).Add(right.Mul(u - 0.5)).Add(down.Mul(v - 0.5)), normal
	})
}

// addRevolved turns a profile, of radius and height from the top down, round the y axis.
func (g *Geometry) addRevolved(segments, rows int, profile func(v float32) (at, normal mgl32.Vec2)) {
	g.addGrid(max(segments, 3), rows, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		sin, cos := Angle(float32(math.Mod(float64(u), 1)) * fullTurn).sincos() // the seam closes exactly
		at, normal := profile(v)
		return mgl32.Vec3{-sin * at[0], at[1], -cos * at[0]}, mgl32.Vec3{-sin * normal[0], normal[1], -cos * normal[0]}
	})
}

// addGrid adds a surface whose u runs right and whose v runs down, seen from outside.
func (g *Geometry) addGrid(columns, rows int, surface func(u, v float32) (position, normal mgl32.Vec3)) {
	for row := range rows + 1 {
		for column := range columns + 1 {
			uv := mgl32.Vec2{float32(column) / float32(columns), float32(row) / float32(rows)}
			position, normal := surface(uv[0], uv[1])
			if row > 0 && column > 0 {
				here := uint32(len(g.Positions))
				above := here - uint32(columns) - 1
				g.Indices = append(g.Indices, above-1, here-1, here, above-1, here, above)
			}
			g.Positions, g.Normals, g.UVs = append(g.Positions, position), append(g.Normals, normal), append(g.UVs, uv)
		}
	}
}
