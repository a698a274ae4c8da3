package overlay

import (
	"image"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Timeline is where a replay has got to.
type Timeline struct {
	// Last is the recording's last tick, or 0 if that is not known.
	Now, Last timing.Tick
	Rate      timing.Rate
	// Refusal, if set, is shown in place of the list of keys.
	Refusal string
}

// DrawTimeline draws a timeline along the bottom of a window of the given size.
func (o *Overlay) DrawTimeline(f *render.Frame, window image.Point, t Timeline) {
	const height = 3*inset + lineHeight + 6
	now, width := t.Now, float32(window.X)-4*inset
	corner := mgl32.Vec2{2 * inset, float32(window.Y) - height}
	f.RoundRect(corner.Sub(mgl32.Vec2{inset, inset}), mgl32.Vec2{width + 2*inset, height}, 6, panel)

	o.text = ClockText(o.text[:0], now, t.Rate)
	bar := corner.Add(mgl32.Vec2{0, lineHeight + inset})
	f.RoundRect(bar, mgl32.Vec2{width, 6}, 3, dim.Fade(0.35))
	if t.Last > 0 {
		o.text = ClockText(append(o.text, " / "...), t.Last, t.Rate)
		played := width * min(float32(now)/float32(t.Last), 1)
		f.RoundRect(bar, mgl32.Vec2{played, 6}, 3, good)
		f.Circle(bar.Add(mgl32.Vec2{played, 3}), 6, ink)
	}
	o.text = strconv.AppendUint(append(o.text, "    tick "...), uint64(now), 10)
	place := o.pending()
	f.Text(place, corner, textSize, ink)

	note, color := "F4 take control    F5 F7 step    F6 pause    F8 slow    F9 F10 jump", dim
	if t.Refusal != "" {
		note, color = t.Refusal, bad
	}
	x := max(width-f.Font().Measure(note, textSize).X(), f.Font().Measure(place, textSize).X()+2*inset)
	f.Text(note, corner.Add(mgl32.Vec2{x, 0}), textSize, color)
	o.text = o.text[:0]
}

// ClockText appends the game time of a tick, in the form 12:05.3.
func ClockText(text []byte, tick timing.Tick, rate timing.Rate) []byte {
	tenths := uint64(float64(tick) * 10 / rate.Float())
	seconds := tenths / 10 % 60
	text = strconv.AppendUint(text, tenths/600, 10)
	return append(text, ':', byte('0'+seconds/10), byte('0'+seconds%10), '.', byte('0'+tenths%10))
}
