package glyph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// maxKept bounds the bytes of shaped text that a Font keeps. When there are more
// it starts afresh.
const maxKept = 4 << 20

// paragraph is shaped text that has no newline in it.
type paragraph struct {
	glyphs    []Glyph // in reading order
	slots     []digitSlot
	anyDigits bool // whether the slots can give it any other digits
	missing   rune // the first character that no typeface has, or 0
	err       error
}

// paragraph returns text as it was shaped before, or shapes it now.
func (f *Font) paragraph(text []byte) *paragraph {
	p := f.paragraphs[string(text)]
	if p == nil {
		if f.kept > maxKept {
			clear(f.paragraphs)
			clear(f.pairs)
			f.kept = 0
		}
		p = new(paragraph)
		f.shape(p, []rune(string(text)))
		f.paragraphs[string(text)] = p
		f.kept += 200 + 32*len(text)
	}
	return p
}

func (f *Font) shape(p *paragraph, text []rune) {
	defer f.addWork(drawlist.Now())
	defer survive(&p.err)
	shown := []rune(strings.Map(hideControl, string(text)))
	levels, mayBreak := bidiLevels(shown), lineBreaks(text)
	isTemplate := !slices.ContainsFunc(text, func(r rune) bool { return digitValue(r) != 0 })
	for _, run := range f.split(shown, levels) {
		shaped := f.shapeRun(run)
		for i, g := range shaped {
			at, end := g.cluster, run.RunEnd
			if i+1 < len(shaped) {
				end = shaped[i+1].cluster
			}
			g.level, g.space = levels[at], isBreakingSpace(text[at])
			if i == 0 || at != shaped[i-1].cluster {
				// Thai and Lao write some vowels before the consonant that they belong to.
				g.maySplit = at > 0 && !unicode.Is(unicode.Logical_Order_Exception, text[at-1])
				g.mayBreak, g.tab = mayBreak[at], text[at] == '\t'
				if isTemplate && end == at+1 {
					f.addDigitSlot(p, run, g)
				}
			}
			if g.tab || g.space && g.id == missingGlyph {
				g.id = font.EmptyGlyph
			} else if g.id == missingGlyph && p.missing == 0 {
				rest := text[at:run.RunEnd]
				p.missing = rest[max(0, slices.IndexFunc(rest, func(r rune) bool { return !has(run.Face, r) }))]
			}
			p.glyphs = append(p.glyphs, g.Glyph)
		}
	}
	p.anyDigits = slotsCoverDigits(p.slots, text)
}

// shapedGlyph is a glyph with the index of its cluster's first character. A cluster
// is some characters and their glyphs that cannot be parted, such as a syllable.
type shapedGlyph struct {
	Glyph
	cluster int
}

// shapeRun returns the glyphs of a run, in reading order.
func (f *Font) shapeRun(run shaping.Input) []shapedGlyph {
	b, face, em := f.buffer, slices.Index(f.faces, run.Face), float32(run.Face.Upem())
	b.Clear()
	b.AddRunes(run.Text, run.RunStart, run.RunEnd-run.RunStart)
	b.Props = harfbuzz.SegmentProperties{Direction: run.Direction.Harfbuzz(), Script: run.Script, Language: f.Typefaces[face].language}
	if f.shapers[face] == nil {
		f.shapers[face] = newShaper(run.Face)
	}
	b.Shape(f.shapers[face], nil)
	glyphs := make([]shapedGlyph, len(b.Info))
	for i, info := range b.Info {
		x, y, advance := float32(b.Pos[i].XOffset)/em, -float32(b.Pos[i].YOffset)/em, float32(b.Pos[i].XAdvance)/em
		glyphs[i] = shapedGlyph{Glyph{X: x, Y: y, advance: advance, id: info.Glyph, face: uint16(face)}, info.Cluster}
	}
	if run.Direction == di.DirectionRTL {
		slices.Reverse(glyphs)
	}
	return glyphs
}

// hideControl replaces a character that would be shown as a box, or would end
// the paragraph, with one that takes no room.
func hideControl(r rune) rune {
	if r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
		return zeroWidthSpace
	}
	return r
}

func has(face *font.Face, r rune) bool {
	id, ok := face.NominalGlyph(r)
	return ok && id != missingGlyph
}

// split returns the runs of text that each have one level, script and typeface.
func (f *Font) split(text []rune, levels []bidi.Level) (runs []shaping.Input) {
	var splitter shaping.Segmenter
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && levels[end] == levels[start] {
			end++
		}
		whole := shaping.Input{Text: text, RunStart: start, RunEnd: end, Direction: di.DirectionLTR}
		if levels[start]%2 == 1 {
			whole.Direction = di.DirectionRTL
		}
		for _, run := range splitter.Split(whole, &faceChooser{f.faces, f.faces[0]}) {
			run.Direction = whole.Direction
			runs = append(runs, run)
		}
	}
	return runs
}

// faceChooser gives each character of a text the first face that has it.
type faceChooser struct {
	faces []*font.Face
	last  *font.Face
}

// ResolveFace keeps an accent in its letter's face, unless only another has it.
func (c *faceChooser) ResolveFace(r rune) *font.Face {
	i := slices.IndexFunc(c.faces, func(face *font.Face) bool { return has(face, r) })
	if !unicode.IsMark(r) || i >= 0 && !has(c.last, r) {
		c.last = c.faces[max(i, 0)]
	}
	return c.last
}

// lineBreaks reports, for each character, whether a line may start with it.
func lineBreaks(text []rune) []bool {
	breaks := make([]bool, len(text))
	if slices.ContainsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Common, unicode.Inherited)
	}) {
		var rules segmenter.Segmenter
		rules.Init(text)
		for lines := rules.LineIterator(); lines.Next(); {
			breaks[lines.Line().Offset] = true
		}
		return breaks
	}
	// Unicode's rules would also break "and/or" and "10-20". European text keeps to
	// spaces and hyphens, and recordings of steps that measure text depend on that.
	for i := 1; i < len(text); i++ {
		before, after := text[i-1], text[i]
		hyphen := unicode.Is(unicode.Pd, before) && before != '\u2011' && unicode.IsLetter(after)
		breaks[i] = hyphen || isBreakingSpace(before) && unicode.IsGraphic(after)
	}
	return breaks
}

const zeroWidthSpace = '\u200b'

func isBreakingSpace(r rune) bool {
	const noBreakSpaces = "\u00a0\u2007\u202f"
	return r == zeroWidthSpace || unicode.IsSpace(r) && !strings.ContainsRune(noBreakSpaces, r)
}
