package render

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Sprite is a picture to draw: a texture, or a region of an atlas.
type Sprite struct {
	Texture *Texture
	// Region is the part to draw, in texels; zero is all of it. Its neighbours
	// in an atlas never bleed in, except through mipmaps. In a texture that
	// repeats it may lie anywhere, and be up to MaxTextureSize across.
	Region image.Rectangle
	// Origin is the point that is placed and turned about, as a fraction of the
	// size: zero is the top left, {0.5, 0.5} the middle and {0.5, 1} the feet.
	Origin       mgl32.Vec2
	FlipX, FlipY bool // mirror the picture within its rectangle
}

// Size returns the size of the sprite's region, for drawing it a texel to a unit.
func (s Sprite) Size() mgl32.Vec2 {
	if s.Region == (image.Rectangle{}) && s.Texture != nil {
		return vec(s.Texture.size)
	}
	return vec(s.Region.Size())
}

// Sprite draws s with its origin at pos, its colours multiplied by tint.
// Sprites of one texture that follow each other in a layer are drawn as a batch.
func (f *Frame) Sprite(s Sprite, pos, size mgl32.Vec2, rotation Angle, tint Color) {
	motion, t, l := f.takeMotion(), s.Texture, f.list()
	if f.failed("Sprite", checkFinite(pos[0]+pos[1]+size[0]+size[1]+s.Origin[0]+s.Origin[1]+float32(rotation))) {
		return
	}
	if t.Freed() {
		f.failed("Sprite", t.usable())
		return
	}
	cropped := s.Region.Min.X|s.Region.Min.Y|s.Region.Max.X|s.Region.Max.Y != 0
	if cropped && !t.holds(&s.Region) && f.failed("Sprite", t.wrap(&s.Region)) {
		return
	}
	if t != f.open {
		cmd := f.flatCommand("Sprite", drawlist.Sprites, t.data, len(l.Quads), motion, pos)
		if cmd == nil {
			return
		}
		if !cmd.Moving && f.shader == nil && f.target == nil { // those can change without the frame being told
			f.open = t
		}
	}
	cmd := &l.Commands[len(l.Commands)-1]
	cmd.Count++
	x0, y0, x1, y1 := 0, 0, t.size.X, t.size.Y
	if cropped {
		x0, y0, x1, y1 = s.Region.Min.X, s.Region.Min.Y, s.Region.Max.X, s.Region.Max.Y
		cmd.Cropped = !t.data.Repeat
	}
	if s.FlipX {
		x0, x1 = x1, x0
	}
	if s.FlipY {
		y0, y1 = y1, y0
	}
	sin, cos := float32(0), float32(1)
	if rotation != 0 {
		sin, cos = rotation.sincos()
	}
	left, top := -s.Origin[0]*size[0], -s.Origin[1]*size[1]
	right, bottom := left+size[0], top+size[1]
	region, color := drawlist.NewRegion(x0, y0, x1, y1), tint.packed()
	x, y := pos[0], pos[1]
	q := extend(&l.Quads)
	q[0] = drawlist.Vertex{X: x + (left*cos - top*sin), Y: y + (left*sin + top*cos), Color: color, Region: region}
	q[1] = drawlist.Vertex{X: x + (right*cos - top*sin), Y: y + (right*sin + top*cos), Color: color, Region: region}
	q[2] = drawlist.Vertex{X: x + (right*cos - bottom*sin), Y: y + (right*sin + bottom*cos), Color: color, Region: region}
	q[3] = drawlist.Vertex{X: x + (left*cos - bottom*sin), Y: y + (left*sin + bottom*cos), Color: color, Region: region}
}

// holds reports whether r is a region that can be drawn.
func (t *Texture) holds(r *image.Rectangle) bool {
	low, high := 0, t.size
	if t.data.Repeat {
		low, high = math.MinInt16, image.Pt(math.MaxInt16, math.MaxInt16)
	}
	return low <= r.Min.X && r.Min.X < r.Max.X && r.Max.X <= high.X && low <= r.Min.Y && r.Min.Y < r.Max.Y && r.Max.Y <= high.Y
}

// wrap moves a region of a texture that repeats back by whole tiles, so that it
// can scroll for ever. It returns an error if it still cannot be drawn.
func (t *Texture) wrap(r *image.Rectangle) error {
	wrapped := r.Sub(r.Min).Add(r.Min.Mod(image.Rectangle{Max: t.size}))
	if !t.data.Repeat || !t.holds(&wrapped) {
		return fmt.Errorf("region %v is empty or outside %s, which is %d×%d", *r, t.name, t.size.X, t.size.Y)
	}
	*r = wrapped
	return nil
}
