package engine

import (
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// news puts what the schedule knows into the plain values that listeners are told.
type news struct {
	schedule *schedule.Schedule
	run      *runner.Runner
	meters   *meter.Meters
	port     *plug.Port
	// shown is set if the window knows at once when its frames appear.
	shown interface{ Shown() timing.Reading }

	listeners []listen.FrameListener
	frame     listen.Frame
}

// OfLastStep and OfNextStep make news a [runner.Paces].
func (n *news) OfLastStep() listen.Pace { return n.pace(n.schedule.StepTime()) }
func (n *news) OfNextStep() listen.Pace { return n.pace(n.schedule.NextStepTime()) }

func (n *news) pace(seen timing.Reading) listen.Pace {
	pace := n.schedule.Pace(seen)
	if n.port.Policy().Link != nil {
		pace.Speed, pace.Steered = n.run.Speed().Float(), true
	}
	return pace
}

// tellFrame tells the listeners of the frame that has just ended. Its timing is the length
// of the frame before, and overrun is by how much that one was late.
func (n *news) tellFrame(hidden bool, overrun time.Duration, delays render.Delays) {
	s, f, work := n.schedule, &n.frame, meter.Work{Delays: delays, Save: n.run.TakeSaveTime()}
	work.Steps = s.Describe(f)
	f.LateCause = n.meters.Blame(f.Timing.Raw, overrun, work)
	if n.shown != nil && !hidden {
		f.Reports = append(f.Reports[:0], listen.Report{Frame: f.Number, At: s.InstantOf(n.shown.Shown())})
	}
	for _, l := range n.listeners {
		l.Framed(f)
	}
}
