package render

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"
)

// A step may have measured text, and its recordings must go on matching. So the
// values in this file come from the first release, and are never edited.

func TestTheBuiltInFontMeasuresAsReleased(t *testing.T) {
	var font Font
	for _, c := range []struct {
		text           string
		whole, wrapped vec2
	}{
		{"Game over", vec2{85.5708, 19.994677}, vec2{47.110397, 39.989353}},
		{"Score: 1,234,567 ", vec2{138.4, 19.994677}, vec2{68.67627, 59.98403}},
		{"AVATAR office\tfi\r\nÉtat, Größe, Łódź", vec2{147.47235, 39.989353}, vec2{69.21689, 119.968056}},
		{"on and/or off, 10-20 times — a well-known fact !", vec2{377.87152, 19.994677}, vec2{63.945797, 159.95741}},
	} {
		_, wrapped := font.MeasureIn(c.text, TextBox{Size: vec2{70, 0}}, 17.3)
		equal(t, "Measure of "+c.text, font.Measure(c.text, 17.3), c.whole)
		equal(t, "MeasureIn of "+c.text, wrapped, c.wrapped)
	}
}

func TestRandomTextMeasuresAsReleased(t *testing.T) {
	letters := []rune("     \t\n\r--–—/.,:;!?()[]\"'«»“”…%$€+=&⁄0123456789\u00a0\u00ad\u200b\ufeff\x01αβΩЖж")
	for r := '!'; r <= 'ž'; r++ { // ASCII, Latin-1 and Latin Extended-A
		letters = append(letters, r)
	}
	var font Font
	random, sum := rand.New(rand.NewPCG(1, 2)), sha256.New()
	for range 3000 {
		text := make([]rune, random.IntN(60))
		for i := range text {
			// The front of the list, with its spaces and signs, is drawn from most.
			text[i] = letters[random.IntN(1+random.IntN(len(letters)))]
		}
		size := float32(1+random.IntN(900)) / 10
		box := TextBox{Pos: vec2{3, 5}, Size: vec2{size * float32(random.IntN(200)) / 10, 90}, Align: vec2{0.5, 0.3}}
		pos, extent := font.MeasureIn(string(text), box, size)
		check(t, binary.Write(sum, binary.LittleEndian, []vec2{font.Measure(string(text), size), pos, extent}))
	}
	equal(t, "the hash of all the results", fmt.Sprintf("%x", sum.Sum(nil)[:8]), "e9b1fb06a0d8a7d2")
}
