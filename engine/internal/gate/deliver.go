package gate

import (
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A frame's steps stand for the real time from the last poll that was followed by
// a step to this frame's poll, and take equal shares of it. The last share ends at
// the poll, so no event waits for a later frame.

// MaxAge bounds a press's Age either way, against a clock that talks nonsense.
const MaxAge = time.Minute

// A Turn describes the step that is about to run.
type Turn struct {
	// StepsLeft is how many steps follow it in this frame.
	StepsLeft int
	// Shown is when the step starts to be seen, counted from the poll.
	Shown time.Duration
	// Speed is the ratio of game time to real time.
	Speed float64
}

// Polled says that the events just fed are all that happened until now.
func (g *Gate) Polled(now timing.Reading) {
	g.unshared += max(g.Counter.Duration(g.polled, now), 0)
	if !g.open {
		g.unshared = 0
	}
	g.polled, g.typingKey = now, 0
}

// SincePoll returns the time from the last poll to a reading.
func (g *Gate) SincePoll(r timing.Reading) time.Duration { return g.Counter.Duration(g.polled, r) }

// SetSpan makes this frame's steps stand for the time d before the poll, for a
// frame that ignores the clock.
func (g *Gate) SetSpan(d time.Duration) { g.unshared = d }

// Deliver gives the steps' view what happened in the next step's share of time.
// An event with no time goes to the first step that it can. No event overtakes an
// earlier one, except between the gamepads and the other devices.
func (g *Gate) Deliver(turn Turn) {
	start, share := -g.unshared, g.unshared/time.Duration(turn.StepsLeft+1)
	g.unshared -= share

	waiting := g.queue[:0]
	var padsWait, othersWait bool
	for _, ch := range g.queue {
		waits := &othersWait
		if ch.Control >= platform.PadA {
			waits = &padsWait
		}
		*waits = *waits || turn.StepsLeft > 0 && ch.At != 0 && g.SincePoll(ch.At) >= start+share
		if *waits {
			waiting = append(waiting, ch)
		} else {
			g.deliver(&ch)
		}
	}
	g.queue = waiting

	for i := range g.Step.in.Controls {
		if s := &g.Step.in.Controls[i]; s.Presses > 0 && g.pressedAt[s.Control] != 0 {
			at := g.SincePoll(g.pressedAt[s.Control])
			phase := (float64(at) - float64(start)) / float64(max(share, 1))
			age := (float64(turn.Shown) - float64(at)) * turn.Speed
			s.Phase = FromLevel(Level(float32(min(max(phase, 0), 1))))
			s.Age = time.Duration(min(max(age, -float64(MaxAge)), float64(MaxAge))).Round(time.Microsecond)
		}
	}
}

// Flush gives the steps' view all that is still queued, for whichever step comes
// next. Call it before a poll.
func (g *Gate) Flush() {
	for i := range g.queue {
		g.deliver(&g.queue[i])
	}
	g.queue = g.queue[:0]
}

func (g *Gate) deliver(ch *change) {
	if g.Step.in.Cell(ch.Control).Presses == 0 {
		g.pressedAt[ch.Control] = ch.At // It is used only if this change is a press.
	}
	g.Step.apply(ch)
}
