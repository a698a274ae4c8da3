package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	width, left, right    = 860, 56, 16
	legendHeight          = 40
	panelHeight, boxInset = 200, 26 // the inset leaves room for the title
	boxHeight             = 150

	rawColor, shownColor, issuedColor, freeColor = "#d9822b", "#b9c2cc", "#1259c3", "#f3eefb"
)

// A panel shows some frames of a scenario, on an axis in milliseconds.
type panel struct {
	scenario        scenario
	from, to        int
	low, high, rule int
}

// plot returns an SVG of what the clock said, what was issued and what the
// screen did, frame by frame.
func plot() (string, error) {
	panels := []panel{
		{queued(), 1000, 1120, 0, 40, 10},
		{moved(), frames/2 - 30, frames/2 + 130, 0, 20, 5},
		{variable(), 1000, 1200, 6, 16, 2},
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#333">`+"\n",
		width, legendHeight+len(panels)*panelHeight)
	b.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, key := range []struct{ color, label string }{
		{rawColor, "delta by the clock"}, {shownColor, "delta on screen"}, {issuedColor, "delta that isotick issues"}, {freeColor, "mode Free"},
	} {
		x := left + i*200
		fmt.Fprintf(&b, `<rect x="%d" y="14" width="14" height="12" fill="%s" stroke="#ccc"/><text x="%d" y="25">%s</text>`+"\n", x, key.color, x+20, key.label)
	}
	for i, p := range panels {
		samples, err := p.scenario.play()
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&b, `<g transform="translate(%d %d)">`+"\n", left, legendHeight+i*panelHeight+boxInset)
		p.draw(&b, samples[p.from:p.to])
		b.WriteString("</g>\n")
	}
	b.WriteString("</svg>\n")
	return b.String(), nil
}

func (p panel) draw(b *strings.Builder, samples []sample) {
	const boxWidth = width - left - right
	step := boxWidth / float64(len(samples))
	x := func(frame int) float64 { return (float64(frame) + 0.5) * step }
	y := func(d time.Duration) float64 {
		return boxHeight * (float64(p.high) - d.Seconds()*1e3) / float64(p.high-p.low)
	}
	line := func(color string, thickness float64, of func(sample) time.Duration) {
		fmt.Fprintf(b, `<polyline fill="none" stroke="%s" stroke-width="%g" stroke-linejoin="round" points="`, color, thickness)
		for i, s := range samples {
			fmt.Fprintf(b, "%.1f,%.1f ", x(i), y(of(s)))
		}
		b.WriteString(`"/>` + "\n")
	}

	fmt.Fprintf(b, `<text y="-8" font-weight="bold">%s</text><path fill="%s" d="`, p.scenario.name, freeColor)
	for i, s := range samples {
		if s.Mode == timing.Free {
			fmt.Fprintf(b, "M%.2f 0v%dH%.2fV0z", float64(i)*step, boxHeight, float64(i+1)*step)
		}
	}
	b.WriteString(`"/>` + "\n")
	for ms := p.low; ms <= p.high; ms += p.rule {
		at := y(time.Duration(ms) * time.Millisecond)
		fmt.Fprintf(b, `<path d="M0 %.1fh%d" stroke="#e2e2e2"/><text x="-6" y="%.1f" text-anchor="end" font-size="11">%d ms</text>`+"\n", at, boxWidth, at+4, ms)
	}
	fmt.Fprintf(b, `<text x="%d" y="%d" text-anchor="end" font-size="11">%d frames</text>`+"\n", boxWidth, boxHeight+15, len(samples))

	line(shownColor, 6, func(s sample) time.Duration { return s.shown })
	for i, s := range samples {
		fmt.Fprintf(b, `<circle cx="%.1f" cy="%.1f" r="2.2" fill="%s"/>`, x(i), y(s.Raw), rawColor)
	}
	line(issuedColor, 1.6, func(s sample) time.Duration { return s.Delta })
}
