package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

func (p *panel) Draw(f *render.Frame) {
	label := "Options"
	if p.open {
		label = "Done"
		f.RoundRect(panelArea.pos, panelArea.size, 14, night.Fade(0.94))
		f.TextIn("Options", box(580, 26, 200, 34).text(0, 0.5), 24, ink)
		p.drawList(f)
		p.drawHelp(f)
	}
	f.RoundRect(menuButton.pos, menuButton.size, 9, ink.Fade(0.14))
	f.TextIn(label, menuButton.text(0.5, 0.5), 16, ink)
}

func (p *panel) drawList(f *render.Frame) {
	f.PushClip(listArea.pos, listArea.size)
	for i, r := range p.rows {
		p.drawRow(f, i, r)
	}
	f.PopClip()

	height := listArea.size[1]
	shown := height / (float32(max(len(p.rows), 1)) * rowHeight)
	f.RoundRect(listArea.at(1, 0).Add(mgl32.Vec2{-5, p.scroll * shown}), mgl32.Vec2{5, height * min(shown, 1)}, 2.5, ink.Fade(0.3))
}

func (p *panel) drawRow(f *render.Frame, i int, r row) {
	area, value, tint := p.rowArea(i), p.valueArea(i), hue(p.prefs.Hue)
	f.RoundRect(area.pos, area.size, 8, ink.Fade(0.05))
	if i == p.selected {
		f.RoundRect(area.pos, area.size, 8, tint.Fade(0.16))
	}
	f.TextIn(r.label, box(area.pos[0]+12, area.pos[1], 140, area.size[1]).text(0, 0.5), 17, ink)

	inner := box(value.pos[0]+18, value.pos[1], value.size[0]-36, value.size[1])
	switch r.kind {
	case slider:
		drawHues(f, value)
		knob := value.at(float32(p.prefs.Hue)/360, 0.5)
		f.Circle(knob, 10, ink)
		f.Circle(knob, 7, tint)
	case choice:
		drawArrow(f, value.at(0.05, 0.5), -1)
		drawArrow(f, value.at(0.95, 0.5), 1)
	case button:
		f.RoundRect(value.pos, value.size, 6, ink.Fade(0.1))
	case field:
		f.RoundRect(value.pos, value.size, 6, render.Black.Fade(0.35))
	}
	// This clip is inside the list's, and cuts off a value that is too long.
	f.PushClip(inner.pos, inner.size)
	line := render.TextBox{Pos: inner.at(0.5, 0.5), Align: mgl32.Vec2{0.5, 0.5}}
	if f.Font().Measure(r.value, 16)[0] > inner.size[0]-4 {
		line = render.TextBox{Pos: inner.at(0.97, 0.5), Align: mgl32.Vec2{1, 0.5}}
	}
	f.TextIn(r.value, line, 16, tint)
	if r.kind == field && i == p.selected {
		pos, extent := f.Font().MeasureIn(r.value, line, 16)
		f.Rect(mgl32.Vec2{pos[0] + extent[0] + 1, inner.pos[1] + 6}, mgl32.Vec2{1.5, 18}, ink)
	}
	f.PopClip()
}

func (p *panel) drawHelp(f *render.Frame) {
	if p.notice != "" {
		text := box(40, 100, 484, 0).text(0, 0)
		pos, extent := f.Font().MeasureIn(p.notice, text, 16)
		f.RoundRect(pos.Sub(mgl32.Vec2{16, 12}), extent.Add(mgl32.Vec2{32, 24}), 10, night.Fade(0.94))
		f.TextIn(p.notice, text, 16, gold)
	}
	if len(p.rows) > 0 {
		f.TextIn(p.rows[p.selected].help, helpArea.text(0.5, 0.5), 15, dim)
	}
}

// drawHues draws the slider's track, from triangles with a colour at each corner.
func drawHues(f *render.Frame, track rect) {
	const stride = 30
	for from := 0; from < 360; from += stride {
		left, right := float32(from)/360, float32(from+stride)/360
		quad(f, render.Vertex{Pos: track.at(left, 0.35), Color: hue(from)}, render.Vertex{Pos: track.at(right, 0.35), Color: hue(from + stride)},
			render.Vertex{Pos: track.at(right, 0.65), Color: hue(from + stride)}, render.Vertex{Pos: track.at(left, 0.65), Color: hue(from)})
	}
}

func drawArrow(f *render.Frame, at mgl32.Vec2, way float32) {
	tip := at.Add(mgl32.Vec2{3 * way, 0})
	f.Line(at.Add(mgl32.Vec2{-3 * way, -6}), tip, 2, dim)
	f.Line(at.Add(mgl32.Vec2{-3 * way, 6}), tip, 2, dim)
}
