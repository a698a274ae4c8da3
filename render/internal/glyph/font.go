// Package glyph turns text into glyphs at their places, and glyphs into pictures
// packed in textures. The go-text/typesetting library reads the fonts and does
// the shaping: it chooses and places the glyphs as each script requires.
//
// Shaping is slow and allocates, so a Font keeps the paragraphs that it has
// shaped (shape.go), and changes the digits of a kept one in place (digits.go).
// Filling lines with a paragraph's glyphs is quick, and is done at every call
// (layout.go). No result depends on what has been kept.
//
// Lengths are fractions of the text's size.
package glyph

import (
	"time"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// missingGlyph is the one that a font shows for a character that it lacks.
const missingGlyph font.GID = 0

// Font is a typeface and its fallbacks, with what has been made from them. It is
// for one goroutine at a time.
type Font struct {
	Typefaces          []*Typeface
	Ascent, LineHeight float32       // of the first typeface
	Work               time.Duration // spent so far on new text and new pictures

	faces      []*font.Face     // one for each typeface
	shapers    []*harfbuzz.Font // the same, each made when it is first needed
	buffer     *harfbuzz.Buffer
	paragraphs map[string]*paragraph
	pairs      map[pairKey]*digitPair
	kept       int // roughly the bytes in those two maps
	atlas      atlas

	// These are reused by every call.
	layout   Layout
	glyphs   []Glyph
	template []byte
	digits   []uint8
}

// NewFont returns a font that takes each character from the first of the
// typefaces that has it. The name is for its textures.
func NewFont(name string, typefaces ...*Typeface) *Font {
	f := &Font{
		Typefaces: typefaces, Ascent: typefaces[0].ascent, LineHeight: typefaces[0].lineHeight,
		shapers: make([]*harfbuzz.Font, len(typefaces)), buffer: harfbuzz.NewBuffer(),
		paragraphs: map[string]*paragraph{}, pairs: map[pairKey]*digitPair{},
		atlas: atlas{name: name, pictures: map[pictureKey]Picture{}},
	}
	for _, t := range typefaces {
		f.faces = append(f.faces, t.newFace())
	}
	return f
}

func (f *Font) addWork(start time.Duration) { f.Work += drawlist.Now() - start }
