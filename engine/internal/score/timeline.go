package score

import (
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

// maxSlew is how far a step may be from where the one before led us to expect
// it, and still count as following on: a millisecond, and a hundredth of the
// step for a game whose speed is locked to its display.
const maxSlew, maxSlewShare = Rate / 1000, 0.011

// A timeline gives each step its sample. Steps follow each other by exact
// arithmetic. The clock is consulted only to notice when they do not, after a
// pause, a stall or a freeze, and to tell the device where the timeline stands.
type timeline struct {
	clock listen.Clock
	pace  listen.Pace // as last told
	// perStep is the length of a step, in samples of game time.
	perStep float64

	begun      bool    // the last step has a sample
	last, next float64 // the samples of the last step, and of the one to come
	speed      float64 // at which the step between them passes
	sentSpeed  float64 // what the mixer was last sent: that, or 0 for a pause

	// The window's clock: a recent reading, and the time from the start until then.
	reading timing.Reading
	elapsed time.Duration
	// offset is the clock, in samples, less the timeline. It changes only as
	// slowly as the schedule corrects its own course.
	offset float64
	// unanchored means that the timeline need not agree with the clock, so the first
	// step that is compared with it sets the offset.
	unanchored bool
	// appliedOffset is the part of the pace's Offset that sounds have been moved by.
	appliedOffset time.Duration
}

func newTimeline(clock listen.Clock, rate timing.Rate) timeline {
	perStep := Rate * float64(rate.Den) / float64(rate.Num)
	return timeline{clock: clock, perStep: perStep, next: perStep, speed: 1, sentSpeed: 1, reading: clock.Now()}
}

func (l *timeline) stepLength() float64 { return l.perStep / l.speed }

// sample returns that of the last step.
func (l *timeline) sample() int64 { return int64(math.Round(l.last)) }

// at returns the sample that belongs to a reading of the clock.
func (l *timeline) at(r timing.Reading) float64 {
	return mix.Samples(l.elapsed+l.clock.Counter().Duration(l.reading, r)) - l.offset
}

// reached returns roughly how far the timeline has come.
func (l *timeline) reached() float64 { return max(l.last, mix.Samples(l.elapsed)-l.offset) }

// step gives a sample to the step that has just run.
func (l *timeline) step(pace listen.Pace, send func(mix.Command) bool) {
	l.pace = pace
	l.followSpeed(send)
	if !l.begun {
		l.appliedOffset = l.pace.Offset
	}
	if pace.Timed {
		l.follow(pace.Seen, send)
	}
	l.begun, l.last, l.next = true, l.next, l.next+l.stepLength()
	if l.sentSpeed != l.speed {
		l.sendSpeed(l.speed, l.sample(), send)
	}
}

// frame follows what a frame's steps, or the player, have done to time.
func (l *timeline) frame(send func(mix.Command) bool) {
	now := l.clock.Now()
	l.reading, l.elapsed = now, l.elapsed+l.clock.Counter().Duration(l.reading, now)
	l.followSpeed(send)
	switch {
	case !l.begun || l.sentSpeed == 0:
	case l.pace.Paused:
		l.sendSpeed(0, int64(math.Round(l.next)), send)
	case l.pace.Timed && !l.unanchored:
		l.follow(l.pace.Seen, send)
	}
}

// followSpeed applies a new speed from the last step on.
func (l *timeline) followSpeed(send func(mix.Command) bool) {
	speed := l.pace.Speed
	if speed == l.speed {
		return
	}
	l.next += l.perStep/speed - l.stepLength()
	l.speed = speed
	if l.begun && l.sentSpeed != 0 {
		l.sendSpeed(speed, l.sample(), send)
	}
}

func (l *timeline) sendSpeed(speed float64, at int64, send func(mix.Command) bool) {
	if sent := send(mix.Command{Kind: mix.SetSpeed, At: at, Speed: speed}); sent {
		l.sentSpeed = speed
	}
}

// follow brings the next step's sample into line with when that step is to be seen.
func (l *timeline) follow(seen timing.Reading, send func(mix.Command) bool) {
	gap := l.at(seen) - mix.Samples(l.pace.Offset-l.appliedOffset) - l.next
	switch {
	case l.unanchored:
		l.offset, l.unanchored = l.offset+gap, false
	case !l.begun:
		l.next += gap
	case l.sentSpeed == 0:
		l.next += max(gap, 0) // Single steps can come faster than they would have played.
	case l.pace.Steered:
		// A match hurries and waits a little all the time, to stay level with its
		// peers. Music that followed that would waver and stutter.
		l.next += gap
	case math.Abs(gap) <= maxSlew+maxSlewShare*l.stepLength():
		l.offset += gap
	default:
		l.putOff(gap, send)
	}
}

// putOff makes the next step later, and has the sounds that keep their place wait.
func (l *timeline) putOff(samples float64, send func(mix.Command) bool) {
	samples = math.Round(samples)
	l.next += samples
	send(mix.Command{Kind: mix.Hold, At: l.sample(), Length: int64(samples)})
}
