package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

const (
	// A driver that takes less than shortestWait over a frame has not waited for anything.
	shortestWait = 100 * time.Microsecond
	// fastCommonPeriod is a little under that of 240 Hz. A window can be given the rate
	// of the wrong monitor, so slower frames than this may be just what its own one wants.
	fastCommonPeriod = time.Second / 250
	// An experiment lasts trials frames, of which evenTrials must be as long as the last if the
	// driver waits. That allows for late wake-ups.
	trials, evenTrials = 10, 6
	// verdictLife is how long a cap stands before it is tried again.
	verdictLife = 9 * time.Second
	// maxLostShare is the share of frames that may be reported late before the cap is blamed.
	maxLostShare = 0.02
)

// vsync finds out whether anything in a frame waits for the display, when frames come faster than any
// display that may be there. Slow swaps prove nothing, since a software renderer draws in them. So every other
// frame is delayed a little: if frames wait for a refresh they stay equally long, and if they only work, the delay shows.
type vsync struct {
	ignored  bool // the verdict: nothing waits, so a cap must stand in
	expires  time.Duration
	returned time.Duration // when the last swap did
	gained   time.Duration // how far the latest frames have outrun the fastest display

	length       time.Duration // of the last frame
	inDriver     time.Duration // a running mean, of the frames before the experiment
	delay        time.Duration
	trials, even int // the frames of the experiment that are left, and those that were even

	// While frames are capped, a few run free now and then, enough to fill a queue.
	freeFrames int
	cappedWait cost
	lostShare  float64 // the share of about the last 128 frames that were reported late
}

// inDoubt reports whether even frames may only be those of a steady renderer.
func (v *vsync) inDoubt() bool { return v.ignored || v.trials > 0 }

// fastestPeriod returns the length under which frames are surely of no use to the display.
func (s *Schedule) fastestPeriod() time.Duration {
	d := &s.display
	period := d.nominal.Period() * 9 / 10
	if isRefreshPeriod(s.state.Refresh.Period()) { // Only a virtual screen states no rate.
		period = min(d.nominal.Period()/2, fastCommonPeriod)
	}
	if d.believed && isRefreshPeriod(d.report.Period) {
		period = max(period, d.report.Period/2)
	}
	return period
}

func isRefreshPeriod(d time.Duration) bool {
	return time.Second/timing.MaxRefreshHz <= d && d <= time.Second/timing.MinRefreshHz
}

// observe takes in a frame that was not capped, and that spent inDriver in rendering and swapping.
func (v *vsync) observe(returned, inDriver, fastest time.Duration) {
	length, before := returned-v.returned, v.length
	v.returned, v.length, v.gained = returned, length, min(max(v.gained+fastest-length, 0), inFlight*fastest)
	if v.trials == 0 {
		v.inDriver += (min(inDriver, fastest) - v.inDriver) / 4
		if returned >= v.expires && v.gained > (maxQueue+2)*fastest {
			v.trials, v.even, v.delay = trials, 0, v.inDriver*3/4
		}
		return
	}
	if (length - before).Abs() < v.delay/2 {
		v.even++
	}
	if v.trials--; v.trials == 0 {
		v.ignored = v.even < evenTrials || v.inDriver < shortestWait || !isRefreshPeriod(length)
		// Noise can sway an experiment, so a verdict that is in doubt is tried again.
		if v.expires = returned + verdictLife; v.even > 2 && v.even < trials-1 {
			v.expires = returned
		}
	}
}

// observeShown takes in a frame that was reported, and whether a refresh before it had no new frame.
func (v *vsync) observeShown(late bool) {
	if v.lostShare -= v.lostShare / 128; late && v.ignored {
		v.lostShare += 1.0 / 128
	}
}

// observeCapped takes in a frame while the cap stands in. The cap ends if it has cost frames, if frames have come to wait
// in the driver for longer than they did at the verdict, or if they have so little time to spare that it could cost a refresh.
func (v *vsync) observeCapped(now, inDriver, spare time.Duration, mayRunFree bool) {
	slow := 2*v.inDriver + time.Millisecond
	v.cappedWait.add(inDriver)
	switch {
	case v.lostShare > maxLostShare:
		*v = vsync{returned: now, expires: now + verdictLife}
	case v.cappedWait.typical > spare, v.freeFrames == 1 && inDriver > slow:
		if *v = (vsync{returned: now}); !mayRunFree {
			v.expires = now + verdictLife // Such a load is likely to come again.
		}
	case v.freeFrames > 0:
		v.freeFrames--
	case mayRunFree && (now > v.expires || v.cappedWait.typical > slow):
		v.freeFrames, v.expires, v.cappedWait = maxQueue+1, now+verdictLife, cost{}
	}
}
