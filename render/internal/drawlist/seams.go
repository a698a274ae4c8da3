package drawlist

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// Boxes touch if they can share a pixel, and overlap by no more than rounding
	// explains. Both lengths are in pixels.
	maxGap, maxOverlap = 1.0, 1.0 / 16
	// Boxes are found through a grid of cellSide pixels, which repeats after
	// gridSide cells.
	cellSide, gridSide = 16, 128
	// maxCompared is how many of a cell's latest boxes a new one is compared
	// with, so that a heap of particles does not take quadratic time.
	maxCompared = 64
)

// Seams finds the upright boxes that touch. Two soft edges that each cover half
// of a pixel would let a quarter of the background through, so the earlier box
// must know of the later one, and cover more. It reuses its memory.
type Seams struct {
	// Table is what shape.frag reads, or is empty if no boxes touch. It starts with
	// an element for each shape, which holds for each of its four corners the index
	// of its first neighbour, or 0. A neighbour is two elements, in pixels: its centre
	// from the shape's and half its size; then its corners' radius, its alpha and the
	// next one's index.
	Table []mgl32.Vec4

	cells   []int32 // the latest entry of each, as an index plus one
	entries []entry
	boxes   []placedBox
	first   int32 // the first entry of the present run of commands
}

// entry puts a box in a cell.
type entry struct {
	box      int32
	previous int32 // in the same cell, as an index plus one
}

// placedBox is a shape in pixels from the middle of the view, along the world's axes.
type placedBox struct {
	x, y, halfWidth, halfHeight float32
	shape                       int32
	latestNeighbour             int32 // so that boxes that meet in several cells are joined once
}

// Find fills the table for a list whose commands are in drawing order.
func (s *Seams) Find(l *List) {
	if len(s.entries) > 0 {
		clear(s.cells)
	}
	s.Table, s.entries, s.boxes = s.Table[:0], s.entries[:0], s.boxes[:0]
	var run *Command
	for i := range l.Commands {
		c := &l.Commands[i]
		if c.Kind != Shapes || c.Blend != BlendAlpha {
			continue
		}
		view := &l.Views[c.View]
		if run == nil || c.Pass != run.Pass || c.Rehearsed != run.Rehearsed || c.Clip != run.Clip || c.Shader != run.Shader || *view != l.Views[run.View] {
			run, s.first = c, int32(len(s.entries))
		}
		for shape := c.First; shape < c.End(); shape++ {
			s.add(l, view, shape)
		}
	}
}

// Among reports whether a later box touches any of a range of shapes.
func (s *Seams) Among(shapes Range) bool {
	for i := shapes.First; len(s.Table) > 0 && i < shapes.End(); i++ {
		if s.Table[i][0] != 0 {
			return true
		}
	}
	return false
}

// add joins a shape to the earlier boxes that it touches, if it is a filled box.
func (s *Seams) add(l *List, view *View, shape int32) {
	v := &l.Shapes[shape][0]
	if v.Stroke > 0 || v.Radius >= min(v.Half[0], v.Half[1]) {
		return // an outline, a circle or a line
	}
	center, half := v.Pos.Sub(v.Local).Sub(view.Center), v.Half
	if view.Rotation == 0 && v.Radius == 0 && view.fillsPixels(center, half, 0) && view.fillsPixels(center, half, 1) {
		return // it has no soft edge
	}
	scale := 1 / view.Pixel
	b := placedBox{x: center[0] * scale, y: center[1] * scale, halfWidth: half[0] * scale, halfHeight: half[1] * scale, shape: shape}
	reach := (view.Pixels[0] + view.Pixels[1]) / 2 // past the canvas's corners, however it is turned
	if !(abs(b.x)-b.halfWidth < reach && abs(b.y)-b.halfHeight < reach) {
		return
	}
	if s.cells == nil {
		s.cells = make([]int32, gridSide*gridSide)
	}
	s.boxes = append(s.boxes, b)

	// Only the cells along the box's edges matter, and an edge may lie between two.
	cell := func(p float32) int { return int((max(-reach, min(p, reach)) + reach) / cellSide) }
	left, right := cell(b.x-b.halfWidth-maxGap/2), cell(b.x+b.halfWidth+maxGap/2)
	top, bottom := cell(b.y-b.halfHeight-maxGap/2), cell(b.y+b.halfHeight+maxGap/2)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			if x == left+2 && y > top+1 && y < bottom-1 {
				x = max(x, right-1)
			}
			s.enter(l, &s.cells[y%gridSide*gridSide+x%gridSide], scale)
		}
	}
}

// fillsPixels reports whether both of a box's edges on one axis lie between pixels.
func (v *View) fillsPixels(center, half mgl32.Vec2, axis int) bool {
	scale := v.Zoom * v.Pixels[axis] / v.Size[axis]
	isWhole := func(p float32) bool {
		pixel := float64(p*scale + v.Pixels[axis]/2)
		return math.Abs(pixel-math.RoundToEven(pixel)) < 1.0/512
	}
	return isWhole(center[axis]-half[axis]) && isWhole(center[axis]+half[axis])
}

// enter compares the latest box with those in a cell, and then puts it there.
func (s *Seams) enter(l *List, cell *int32, scale float32) {
	index := int32(len(s.boxes) - 1)
	b := s.boxes[index]
	for at, n := *cell, 0; at > s.first && n < maxCompared; at, n = s.entries[at-1].previous, n+1 {
		earlier := &s.boxes[s.entries[at-1].box]
		x, y := b.x-earlier.x, b.y-earlier.y
		gap := max(abs(x)-b.halfWidth-earlier.halfWidth, abs(y)-b.halfHeight-earlier.halfHeight)
		if gap >= maxGap || gap < -maxOverlap || earlier.latestNeighbour == index || earlier.shape == b.shape {
			continue
		}
		earlier.latestNeighbour = index
		if len(s.Table) == 0 {
			s.Table = slices.Grow(s.Table, len(l.Shapes))[:len(l.Shapes)]
			clear(s.Table)
		}
		v, next := &l.Shapes[b.shape][0], s.Table[earlier.shape][0]
		first := float32(len(s.Table))
		s.Table[earlier.shape] = mgl32.Vec4{first, first, first, first}
		s.Table = append(s.Table, mgl32.Vec4{x, y, b.halfWidth, b.halfHeight}, mgl32.Vec4{v.Radius * scale, float32(v.Color>>24) / 255, next})
	}
	s.entries = append(s.entries, entry{index, *cell})
	*cell = int32(len(s.entries))
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
