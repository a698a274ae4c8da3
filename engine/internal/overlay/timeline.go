package overlay

import (
	"image"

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
	o.f, o.y = f, float32(window.Y)-height
	width := float32(window.X) - 4*inset
	f.RoundRect(mgl32.Vec2{inset, o.y - inset}, mgl32.Vec2{width + 2*inset, height}, 6, panel)

	o.clock(t.Now, t.Rate)
	bar := mgl32.Vec2{2 * inset, o.y + lineHeight + inset}
	f.RoundRect(bar, mgl32.Vec2{width, 6}, 3, dim.Fade(0.35))
	if t.Last > 0 {
		o.add(" / ").clock(t.Last, t.Rate)
		played := width * min(float32(t.Now)/float32(t.Last), 1)
		f.RoundRect(bar, mgl32.Vec2{played, 6}, 3, good)
		f.Circle(bar.Add(mgl32.Vec2{played, 3}), 6, ink)
	}
	taken := o.add("    tick ").number(float64(t.Now), 0).pendingWidth()
	o.put(0, ink)

	note, color := "F4 take control    F5 F7 step    F6 pause    F8 slow    F9 F10 jump", dim
	if t.Refusal != "" {
		note, color = t.Refusal, bad
	}
	o.add(note)
	o.put(max(width-o.pendingWidth(), taken+2*inset), color)
}

// clock adds the game time of a tick, in the form 12:05.3.
func (o *Overlay) clock(tick timing.Tick, rate timing.Rate) {
	tenths := uint64(float64(tick) * 10 / rate.Float())
	o.number(float64(tenths/600), 0).add(":")
	o.number(float64(tenths%600/100), 0).number(float64(tenths%100)/10, 1)
}
