package timing

import (
	"strconv"
	"time"
)

// A Mode says how a [Pacer] derives a frame's time from the clock.
type Mode uint8

const (
	// Free is for frames that follow no grid, as under variable refresh or
	// with vsync off: the clock's deltas are lightly filtered.
	Free Mode = iota
	// Locked is for frames that follow the display's refreshes: each lasts a
	// whole number of measured periods.
	Locked
	// Raw is for [Config.NoQuantize]: the clock's deltas pass unchanged.
	Raw
)

// String returns "free", "locked" or "raw".
func (m Mode) String() string {
	if names := [...]string{Free: "free", Locked: "locked", Raw: "raw"}; int(m) < len(names) {
		return names[m]
	}
	return "Mode(" + strconv.Itoa(int(m)) + ")"
}

// A Frame is what a [Pacer] decided for one frame.
type Frame struct {
	// Steps is the number of fixed steps to run before drawing.
	Steps int
	// Alpha is where to draw, in [0, 1), from the state before the last step
	// to the state after it.
	Alpha float64
	// Refreshes is the number of refreshes that the frame was given, or 0 unless
	// Mode is Locked. Delta is that many periods, but for small corrections,
	// unless long and short frames alternate. Their time is then evened out.
	Refreshes int
	// Mode is how Delta was derived.
	Mode Mode
	// Raw is the time since the previous frame by the clock, or 0 if the clock
	// jumped back.
	Raw time.Duration
	// Delta is the real time issued for this frame: Raw without its jitter.
	// Pause and speed do not affect it, so it suits menus and cameras.
	Delta time.Duration
}

// Stats is a [Pacer]'s state and its totals since the first frame. The four
// durations are real time, whatever the speed, and always balance exactly:
// Elapsed = Issued + Owed + Dropped.
type Stats struct {
	// Mode is the current mode.
	Mode Mode
	// Reported is the refresh rate last given to the pacer.
	Reported Rate
	// Measured is the refresh rate in hertz, or 0 unless Mode is Locked.
	Measured float64

	// Missed counts the refreshes that passed with no new frame while Locked, as a
	// [MissCounter] defines them, and so [MissDelay] frames late. A steady lower rate
	// misses none, whether or not it was declared with [Pacer.SetCadence].
	Missed int
	// Stalls counts the frames that came later than the stall limit.
	Stalls int
	// BackJumps counts the times that the clock ran backward.
	BackJumps int

	// Elapsed is the time that has passed by the clock.
	Elapsed time.Duration
	// Issued is the sum of every [Frame.Delta].
	Issued time.Duration
	// Owed has passed and is still to be issued, or is negative when the game
	// is ahead of the clock. It is less than a refresh, or than a frame when
	// Free, except while a late frame may yet be made up or a cadence is held.
	Owed time.Duration
	// Dropped will never be issued: it was lost to stalls or skipped.
	Dropped time.Duration
}
