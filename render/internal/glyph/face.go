// Package glyph turns a TrueType or OpenType font into metrics, and into
// pictures packed in textures.
package glyph

import (
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// maxCached bounds each table of metrics, whatever text a game shows.
const maxCached = 1 << 16

// Face is a parsed font. Its lengths are fractions of the font's size.
type Face struct {
	Ascent, LineHeight float32

	font    *sfnt.Font
	buffer  sfnt.Buffer
	em      fixed.Int26_6 // the size at which sfnt answers in the font's own units
	glyphs  map[rune]Glyph
	kerning map[[2]sfnt.GlyphIndex]float32
	atlas   atlas
}

// Glyph is a character of a face.
type Glyph struct {
	Index   sfnt.GlyphIndex
	Advance float32
}

// Parse reads a font, or the first font of a collection. It keeps file.
func Parse(name string, file []byte) (_ *Face, err error) {
	defer survive(&err)
	if err := checkTables(file); err != nil {
		return nil, err
	}
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		return nil, err
	}
	parsed, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	f := &Face{
		font: parsed, em: fixed.Int26_6(parsed.UnitsPerEm()),
		glyphs: map[rune]Glyph{}, kerning: map[[2]sfnt.GlyphIndex]float32{}, atlas: atlas{name: name},
	}
	metrics, err := parsed.Metrics(&f.buffer, f.em, font.HintingNone)
	if err != nil {
		return nil, err
	}
	gap := metrics.Height - metrics.Ascent - metrics.Descent // half goes above a line
	f.Ascent, f.LineHeight = f.fraction(metrics.Ascent+gap/2), f.fraction(metrics.Height)
	return f, nil
}

// survive, when deferred, turns a panic into an error. sfnt trusts some of a
// font's counts and offsets, and runs off the end of a damaged table.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a table is damaged (%v)", cause)
	}
}

// checkTables finds a file that is not a font, or is cut short. sfnt reads some
// tables only when a glyph is drawn, which is too late to say so.
func checkTables(file []byte) error {
	const headerSize, entrySize = 12, 16
	errShort := errors.New("the file is cut short")
	if len(file) < headerSize+4 {
		return errors.New("the file is too short to be a font")
	}
	header := file
	switch string(file[:4]) {
	case "\x00\x01\x00\x00", "true", "OTTO":
	case "ttcf":
		first := binary.BigEndian.Uint32(file[headerSize:])
		if uint64(first)+headerSize > uint64(len(file)) {
			return errShort
		}
		header = file[first:]
	case "wOFF", "wOF2":
		return errors.New("the file is a web font: convert it to TTF or OTF")
	default:
		return errors.New("the file is not a TTF or an OTF")
	}
	tables := int(binary.BigEndian.Uint16(header[4:]))
	if len(header) < headerSize+tables*entrySize {
		return errShort
	}
	for i := range tables {
		entry := header[headerSize+i*entrySize:]
		if uint64(binary.BigEndian.Uint32(entry[8:]))+uint64(binary.BigEndian.Uint32(entry[12:])) > uint64(len(file)) {
			return fmt.Errorf("%w, in its %q table", errShort, entry[:4])
		}
	}
	return nil
}

func (f *Face) fraction(v fixed.Int26_6) float32 { return float32(v) / float32(f.em) }

// Glyph returns the glyph for r, or the font's mark for a missing one.
func (f *Face) Glyph(r rune) Glyph {
	g, ok := f.glyphs[r]
	if !ok {
		g, _ = f.findGlyph(r) // an error gives the missing glyph, or no advance
		remember(f.glyphs, r, g)
	}
	return g
}

func (f *Face) findGlyph(r rune) (g Glyph, err error) {
	defer survive(&err)
	g.Index, _ = f.font.GlyphIndex(&f.buffer, r)
	advance, err := f.font.GlyphAdvance(&f.buffer, g.Index, f.em, font.HintingNone)
	g.Advance = f.fraction(advance)
	return g, err
}

// Kern returns the space to add between two glyphs.
func (f *Face) Kern(left, right Glyph) float32 {
	pair := [2]sfnt.GlyphIndex{left.Index, right.Index}
	k, ok := f.kerning[pair]
	if !ok {
		kern, _ := f.findKern(left, right) // most pairs have none
		k = f.fraction(kern)
		remember(f.kerning, pair, k)
	}
	return k
}

func (f *Face) findKern(left, right Glyph) (_ fixed.Int26_6, err error) {
	defer survive(&err)
	return f.font.Kern(&f.buffer, left.Index, right.Index, f.em, font.HintingNone)
}

func remember[K comparable, V any](cache map[K]V, key K, v V) {
	if len(cache) >= maxCached {
		clear(cache)
	}
	cache[key] = v
}
