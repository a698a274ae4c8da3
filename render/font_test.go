package render

import (
	"bytes"
	"encoding/binary"
	"image"
	"maps"
	"slices"
	"testing"
)

// words encodes 16-bit numbers as a font file does.
func words(values ...int) (b []byte) {
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// cffIndex is a CFF INDEX of short items.
func cffIndex(items ...[]byte) []byte {
	index, end := append(words(len(items)), 1, 1), 1
	for _, item := range items {
		end += len(item)
		index = append(index, byte(end))
	}
	return append(index, slices.Concat(items...)...)
}

// cffOp is a CFF operator after its operands.
func cffOp(operator byte, operands ...int) (b []byte) {
	for _, v := range operands {
		b = append(append(b, 28), words(v)...)
	}
	return append(b, operator)
}

// The three ways in which a font can say that B goes 200 units closer after A.
func kerningTables() map[string]map[string][]byte {
	gpos := func(pairs []byte) map[string][]byte {
		return map[string][]byte{"GPOS": slices.Concat(
			words(1, 0, 10, 30, 44),
			words(1), []byte("latn"), words(8, 4, 0, 0, 0xffff, 1, 0),
			words(1), []byte("kern"), words(8, 0, 1, 0),
			words(1, 4, 2, 0, 1, 8), pairs)}
	}
	return map[string]map[string][]byte{
		"a kern table": {"kern": words(0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -200)},
		"GPOS pairs":   gpos(words(1, 18, 4, 0, 1, 12, 1, 2, -200, 1, 1, 1)),
		"GPOS classes": gpos(words(2, 24, 4, 0, 30, 38, 2, 2, 0, 0, 0, -200, 1, 1, 1, 1, 1, 1, 1, 2, 1, 2, 2, 1)),
	}
}

// makeOTF returns a font with CFF outlines and 1000 units to its em. Its A is a
// square and its B an arch, each of side 500 and with an advance of 600.
func makeOTF(extra map[string][]byte) []byte {
	const lineTo, curveTo, end, charStrings, moveTo = 5, 8, 14, 17, 21
	square := slices.Concat(cffOp(moveTo, 0, 0), cffOp(lineTo, 500, 0, 0, 500, -500, 0), cffOp(end))
	arch := slices.Concat(cffOp(moveTo, 0, 0), cffOp(curveTo, 0, 500, 500, 0, 0, -500), cffOp(end))
	start := func(offset int) []byte {
		return slices.Concat([]byte{1, 0, 4, 1}, cffIndex([]byte("T")), cffIndex(cffOp(charStrings, offset)), words(0, 0))
	}
	tables := map[string][]byte{
		"CFF ": append(start(len(start(0))), cffIndex(cffOp(end), square, arch)...),
		"cmap": words(0, 1, 3, 1, 0, 12, 4, 32, 0, 4, 4, 1, 0, 'B', 0xffff, 0, 'A', 0xffff, 1-'A', 1, 0, 0),
		"head": slices.Concat(make([]byte, 18), words(1000), make([]byte, 34)),
		"hhea": slices.Concat(words(1, 0, 800, -200), make([]byte, 26), words(1)),
		"hmtx": words(600, 0, 0, 0),
		"maxp": words(0, 0x5000, 3),
		"post": append(words(3), make([]byte, 30)...),
	}
	maps.Copy(tables, extra)
	header := append([]byte("OTTO"), words(len(tables), 0, 0, 0)...)
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		header = slices.Concat(header, []byte(tag), words(0, 0, 0, 12+16*len(tables)+len(body), 0, len(tables[tag])))
		body = slices.Concat(body, tables[tag], make([]byte, -len(tables[tag])&3))
	}
	return append(header, body...)
}

func TestOTFOutlines(t *testing.T) {
	// A curve with these control points encloses 3/5 of their square.
	for text, want := range map[string]float32{"A": 32 * 32, "B": 32 * 32 * 0.6} {
		f := newFrame()
		f.SetFont(must(loadFont(makeOTF(nil))))
		f.Text(text, vec2{}, 32, White) // drawn in the page at twice that
		check(t, f.Err())
		page := f.list().Commands[0].Texture
		var ink float32
		for _, coverage := range page.Pix {
			ink += float32(coverage) / 255
		}
		near(t, "the area of "+text, ink, want, 20)
		quad := f.list().Quads[0]
		near(t, "the middle of "+text, (quad[0].Y+quad[2].Y)/2, 32*(0.8-0.25), 0.5)
	}
}

func TestKerning(t *testing.T) {
	for name, tables := range kerningTables() {
		f := newFrame()
		f.SetFont(must(loadFont(makeOTF(tables))))
		near(t, "AB by "+name, f.Font().Measure("AB", 100)[0], 100, 1e-3)
		near(t, "BA by "+name, f.Font().Measure("BA", 100)[0], 120, 1e-3)
		near(t, "two lines by "+name, f.Font().Measure("A\nB", 100)[0], 60, 1e-3)
		f.Text("ABA", vec2{}, 100, White)
		quads := f.list().Quads
		near(t, "the first gap by "+name, quads[1][0].X-quads[0][0].X, 40, 1e-3)
		near(t, "the second gap by "+name, quads[2][0].X-quads[1][0].X, 60, 1e-3)
	}
}

func TestDamageToAnyByteOfAnOTFDoesNotPanic(t *testing.T) {
	var whenDrawn int
	for _, tables := range kerningTables() {
		sound := makeOTF(tables)
		for i := range sound {
			for _, flip := range []byte{0x01, 0x04, 0xff} {
				file := bytes.Clone(sound)
				file[i] ^= flip
				font, err := loadFont(file)
				if err == nil {
					f := newFrame()
					f.SetFont(font)
					font.Measure("ABBAAC", 10)
					if at := bytes.Index(sound, []byte{1, 0, 4, 1}); i >= at && i < at+100 { // the outlines
						f.Text("ABC", vec2{}, 10, White)
					}
					if err = f.Err(); err != nil {
						whenDrawn++
					}
				}
				if err != nil {
					wantError(t, err, "art/title.ttf")
				}
			}
		}
	}
	if whenDrawn == 0 {
		t.Error("no damage was left to be found by drawing")
	}
}

func TestInvisibleCharactersTakeNoRoom(t *testing.T) {
	f := newFrame()
	const text = "\ufeffa\u200db\u00adc\ufe0f\u200b" // as a file or a chat message may have it
	equal(t, "the size", f.Font().Measure(text, 20), f.Font().Measure("abc", 20))
	f.Text(text, vec2{}, 20, White)
	equal(t, "the number of glyphs", len(f.list().Quads), 3)
}

func TestTextOfAnySize(t *testing.T) {
	f := newFrame()
	for _, size := range []float32{1e-30, 0.3, 5000, 1e30} {
		for _, zoom := range []float32{1e-30, 1, 1e30} {
			f.Begin(Screen{Width: 320, Height: 180}.Fit(image.Pt(640, 360), image.Pt(1280, 720)))
			f.SetCamera(Camera{Zoom: zoom})
			f.Text("W\xc3", vec2{}, size, White)
			check(t, f.Err())
			equal(t, "the number of glyphs", len(f.list().Quads), 2)
		}
	}
}

func TestFreeingNothingIsHarmless(t *testing.T) {
	defer func() { equal(t, "whether it panicked", recover() != nil, false) }()
	(*Texture)(nil).Free()
	(*Target)(nil).Free()
	(*Font)(nil).Free()
	(*Mesh)(nil).Free()
	(*Shader)(nil).Free()
}
