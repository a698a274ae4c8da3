package game

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/render"
)

// The colours of text and panels.
var (
	ink   = render.RGB(0x231733)
	cream = render.RGB(0xfff8e6)
	gold  = render.RGB(0xffd75e)
	lilac = render.RGB(0xc9b8e8)
)

// hud draws the score and the clock over the level.
type hud struct{ level *level }

func (h *hud) Draw(f *render.Frame) {
	l := h.level
	f.ResetCamera()
	f.SetLayer(textLayer)
	if dark := l.dark.At(f); dark > 0 {
		f.Rect(mgl32.Vec2{}, f.Size(), ink.Fade(min(dark, 1)))
	}
	var buf [16]byte // text is built here, so that a frame allocates nothing
	art.Put(f, l.art.Ember[0], mgl32.Vec2{10.5, 15})
	l.art.Font.Write(f, string(l.appendScore(buf[:0])), mgl32.Vec2{18, 14}, art.Left, 1, cream)
	l.art.Font.Write(f, string(l.appendClock(buf[:0])), mgl32.Vec2{screenWidth - 7, 14}, art.Right, 1, cream)
}

// appendScore appends the embers taken, as in 3/25.
func (l *level) appendScore(b []byte) []byte {
	b = strconv.AppendInt(b, int64(l.items.collected), 10)
	return strconv.AppendInt(append(b, '/'), int64(l.items.embers), 10)
}

// appendClock appends the time played, as in 1:07.
func (l *level) appendClock(b []byte) []byte {
	seconds := int64(l.seconds)
	b = strconv.AppendInt(b, seconds/60, 10)
	return append(b, ':', '0'+byte(seconds%60/10), '0'+byte(seconds%10))
}
