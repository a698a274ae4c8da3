package meter

import (
	"runtime"
	"slices"
	"time"

	"github.com/isotick/isotick/render"
)

// Work is the time that a frame spent, besides what the meters have measured.
type Work struct {
	render.Delays
	// Steps includes the Step hooks, and Save, which is the time taken to encode saves.
	Steps, Save time.Duration
}

// A suspect is something that takes time in a frame.
type suspect struct {
	name string
	took time.Duration
}

// The first few suspects are within the time of the others: glyphs are drawn in a
// Draw hook, for one. They say more, so they are preferred.
const innerSuspects = 5

// Blame is called at the end of each frame, before Framed. Only then is it known how
// long the frame before took, and by how much it was late, if at all. If it was, Blame
// returns the cause: whatever has grown most since a frame was last on time.
// engine.Stats.LateCause lists the causes.
func (ms *Meters) Blame(took, overrun time.Duration, work Work) (cause string) {
	var worked time.Duration
	for _, s := range ms.suspects[min(innerSuspects, len(ms.suspects)):] {
		worked += s.took
	}
	if overrun > 0 {
		// What all the work cannot explain was spent elsewhere. A growth that is tiny
		// beside the overrun explains nothing either.
		cause = ms.culprit(max(overrun-worked, overrun/16))
	} else if worked <= took { // The first frame can work for longer than it is said to take.
		ms.onTime, ms.suspects = ms.suspects, ms.onTime
	}
	ms.suspects = append(ms.suspects[:0],
		suspect{"compile", work.Compile}, suspect{"upload", work.Upload}, suspect{"glyphs", work.Glyphs}, suspect{"save", work.Save},
		suspect{"collection", ms.collected()})
	for _, m := range ms.list {
		ms.suspects = append(ms.suspects, suspect{m.cause, m.Start + m.Update + m.Step + m.Draw})
		work.Steps -= m.Start + m.Step
	}
	ms.suspects = append(ms.suspects, suspect{"steps", max(work.Steps, 0)}, suspect{"render", ms.Render})
	return cause
}

// WatchCollector makes garbage collections suspects from now on. Asking the runtime about
// them is the dearest part of an empty frame, so it waits until somebody reads the causes.
func (ms *Meters) WatchCollector() {
	if !ms.watchesCollector {
		ms.watchesCollector = true
		ms.collected()
	}
}

// collected returns the time of the garbage collections that have ended since the last call.
func (ms *Meters) collected() time.Duration {
	if !ms.watchesCollector {
		return 0
	}
	before := ms.collecting
	ms.collecting = time.Duration(ms.read("/cpu/classes/gc/total:cpu-seconds").Float64() * float64(time.Second))
	if ms.collecting == before {
		return 0
	}
	return (ms.collecting - before) / time.Duration(runtime.GOMAXPROCS(0)) // The runtime adds up all the processors.
}

func (ms *Meters) culprit(elsewhere time.Duration) string {
	inner, outer := suspect{}, suspect{"elsewhere", elsewhere}
	for i, s := range ms.suspects {
		if usual := slices.IndexFunc(ms.onTime, func(u suspect) bool { return u.name == s.name }); usual >= 0 {
			s.took -= ms.onTime[usual].took
		}
		if i < innerSuspects && s.took > inner.took {
			inner = s
		} else if i >= innerSuspects && s.took > outer.took {
			outer = s
		}
	}
	if inner.took > 0 && 2*inner.took >= outer.took {
		return inner.name
	}
	return outer.name
}
