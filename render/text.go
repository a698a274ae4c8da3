package render

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/isotick/isotick/render/internal/drawlist"
	"github.com/isotick/isotick/render/internal/glyph"
)

// tabStop is the distance between tab stops, as a multiple of the text's size.
const tabStop = 2

// Font is a typeface, at every size. The zero Font is the built-in one, Go
// Regular, which covers Latin, Greek and Cyrillic. Text is set left to right,
// with kerning but no shaping. A Font is for one goroutine at a time.
type Font struct {
	face  *glyph.Face
	name  string
	freed bool
}

// NewFont parses a TTF or OTF file's content. The name is for errors.
func NewFont(name string, file []byte) (*Font, error) {
	name = fmt.Sprintf("font %q", name)
	face, err := glyph.Parse(name, bytes.Clone(file))
	if err != nil {
		return nil, fmt.Errorf("render: %s: %w", name, err)
	}
	return &Font{face: face, name: name}, nil
}

// LoadFont reads a TTF or OTF file.
func LoadFont(fsys fs.FS, name string) (*Font, error) {
	file, err := readFile(fsys, "font", name)
	if err != nil {
		return nil, err
	}
	return NewFont(name, file)
}

// Free releases the font, as [Texture.Free] does.
func (t *Font) Free() {
	if t != nil && t.load() != nil {
		t.face.Free()
		t.face, t.freed = nil, true
	}
}

// load returns the font's face, or nil if it was freed.
func (t *Font) load() *glyph.Face {
	if t.face == nil && !t.freed {
		t.name = "the built-in font"
		face, err := glyph.Parse(t.name, goregular.TTF)
		if err != nil {
			panic("render: " + t.name + ": " + err.Error())
		}
		t.face = face
	}
	return t.face
}

// Measure returns the size of the box that [Frame.Text] fills: the width of the
// longest line, and the height of all the lines. A freed font measures zero.
func (t *Font) Measure(s string, size float32) mgl32.Vec2 {
	if t == nil {
		t = new(Font) // as for SetFont, but with nowhere to keep what it learns
	}
	c := caret{face: t.load()}
	if c.face == nil {
		return mgl32.Vec2{}
	}
	var width float32
	for _, r := range s {
		c.advance(r)
		width = max(width, c.x)
	}
	return mgl32.Vec2{width * size, (c.y + c.face.LineHeight) * size}
}

// caret sets text, in fractions of its size.
type caret struct {
	face   *glyph.Face
	x, y   float32
	last   glyph.Glyph
	inWord bool // whether last is valid
}

// advance moves past r, and reports whether it has a glyph, which is then c.last.
func (c *caret) advance(r rune) bool {
	if unicode.IsControl(r) {
		switch r {
		case '\n':
			c.x, c.y = 0, c.y+c.face.LineHeight
		case '\t':
			c.x = (float32(math.Floor(float64(c.x/tabStop))) + 1) * tabStop
		}
		c.inWord = false
		return false
	}
	if r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return false // a byte order mark, a joiner or the like, which is not to be seen
	}
	g := c.face.Glyph(r)
	if c.inWord {
		c.x += c.face.Kern(c.last, g)
	}
	c.x += g.Advance
	c.last, c.inWord = g, true
	return true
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
// the current units. It obeys newlines and tabs.
//
// Text does not keep s. So Text(string(buf), …) does not allocate for up to 32
// bytes, and s may be an [unsafe.String] of a longer buffer that is then reused.
func (f *Frame) Text(s string, pos mgl32.Vec2, size float32, c Color) {
	if t, ok := f.startText("Text", finite(pos[0]+pos[1]), pos, size, c); ok {
		f.setText(&t, s, pos)
	}
}

// textStyle is what all the glyphs of one call share.
type textStyle struct {
	call   string
	font   *Font
	state  drawlist.State
	size   float32
	color  uint32
	motion Motion
	pivot  mgl32.Vec2 // of the motion
}

// startText checks a call that draws text, and reports whether it has any to draw.
func (f *Frame) startText(call string, placeIsFinite bool, pivot mgl32.Vec2, size float32, c Color) (t textStyle, ok bool) {
	motion, moving := f.takeMotion()
	t = textStyle{call: call, font: f.Font(), size: size, color: c.packed(), motion: motion, pivot: pivot}
	switch {
	case t.font.load() == nil:
		f.fail(call, errUnusable(t.font.name, "Font"))
	case !placeIsFinite || !finite(size):
		f.fail(call, errNotFinite)
	case size > 0:
		t.state, ok = f.state(call, drawlist.Sprites, nil)
		t.state.Moving = moving
	}
	return t, ok
}

// setText adds a quad for each glyph of s, whose top left is pos.
func (f *Frame) setText(t *textStyle, s string, pos mgl32.Vec2) {
	at, state, size, color := caret{face: t.font.face}, t.state, t.size, t.color
	l, rasterSize := f.list(), glyph.RasterSize(size/f.pixel())
	var cmd *drawlist.Command
	for _, r := range s {
		if !at.advance(r) {
			continue
		}
		p, err := at.face.Picture(at.last, rasterSize)
		if err != nil {
			f.fail(t.call, fmt.Errorf("%s has a damaged glyph for %q: %w", t.font.name, r, err))
		}
		if p.Page == nil {
			continue
		}
		if p.Page != state.Texture {
			state.Texture = p.Page
			cmd = f.command(f.order(drawlist.Phase2D), state, len(l.Quads))
		}
		cmd.Count++
		if state.Moving {
			f.addMotion(t.motion, t.pivot)
		}
		x, y := at.x-at.last.Advance, at.y+at.face.Ascent
		left, right := pos[0]+(x+p.Min[0])*size, pos[0]+(x+p.Max[0])*size
		top, bottom := pos[1]+(y+p.Min[1])*size, pos[1]+(y+p.Max[1])*size
		*extend(&l.Quads) = drawlist.Quad{
			{X: left, Y: top, Color: color, Region: p.Region},
			{X: right, Y: top, Color: color, Region: p.Region},
			{X: right, Y: bottom, Color: color, Region: p.Region},
			{X: left, Y: bottom, Color: color, Region: p.Region},
		}
	}
}
