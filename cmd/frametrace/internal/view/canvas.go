package view

import (
	"bytes"
	"fmt"
	"html"
	"math"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

// The page, in pixels. Plots run from left to right.
const (
	pageWidth = 1000
	margin    = 28
	left      = 72
	right     = pageWidth - margin
)

// The colours differ in lightness too, for readers who cannot tell the hues apart.
const (
	ink    = "#1b2430"
	muted  = "#5f6b7a"
	rule   = "#dde3ea"
	panel  = "#f5f7fa"
	blue   = "#1f6fd0"
	amber  = "#e39a2d"
	red    = "#d1343c"
	green  = "#12855f"
	violet = "#8659c9"
)

// canvas collects the elements of an SVG picture.
type canvas struct{ bytes.Buffer }

// A style is how a text is set.
type style struct {
	size   int
	color  string
	anchor string // start if empty
	bold   bool
}

// text is the only way that a string gets into the picture, and it escapes it.
func (c *canvas) text(x, y float64, s style, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" font-size="%d" fill="%s"`, x, y, s.size, s.color)
	if s.anchor != "" {
		fmt.Fprintf(c, ` text-anchor="%s"`, s.anchor)
	}
	if s.bold {
		c.WriteString(` font-weight="600"`)
	}
	fmt.Fprintf(c, ">%s</text>\n", html.EscapeString(text))
}

func (c *canvas) box(x, y, width, height, radius float64, color string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%g" fill="%s"/>`+"\n", x, y, width, height, radius, color)
}

func (c *canvas) line(x1, y1, x2, y2 float64, color string) {
	fmt.Fprintf(c, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`+"\n", x1, y1, x2, y2, color)
}

// A plot is a band of the page, with time across and milliseconds up.
type plot struct {
	top, height float64
	low, high   float64
	seconds     float64
}

func (p plot) x(seconds float64) float64 { return left + seconds/p.seconds*(right-left) }

// y keeps a value that is off the scale at its edge.
func (p plot) y(ms float64) float64 {
	return p.top + p.height*(p.high-min(max(ms, p.low), p.high))/(p.high-p.low)
}

// grid draws the plot's ground, with a rule at each tick of time and at each of the values.
func (c *canvas) grid(p plot, values []float64) {
	c.box(left, p.top, right-left, p.height, 0, panel)
	for _, at := range ticks(p.seconds, 10) {
		c.line(p.x(at), p.top, p.x(at), p.top+p.height, rule)
	}
	for _, v := range values {
		c.line(left, p.y(v), right, p.y(v), rule)
		c.text(left-8, p.y(v)+4, style{size: 11, color: muted, anchor: "end"}, fmt.Sprintf("%.4g", v))
	}
}

func (c *canvas) timeAxis(p plot, y float64) {
	for _, at := range ticks(p.seconds, 10) {
		c.text(p.x(at), y, style{size: 11, color: muted, anchor: "middle"}, fmt.Sprintf("%.6g s", at))
	}
}

// series draws a line through the extremes of each slot.
func (c *canvas) series(p plot, s analysis.Series, color string, width float64) {
	c.WriteString(`<polyline points="`)
	for i, slot := range s.Slots {
		if slot.Count == 0 {
			continue
		}
		x := left + (float64(i)+0.5)/float64(len(s.Slots))*(right-left)
		from, to := p.y(slot.Low), p.y(slot.High)
		if i%2 == 1 {
			from, to = to, from
		}
		if fmt.Fprintf(c, "%.1f,%.1f ", x, from); math.Abs(from-to) >= 0.1 {
			fmt.Fprintf(c, "%.1f,%.1f ", x, to)
		}
	}
	fmt.Fprintf(c, `" fill="none" stroke="%s" stroke-width="%g" stroke-linejoin="round"/>`+"\n", color, width)
}

// marks draws a tick above the plot for each event, at most one to a pixel.
func (c *canvas) marks(p plot, events []analysis.Event, color string) {
	last := math.Inf(-1)
	for _, e := range events {
		if x := p.x(e.At); x-last >= 1 {
			c.box(x-1, p.top-10, 2, 8, 0, color)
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
