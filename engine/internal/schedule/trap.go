package schedule

import (
	"math"
	"time"

	"github.com/isotick/isotick/timing"
)

// The trap is sprung after trapFrames. Each escape that fails doubles that, up to maxTrapBackoff times.
const trapFrames, maxTrapBackoff = 3, 7

// A trap is the state in which owed steps hold the frame rate down. After a hitch a frame owes two
// steps, so it lasts two refreshes, so the next owes two steps as well. Shorter frames cannot get out,
// unless time is dropped. One longer frame can: it runs so many steps in advance that what
// each saves adds up to a refresh.
type trap struct {
	refreshes int // that the latest frames have each been given
	frames    int // how many such frames there have been in a row
	escapedAt int // what refreshes was at the last escape, until frames have stayed shorter for a while
	backoff   int
	ahead     time.Duration // what the last frame played in advance
}

// hasCostlySteps is true also after a frame that happened to have no step. Otherwise the
// frame after that would be planned in another way, which could give it two.
func (s *Schedule) hasCostlySteps() bool {
	return max(s.steps.took, s.costs.step.typical) > s.display.period/2
}

// escapeTrap lengthens a frame if that gets the game out of the trap, and shortens the next to match.
func (s *Schedule) escapeTrap(f *timing.Frame) {
	t, period := &s.trap, s.display.period
	if !s.display.onGrid || !s.hasCostlySteps() {
		t.frames, t.ahead = 0, 0
		return
	}
	c := &s.costs
	fits := func(played, lasts time.Duration) bool {
		steps := time.Duration(math.Ceil(float64(played)/s.timeline.stepLength - 0.02)) // 59.94 Hz counts as 60.
		return steps*c.step.typical+c.draw.typical+c.render.typical+c.gpu.typical+s.display.deadline.lead < lasts
	}
	// Evening frames out would spread the owed steps over more of them, and make those late too.
	whole := max(time.Duration(f.Refreshes)*period-t.ahead, 0)
	if s.aim.instant != 0 {
		whole = time.Duration(f.Refreshes) * period
	}
	if (f.Delta-whole).Abs() > period/16 && (t.ahead > 0 || fits(period, period)) {
		f.Delta, f.Refreshes = whole, refreshesIn(whole, period)
	}
	if t.frames++; t.ahead > 0 {
		t.refreshes, t.frames, t.ahead = f.Refreshes, trapFrames-1, 0
	} else if f.Refreshes != t.refreshes {
		t.refreshes, t.frames = f.Refreshes, 0
	}
	k := time.Duration(t.refreshes)
	if t.refreshes < t.escapedAt && t.frames >= trapFrames {
		t.escapedAt, t.backoff = 0, 0
	}
	if k <= 1 || t.frames < trapFrames<<t.backoff || (k-1)*period < s.frameLength() || s.steps.done < 2 {
		return
	}
	if fits(k*period, (k-1)*period) || !fits((k-1)*period, (k-1)*period) {
		return // The steps are not what makes frames this long, or shorter ones would not fit either.
	}
	for n := k + 1; n*period <= s.longestFrame(); n++ {
		if fits(n*period, (n-1)*period-period/8) {
			if t.escapedAt == t.refreshes {
				t.backoff = min(t.backoff+1, maxTrapBackoff)
			}
			t.escapedAt, t.ahead = t.refreshes, (n-k)*period
			f.Delta, f.Refreshes = f.Delta+t.ahead, int(n)
			return
		}
	}
}
