package render

import (
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/isotick/isotick/render/internal/glyph"
)

// Font is a typeface, at every size. The zero Font is the built-in one, Go
// Regular, which covers Latin, Greek and Cyrillic. A Font is for one goroutine
// at a time.
//
// A font keeps up to 16 MB of glyphs: a few thousand small ones, or a few hundred
// of the largest. A frame that shows more draws them all afresh, and is slow.
type Font struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	face   *glyph.Font
	name   string
	freed  bool
	warned bool // of a character that it lacks
}

// FontOptions chooses among the fonts that one file offers.
type FontOptions struct {
	// Index is the font's place in a collection (a TTC or OTC file), from 0.
	Index int
	// Axes sets a variable font's axes, such as {"wght": 700} for bold. An axis
	// that the font lacks, or a value out of its range, is an error.
	Axes map[string]float32
	// Language is a tag such as "ur" or "zh-Hant", for a font that draws some
	// characters differently in that language.
	Language string
}

// NewFont parses a TTF, OTF or TTC file's content. The name is for errors.
func NewFont(name string, file []byte) (*Font, error) { return NewFontWith(name, file, FontOptions{}) }

// NewFontWith is NewFont with options.
func NewFontWith(name string, file []byte, o FontOptions) (*Font, error) {
	name = fmt.Sprintf("font %q", name)
	typeface, err := glyph.Parse(file, glyph.Options(o))
	if err != nil {
		return nil, fmt.Errorf("render: %s: %w", name, err)
	}
	return &Font{face: glyph.NewFont(name, typeface), name: name}, nil
}

// LoadFont reads a TTF, OTF or TTC file.
func LoadFont(fsys fs.FS, name string) (*Font, error) { return LoadFontWith(fsys, name, FontOptions{}) }

// LoadFontWith is LoadFont with options.
func LoadFontWith(fsys fs.FS, name string, o FontOptions) (*Font, error) {
	file, err := readFile(fsys, "font", name)
	if err != nil {
		return nil, err
	}
	return NewFontWith(name, file, o)
}

// WithFallbacks returns a new font, which takes each character that t lacks from
// the first of the others that has it. Its lines are spaced as t's are. A nil font
// is the built-in one. Freeing any of these later does not affect the new font,
// but if one is freed already then so is the result.
func (t *Font) WithFallbacks(others ...*Font) *Font {
	var typefaces []*glyph.Typeface
	fonts := slices.Concat([]*Font{t.orBuiltIn()}, others)
	for _, font := range fonts {
		face := font.orBuiltIn().load()
		if face == nil {
			return &Font{name: font.name, freed: true}
		}
		typefaces = append(typefaces, face.Typefaces...)
	}
	name := fonts[0].name + " with its fallbacks"
	return &Font{face: glyph.NewFont(name, typefaces...), name: name}
}

// Has reports whether the font, with its fallbacks, can show all of s.
func (t *Font) Has(s string) bool {
	face := t.orBuiltIn().load()
	if face == nil {
		return false
	}
	text := face.Set(s)
	return text.Missing == 0 && text.Err == nil
}

// Free releases the font, as [Texture.Free] does.
func (t *Font) Free() {
	if t != nil && t.load() != nil {
		t.face.Free()
		t.face, t.freed = nil, true
	}
}

// orBuiltIn lets nil mean what it does to SetFont, though there is then nowhere
// to keep shaped text for the next call.
func (t *Font) orBuiltIn() *Font {
	if t == nil {
		return new(Font)
	}
	return t
}

// load returns the font's face, or nil if it was freed.
func (t *Font) load() *glyph.Font {
	if t.face == nil && !t.freed {
		t.name = "the built-in font"
		typeface, err := parseBuiltIn()
		if err != nil {
			panic("render: " + t.name + ": " + err.Error())
		}
		t.face = glyph.NewFont(t.name, typeface)
	}
	return t.face
}

var parseBuiltIn = sync.OnceValues(func() (*glyph.Typeface, error) { return glyph.Parse(goregular.TTF, glyph.Options{}) })
