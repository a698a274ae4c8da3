package main

import (
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	speed      = 360 // screen units a second
	plotFrames = 220
)

// A lane is a ball that moves at a constant speed in fixed steps.
type lane struct {
	blends bool // whether it is drawn between its last two steps
	steps  *timing.Resampler
	stride float64 // the distance of one step

	previous, current float64 // the distance travelled, at the last two steps
	shown             float64 // and as drawn

	moves  [plotFrames]float32 // how far it moved on screen in each frame, as a ring
	frames int
}

// setRate changes the step rate, and goes on from the given distance.
func (l *lane) setRate(rate timing.Rate, from float64) (err error) {
	l.steps, err = timing.NewResampler(timing.Counter{}, rate)
	l.stride = speed / rate.Float()
	l.previous, l.current, l.shown = from, from+l.stride, from
	return err
}

func (l *lane) advance(delta time.Duration) {
	for range l.steps.Add(uint64(delta)) {
		l.previous, l.current = l.current, l.current+l.stride
	}
	at := l.previous
	if l.blends {
		at += (l.current - l.previous) * l.steps.Alpha()
	}
	l.moves[l.frames%plotFrames] = float32(at - l.shown)
	l.shown = at
	l.frames++
}

// move returns the movement in the frame that is age frames old.
func (l *lane) move(age int) float32 { return l.moves[(l.frames-1-age)%plotFrames] }

// jitter returns the mean change in movement from one frame to the next.
func (l *lane) jitter() float64 {
	n, sum := min(l.frames, plotFrames)-1, 0.0
	for age := range n {
		sum += math.Abs(float64(l.move(age) - l.move(age+1)))
	}
	return sum / float64(max(n, 1))
}
