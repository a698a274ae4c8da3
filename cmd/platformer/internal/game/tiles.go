package game

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

const tileSize = 16

// A tile is a character of level.txt.
type tile byte

const (
	airTile      tile = '.'
	groundTile   tile = '#'
	plankTile    tile = '=' // solid only from above
	thornsTile   tile = '^'
	mushroomTile tile = 'M' // throws the player high
	emberTile    tile = 'o' // to collect
	lanternTile  tile = '!' // a checkpoint
	treeTile     tile = 'T'
	startTile    tile = '@'
	beaconTile   tile = 'B' // the goal
	liftTile     tile = 'L' // a moving platform, whose left half starts here
	railTile     tile = '-' // the way of a lift, to its right
	shaftTile    tile = '|' // the way of a lift, above it
)

// A tileMap is the part of a level that never changes.
type tileMap struct{ rows []string }

func parseTileMap(text string) (*tileMap, error) {
	m := &tileMap{rows: strings.Fields(text)}
	for y, row := range m.rows {
		if len(row) != len(m.rows[0]) {
			return nil, fmt.Errorf("row %d is not as long as the first", y+1)
		}
		for x, char := range row {
			if !strings.ContainsRune(".#=^Mo!T@BL-|", char) {
				return nil, fmt.Errorf("row %d, column %d: %q is not a tile", y+1, x+1, char)
			}
		}
	}
	if strings.Count(text, string(startTile)) != 1 || strings.Count(text, string(beaconTile)) != 1 {
		return nil, errors.New("a level needs one start (@) and one beacon (B)")
	}
	return m, nil
}

// size returns the size of the map in units.
func (m *tileMap) size() image.Point { return image.Pt(len(m.rows[0]), len(m.rows)).Mul(tileSize) }

// waterline is the height of the water that fills the bottom of the map.
func (m *tileMap) waterline() float32 { return float32(m.size().Y) - 22 }

// at returns the tile in a cell. The map's edges go on for ever.
func (m *tileMap) at(cell image.Point) tile {
	row := m.rows[min(max(cell.Y, 0), len(m.rows)-1)]
	return tile(row[min(max(cell.X, 0), len(row)-1)])
}

func (m *tileMap) groundAt(x, y int) bool { return m.at(image.Pt(x, y).Div(tileSize)) == groundTile }

// all yields every cell, with its tile.
func (m *tileMap) all() iter.Seq2[image.Point, tile] {
	return func(yield func(image.Point, tile) bool) {
		for y, row := range m.rows {
			for x := range len(row) {
				if !yield(image.Pt(x, y), tile(row[x])) {
					return
				}
			}
		}
	}
}

// foot returns the middle of a cell's bottom edge, where things stand.
func foot(cell image.Point) mgl32.Vec2 {
	return mgl32.Vec2{float32(cell.X) + 0.5, float32(cell.Y) + 1}.Mul(tileSize)
}

// A box is a rectangle for collisions.
type box struct{ min, max mgl32.Vec2 }

// standing returns the box of something whose feet are at a point.
func standing(feet mgl32.Vec2, width, height float32) box {
	return box{feet.Sub(mgl32.Vec2{width / 2, height}), feet.Add(mgl32.Vec2{width / 2, 0})}
}

func (b box) overlaps(o box) bool {
	return b.min[0] < o.max[0] && o.min[0] < b.max[0] && b.min[1] < o.max[1] && o.min[1] < b.max[1]
}

// skin is the overlap that counts as mere touching, so that rounding never puts
// a box inside a wall.
const skin = 0.01

func cellOf(v float32) int { return int(math.Floor(float64(v) / tileSize)) }

// obstacle returns where the first tile is that b would hit in a move along an
// axis (0 or 1), however long the move.
func (m *tileMap) obstacle(b box, axis int, move float32) (edge float32, hit bool) {
	// Rows or columns are tried in turn, from the first that lies ahead.
	line, step, near := cellOf(b.max[axis]-skin)+1, 1, 0
	last := cellOf(b.max[axis] + move)
	if move < 0 {
		line, step, near = cellOf(b.min[axis]+skin)-1, -1, 1
		last = cellOf(b.min[axis] + move)
	}
	falling := axis == 1 && move >= 0
	for ; (last-line)*step >= 0; line += step {
		for across := cellOf(b.min[1-axis] + skin); across <= cellOf(b.max[1-axis]-skin); across++ {
			cell := image.Pt(line, across)
			if axis == 1 {
				cell = image.Pt(across, line)
			}
			outside := cell.X < 0 || cell.X >= len(m.rows[0])
			if t := m.at(cell); outside || t == groundTile || t == plankTile && falling {
				return float32((line + near) * tileSize), true
			}
		}
	}
	return 0, false
}
