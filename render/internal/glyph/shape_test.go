package glyph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
)

// These fonts are in Debian's packages, which scripts/deps installs.
const (
	arabic     = "truetype/noto/NotoSansArabic-Regular.ttf"
	hebrew     = "truetype/noto/NotoSansHebrew-Regular.ttf"
	devanagari = "truetype/noto/NotoSansDevanagari-Regular.ttf"
	thai       = "truetype/noto/NotoSansThai-Regular.ttf"
	cjk        = "opentype/noto/NotoSansCJK-Regular.ttc"
	inter      = "truetype/inter-vf/Inter-roman.var.ttf"
	microHei   = "truetype/wqy/wqy-microhei.ttc"
	builtIn    = ""
)

func fontFile(t *testing.T, name string) []byte {
	t.Helper()
	if name == builtIn {
		return goregular.TTF
	}
	file, err := os.ReadFile("/usr/share/fonts/" + name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("%v: run scripts/deps test", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return file
}

func typeface(t *testing.T, name string, o Options) *Typeface {
	t.Helper()
	parsed, err := Parse(fontFile(t, name), o)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func newFont(t *testing.T, names ...string) *Font {
	t.Helper()
	var typefaces []*Typeface
	for _, name := range names {
		typefaces = append(typefaces, typeface(t, name, Options{}))
	}
	return NewFont("test", typefaces...)
}

// describe writes a line as hb-shape does: glyph@offset+advance, in font units.
func describe(f *Font, line Line) string {
	var parts []string
	var pen float32
	for _, g := range line.Glyphs {
		units := func(length float32) int { return int(math.Round(float64(length) * float64(f.faces[g.face].Upem()))) }
		offset := ""
		if x, y := units(g.X-pen), units(-g.Y); x != 0 || y != 0 {
			offset = fmt.Sprintf("@%d,%d", x, y)
		}
		parts, pen = append(parts, fmt.Sprintf("%d%s+%d", g.id, offset, units(g.advance))), pen+g.advance
	}
	return strings.Join(parts, "|")
}

// The wanted glyphs are from hb-shape 6.0.0, with --no-glyph-names --no-clusters.
func TestGlyphsAreAsHarfBuzzShapesThem(t *testing.T) {
	for _, c := range []struct {
		font       string
		options    Options
		text, want string
	}{
		{arabic, Options{}, "السَّلام", "769+484|705+599|1161@257,-126+0|1079+850|667+260|46+238"},
		{devanagari, Options{}, "किताब क्षत्रिय र्कि", "607+259|25+762|40+570|66+259|48+571|3+260|179+712|607+259|269+552|51+580|3+260|631+259|25+762|652+0"},
		{thai, Options{}, "น้ำที่ปู่", "71+613|59+0|49@-29,0+0|86+406|117+609|94@-3,0+0|44@-3,0+0|80+605|103@-14,0+0|43@1,0+0"},
		{cjk, Options{}, "直す。が", "27873+1000|1484+900|1398+1000|1471+1000"},
		{cjk, Options{Index: 2}, "直", "27874+1000"},
		{cjk, Options{Language: "zh-Hans"}, "直", "27874+1000"},
		{inter, Options{}, "AVATo 74.7", "2+1712|453+1728|2+1664|409+1584|775+1680|1682+792|1304+1444|1300+1712|1405+736|1304+1608"},
		{
			inter, Options{Axes: map[string]float32{"wght": 700}},
			"AVATo 74.7", "2+1852|453+1834|2+1854|409+1658|775+1728|1682+653|1304+1511|1300+1871|1405+762|1304+1675",
		},
		{microHei, Options{}, "文泉驿 To", "7990+2048|9848+2048|21550+2048|3+532|55+981|82+1182"},
		{microHei, Options{Index: 1}, "文泉驿 To", "7990+2048|9848+2048|21550+2048|48633+1229|48685+1229|48712+1229"},
	} {
		f := NewFont("test", typeface(t, c.font, c.options))
		line := f.Set(c.text).Lines[0]
		if got := describe(f, line); got != c.want {
			t.Errorf("%s in %s with %v is\n%s, want\n%s", c.text, c.font, c.options, got, c.want)
		}
		if p, err := f.Picture(&line.Glyphs[0], 40); err != nil || p.Page == nil {
			t.Errorf("%s in %s has no picture (%v)", c.text, c.font, err)
		}
	}
}

// spell reads lines from left to right. It knows only the glyphs that stand for
// one of the characters of alphabet by itself.
func spell(f *Font, l *Layout, alphabet string) string {
	var lines []string
	for _, line := range l.Lines {
		var text []rune
		for _, g := range line.Glyphs {
			at := strings.IndexFunc(alphabet, func(r rune) bool {
				id, ok := f.faces[g.face].NominalGlyph(r)
				return ok && id == g.id
			})
			if at >= 0 {
				text = append(text, []rune(alphabet[at:])[0])
			}
		}
		lines = append(lines, string(text))
	}
	return strings.Join(lines, "|")
}

// So that they read alike in every editor, the cases write the letters of a
// right-to-left script as capitals. These do not join to what follows them.
func TestMixedDirections(t *testing.T) {
	for font, letters := range map[string]string{hebrew: "אבגד", arabic: "دذرز"} {
		var toScript, fromScript []string
		for i, r := range []rune(letters) {
			toScript = append(toScript, string('A'+rune(i)), string(r))
			fromScript = append(fromScript, string(r), string('A'+rune(i)))
		}
		write, read := strings.NewReplacer(toScript...).Replace, strings.NewReplacer(fromScript...).Replace
		f := newFont(t, builtIn, font)
		for _, c := range []struct{ text, fits, want string }{
			{"AB CD", "", "DC BA"},
			{"AB xy 12 CD!", "", "!DC xy 12 BA"},
			{"xy AB 12 CD z", "", "xy DC 12 BA z"},
			{"xy AB 12 z", "", "xy 12 BA z"},
			{"AB (x) [CD]", "", "[DC] (x) BA"},
			{"AB 3.50", "", "3.50 BA"},
			{"x \u2068AB\u2069 12", "", "x BA 12"},
			{"AB!\r\nxy!", "", "!BA|xy!"},
			{"AB\tx", "", "xBA"},
			{"AB CD xy z DA   ", "AB CD xy", "xy DC BA|AD z"},
			{"x AB CD 12 y", "x AB CD", "x DC BA|12 y"},
		} {
			text := write(c.text)
			width := f.Set(write(c.fits)).Lines[0].Width
			l := f.Wrap(text, width*1.05)
			// An invisible character is given the glyph of a space, with no width.
			for i := range l.Lines {
				l.Lines[i].Glyphs = slices.DeleteFunc(l.Lines[i].Glyphs, func(g Glyph) bool { return g.advance == 0 })
			}
			if got := read(spell(f, l, text)); got != c.want || l.Missing != 0 || l.Err != nil {
				t.Errorf("in %s, %q is shown as %q, want %q (missing %q, %v)", font, c.text, got, c.want, l.Missing, l.Err)
			}
		}
	}
}

func TestWhereLinesEnd(t *testing.T) {
	f := newFont(t, builtIn, microHei, thai)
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
		{"一二「三」四", "一二三", "一二|「三」|四"},
		{"あいうっー", "あいう", "あい|うっー"},
		{"มาเม", "มาเ", "มา|เม"},
		{"กา\u200bมาก", "กามา", "กา|มาก"},
		{"", "i", ""},
	} {
		width := f.Set(c.fits).Lines[0].Width
		if got := spell(f, f.Wrap(c.text, width), c.text); got != c.want {
			t.Errorf("%q in the width of %q gives %q", c.text, c.fits, got)
		}
	}
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	f := newFont(t, builtIn, arabic, devanagari, thai)
	pieces := strings.Split("a,W,é,e\u0301,-,., , ,\t,\n,12,(,),سلام,لا,بِ,٣,क्षि,र्क,น้ำ,เก,\u200d,\u2067,\u2069,\u202e,\xff,一", ",")
	ink := func(l *Layout) (ids []int) {
		for _, line := range l.Lines {
			for i := range line.Glyphs {
				if p, _ := f.Picture(&line.Glyphs[i], 8); p.Page != nil {
					ids = append(ids, int(line.Glyphs[i].id))
				}
			}
		}
		slices.Sort(ids)
		return ids
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text, width := "", 2.1+8*random.Float32()
		for range random.IntN(25) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := ink(f.Set(text))
		l := f.Wrap(text, width)
		if !slices.Equal(ink(l), want) || l.Err != nil {
			t.Fatalf("%+q loses glyphs in a width of %g (%v)", text, width, l.Err)
		}
		for _, line := range l.Lines {
			if line.Width > width*1.001 {
				t.Fatalf("%+q is %g wide, in a width of %g", text, line.Width, width)
			}
		}
	}
}

// withDigits replaces each # with a random digit of the script that has this zero.
func withDigits(pattern string, zero rune, random *rand.Rand) string {
	return strings.Map(func(r rune) rune {
		if r == '#' {
			return zero + random.Int32N(10)
		}
		return r
	}, pattern)
}

var scores = []struct {
	font, pattern string
	zero          rune
}{
	{builtIn, "Score! (#,###) ##%", '0'},
	{inter, "Level #A: #.### of ##, P# /#/", '0'},
	{microHei, "得分：#### 分", '0'},
	{arabic, "النقاط: ### (#.#)", '0'},
	{arabic, "النقاط ###", '٠'},
	{devanagari, "अंक ##, ##", '०'},
	{thai, "ได้ ### แต้ม", '0'},
}

func TestChangedDigitsLookAsIfShapedAfresh(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, c := range append(scores, []struct {
		font, pattern string
		zero          rune
	}{{inter, "#⁄## #\u0301 \u202e##", '0'}, {arabic, "\u06dd##", '٠'}}...) {
		f := newFont(t, c.font, builtIn)
		for range 200 {
			text := withDigits(c.pattern, c.zero, random)
			var afresh paragraph
			var want Layout
			f.shape(&afresh, []rune(text))
			want.addLine(afresh.glyphs)
			got := f.Set(text).Lines[0]
			if !slices.EqualFunc(got.Glyphs, want.Lines[0].Glyphs, func(a, b Glyph) bool {
				return a.id == b.id && math.Abs(float64(a.X-b.X)) < 1e-5
			}) {
				t.Fatalf("%s in %s is\n%s, want\n%s", text, c.font, describe(f, got), describe(f, want.Lines[0]))
			}
		}
	}
}

func TestChangingDigitsAllocatesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range scores {
		f, texts := newFont(t, c.font, builtIn), make([]string, 101)
		for i := range texts {
			texts[i] = withDigits(c.pattern, c.zero, random)
		}
		next := 0
		allocations := testing.AllocsPerRun(100, func() {
			f.Wrap(texts[next], 3+float32(next%5))
			next++
		})
		if allocations != 0 || len(f.paragraphs) != 1 {
			t.Errorf("%s in %s makes %g allocations a call, and was shaped %d times", c.pattern, c.font, allocations, len(f.paragraphs))
		}
	}
}

func TestKeptTextIsBoundedAndChangesNoResult(t *testing.T) {
	f, text := newFont(t, inter), "AVATAR 74.7"
	want := describe(f, f.Set(text).Lines[0])
	for i := range 2 * maxKept / (32 * 1000) {
		f.Set(strings.Repeat(".", 1000+i))
		if f.kept > maxKept+100_000 {
			t.Fatalf("%d bytes are kept", f.kept)
		}
	}
	if _, kept := f.paragraphs["AVATAR 00.0"]; kept {
		t.Error("the first text is still kept")
	}
	if got := describe(f, f.Set(text).Lines[0]); got != want {
		t.Errorf("the text was %s, and is now %s", want, got)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		font    string
		options Options
		want    string
	}{
		{microHei, Options{Index: 2}, "Index is 2, but the file's fonts are numbered from 0 to 1"},
		{builtIn, Options{Index: -1}, "Index is -1"},
		{builtIn, Options{Axes: map[string]float32{"wght": 700}}, `no axis "wght"`},
		{inter, Options{Axes: map[string]float32{"weight": 700}}, `it has "wght", from 100 to 900`},
		{inter, Options{Axes: map[string]float32{"wght": 1000}}, "that reaches 1000"},
	} {
		if _, err := Parse(fontFile(t, c.font), c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gives %v, want %s", c.options, err, c.want)
		}
	}
}

func TestDamageToShapingTablesDoesNotPanic(t *testing.T) {
	sound, random := fontFile(t, thai), rand.New(rand.NewPCG(7, 8))
	var loaded int
	for range 200 {
		file := slices.Clone(sound)
		for range 12 {
			file[random.IntN(len(file))] = byte(random.Uint32())
		}
		if parsed, err := Parse(file, Options{}); err == nil {
			loaded++
			f := NewFont("test", parsed)
			for _, line := range f.Wrap("น้ำที่ปู่ ๑๒ ฤๅษี", 2).Lines {
				for i := range line.Glyphs {
					_, _ = f.Picture(&line.Glyphs[i], 10) // it may fail
				}
			}
		}
	}
	if loaded == 0 {
		t.Error("no damaged font was loaded, so none was shaped")
	}
}
