package main

import (
	"fmt"
	"time"

	"github.com/isotick/isotick/cmd/internal/svg"
	"github.com/isotick/isotick/timing"
)

const (
	width, left, right                    = 860, 44, 16
	legendHeight, panelHeight, plotHeight = 40, 200, 150

	rawColor, shownColor, issuedColor, freeColor = svg.Amber, svg.Grey, svg.Blue, svg.Lavender
)

// A panel shows some frames of a scenario, on an axis in milliseconds.
type panel struct {
	scenario        scenario
	from, to        int
	low, high, rule float64
}

// plot returns an SVG of what the clock said, what was issued and what the
// screen did, frame by frame.
func plot() (string, error) {
	panels := []panel{
		{queued(), 1000, 1120, 0, 40, 10},
		{moved(), frames/2 - 30, frames/2 + 130, 0, 20, 5},
		{variable(), 1000, 1200, 6, 16, 2},
	}
	var c svg.Canvas
	c.Legend(width-right, 25,
		svg.Key{Name: "delta by the clock, ms", Color: rawColor}, svg.Key{Name: "delta on screen", Color: shownColor},
		svg.Key{Name: "delta that isotick issues", Color: issuedColor}, svg.Key{Name: "mode Free", Color: freeColor})
	top := float64(legendHeight)
	for _, p := range panels {
		samples, err := p.scenario.play()
		if err != nil {
			return "", err
		}
		p.draw(&c, top, samples[p.from:p.to])
		top += panelHeight
	}
	return string(c.Picture(width, top, "Frame deltas on three displays")), nil
}

func (p panel) draw(c *svg.Canvas, top float64, samples []sample) {
	area := svg.Plot{
		Left: left, Top: top + 26, Width: width - left - right, Height: plotHeight,
		End: float64(len(samples)), Low: p.low, High: p.high,
	}
	var rules []float64
	for ms := p.low; ms <= p.high; ms += p.rule {
		rules = append(rules, ms)
	}
	c.Text(left, area.Top-8, svg.Style{Size: 13, Color: svg.Ink, Bold: true}, p.scenario.name)
	c.Grid(area, nil, rules)
	c.Text(width-right, area.Top+plotHeight+15, svg.Style{Size: 11, Color: svg.Muted, Anchor: "end"}, fmt.Sprintf("%d frames", len(samples)))

	at := func(frame int, d time.Duration) svg.Point { return area.At(float64(frame)+0.5, d.Seconds()*1e3) }
	step := area.Width / area.End
	var shown, issued []svg.Point
	for i, s := range samples {
		if s.Mode == timing.Free {
			c.Box(left+float64(i)*step, area.Top, step+0.5, plotHeight, 0, freeColor) // the overlap hides the seams
		}
		shown, issued = append(shown, at(i, s.shown)), append(issued, at(i, s.Delta))
	}
	c.Line(shownColor, 6, shown...)
	for i, s := range samples {
		const radius = 2.2
		dot := at(i, s.Raw)
		c.Box(dot.X-radius, dot.Y-radius, 2*radius, 2*radius, radius, rawColor)
	}
	c.Line(issuedColor, 1.6, issued...)
}
