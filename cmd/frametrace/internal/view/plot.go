package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
	"github.com/isotick/isotick/cmd/internal/svg"
)

// plot returns a band of the page, with seconds across and milliseconds up.
func (p *page) plot(top, height, low, high float64) svg.Plot {
	return svg.Plot{Left: left, Top: top, Width: right - left, Height: height, End: p.r.Seconds, Low: low, High: high}
}

// timeAxis labels the moments under a plot.
func (p *page) timeAxis(area svg.Plot) {
	p.y = area.Top + area.Height + 17
	for _, at := range p.moments() {
		p.Text(area.At(at, 0).X, p.y, svg.Style{Size: 11, Color: svg.Muted, Anchor: "middle"}, fmt.Sprintf("%.6g s", at))
	}
}

func (p *page) moments() []float64 { return ticks(p.r.Seconds, 10) }

// series draws a line through the extremes of each slot.
func (p *page) series(area svg.Plot, s analysis.Series, color svg.Color, width float64) {
	var points []svg.Point
	for i, slot := range s.Slots {
		if slot.Count == 0 {
			continue
		}
		at := (float64(i) + 0.5) / float64(len(s.Slots)) * area.End
		from, to := area.At(at, slot.Low), area.At(at, slot.High)
		if i%2 == 1 {
			from, to = to, from
		}
		points = append(points, from, to)
	}
	p.Line(color, width, slices.Compact(points)...)
}

// marks draws a tick above the plot for each event, at most one to a pixel.
func (p *page) marks(area svg.Plot, events []analysis.Event, color svg.Color) {
	last := math.Inf(-1)
	for _, e := range events {
		if x := area.At(e.At, 0).X; x-last >= 1 {
			p.Box(x-1, area.Top-10, 2, 8, 0, color)
			last = x
		}
	}
}

// roundUp returns the first of 1, 2, 5, 10, 20... that reaches v, at any power of ten.
func roundUp(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, factor := range [...]float64{1, 2, 5} {
		if factor*power >= v {
			return factor * power
		}
	}
	return 10 * power
}

// ticks returns round values from 0 to end, which is positive, in at most the given number of steps.
func ticks(end float64, most int) []float64 {
	step := roundUp(end / float64(most))
	var all []float64
	for i := 0.0; i*step <= end; i++ {
		all = append(all, i*step)
	}
	return all
}
