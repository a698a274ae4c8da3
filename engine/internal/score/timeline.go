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
	send  func(mix.Command)
	pace  listen.Pace // as last told
	// perStep is the length of a step, in samples of game time.
	perStep float64

	begun      bool    // the last step has a sample
	last, next float64 // the samples of the last step, and of the one to come
	running    bool    // the mixer has been sent the pace's speed, and no pause since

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

func newTimeline(clock listen.Clock, rate timing.Rate, send func(mix.Command)) timeline {
	perStep := Rate * float64(rate.Den) / float64(rate.Num)
	return timeline{clock: clock, send: send, perStep: perStep, next: perStep, pace: listen.Pace{Speed: 1}, reading: clock.Now()}
}

func (l *timeline) stepLength() float64 { return l.perStep / l.pace.Speed }

// sample returns that of the last step.
func (l *timeline) sample() int64 { return int64(math.Round(l.last)) }

// at returns the sample that belongs to a reading of the clock.
func (l *timeline) at(r timing.Reading) float64 {
	return mix.Samples(l.elapsed+l.clock.Counter().Duration(l.reading, r)) - l.offset
}

// reached returns roughly how far the timeline has come.
func (l *timeline) reached() float64 { return max(l.last, mix.Samples(l.elapsed)-l.offset) }

// step gives a sample to the step that has just run. For a device, that is never far ahead
// of the clock, even if the steps ignore it, or commands would pile up in the mixer.
func (l *timeline) step(pace listen.Pace, forDevice bool) {
	l.setPace(pace)
	if !l.begun {
		l.appliedOffset = pace.Offset
	}
	if pace.Timed {
		l.follow()
	} else if room := l.at(l.clock.Now()) + longestFrame - l.next; forDevice && room < 0 {
		l.putOff(room)
	}
	l.begun, l.last, l.next = true, l.next, l.next+l.stepLength()
	if !l.running {
		l.running = true
		l.send(mix.Command{Kind: mix.SetSpeed, At: l.sample(), Speed: l.pace.Speed})
	}
}

// frame follows what a frame's steps, or the player, have done to time.
func (l *timeline) frame(pace listen.Pace) {
	now := l.clock.Now()
	l.reading, l.elapsed = now, l.elapsed+l.clock.Counter().Duration(l.reading, now)
	l.setPace(pace)
	switch {
	case !l.running:
	case pace.Paused:
		l.running = false
		l.send(mix.Command{Kind: mix.SetSpeed, At: int64(math.Round(l.next)), Speed: 0})
	case pace.Timed && !l.unanchored:
		l.follow()
	}
}

// setPace notes a pace, and applies a new speed from the last step on.
func (l *timeline) setPace(pace listen.Pace) {
	if l.running && pace.Speed != l.pace.Speed {
		l.send(mix.Command{Kind: mix.SetSpeed, At: l.sample(), Speed: pace.Speed})
	}
	l.next += l.perStep/pace.Speed - l.stepLength()
	l.pace = pace
}

// follow brings the next step's sample into line with when that step is to be seen.
func (l *timeline) follow() {
	gap := l.at(l.pace.Seen) - mix.Samples(l.pace.Offset-l.appliedOffset) - l.next
	switch {
	case l.unanchored:
		l.offset, l.unanchored = l.offset+gap, false
	case !l.begun:
		l.next += gap
	case !l.running:
		l.next += max(gap, 0) // Single steps can come faster than they would have played.
	case l.pace.Steered:
		// A match hurries and waits a little all the time, to stay level with its
		// peers. Music that followed that would waver and stutter.
		l.next += gap
	case math.Abs(gap) <= maxSlew+maxSlewShare*l.stepLength():
		l.offset += gap
	default:
		l.putOff(gap)
	}
}

// putOff makes the next step later, and has the sounds that keep their place wait.
func (l *timeline) putOff(samples float64) {
	samples = math.Round(samples)
	l.next += samples
	l.send(mix.Command{Kind: mix.Hold, At: l.sample(), Length: int64(samples)})
}
