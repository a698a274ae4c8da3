package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
	"github.com/isotick/isotick/cmd/internal/svg"
)

// The page, in pixels. Plots run from left to right.
const (
	pageWidth = 1000
	margin    = 28
	left      = 72
	right     = pageWidth - margin
)

// page lays a report out from top to bottom.
type page struct {
	svg.Canvas
	r *analysis.Report
	y float64 // the top of what is still free
}

// SVG returns the report as a picture that needs no script or other file.
func SVG(r *analysis.Report) []byte {
	p := &page{r: r}
	p.title()
	p.tiles()
	p.frameTimes()
	if len(r.Animation) > 0 {
		p.animation()
	}
	p.findings()
	return p.Picture(pageWidth, p.y, "Frame timing report")
}

func (p *page) title() {
	const most = 70 // characters; the end of a path says more than its start
	name := []rune(p.r.File)
	if len(name) > most {
		name = append([]rune("…"), name[len(name)-most:]...)
	}
	about := extent(p.r)
	if p.r.Process != "" {
		about = process(p.r) + " · " + about
	}
	p.Text(margin, 42, svg.Style{Size: 20, Color: svg.Ink, Bold: true}, string(name))
	p.Text(margin, 64, svg.Style{Size: 13, Color: svg.Muted}, about)
	p.y = 82
}

type tile struct {
	label, value, detail string
	color                svg.Color
}

func (p *page) tiles() {
	r := p.r
	tally := func(label string, n int, detail string) tile {
		if n > 0 {
			return tile{label, fmt.Sprint(n), detail, svg.Red}
		}
		return tile{label, "0", detail, svg.Green}
	}
	var tiles []tile
	if !r.Sampled {
		rate := tile{"Refresh", "not seen", reported(r), svg.Ink}
		if r.RefreshHz > 0 {
			rate.value = fmt.Sprintf("%.3f Hz", r.RefreshHz)
		}
		if len(r.Rates) > 1 {
			rate.detail = fmt.Sprintf("also %.3f Hz", r.Rates[1].Hz)
		}
		sync := tile{"Vsync", string(r.Vsync), fmt.Sprintf("paced %.0f%% of the time", 100*r.VsyncShare), svg.Red}
		switch r.Vsync {
		case analysis.Held:
			sync.color = svg.Green
		case analysis.Steady:
			sync.color, sync.detail = svg.Ink, "vsync or a frame cap"
		case analysis.Asked, analysis.Unknown:
			sync.color, sync.detail = svg.Ink, "too little evidence"
		}
		tiles = append(tiles, rate, sync)
	}
	tiles = append(tiles, tile{"Median frame", fmt.Sprintf("%.2f ms", r.FrameTime.P50), fmt.Sprintf("p99 %.2f ms", r.FrameTime.P99), svg.Ink})
	if s := r.Steps; s != nil {
		tiles = append(tiles, tile{"Steps a second", fmt.Sprintf("%.2f", s.PerSecond), stepRate(s, "set to %.5g"), svg.Ink})
	}
	if r.CountsMisses() {
		tiles = append(tiles, tally("Missed refreshes", r.Missed, count(len(r.Misses), "late frame", "late frames")))
	} else if !r.Sampled {
		tiles = append(tiles, tally("Spikes", len(r.Spikes), "over twice the usual"))
	}
	tiles = append(tiles, tally("Stalls", len(r.Stalls), fmt.Sprintf("worst frame %.0f ms", r.FrameTime.Max)))

	const gap, height = 10, 78
	width := float64(pageWidth-2*margin+gap)/float64(len(tiles)) - gap
	for i, t := range tiles {
		x := margin + float64(i)*(width+gap)
		p.Box(x, p.y, width, height, 6, svg.Panel)
		p.Text(x+12, p.y+21, svg.Style{Size: 12, Color: svg.Muted}, t.label)
		p.Text(x+12, p.y+46, svg.Style{Size: 19, Color: t.color, Bold: true}, t.value)
		p.Text(x+12, p.y+66, svg.Style{Size: 11, Color: svg.Muted}, t.detail)
	}
	p.y += height
}

