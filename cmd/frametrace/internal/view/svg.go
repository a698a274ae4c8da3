package view

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

// page lays a report out from top to bottom.
type page struct {
	canvas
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
	head := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" role="img" `+
		`font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif">`+"\n"+
		`<title>Frame timing report</title>`+"\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n", pageWidth, p.y)
	return slices.Concat(head, p.Bytes(), []byte("</svg>\n"))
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
	p.text(margin, 42, style{size: 20, color: ink, bold: true}, string(name))
	p.text(margin, 64, style{size: 13, color: muted}, about)
	p.y = 82
}

type tile struct{ label, value, detail, color string }

func (p *page) tiles() {
	r := p.r
	tally := func(label string, n int, detail string) tile {
		if n > 0 {
			return tile{label, fmt.Sprint(n), detail, red}
		}
		return tile{label, "0", detail, green}
	}
	var tiles []tile
	if !r.Sampled {
		rate := tile{"Refresh", "not fixed", reported(r), ink}
		if r.RefreshHz > 0 {
			rate.value = fmt.Sprintf("%.3f Hz", r.RefreshHz)
		}
		if len(r.Rates) > 1 {
			rate.detail = fmt.Sprintf("also %.3f Hz", r.Rates[1].Hz)
		}
		sync := tile{"Vsync", string(r.Vsync), fmt.Sprintf("paced %.0f%% of the time", 100*r.VsyncShare), red}
		switch r.Vsync {
		case analysis.Held:
			sync.color = green
		case analysis.Steady:
			sync.color, sync.detail = ink, "vsync or a frame cap"
		case analysis.Unknown:
			sync.color, sync.detail = ink, "too few frames"
		}
		tiles = append(tiles, rate, sync)
	}
	tiles = append(tiles, tile{"Median frame", fmt.Sprintf("%.2f ms", r.FrameTime.P50), fmt.Sprintf("p99 %.2f ms", r.FrameTime.P99), ink})
	if s := r.Steps; s != nil {
		tiles = append(tiles, tile{"Steps a second", fmt.Sprintf("%.2f", s.PerSecond), stepRate(s, "set to %.5g"), ink})
	}
	if r.RefreshHz > 0 {
		tiles = append(tiles, tally("Missed refreshes", r.Missed, count(len(r.Misses), "late frame", "late frames")))
	} else if !r.Sampled {
		tiles = append(tiles, tally("Spikes", len(r.Spikes), "over twice the usual"))
	}
	tiles = append(tiles, tally("Stalls", len(r.Stalls), fmt.Sprintf("worst frame %.0f ms", r.FrameTime.Max)))

	const gap, height = 10, 78
	width := float64(pageWidth-2*margin+gap)/float64(len(tiles)) - gap
	for i, t := range tiles {
		x := margin + float64(i)*(width+gap)
		p.box(x, p.y, width, height, 6, panel)
		p.text(x+12, p.y+21, style{size: 12, color: muted}, t.label)
		p.text(x+12, p.y+46, style{size: 19, color: t.color, bold: true}, t.value)
		p.text(x+12, p.y+66, style{size: 11, color: muted}, t.detail)
	}
	p.y += height
}

type key struct{ name, color string }

// heading starts a section, with its legend on the right.
func (p *page) heading(text string, legend ...key) {
	p.y += 36
	p.text(margin, p.y, style{size: 14, color: ink, bold: true}, text)
	x := float64(right)
	for _, k := range slices.Backward(legend) {
		const charWidth = 6.8 // generous, as the font is the viewer's
		x -= charWidth * float64(utf8.RuneCountInString(k.name))
		p.text(x, p.y, style{size: 12, color: muted}, k.name)
		p.box(x-16, p.y-9, 10, 10, 2, k.color)
		x -= 30
	}
}

func (p *page) frameTimes() {
	r := p.r
	legend := []key{{"by the CPU's clock", amber}}
	if r.Displayed {
		legend = append(legend, key{"on screen", blue})
	}
	marked := []struct {
		key
		events []analysis.Event
	}{{key{"missed refresh", red}, r.Misses}, {key{"spike", violet}, r.Spikes}, {key{"stall", ink}, r.Stalls}}
	for _, m := range marked {
		if len(m.events) > 0 {
			legend = append(legend, m.key)
		}
	}
	p.heading("Frame time, ms", legend...)

	// Show the longest frame, unless that would flatten the usual ones.
	usual := max(r.FrameTime.P90, 0.01)
	if r.RefreshHz > 0 {
		usual = max(usual, 1e3/r.RefreshHz)
	}
	top := max(r.FrameTime.Max, peak(r.ScreenPlot, 1))
	area := plot{top: p.y + 22, height: 220, high: min(max(1.1*top, 1.4*usual), 4.4*usual), seconds: r.Seconds}
	p.grid(area, ticks(area.high, 7))
	p.series(area, r.CPUPlot, amber, 1)
	if r.Displayed {
		p.series(area, r.ScreenPlot, blue, 1.3)
	}
	for _, m := range marked {
		p.marks(area, m.events, m.color)
	}
	p.y = area.top + area.height + 17
	p.timeAxis(area, p.y)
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
	p.text(right, p.y, style{size: 12, color: muted, anchor: "end"}, "game time less screen time, frame to frame; zero is smooth")
	reach := max(2*peak(p.r.Animation[0].Plot, 0.75), 0.01)
	for _, m := range p.r.Animation {
		reach = max(reach, m.MeanUs/1e3)
	}
	reach = roundUp(reach)
	area := plot{height: 72, low: -1.25 * reach, high: 1.25 * reach, seconds: p.r.Seconds}
	for i, m := range p.r.Animation {
		color := [...]string{amber, violet, green}[i]
		area.top = p.y + 32
		p.text(left, area.top-7, style{size: 12, color: ink, bold: true}, method(m))
		p.text(right, area.top-7, style{size: 12, color: ink, anchor: "end"},
			fmt.Sprintf("mean %.1f µs · worst %.2f ms · drift %s ms", m.MeanUs, m.WorstUs/1e3, drift(m)))
		p.grid(area, []float64{-reach, 0, reach})
		p.series(area, m.Plot, color, 1.2)
		p.y = area.top + area.height
	}
	p.y += 17
	p.timeAxis(area, p.y)
}

func (p *page) findings() {
	p.heading("Findings")
	for _, text := range slices.Concat(conclusions(p.r), p.r.Notes) {
		p.y += 5
		p.box(margin+2, p.y+11, 5, 5, 2.5, muted)
		for _, line := range wrap(text, 128) {
			p.y += 18
			p.text(margin+16, p.y, style{size: 13, color: ink}, line)
		}
	}
	p.y += margin
}
