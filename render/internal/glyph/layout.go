package glyph

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/font"
)

// tabStop is the distance between tab stops.
const tabStop = 2

// Glyph is one shape of a font, at its place.
type Glyph struct {
	X, Y float32 // from the left end of its line's baseline; from the pen until it has a line

	advance    float32
	id         font.GID
	face       uint16 // an index into Font.faces
	level      bidi.Level
	space, tab bool // a tab is also a space
	mayBreak   bool // a line may start with it
	maySplit   bool // a line may start with it, if a word is too wide for one
}

// Line is the glyphs of a line, from left to right.
type Line struct {
	Glyphs []Glyph
	Width  float32
}

// Layout is text in lines. It has at least one.
type Layout struct {
	Lines   []Line
	Missing rune  // the first character that the font lacks, or 0
	Err     error // why some of the text could not be shaped

	glyphs []Glyph
}

// Set returns text with a line for each of its paragraphs. The result is valid
// until the next call of Set or Wrap, and neither keeps text.
func (f *Font) Set(text string) *Layout { return f.Fill(text, false, 0) }

// Wrap is Set with lines that fit a width, unless it is zero. It leaves out the
// spaces at the end of each line.
func (f *Font) Wrap(text string, width float32) *Layout { return f.Fill(text, true, width) }

// Fill is Wrap if wrap is true, and otherwise Set.
func (f *Font) Fill(text string, wrap bool, width float32) *Layout {
	l := &f.layout
	*l = Layout{Lines: l.Lines[:0], glyphs: l.glyphs[:0]}
	for more := true; more; {
		var first string
		first, text, more = strings.Cut(text, "\n")
		p, glyphs := f.shaped(first)
		l.Missing, l.Err = cmp.Or(l.Missing, p.missing), cmp.Or(l.Err, p.err)
		for done := false; !done; done = len(glyphs) == 0 {
			cut := lineEnd{len(glyphs), len(glyphs)}
			if wrap {
				cut = firstLine(glyphs, width)
			}
			l.addLine(glyphs[:cut.end])
			glyphs = glyphs[cut.next:]
		}
	}
	return l
}

// after returns where the pen is after g, if it was at x.
func (g *Glyph) after(x float32) float32 {
	if g.tab {
		return (float32(math.Floor(float64(x/tabStop))) + 1) * tabStop
	}
	return x + g.advance
}

// lineEnd is where a line ends and the next starts. Between them are spaces.
type lineEnd struct{ end, next int }

// firstLine returns as many glyphs as fit a width, and always some if there are any.
func firstLine(glyphs []Glyph, width float32) lineEnd {
	// Text must fit a box that was made from its own measurement, despite rounding.
	const slack = 1.0001
	var (
		x                    float32
		end                  int // of the glyphs so far, without the spaces at their end
		lastBreak, lastSplit lineEnd
	)
	for i := range glyphs {
		g, before := &glyphs[i], x
		if x = g.after(x); g.space {
			continue
		}
		if g.maySplit && before > 0 {
			lastSplit = lineEnd{end, i}
		}
		if g.mayBreak && end > 0 {
			lastBreak = lineEnd{end, i}
		}
		if x > before && width != 0 && x > width*slack && lastSplit.next > 0 {
			return cmp.Or(lastBreak, lastSplit)
		}
		if x > before || end == i && end > 0 { // an accent has no width, and stays with its letter
			end = i + 1
		}
	}
	return lineEnd{end, len(glyphs)}
}

// addLine places glyphs that are in reading order.
func (l *Layout) addLine(glyphs []Glyph) {
	l.glyphs = append(l.glyphs, glyphs...)
	line := Line{Glyphs: l.glyphs[len(l.glyphs)-len(glyphs):]}
	var deepest bidi.Level
	for i := range line.Glyphs {
		g := &line.Glyphs[i]
		if g.tab {
			g.advance = g.after(line.Width) - line.Width
		}
		line.Width, deepest = g.after(line.Width), max(deepest, g.level)
	}
	// Unicode's rule for the order on the screen: from the deepest level up to the
	// first, reverse each stretch that is at that level or deeper.
	for level := deepest; level > 0; level-- {
		for start, end := 0, 0; start < len(glyphs); start = end + 1 {
			for end = start; end < len(glyphs) && line.Glyphs[end].level >= level; {
				end++
			}
			slices.Reverse(line.Glyphs[start:end])
		}
	}
	var x float32
	for i := range line.Glyphs {
		g := &line.Glyphs[i]
		g.X, x = g.X+x, x+g.advance
	}
	l.Lines = append(l.Lines, line)
}
