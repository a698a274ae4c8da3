package art

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

const (
	alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:/!->"
	advance  = 6 // from one glyph to the next, in texels
)

// Align says which point of a line of text is placed, as a share of its width.
type Align float32

// The alignments.
const (
	Left   Align = 0
	Center Align = 0.5
	Right  Align = 1
)

// A Font writes capitals, digits and a few signs, in pixels to match the sprites.
// For any other text, use [render.Frame.Text].
type Font struct{ glyphs Frames }

// Write draws a line of text with an outline, standing on at. It does not keep text.
func (t Font) Write(f *render.Frame, text string, at mgl32.Vec2, align Align, scale float32, c render.Color) {
	at[0] += (2.5 - float32(align)*float32(len(text)*advance-1)) * scale
	for _, offset := range [...]mgl32.Vec2{{-1, 0}, {1, 0}, {0, -1}, {-1, scale}, {0, scale}, {1, scale}} {
		t.line(f, text, at.Add(offset), scale, render.RGB(0x231733))
	}
	t.line(f, text, at, scale, c)
}

func (t Font) line(f *render.Frame, text string, at mgl32.Vec2, scale float32, c render.Color) {
	for i := range len(text) {
		if n := strings.IndexByte(alphabet, text[i]); n >= 0 {
			f.Sprite(t.glyphs[n], at, t.glyphs[n].Size().Mul(scale), 0, c)
		}
		at[0] += advance * scale
	}
}
