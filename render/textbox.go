package render

import (
	"strings"
	"unicode"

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

// TextIn is [Frame.Text], wrapped and aligned in a box. A line ends at a space,
// after a hyphen, or between Chinese or Japanese characters, and a word that is
// wider than the box is split. Lines that do not fit the box's height are drawn
// all the same: use [Frame.PushClip] to hide them.
func (f *Frame) TextIn(s string, box TextBox, size float32, c Color) {
	sum := box.Pos.Add(box.Size).Add(box.Align)
	t, ok := f.startText("TextIn", finite(sum[0]+sum[1]), box.Pos.Add(box.Size.Mul(0.5)), size, c)
	if !ok {
		return
	}
	y := box.Pos[1]
	if box.Align[1] != 0 {
		pos, _ := t.font.MeasureIn(s, box, size)
		y = pos[1]
	}
	for more := true; more; y += t.font.face.LineHeight * size {
		l := firstLine(t.font.face, s, box.Size[0]/size)
		f.setText(&t, s[:l.end], mgl32.Vec2{box.Pos[0] + box.Align[0]*(box.Size[0]-l.width*size), y})
		s, more = s[l.next:], l.more
	}
}

// MeasureIn returns the top left and the size of the rectangle that
// [Frame.TextIn] fills. A freed font measures zero.
func (t *Font) MeasureIn(s string, box TextBox, size float32) (pos, extent mgl32.Vec2) {
	if t == nil {
		t = new(Font)
	}
	face := t.load()
	for more := face != nil && size > 0; more; extent[1] += face.LineHeight * size {
		l := firstLine(face, s, box.Size[0]/size)
		extent[0] = max(extent[0], l.width*size)
		s, more = s[l.next:], l.more
	}
	spare := box.Size.Sub(extent)
	return box.Pos.Add(mgl32.Vec2{spare[0] * box.Align[0], spare[1] * box.Align[1]}), extent
}

// line is the start of some text, as far as fits a width.
type line struct {
	end   int     // the length of its text, in bytes
	width float32 // as a fraction of the text's size, without the spaces at its end
	next  int     // where the next line starts
	more  bool    // whether there is a next line
}

// firstLine returns the first line of s, for a width in fractions of the text's
// size, or zero for any width. The line has a character at least, if s does.
func firstLine(face *glyph.Face, s string, width float32) line {
	// Text must fit a box that was made from its own measurement, despite rounding.
	const slack = 1.0001
	at := caret{face: face}
	var (
		filled    float32 // the width up to the last character that is not a space
		lastBreak line    // up to the last place where a line may end
		previous  rune
	)
	for i, r := range s {
		if r == '\n' {
			return line{end: i, width: filled, next: i + 1, more: true}
		}
		before := at.x
		visible := at.advance(r) && !isBreakingSpace(r)
		if visible && at.x > before { // an accent has no width, and stays with its letter
			here := line{end: i, width: filled, next: i, more: true}
			if filled > 0 && mayBreak(previous, r) {
				lastBreak = here
			}
			if before > 0 && width != 0 && at.x > width*slack {
				if lastBreak.more {
					return lastBreak
				}
				return here
			}
			filled = at.x
		}
		previous = r
	}
	return line{end: len(s), width: filled, next: len(s)}
}

func isBreakingSpace(r rune) bool {
	const zeroWidthSpace, noBreakSpaces = '\u200b', "\u00a0\u2007\u202f"
	return r == zeroWidthSpace || unicode.IsSpace(r) && !strings.ContainsRune(noBreakSpaces, r)
}

// mayBreak reports whether a line may end between two characters.
func mayBreak(before, after rune) bool {
	switch {
	case isBreakingSpace(before):
		return true
	case unicode.Is(unicode.Pd, before): // a hyphen or a dash, but not a minus sign
		return unicode.IsLetter(after) && before != '\u2011'
	}
	// These scripts have no spaces. An opening bracket stays with what it opens.
	return after > unicode.MaxLatin1 && unicode.In(after, unicode.Han, unicode.Hiragana, unicode.Katakana) &&
		!unicode.In(before, unicode.Ps, unicode.Pi)
}