// heading starts a section, with its legend on the right.
func (p *page) heading(text string, legend ...svg.Key) {
	p.y += 36
	p.Text(margin, p.y, svg.Style{Size: 14, Color: svg.Ink, Bold: true}, text)
	p.Legend(right, p.y, legend...)
}

func (p *page) frameTimes() {
	r := p.r
	legend := []svg.Key{{Name: "by the CPU's clock", Color: svg.Amber}}
	if r.Displayed {
		legend = append(legend, svg.Key{Name: "on screen", Color: svg.Blue})
	}
	marked := []struct {
		name   string
		color  svg.Color
		events []analysis.Event
	}{{"missed refresh", svg.Red, r.Misses}, {"early", svg.Green, r.Early}, {"spike", svg.Violet, r.Spikes}, {"stall", svg.Ink, r.Stalls}}
	for _, m := range marked {
		if len(m.events) > 0 {
			legend = append(legend, svg.Key{Name: m.name, Color: m.color})
		}
	}
	p.heading("Frame time, ms", legend...)

	// Show the longest frame, unless that would flatten the usual ones.
	usual := max(r.FrameTime.P90, 0.01)
	if r.RefreshHz > 0 {
		usual = max(usual, 1e3/r.RefreshHz)
	}
	top := max(r.FrameTime.Max, peak(r.ScreenPlot, 1))
	area := p.plot(p.y+22, 220, 0, min(max(1.1*top, 1.4*usual), 4.4*usual))
	p.Grid(area, p.moments(), ticks(area.High, 7))
	p.series(area, r.CPUPlot, svg.Amber, 1)
	if r.Displayed {
		p.series(area, r.ScreenPlot, svg.Blue, 1.3)
	}
	for _, m := range marked {
		p.marks(area, m.events, m.color)
	}
	p.timeAxis(area)
}

// peak returns the magnitude that a share of the slots stay within.
func peak(s analysis.Series, share float64) float64 {
	sizes := []float64{0}
	for _, slot := range s.Slots {
		if slot.Count > 0 {
			sizes = append(sizes, max(math.Abs(slot.Low), math.Abs(slot.High)))
		}
	}
	slices.Sort(sizes)
	return sizes[int(share*float64(len(sizes)-1))]
}

// animation draws a lane for each method, all on one scale, which shows the usual
// error and cuts off that of a miss.
func (p *page) animation() {
	p.heading("Animation error, ms")
	p.Text(right, p.y, svg.Style{Size: 12, Color: svg.Muted, Anchor: "end"}, "game time less screen time, frame to frame; zero is smooth")
	reach := max(2*peak(p.r.Animation[0].Plot, 0.75), 0.01)
	for _, m := range p.r.Animation {
		reach = max(reach, m.MeanUs/1e3)
	}
	reach = roundUp(reach)
	area := p.plot(0, 72, -1.25*reach, 1.25*reach)
	for i, m := range p.r.Animation {
		color := [...]svg.Color{svg.Amber, svg.Violet, svg.Green}[i]
		area.Top = p.y + 32
		p.Text(left, area.Top-7, svg.Style{Size: 12, Color: svg.Ink, Bold: true}, method(m))
		p.Text(right, area.Top-7, svg.Style{Size: 12, Color: svg.Ink, Anchor: "end"},
			fmt.Sprintf("mean %.1f µs · worst %.2f ms · slip %.2f ms · drift %s ms", m.MeanUs, m.WorstUs/1e3, m.SlipMs, drift(m)))
		p.Grid(area, p.moments(), []float64{-reach, 0, reach})
		p.series(area, m.Plot, color, 1.2)
		p.y = area.Top + area.Height
	}
	p.timeAxis(area)
}

func (p *page) findings() {
	p.heading("Findings")
	for _, text := range slices.Concat(conclusions(p.r), p.r.Notes) {
		p.y += 5
		p.Box(margin+2, p.y+11, 5, 5, 2.5, svg.Muted)
		for _, line := range wrap(text, 128) {
			p.y += 18
			p.Text(margin+16, p.y, svg.Style{Size: 13, Color: svg.Ink}, line)
		}
	}
	p.y += margin
}
