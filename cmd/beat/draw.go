package main

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

const (
	middle         = 320
	laneY, scaleY  = 90, 262
	unitsPerSecond = 240 // in the lane
	unitsPerMilli  = 2   // on the scale
	scaleLimit     = 125 * time.Millisecond
)

var (
	night, slate, grey = render.RGB(0x141824), render.RGB(0x2a3046), render.RGB(0x8891ad)
	green, gold, red   = render.RGB(0x6fe3a0), render.RGB(0xffd166), render.RGB(0xff7a7a)
)

func colorOf(off time.Duration) render.Color {
	switch {
	case off.Abs() <= perfect:
		return green
	case off.Abs() <= good:
		return gold
	}
	return red
}

func write(f *render.Frame, text string, x, y, size float32, c render.Color) {
	f.TextIn(text, render.TextBox{Pos: mgl32.Vec2{x, y}, Align: mgl32.Vec2{0.5, 0.5}}, size, c)
}

func (g *game) Draw(f *render.Frame) {
	f.Clear(night)
	g.drawLane(f)
	g.drawScale(f)
	if g.presses == 0 {
		write(f, "Press Space with each click", middle, 180, 26, render.White)
	} else {
		mean, deviation := g.average()
		write(f, fmt.Sprintf("%+.1f ms", milliseconds(g.latest(0))), middle, 175, 52, colorOf(g.latest(0)))
		write(f, fmt.Sprintf("mean %+.1f ± %.1f ms      streak %d", mean, deviation, g.streak), middle, 220, 16, grey)
	}
	write(f, fmt.Sprintf("Left and Right calibrate: the sound is %+d ms late", g.latency.Milliseconds()), middle, 338, 13, grey)
}

// drawLane moves each beat so that it reaches the ring as it is heard.
func (g *game) drawLane(f *render.Frame) {
	now := g.heard(f.Time())
	f.Line(mgl32.Vec2{0, laneY}, mgl32.Vec2{2 * middle, laneY}, 2, slate)
	for beat := max(int(now/g.beat)-3, firstBeat); beat <= int(now/g.beat)+4; beat++ {
		until := float32((time.Duration(beat)*g.beat - now).Seconds())
		radius := float32(10)
		if beat%beatsInABar == 0 {
			radius = 14
		}
		f.Circle(mgl32.Vec2{middle + unitsPerSecond*until, laneY}, radius, render.White.Fade(mgl32.Clamp(1+4*until, 0, 1)))
	}
	f.Ring(mgl32.Vec2{middle, laneY}, 22, 3, gold)
}

// drawScale marks the latest presses, from early on the left to late on the right.
func (g *game) drawScale(f *render.Frame) {
	x := func(off time.Duration) float32 {
		return middle + unitsPerMilli*float32(milliseconds(min(max(off, -scaleLimit), scaleLimit)))
	}
	for _, limit := range [...]time.Duration{scaleLimit, good, perfect} {
		f.Rect(mgl32.Vec2{x(-limit), scaleY}, mgl32.Vec2{x(limit) - x(-limit), 20}, night.Mix(colorOf(limit), 0.2))
	}
	for age := min(g.presses, len(g.errors)) - 1; age >= 0; age-- {
		off := g.latest(age)
		f.Rect(mgl32.Vec2{x(off) - 1, scaleY - 5}, mgl32.Vec2{2, 30}, colorOf(off).Fade(1-float32(age)/float32(len(g.errors))))
	}
	write(f, "early", x(-scaleLimit)+18, scaleY+38, 13, grey)
	write(f, "0", middle, scaleY+38, 13, grey)
	write(f, "late", x(scaleLimit)-14, scaleY+38, 13, grey)
}
