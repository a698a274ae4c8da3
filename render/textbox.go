package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/glyph"
)

// TextBox is a rectangle to set text in.
type TextBox struct {
	// Pos is the top left. Lines are wrapped to the width of Size, unless that is
	// zero: a box with no size aligns unwrapped text on the point Pos.
	Pos, Size mgl32.Vec2
	// Align places each line across the box, and all the lines down it, as a
	// fraction of the spare room: zero is the top left, {0.5, 0.5} the middle
	// and {1, 0} the top right.
	Align mgl32.Vec2
}

// TextIn is [Frame.Text], wrapped and aligned in a box. A line of Latin, Greek or
// Cyrillic ends at a space or after a hyphen. A paragraph with any other script in
// it follows Unicode's rules, which also end lines between Chinese or Japanese
// characters. A word that is wider than the box is split. Lines that do not fit the
// box's height are drawn all the same: use [Frame.PushClip] to hide them.
func (f *Frame) TextIn(s string, box TextBox, size float32, c Color) {
	f.text("TextIn", s, box, true, size, c)
}

// MeasureIn returns the top left and the size of the rectangle that
// [Frame.TextIn] fills. A freed font measures zero.
func (t *Font) MeasureIn(s string, box TextBox, size float32) (pos, extent mgl32.Vec2) {
	face, text := t.orBuiltIn().load(), new(glyph.Layout)
	if face != nil && size > 0 {
		text = face.Wrap(s, box.Size[0]/size)
	}
	return box.place(face, text, size)
}

// place returns the top left and the size of text that is aligned in the box.
func (box TextBox) place(face *glyph.Font, text *glyph.Layout, size float32) (pos, extent mgl32.Vec2) {
	// The conversions keep a processor from fusing a product with a sum, which
	// would round differently, in a result that a step may use.
	for _, line := range text.Lines {
		extent = mgl32.Vec2{max(extent[0], line.Width*size), extent[1] + float32(face.LineHeight*size)}
	}
	spare := box.Size.Sub(extent)
	return box.Pos.Add(mgl32.Vec2{float32(spare[0] * box.Align[0]), float32(spare[1] * box.Align[1])}), extent
}
