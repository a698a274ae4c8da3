// Package svg draws the plots of frametrace's report and of the manual. Lengths
// are in pixels, from the top left.
package svg

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"unicode/utf8"
)

// A Color is any colour that SVG knows.
type Color string

// The colours differ in lightness too, for readers who cannot tell the hues apart.
const (
	Ink      Color = "#1b2430"
	Muted    Color = "#5f6b7a"
	Grey     Color = "#b9c2cc"
	Rule     Color = "#dde3ea"
	Panel    Color = "#f5f7fa"
	Blue     Color = "#1f6fd0"
	Amber    Color = "#e39a2d"
	Red      Color = "#d1343c"
	Green    Color = "#12855f"
	Violet   Color = "#8659c9"
	Lavender Color = "#e4d9f7"
)

// A Canvas collects the elements of a picture. The zero value is empty.
type Canvas struct{ elements bytes.Buffer }

// Picture returns the SVG file, on a white ground.
func (c *Canvas) Picture(width, height float64, title string) []byte {
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img" `+
		`font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif">`+"\n"+
		`<title>%s</title>`+"\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%s</svg>\n",
		width, height, html.EscapeString(title), c.elements.Bytes())
}

// A Style is how a text is set.
type Style struct {
	Size   int
	Color  Color
	Anchor string // "middle", "end", or empty for the start
	Bold   bool
}

// Text writes any string, with its baseline at y.
func (c *Canvas) Text(x, y float64, s Style, text string) {
	fmt.Fprintf(&c.elements, `<text x="%.1f" y="%.1f" font-size="%d" fill="%s"`, x, y, s.Size, s.Color)
	if s.Anchor != "" {
		fmt.Fprintf(&c.elements, ` text-anchor="%s"`, s.Anchor)
	}
	if s.Bold {
		c.elements.WriteString(` font-weight="600"`)
	}
	fmt.Fprintf(&c.elements, ">%s</text>\n", html.EscapeString(text))
}

// Box fills a rectangle whose corners have a radius.
func (c *Canvas) Box(x, y, width, height, radius float64, color Color) {
	fmt.Fprintf(&c.elements, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%g" fill="%s"/>`+"\n", x, y, width, height, radius, color)
}

// A Point is a place in the picture.
type Point struct{ X, Y float64 }

// Line joins the points.
func (c *Canvas) Line(color Color, width float64, points ...Point) {
	c.elements.WriteString(`<polyline points="`)
	for _, p := range points {
		fmt.Fprintf(&c.elements, "%.1f,%.1f ", p.X, p.Y)
	}
	fmt.Fprintf(&c.elements, `" fill="none" stroke="%s" stroke-width="%g" stroke-linejoin="round"/>`+"\n", color, width)
}

// A Key is an entry of a legend.
type Key struct {
	Name  string
	Color Color
}

// Legend sets the keys in a row that ends at right.
func (c *Canvas) Legend(right, y float64, keys ...Key) {
	const charWidth = 6.8 // generous, as the font is the viewer's
	x := right
	for _, k := range slices.Backward(keys) {
		x -= charWidth * float64(utf8.RuneCountInString(k.Name))
		c.Text(x, y, Style{Size: 12, Color: Muted}, k.Name)
		c.Box(x-16, y-9, 10, 10, 2, k.Color)
		x -= 30
	}
}

// A Plot is a part of the picture, with an axis from 0 to End across it and one
// from Low to High up it.
type Plot struct {
	Left, Top, Width, Height float64
	End, Low, High           float64
}

// At returns where a value is drawn. One that is off the scale stays at its edge.
func (p Plot) At(across, value float64) Point {
	value = min(max(value, p.Low), p.High)
	return Point{p.Left + p.Width*across/p.End, p.Top + p.Height*(p.High-value)/(p.High-p.Low)}
}

// Grid draws a plot's ground, with an upright rule at each place across it and
// a labelled one at each value.
func (c *Canvas) Grid(p Plot, across, values []float64) {
	c.Box(p.Left, p.Top, p.Width, p.Height, 0, Panel)
	for _, at := range across {
		c.Line(Rule, 1, p.At(at, p.Low), p.At(at, p.High))
	}
	for _, v := range values {
		c.Line(Rule, 1, p.At(0, v), p.At(p.End, v))
		c.Text(p.Left-8, p.At(0, v).Y+4, Style{Size: 11, Color: Muted, Anchor: "end"}, fmt.Sprintf("%.4g", v))
	}
}
