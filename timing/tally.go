package timing

import "math"

const (
	// maxQueue is the most refreshes that a swap queue can hide: drivers queue
	// three frames at most, and a compositor adds one.
	maxQueue = 4
	// Patience is how many frames a debt must stand before it is paid. Paying a
	// real miss late costs nothing, while paying a false one makes two hitches,
	// so a tally starts out wary, and is warier once it has seen a queue.
	firstPatience, queuePatience = 1, 3
)

// A tally decides how many refreshes each frame is given. It expects the
// cadence of the last frames. Whole refreshes beyond that are a debt, which is
// paid once it is sure: behind a swap queue, a long frame is followed by short
// ones and the screen misses nothing.
type tally struct {
	cadence  int // the refreshes expected of a frame
	patience int
	debt     int // whole refreshes that have passed and are not issued
	stood    int // frames in a row that woke on a line with no less debt
	seen     int // the last frame's own length in refreshes, if it was on a line
}

// A verdict is a tally's account of one frame.
type verdict struct {
	refreshes int
	onLine    bool // the frame was woken by the last refresh issued
	early     bool // the frame came before even one refresh had passed
}

// count judges a frame that took raw nanoseconds. The loop has declared a
// cadence of held, or 0.
func (t *tally) count(g *grid, raw float64, held int) verdict {
	due := (g.late + raw) / g.period
	k := min(int(due+maxBefore), max(t.cadence, held))
	if k < 1 {
		// Only a queue with room lets a swap return so soon.
		*t = tally{cadence: 1, patience: queuePatience}
		return verdict{refreshes: 1, early: true}
	}
	passed := max(k, int(due+g.before))
	onLine := g.onLine(due - float64(passed))
	debt := passed - k

	switch {
	case debt < t.debt:
		t.patience, t.stood = queuePatience, 0
	case debt > 0 && onLine:
		t.stood++
	default:
		t.stood = 0
	}
	if t.stood > t.patience || onLine && debt > maxQueue {
		// A debt that came and stayed is a sign that there is no queue.
		k, debt, t.stood, t.patience = passed, 0, 0, max(t.patience-1, 0)
	}
	t.debt = debt

	seen := 0
	if onLine {
		seen = int(math.Round(raw / g.period))
	}
	if debt == 0 && seen > 0 && seen == t.seen {
		t.cadence = seen
	}
	t.cadence, t.seen = min(t.cadence, k), seen
	return verdict{refreshes: k, onLine: onLine && debt == 0}
}
