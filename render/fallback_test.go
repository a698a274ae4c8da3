package render

import (
	"testing"

	"golang.org/x/image/font/gofont/gomono"
)

func TestFallbacksFillWhatAFontLacks(t *testing.T) {
	letters, mono := must(loadFont(makeOTF(nil))), must(loadFont(gomono.TTF)) // the first has only A and B
	both := letters.WithFallbacks(mono, nil)
	equal(t, "whether the font has AB", letters.Has("AB \n\t\u200dBA"), true)
	equal(t, "whether the font has ABC", letters.Has("AB\nC"), false)
	equal(t, "whether it has ABC with fallbacks", both.Has("ABC 12"), true)
	equal(t, "whether it has Japanese", both.Has("ABC 猫"), false)
	equal(t, "whether the built-in font has a letter and its accent", (*Font)(nil).Has("Cafe\u0301"), true)

	size := both.Measure("Aii", 100)
	near(t, "the width", size[0], letters.Measure("A", 100)[0]+mono.Measure("ii", 100)[0], 1e-3)
	equal(t, "the height", size[1], letters.Measure("A", 100)[1])

	mono.Free()
	f := newFrame()
	f.SetFont(both)
	f.Text("Aii", vec2{}, 100, White)
	check(t, f.Err())
	equal(t, "the size after a fallback is freed", both.Measure("Aii", 100), size)
	equal(t, "the number of glyphs", len(f.list().Quads), 3)
	equal(t, "whether a freed font gives a freed one", letters.WithFallbacks(mono).Freed(), true)
	equal(t, "whether a freed font has anything", mono.Has("a"), false)
}

func TestAMissingCharacterGetsOneWarning(t *testing.T) {
	var warnings []error
	f := newFrame()
	f.Warn = func(err error) { warnings = append(warnings, err) }
	f.Text("Ж\t\r\n\ufeff", vec2{}, 12, White)
	f.Font().Measure("猫", 12)
	equal(t, "the number of warnings at first", len(warnings), 0)
	for range 3 {
		restart(f).Text("a 猫 and a 犬", vec2{}, 12, White)
		f.TextIn("こんにちは", TextBox{}, 12, White)
		check(t, f.Err())
	}
	equal(t, "the number of warnings", len(warnings), 1)
	wantError(t, warnings[0], "the built-in font", "U+732B '猫'", "WithFallbacks")
}

func TestOnlyNewTextDelaysAFrame(t *testing.T) {
	f := newFrame()
	f.Text("0123456789", vec2{}, 12, White)
	equal(t, "whether the first frame was delayed", f.Delays().Glyphs > 0, true)
	restart(f).Text("9876543210", vec2{}, 12, White)
	equal(t, "the second frame's delay", f.Delays().Glyphs, 0)
}
