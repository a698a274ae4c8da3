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

	// These are used where the system reports when frames were shown.
	drawn  [plotFrames]float64 // shown, by the frame's number, as a ring
	paces  [plotFrames]pace    // a ring
	judged int
}

// A pace is how far a ball moved from one shown frame to the next, and how far it
// should have in the time between them.
type pace struct{ moved, due float64 }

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

// note remembers where the ball is in the frame of the given number.
func (l *lane) note(frame uint64) { l.drawn[frame%plotFrames] = l.shown }

// judge takes in that the ball was due to move some distance between two frames.
func (l *lane) judge(from, to uint64, due float64) {
	l.paces[l.judged%plotFrames] = pace{l.drawn[to%plotFrames] - l.drawn[from%plotFrames], due}
	l.judged++
}

// pace returns the pace that is age shown frames old.
func (l *lane) pace(age int) pace { return l.paces[(l.judged-1-age)%plotFrames] }

// screenError returns the mean distance by which the ball's movement was wrong.
func (l *lane) screenError() float64 {
	n, sum := min(l.judged, plotFrames), 0.0
	for age := range n {
		sum += math.Abs(l.pace(age).moved - l.pace(age).due)
	}
	return sum / float64(max(n, 1))
}
