package desktop

import (
	"math"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// Presented returns what the system has reported since the last call: frames on
// Wayland and on X11 with GLX_OML_sync_control, refreshes on Windows, and
// nothing on macOS. The slice is valid until the next call.
func (w *Window) Presented() []platform.Presentation {
	w.reports = w.reports[:0]
	w.readReports()
	return w.reports
}

// syncValues is an answer of GLX_OML_sync_control. Its times are microseconds
// on a clock that the extension does not name, and that is nearly always GLFW's.
type syncValues struct {
	refreshAt  int64 // the latest refresh
	swapsShown int64 // how many of the window's swaps are complete
	swapAt     int64 // when the last of those was shown
}

// syncReader turns syncValues into reports. The extension remembers only the
// latest swap, so of two that complete between readings, the first gets none.
type syncReader struct {
	// otherSwaps counts the swaps that were not calls of Window.Swap.
	otherSwaps int64
	last       syncValues
}

// newSyncReader allows for the swap that GLFW makes as it creates a window.
func newSyncReader() syncReader { return syncReader{otherSwaps: 1} }

// report returns what is new in v, given the calls of Window.Swap so far.
func (r *syncReader) report(v syncValues, swaps uint64, rate timing.Rate) (platform.Presentation, bool) {
	last := r.last
	r.last = v
	r.otherSwaps = max(r.otherSwaps, v.swapsShown-int64(swaps))
	var p platform.Presentation
	if !rate.IsZero() {
		p.Period = rate.Period()
	}
	switch {
	case v.swapsShown > max(last.swapsShown, r.otherSwaps) && v.swapAt > 0:
		p.Swap, p.At = uint64(v.swapsShown-r.otherSwaps), timing.Reading(v.swapAt*1000)
	case v.refreshAt != last.refreshAt && v.refreshAt > 0:
		p.At = timing.Reading(v.refreshAt * 1000)
	default:
		return p, false
	}
	return p, true
}

// composition is an answer of Windows' compositor, on GLFW's clock.
type composition struct {
	refreshes uint64
	at        timing.Reading
	period    uint64
}

// report returns the compositor's latest refresh, if it is later than the one in
// last and could be that of a monitor with the given rate.
func (c composition) report(last composition, now timing.Reading, counter timing.Counter, monitor timing.Rate) (platform.Presentation, bool) {
	period := counter.Duration(0, timing.Reading(c.period))
	// Wine invents its times, and gives itself away by never counting a refresh.
	if c.refreshes == last.refreshes || period <= 0 {
		return platform.Presentation{}, false
	}
	// There is one compositor for all monitors, and it follows only one of them.
	// Windows gives a monitor's rate as a whole number, rounded either way.
	if !monitor.IsZero() && math.Abs(float64(time.Second)/float64(period)-monitor.Float()) > 1.5 {
		return platform.Presentation{}, false
	}
	if c.at > now { // It sometimes names the coming refresh.
		c.at -= timing.Reading(c.period)
	}
	return platform.Presentation{At: c.at, Period: period}, true
}
