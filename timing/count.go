package timing

const (
	// maxQueue is the most refreshes that a swap queue can hide: drivers queue
	// three frames at most, and a compositor adds one.
	maxQueue = 4
	// Patience is how many frames a debt must last before it is paid. Paying a real
	// miss late costs nothing more, while paying a false one makes two hitches. So a
	// counter waits a frame at first, and longer once it has seen that swaps queue.
	firstPatience, queuePatience = 1, 3
	// longFrame is how much longer than its refreshes, in periods, a frame must
	// be to begin a miss. It is under a half, because a late wake-up can split a
	// miss between two frames.
	longFrame = 0.4
)

// A refreshCounter decides how many refreshes each frame is given. It expects as
// many as the last frames had. Any more that have passed are a debt, which is not
// paid at once: behind a swap queue, a long frame is followed by short ones, and
// the screen misses nothing.
type refreshCounter struct {
	cadence  int // the refreshes expected of a frame
	patience int

	debt         int  // whole refreshes that have passed and have not been given
	unpaidFrames int  // frames in a row that ended on a line with the debt unpaid
	sawLongFrame bool // since frames were last close to their lines
	lastLength   int  // of the last frame, in refreshes, or 0 if it did not end on a line
}

// count returns the refreshes for a frame that took raw, and whether the frame ended
// on the last of them. declared is the cadence that the loop has declared, or 0.
func (c *refreshCounter) count(g *grid, raw float64, declared int) (k int, punctual bool) {
	due, length := (g.late+raw)/g.period, raw/g.period
	k = min(int(due+maxBefore), max(c.cadence, declared))
	if k < 1 {
		// The frame ended before its refresh. If it was also short, a queue took it.
		if length < 1-maxBefore {
			c.patience = queuePatience
		}
		*c = refreshCounter{cadence: 1, patience: c.patience}
		return 1, false
	}
	passed := max(k, int(due+g.before))
	onLine := g.onLine(due - float64(passed))
	// A miss begins with a long frame. Lateness that builds up slowly means instead
	// that the grid does not fit.
	c.sawLongFrame = c.sawLongFrame || length-float64(k) > longFrame
	k += c.settle(passed-k, onLine && c.sawLongFrame)
	c.sawLongFrame = c.sawLongFrame && due-float64(k) > maxBefore

	// Two frames in a row of one length, with nothing owed, set the cadence.
	whole := 0
	if onLine {
		whole = int(length + 0.5)
	}
	if c.debt == 0 && whole > 0 && whole == c.lastLength {
		c.cadence = whole
	}
	c.cadence, c.lastLength = min(c.cadence, k), whole
	return k, onLine && c.debt == 0
}

// settle records the debt after a frame, and returns how much of it to pay now: all
// or none. What becomes of each debt shows whether this driver queues frames.
func (c *refreshCounter) settle(debt int, onLine bool) (paid int) {
	switch {
	case debt < c.debt: // Short frames have made it up, which only a queue allows.
		c.patience, c.unpaidFrames = queuePatience, 0
	case debt > 0 && onLine:
		c.unpaidFrames++
	default:
		c.unpaidFrames = 0
	}
	if c.debt = debt; c.unpaidFrames <= c.patience {
		return 0
	}
	c.debt, c.unpaidFrames, c.patience = 0, 0, max(c.patience-1, 0)
	return debt
}
