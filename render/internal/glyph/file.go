package glyph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/language"
)

// Options is render.FontOptions.
type Options struct {
	Index    int
	Axes     map[string]float32
	Language string
}

// Typeface is one font of a file. It never changes, so Fonts can share it.
type Typeface struct {
	font               *font.Font
	axes               []font.Variation
	language           language.Language
	ascent, lineHeight float32
}

// Parse reads one font of a TTF, OTF or TTC file. It does not keep file.
func Parse(file []byte, o Options) (_ *Typeface, err error) {
	defer survive(&err)
	loader, err := open(file, o.Index)
	if err != nil {
		return nil, err
	}
	t := &Typeface{language: language.NewLanguage(o.Language)}
	if t.font, err = font.NewFont(loader); err != nil {
		return nil, err
	}
	if t.axes, err = checkAxes(loader, o.Axes); err != nil {
		return nil, err
	}
	face := t.newFace()
	if _, ok := face.GlyphDataOutline(missingGlyph); !ok {
		return nil, errors.New("its outlines are damaged, or it has only bitmaps, as fonts of colour emoji do")
	}
	line, ok := face.FontHExtents()
	if !ok {
		return nil, errors.New("its table of widths and heights is damaged")
	}
	em := float32(face.Upem())
	t.ascent = (line.Ascender + line.LineGap/2) / em // half of the gap goes above a line
	t.lineHeight = (line.Ascender - line.Descender + line.LineGap) / em
	return t, nil
}

func (t *Typeface) newFace() *font.Face {
	face := font.NewFace(t.font)
	face.SetVariations(t.axes)
	return face
}

// checkAxes refuses settings that the font library would ignore or clamp.
func checkAxes(loader *opentype.Loader, settings map[string]float32) (chosen []font.Variation, _ error) {
	table, _ := loader.RawTable(opentype.MustNewTag("fvar")) // only a variable font has one
	fvar, _, _ := tables.ParseFvar(table)
	offered := ""
	for _, axis := range fvar.Axis {
		offered += fmt.Sprintf("; it has %q, from %g to %g", axis.Tag, axis.Minimum, axis.Maximum)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		value := settings[name]
		i := slices.IndexFunc(fvar.Axis, func(axis tables.VariationAxisRecord) bool {
			return axis.Tag.String() == name && axis.Minimum <= value && value <= axis.Maximum
		})
		if i < 0 {
			return nil, fmt.Errorf("FontOptions.Axes: the font has no axis %q that reaches %g%s", name, value, offered)
		}
		chosen = append(chosen, font.Variation{Tag: fvar.Axis[i].Tag, Value: value})
	}
	return chosen, nil
}

// survive, when deferred, turns a panic into an error. The font library trusts
// some of a font's counts and offsets, and runs off the end of a damaged table.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a table is damaged (%v)", cause)
	}
}

// open finds one font of a file, and refuses a file that is cut short. The font
// library takes a table that it cannot read for one that the font does not have.
func open(file []byte, index int) (*opentype.Loader, error) {
	const headerSize, entrySize = 12, 16
	kind := string(file[:min(4, len(file))])
	if kind == "wOFF" || kind == "wOF2" {
		return nil, errors.New("the file is a web font: convert it to TTF or OTF")
	} else if len(file) < headerSize || !slices.Contains([]string{"\x00\x01\x00\x00", "true", "OTTO", "ttcf"}, kind) {
		return nil, errors.New("the file is not a TTF or an OTF")
	}
	loaders, err := opentype.NewLoaders(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("the file is damaged or cut short (%w)", err)
	}
	if index < 0 || index >= len(loaders) {
		return nil, fmt.Errorf("FontOptions.Index is %d, but the file's fonts are numbered from 0 to %d", index, len(loaders)-1)
	}
	// The library has read the list of tables, so that much of the file is there.
	header := file
	if kind == "ttcf" {
		header = file[binary.BigEndian.Uint32(file[headerSize+4*index:]):]
	}
	for i := range int(binary.BigEndian.Uint16(header[4:])) {
		entry := header[headerSize+i*entrySize:]
		if uint64(binary.BigEndian.Uint32(entry[8:]))+uint64(binary.BigEndian.Uint32(entry[12:])) > uint64(len(file)) {
			return nil, fmt.Errorf("the file is cut short, in its %q table", entry[:4])
		}
	}
	return loaders[index], nil
}
