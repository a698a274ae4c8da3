package art

import (
	"image"

	"github.com/isotick/isotick/render"
)

// Terrain paints a level's ground as one picture of the given size: stones,
// under grass wherever they meet the sky. solid says which pixels are ground.
func Terrain(size image.Point, solid func(x, y int) bool) (render.Sprite, error) {
	const deep = 40
	// reach counts the pixels of ground from a point on, in one direction.
	reach := func(x, y, dx, dy, limit int) (n int) {
		for n < limit && solid(x+n*dx, y+n*dy) {
			n++
		}
		return n
	}
	img := paint(size.X, size.Y, func(x, y int) ink {
		if !solid(x, y) {
			return none
		}
		top, bottom := reach(x, y, 0, -1, deep), reach(x, y, 0, 1, 12)
		left, right := reach(x, y, -1, 0, 12), reach(x, y, 1, 0, 12)
		side, turf := min(left, right), 4+int(3*Noise(x/2, 0))
		rim := min(side+top-2, side, bottom-int(7*ridge(x, 4, 9)), side+bottom-12)
		switch {
		case rim < 1: // rounds the corners, and roughens an underside
			return none
		case top <= turf:
			return shade(0, 0, float64(top-1)/float64(turf), 0xc4e274, 0x74bf62, 0x4a9c5e, 0x2f7559)
		case rim == 1 || top <= turf+1:
			return 0x231733
		}
		light := 1 - float64(min(top, 12+3*side, (top+reach(x, y, -1, -1, deep)+reach(x, y, 1, -1, deep))/3))/deep
		if right <= 3 {
			light += 0.3
		}
		return stone(x, y, light)
	})
	texture, err := render.NewTexture(img, render.TextureOptions{Name: "terrain", Filter: render.FilterPixelArt})
	return render.Sprite{Texture: texture}, err
}

// stone paints a point of a wall of cobbles. Each cell of a grid has a stone
// somewhere in it, and a point belongs to the nearest.
func stone(x, y int, light float64) ink {
	const width, height = 11, 8
	nearest, second := 1<<30, 1<<30
	var center image.Point
	for row := y/height - 1; row <= y/height+1; row++ {
		for column := x/width - 1; column <= x/width+1; column++ {
			at := image.Pt(column*width+int(width*Noise(column, row)), row*height+int(height*Noise(row, column)))
			dx, dy := x-at.X, y-at.Y
			if d := dx*dx + 2*dy*dy; d < nearest {
				nearest, second, center = d, nearest, at
			} else {
				second = min(second, d)
			}
		}
	}
	level := 0.2 + 0.5*light + 0.2*Noise(center.X, center.Y)
	if second-nearest < 16 { // a crack
		level = 0.35 * light
	} else if y < center.Y-1 {
		level += 0.14
	}
	return shade(0, 0, level, 0x281b3b, 0x352344, 0x452c4d, 0x5a3854, 0x75485a, 0x955d60, 0xb87a68)
}
