package drawlist

import (
	"image"
	"math"
)

// MaxEdges is how many clip planes every OpenGL driver has.
const MaxEdges = 8

// Clip is the part of a canvas that a command may draw on: the pixels of Box
// whose centres are inside all of its edges. Positions are in pixels from the
// canvas's top left.
type Clip struct {
	Box      image.Rectangle
	Edges    [MaxEdges]Edge // only those that are neither level nor upright
	NumEdges int
}

// Edge keeps the points for which X×x + Y×y + Offset is not negative. (X, Y) has
// a length of 1.
type Edge struct{ X, Y, Offset float64 }

// Cut takes away what is outside e. It reports false if that needs more than
// MaxEdges.
func (c *Clip) Cut(e Edge) bool {
	const parallel = 1e-5 // radians: a sixth of a pixel across the largest canvas
	switch {
	case math.Abs(e.Y) < parallel:
		cutSpan(&c.Box.Min.X, &c.Box.Max.X, e.X, e.Offset)
		return true
	case math.Abs(e.X) < parallel:
		cutSpan(&c.Box.Min.Y, &c.Box.Max.Y, e.Y, e.Offset)
		return true
	}
	for i := range c.NumEdges {
		if old := &c.Edges[i]; math.Hypot(old.X-e.X, old.Y-e.Y) < parallel {
			old.Offset = min(old.Offset, e.Offset)
			return true
		}
	}
	if c.NumEdges == MaxEdges {
		return false
	}
	c.Edges[c.NumEdges] = e
	c.NumEdges++
	return true
}

// cutSpan keeps the pixels from low to high at whose centres direction×p + offset
// is not negative. Two clips that touch share no pixel, and leave none out.
func cutSpan(low, high *int, direction, offset float64) {
	const sixteenths = 16 // rounding first gives both sides of a line the same answer
	line := math.Round(-offset/direction*sixteenths) / sixteenths
	at := int(max(float64(*low), min(math.Ceil(line-0.5), float64(*high))))
	if direction > 0 {
		*low = at
	} else {
		*high = at
	}
}
