package render

import (
	"strconv"
	"strings"
	"testing"
)

func BenchmarkText(b *testing.B) {
	const sentence = "On day 214 the keeper climbed the 96 steps of the lighthouse, and lit the lamp."
	page := strings.Repeat(sentence+"\n", 40)
	var digits [32]byte
	for _, c := range []struct {
		name string
		draw func(f *Frame, frame int64)
	}{
		{"page", func(f *Frame, _ int64) { f.Text(page, vec2{}, 16, White) }},
		{"wrapped page", func(f *Frame, _ int64) { f.TextIn(page, TextBox{Size: vec2{300, 0}}, 16, White) }},
		{"measured page", func(f *Frame, _ int64) { f.Font().Measure(page, 16) }},
		{"score", func(f *Frame, frame int64) {
			f.Text(string(strconv.AppendInt(append(digits[:0], "Score: "...), frame, 10)), vec2{}, 16, White)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := newFrame()
			c.draw(f, 0)
			b.ReportAllocs()
			for frame := int64(0); b.Loop(); frame++ {
				c.draw(restart(f), frame)
			}
		})
	}
}
