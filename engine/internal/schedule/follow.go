package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// lockMemory is how long a lost lock counts against the pacer.
	lockMemory = 4 * time.Second
	// The game may stray from the clock by this many frames' time, while the pacer is
	// locked to a grid and while it is not. The pacer keeps closer by itself, but
	// switching to and from it can add up.
	lockedStray, freeStray = 2 * maxQueue, 1
	// Each frame makes up one part in catchUpParts of any further gap: too little to
	// see, and enough to be done in a second.
	catchUpParts = 16
)

// A follower gives a frame the time that the last one took. The pacer takes the
// jitter out of that. But where frames follow no lasting grid, and their lengths
// change in leaps or trends, the clock's own deltas are the better forecast. So
// it keeps a score of both.
type follower struct {
	pacer *timing.Pacer
	last  timing.Frame
	// These are the mean errors of each as a forecast of the next frame's length.
	pacedError, rawError time.Duration
	longest              time.Duration // of recent frames
	unlockedUntil        time.Duration
}

// frame returns the time for a frame that begins now, when the given time is owed.
// capped is whether a cap held the last frame.
func (f *follower) frame(c *clock, owed time.Duration, capped bool) timing.Frame {
	frame := f.pacer.Frame(c.reading)
	f.pacedError += ((frame.Raw - f.last.Delta).Abs() - f.pacedError) / 128
	f.rawError += ((frame.Raw - f.last.Raw).Abs() - f.rawError) / 128
	f.last = frame
	if frame.Mode == timing.Free {
		f.unlockedUntil = c.began + lockMemory
	}
	f.longest = max(f.longest-f.longest/32, frame.Raw)
	stray := lockedStray * f.longest
	if c.began < f.unlockedUntil {
		stray = freeStray * f.longest
		if f.rawError < f.pacedError {
			frame.Delta = frame.Raw
		}
	}
	// The pacer waits to see if a queue makes a long frame up. Under a cap none does.
	if capped && (frame.Delta-frame.Raw).Abs() > frame.Raw/8 {
		frame.Delta = frame.Raw
	}
	if capped {
		if _, period, locked := f.pacer.NextRefresh(c.reading); locked {
			frame.Refreshes = max(refreshesIn(frame.Raw, period), 1)
		}
	}
	frame.Delta += steer(owed-frame.Delta, stray)
	return frame
}

// skip passes over a frame whose length was not the display's doing.
func (f *follower) skip(c *clock) timing.Mode {
	f.pacer.Skip()
	return f.pacer.Frame(c.reading).Mode
}

// steer returns how much of a gap between the game and the clock to make up in one
// frame. A gap within the leeway is left alone.
func steer(gap, leeway time.Duration) time.Duration {
	return (gap - min(max(gap, -leeway), leeway)) / catchUpParts
}
