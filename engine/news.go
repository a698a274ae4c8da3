package engine

import (
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// news puts what the schedule knows into the plain values that listeners are told.
type news struct {
	schedule *schedule.Schedule
	run      *runner.Runner
	meters   *meter.Meters
	port     *plug.Port
	window   platform.Window
	// shown is set if the window knows at once when its frames appear.
	shown interface{ Shown() timing.Reading }

	listeners []listen.FrameListener
	frame     listen.Frame
	// swaps is the number of the latest swap, and reported that of the latest whose
	// report has been passed on.
	swaps, reported uint64
}

// OfLastStep and OfNextStep make news a [runner.Paces].
func (n *news) OfLastStep() listen.Pace { return n.pace(n.schedule.StepTime()) }
func (n *news) OfNextStep() listen.Pace { return n.pace(n.schedule.NextStepTime()) }

func (n *news) pace(seen timing.Reading) listen.Pace {
	s := n.schedule
	pace := listen.Pace{Timed: s.Timed(), Seen: seen, Offset: s.Offset(), Paused: s.Paused(), Speed: s.Speed().Float(), Alpha: s.Alpha()}
	if n.port.Policy().Link != nil {
		pace.Speed, pace.Steered = n.run.Speed().Float(), true
	}
	return pace
}

// tellFrame tells the listeners of the frame that has just ended. Its timing is the length
// of the frame before, and overrun is by how much that one was late.
func (n *news) tellFrame(hidden bool, overrun time.Duration, delays render.Delays) {
	s, f, work := n.schedule, &n.frame, meter.Work{Delays: delays, Save: n.run.TakeSaveTime()}
	f.Timing, work.Steps = s.LastFrame()
	f.LateCause = n.meters.Blame(f.Timing.Raw, overrun, work)
	f.Timed, f.Shown, f.Swap, f.Reports = s.Timed(), -1, 0, f.Reports[:0]
	switch {
	case !f.Timed:
	case n.shown == nil:
		n.gatherReports()
	case !hidden:
		f.Shown = n.window.Counter().Duration(s.Began(), n.shown.Shown())
	}
	for _, l := range n.listeners {
		l.Framed(f)
	}
}

// gatherReports adds to the frame its own swap, and what has become of earlier ones.
func (n *news) gatherReports() {
	s, f := n.schedule, &n.frame
	if s.Swaps() > n.swaps {
		f.Swap, n.swaps = s.Swaps(), s.Swaps()
	}
	for n.reported < n.swaps {
		at, pending := s.Shown(n.reported + 1)
		if pending {
			return
		}
		n.reported++
		f.Reports = append(f.Reports, listen.Report{Swap: n.reported, At: at})
	}
}
