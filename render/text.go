package render

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
	"github.com/isotick/isotick/render/internal/glyph"
)

// Measure returns the size of the box that [Frame.Text] fills: the width of the
// longest line, and the height of all the lines. A freed font measures zero.
// The result depends only on the font, s and size, so a step may use it.
func (t *Font) Measure(s string, size float32) mgl32.Vec2 {
	face := t.orBuiltIn().load()
	if face == nil {
		return mgl32.Vec2{}
	}
	var width, height float32
	for _, line := range face.Set(s).Lines {
		width, height = max(width, line.Width), height+face.LineHeight
	}
	return mgl32.Vec2{width * size, height * size}
}

// SetFont chooses the font for Text. With nil, as at first, it is the built-in one.
func (f *Frame) SetFont(font *Font) { f.font = font }

// Font returns the font that Text will use, to measure with.
func (f *Frame) Font() *Font {
	if f.font == nil {
		return &f.builtin
	}
	return f.font
}

// Text draws UTF-8 text whose top left is pos, in the font's size (its em) in
// the current units. It obeys newlines and tabs. Each paragraph runs in the
// direction of its first letter. A character that the font lacks is drawn as a
// box, and the first one gets a warning.
//
// New text is shaped, which allocates. Text that the font has lately shown or
// measured is not shaped again, even if its digits have changed.
//
// Text does not keep s. So Text(string(buf), …) does not allocate for up to 32
// bytes, and s may be an [unsafe.String] of a longer buffer that is then reused.
func (f *Frame) Text(s string, pos mgl32.Vec2, size float32, c Color) {
	f.text("Text", s, TextBox{Pos: pos}, false, size, c)
}

// text adds a quad for each glyph of s, aligned in box.
func (f *Frame) text(call, s string, box TextBox, wrap bool, size float32, c Color) {
	motion, l := f.takeMotion(), f.list()
	font, sum := f.Font(), box.Pos.Add(box.Size).Add(box.Align)
	face := font.load()
	if f.failed(call, cmp.Or(checkData(face, font.name, "Font"), checkFinite(sum[0]+sum[1]), checkFinite(size))) || size <= 0 {
		return
	}
	workBefore, color, pivot := face.Work, c.packed(), box.Pos.Add(box.Size.Mul(0.5))
	text := face.Fill(s, wrap, box.Size[0]/size)
	if text.Err != nil {
		f.failed(call, fmt.Errorf("%s: %w", font.name, text.Err))
		return
	}
	if text.Missing != 0 && !font.warned && f.Warn != nil {
		font.warned = true
		f.Warn(fmt.Errorf("render: %s has no %#U, so it draws a box for that and any other character that it lacks: "+
			"add a font that has it with Font.WithFallbacks", font.name, text.Missing))
	}
	rasterSize := glyph.RasterSize(size / f.currentView().Pixel)
	pen, _ := box.place(face, text, size)
	var cmd *drawlist.Command
	for _, line := range text.Lines {
		pen[0] = box.Pos[0] + box.Align[0]*(box.Size[0]-line.Width*size)
		for i := range line.Glyphs {
			g := &line.Glyphs[i]
			p, err := face.Picture(g, rasterSize)
			if err != nil {
				f.failed(call, fmt.Errorf("%s has a damaged glyph: %w", font.name, err))
			}
			if p.Page == nil {
				continue
			}
			if cmd == nil || cmd.Texture != p.Page || cmd.Moving {
				if cmd = f.flatCommand(call, drawlist.Sprites, p.Page, len(l.Quads), motion, pivot); cmd == nil {
					return
				}
			}
			cmd.Count++
			y := g.Y + face.Ascent
			left, right := pen[0]+(g.X+p.Min[0])*size, pen[0]+(g.X+p.Max[0])*size
			top, bottom := pen[1]+(y+p.Min[1])*size, pen[1]+(y+p.Max[1])*size
			*extend(&l.Quads) = drawlist.Quad{
				{X: left, Y: top, Color: color, Region: p.Region},
				{X: right, Y: top, Color: color, Region: p.Region},
				{X: right, Y: bottom, Color: color, Region: p.Region},
				{X: left, Y: bottom, Color: color, Region: p.Region},
			}
		}
		pen[1] += face.LineHeight * size
	}
	l.Delays.Glyphs += face.Work - workBefore
}
