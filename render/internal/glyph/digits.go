package glyph

import (
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
)

// digitSlot is a glyph that changes with the digits of its paragraph: a digit, or
// the character before one, which may be kerned with it.
type digitSlot struct {
	glyph, character int // its indices in the paragraph
	pair             *digitPair
}

// digitPair is how a character looks before another, for each value of the two.
// One that is not a digit has the value 0.
type digitPair struct {
	forms [10][10]pairForm
	plain bool // whether neither character's glyph depends on the other's value
}

type pairForm struct {
	first, second font.GID
	distance      float32 // from the first to the second
}

type pairKey struct {
	face   *font.Face
	script language.Script
	text   string
}

// shaped returns a paragraph, and a copy of its glyphs that the next call reuses.
//
// A score or a clock would be new text in every frame. So what is shaped and kept
// is a template, which has a zero for every digit, and the real digits are put
// into the copy. Text whose digits are part of a ligature is kept as it is.
func (f *Font) shaped(text string) (*paragraph, []Glyph) {
	f.template, f.digits = f.template[:0], f.digits[:0]
	for _, r := range text {
		value := digitValue(r)
		f.template, f.digits = utf8.AppendRune(f.template, r-value), append(f.digits, uint8(value))
	}
	f.digits = append(f.digits, 0) // for what follows the last character
	p := f.paragraph(f.template)
	slots := p.slots
	if !p.anyDigits {
		f.template = append(f.template[:0], text...)
		p, slots = f.paragraph(f.template), nil
	}
	f.glyphs = append(f.glyphs[:0], p.glyphs...)
	for _, s := range slots {
		g, value := &f.glyphs[s.glyph], f.digits[s.character]
		form := &s.pair.forms[value][f.digits[s.character+1]]
		g.advance += form.distance - s.pair.forms[0][0].distance
		if value != 0 {
			g.id = form.first
		}
	}
	return p, f.glyphs
}

// digitValue returns the value of a decimal digit of any script, or else 0.
func digitValue(r rune) rune {
	zero := r
	for unicode.IsDigit(zero) && unicode.IsDigit(zero-1) {
		zero--
	}
	return (r - zero) % 10 // Unicode has each script's ten digits in order
}

// addDigitSlot makes a slot of the glyph that p is about to get, if it needs one.
// The glyph must stand for one whole character.
func (f *Font) addDigitSlot(p *paragraph, run shaping.Input, g shapedGlyph) {
	at := g.cluster
	text := run.Text[at:min(at+2, run.RunEnd)]
	isDigit, beforeDigit := unicode.IsDigit(text[0]), unicode.IsDigit(text[len(text)-1])
	if !isDigit && !beforeDigit || run.Direction != di.DirectionLTR {
		return
	}
	key := pairKey{run.Face, run.Script, string(text)}
	pair := f.pairs[key]
	if pair == nil {
		pair = f.shapePair(run, text)
		f.pairs[key] = pair
		f.kept += 1300
	}
	if !isDigit || g.id == pair.forms[0][0].first {
		p.slots = append(p.slots, digitSlot{len(p.glyphs), at, pair})
	}
}

// shapePair shapes one or two characters of a template with every value of their digits.
func (f *Font) shapePair(run shaping.Input, text []rune) *digitPair {
	pair := &digitPair{plain: true}
	first, second := text[0], text[len(text)-1]
	run.RunStart, run.RunEnd = 0, len(text)
	for a := range rune(10) {
		for b := range rune(10) {
			form := &pair.forms[a][b]
			switch {
			case a > 0 && !unicode.IsDigit(first):
				continue
			case b > 0 && (len(text) == 1 || !unicode.IsDigit(second)):
				*form = pair.forms[a][0]
				continue
			}
			run.Text = []rune{first + a, second + b}[:len(text)]
			glyphs := f.shapeRun(run)
			if len(glyphs) != len(text) {
				return &digitPair{}
			}
			*form = pairForm{first: glyphs[0].id, distance: glyphs[0].advance}
			if len(glyphs) == 2 {
				form.second = glyphs[1].id
				form.distance += glyphs[1].X
			}
			if form.first == missingGlyph || form.first != pair.forms[a][0].first || form.second != pair.forms[0][b].second {
				pair.plain = false
			}
		}
	}
	return pair
}

// slotsCoverDigits reports whether each digit of text has a slot, and all
// the slots are plain.
func slotsCoverDigits(slots []digitSlot, text []rune) bool {
	for i, r := range text {
		if len(slots) > 0 && slots[0].character == i && slots[0].pair.plain {
			slots = slots[1:]
		} else if unicode.IsDigit(r) {
			return false
		}
	}
	return true
}
