package main

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// The layout, in screen units.
const (
	screenWidth, screenHeight = 1280, 720

	margin     = 48
	laneWidth  = screenWidth - 2*margin
	laneTop    = 112
	laneHeight = 180
	plotHeight = 60
	ballRadius = 19
)

var (
	background = render.RGB(0x10131c)
	ink        = render.RGB(0xeef1f7)
	dim        = render.RGB(0x8b95ab)
	rule       = render.RGB(0x2a3145)
)

var captions = [3]struct {
	title, detail string
	color         render.Color
}{
	{"Fixed steps", "drawn where the last step left it", render.RGB(0xff6f7d)},
	{"Interpolated", "between steps, by the clock's raw deltas", render.RGB(0xffbe55)},
	{"isotick", "between steps, by when each frame appears", render.RGB(0x4fe3a8)},
}

func (c *comparison) Draw(f *render.Frame) {
	f.Clear(background)
	f.Text("One motion, three clocks", mgl32.Vec2{margin, 30}, 34, ink)
	c.drawDisplay(f)
	// The plots share a scale, on which an even frame is a little under half the height.
	even := float32(speed*c.stats.Speed.Float()) * float32(c.stats.Cadence) / float32(c.refresh())
	for i := range c.lanes {
		c.lanes[i].draw(f, i, even, c.stats.Source == engine.FromReports)
	}
	c.drawKeys(f)
}

// refresh returns the best guess at the display's rate.
func (c *comparison) refresh() float64 {
	if t := c.stats.Timing; t.Mode == timing.Locked {
		return t.Measured
	}
	if delta := c.stats.Frame.Delta; delta > 0 {
		return 1 / delta.Seconds()
	}
	return 60
}

func (c *comparison) drawDisplay(f *render.Frame) {
	t := c.stats.Timing
	figure := func(x float32, label string, hz float64, decimals int, otherwise string, color render.Color) {
		f.Text(label, mgl32.Vec2{x, 28}, 15, dim)
		if hz == 0 {
			f.Text(otherwise, mgl32.Vec2{x, 46}, 24, dim)
			return
		}
		number(f, "", hz, decimals, " Hz", mgl32.Vec2{x, 46}, 24, color)
	}
	figure(screenWidth-margin-290, "reported refresh", t.Reported.Float(), 0, "none", ink)
	figure(screenWidth-margin-130, "measured refresh", t.Measured, 3, "no grid", captions[2].color)
}

func (c *comparison) drawKeys(f *render.Frame) {
	const y = screenHeight - 56
	key := func(x, width float32, name string) mgl32.Vec2 {
		f.RoundRect(mgl32.Vec2{x, y}, mgl32.Vec2{width, 28}, 6, rule)
		f.Text(name, mgl32.Vec2{x + (width-f.Font().Measure(name, 16).X())/2, y + 4}, 16, ink)
		return mgl32.Vec2{x + width + 10, y + 3}
	}
	number(f, "lanes step at  ", c.rate.Float(), 0, " Hz", key(margin, 44, "↑ ↓"), 18, ink)
	number(f, "timer noise  ", noises[c.noise].Seconds()*1000, 1, " ms", key(margin+270, 30, "N"), 18, ink)
	number(f, "load  ", loads[c.load].Seconds()*1000, 0, " ms", key(margin+540, 30, "L"), 18, ink)
	f.Text("timing overlay", key(screenWidth-margin-162, 36, "F3"), 18, dim)
}

func (l *lane) draw(f *render.Frame, index int, even float32, reported bool) {
	caption, top := captions[index], float32(laneTop+index*laneHeight)
	f.Rect(mgl32.Vec2{margin, top - 12}, mgl32.Vec2{laneWidth, 1}, rule)
	f.Text(caption.title, mgl32.Vec2{margin, top}, 22, caption.color)
	f.Text(caption.detail, mgl32.Vec2{margin + f.Font().Measure(caption.title, 22).X() + 14, top + 6}, 16, dim)
	measure, value, plot, bars := "jitter ", l.jitter(), "movement per frame", l.frames
	if reported {
		measure, value, plot, bars = "error ", l.screenError(), "speed on the screen", l.judged
	}
	number(f, measure, value, 2, " px", mgl32.Vec2{screenWidth - margin - 112, top + 4}, 18, caption.color)

	// The marks are where it was in the last frames, so uneven gaps show in a still.
	const travel = laneWidth - 2*ballRadius
	place := func(distance float64) mgl32.Vec2 {
		return mgl32.Vec2{margin + ballRadius + float32(math.Abs(math.Mod(distance+travel, 2*travel)-travel)), top + 62}
	}
	const trail = 40
	past := l.shown
	for age := range min(l.frames, trail) {
		past -= float64(l.move(age))
		f.Rect(place(past).Sub(mgl32.Vec2{1, 10}), mgl32.Vec2{2, 20}, caption.color.Fade(0.7*float32(trail-age)/trail))
	}
	f.Circle(place(l.shown), ballRadius, caption.color)

	const pitch = float32(laneWidth) / plotFrames
	bottom := top + 96 + plotHeight
	for age := range min(bars, l.frames, plotFrames) {
		share := l.move(age) / even
		if reported {
			share = float32(l.pace(age).moved / l.pace(age).due)
		}
		height := max(min(share/2.2, 1)*plotHeight, 1)
		f.Rect(mgl32.Vec2{margin + laneWidth - pitch*float32(age+1), bottom}, mgl32.Vec2{pitch - 2, -height}, caption.color.Fade(0.55))
	}
	f.Text(plot, mgl32.Vec2{margin, bottom - plotHeight - 4}, 13, dim)
}

// number draws a value between two strings, without allocating.
func number(f *render.Frame, before string, value float64, decimals int, after string, at mgl32.Vec2, size float32, c render.Color) {
	var buffer [32]byte
	text := append(strconv.AppendFloat(append(buffer[:0], before...), value, 'f', decimals, 64), after...)
	f.Text(string(text), at, size, c)
}
