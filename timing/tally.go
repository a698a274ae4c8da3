package timing

const (
	// maxQueue is the most refreshes that a swap queue can hide: drivers queue
	// three frames at most, and a compositor adds one.
	maxQueue = 4
	// Patience is how many frames a debt must stand before it is paid. Paying a
	// real miss late costs nothing, while paying a false one makes two hitches,
	// so a tally starts out wary, and is warier once it has seen a queue.
	firstPatience, queuePatience = 1, 3
	// longFrame is how much longer than its refreshes, in periods, a frame must
	// be to begin a miss. It is under a half, because a late wake-up can split a
	// miss between two frames.
	longFrame = 0.4
)

// A tally decides how many refreshes each frame is given. It expects the
// cadence of the last frames. Whole refreshes beyond that are a debt, which is
// paid once it is sure: behind a swap queue, a long frame is followed by short
// ones and the screen misses nothing.
type tally struct {
	cadence  int // the refreshes expected of a frame
	patience int
	debt     int  // whole refreshes that have passed and are not issued
	stood    int  // frames in a row that woke on a line and left the debt standing
	long     bool // a long frame has come since frames were last close to their lines
	seen     int  // the last frame's own length in refreshes, if it woke on a line
}

// count returns the refreshes for a frame that took raw, and whether the last of
// them is what woke it. The loop has declared a cadence of held, or 0.
func (t *tally) count(g *grid, raw float64, held int) (k int, prompt bool) {
	due, length := (g.late+raw)/g.period, raw/g.period
	k = min(int(due+maxBefore), max(t.cadence, held))
	if k < 1 {
		if length < 1-maxBefore { // only a queue with room lets a swap return so soon
			t.patience = queuePatience
		}
		*t = tally{cadence: 1, patience: t.patience}
		return 1, false
	}
	passed := max(k, int(due+g.before))
	onLine := g.onLine(due - float64(passed))
	// Lateness that has crept up is no miss: it is a grid that does not fit.
	t.long = t.long || length-float64(k) > longFrame
	if t.sure(passed-k, onLine && t.long) {
		k = passed
	}
	t.long = t.long && due-float64(k) > maxBefore

	seen := 0
	if onLine {
		seen = int(length + 0.5)
	}
	if t.debt == 0 && seen > 0 && seen == t.seen {
		t.cadence = seen
	}
	t.cadence, t.seen = min(t.cadence, k), seen
	return k, onLine && t.debt == 0
}

// sure records a frame's debt, and reports whether to pay it now. What becomes
// of each debt teaches the tally whether this driver queues.
func (t *tally) sure(debt int, onLine bool) bool {
	grew := debt > t.debt
	switch {
	case debt < t.debt: // it was made up, which takes a queue
		t.patience, t.stood = queuePatience, 0
	case debt > 0 && onLine:
		t.stood++
	default:
		t.stood = 0
	}
	t.debt = debt

	newCadence := t.stood > 1 && grew
	tooDeep := t.stood > 0 && debt > maxQueue
	if t.stood <= t.patience && !newCadence && !tooDeep {
		return false
	}
	t.debt, t.stood, t.patience = 0, 0, max(t.patience-1, 0)
	return true
}
