package render

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func wrapped(font *Font, s string, width float32) (lines []string) {
	for more := true; more; {
		l := firstLine(font.load(), s, width)
		lines, s, more = append(lines, strings.TrimRight(s[:l.end], " \r\u200b")), s[l.next:], l.more
	}
	return lines
}

func TestWhereLinesEnd(t *testing.T) {
	font := new(Font)
	for _, c := range []struct{ text, fits, want string }{
		{"one two three", "one two", "one two|three"},
		{"  one two", "one two", "  one|two"},
		{"one     ", "one", "one"},
		{"one \r\ntwo\n", "one two", "one|two|"},
		{"a well-known fact", "a well-kn", "a well-|known|fact"},
		{"at -40", "at -4", "at|-40"},
		{"a 10\u00a0km", "a 10 k", "a|10\u00a0km"},
		{"one\u200btwo", "onet", "one|two"},
		{"0123456789", "0123", "0123|4567|89"},
		{"mw", "i", "m|w"},
		{"一二三。四五", "一二三", "一二|三。四|五"},
		{"", "i", ""},
	} {
		if got := wrapped(font, c.text, font.Measure(c.fits, 1)[0]); !slices.Equal(got, strings.Split(c.want, "|")) {
			t.Errorf("%q in the width of %q gives %q", c.text, c.fits, got)
		}
	}
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	font := new(Font)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("AVWiloé一-.  \n\t"))).Draw(t, "text")
		size := rapid.Float32Range(1, 100).Draw(t, "size")
		box := TextBox{Size: vec2{size * rapid.Float32Range(1, 20).Draw(t, "width"), 0}}
		lines := wrapped(font, text, box.Size[0]/size)
		if letters := func(s string) string { return strings.Join(strings.Fields(s), "") }; letters(strings.Join(lines, "")) != letters(text) {
			t.Fatalf("the lines are %q", lines)
		}
		_, extent := font.MeasureIn(text, box, size)
		if extent[0] > box.Size[0]*1.001 {
			t.Fatalf("%q is %g wide", lines, extent[0])
		}
		if _, again := font.MeasureIn(text, TextBox{Size: extent}, size); again[1] != extent[1] {
			t.Fatalf("%q measures %v, and in a box of that size %v", lines, extent, again)
		}
	})
}

func TestBoxWithNoSizeAlignsOnAPoint(t *testing.T) {
	var font *Font
	pos, extent := font.MeasureIn("Game over", TextBox{Pos: vec2{100, 50}, Align: vec2{0.5, 1}}, 20)
	equal(t, "the size", extent, font.Measure("Game over", 20))
	equal(t, "the top left", pos, vec2{100 - extent[0]/2, 50 - extent[1]})
}

func TestUICallsAllocateNothing(t *testing.T) {
	f, label := newFrame(), []byte("a label in a buffer")
	draw := func() {
		restart(f).PushClip(vec2{}, vec2{50, 50})
		f.TextIn(string(label), TextBox{Size: vec2{50, 50}, Align: vec2{0.5, 0.5}}, 12, White)
		f.Triangles(nil, []Vertex{{}, {}, {}}, []uint32{0, 1, 2})
		f.PopClip()
	}
	equal(t, "the allocations", testing.AllocsPerRun(10, draw), 0)
}
