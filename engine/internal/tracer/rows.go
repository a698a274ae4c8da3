// Package tracer turns frames into the rows of a trace, which frametrace reads.
package tracer

import (
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing/trace"
)

// rows makes a row of each timed frame, once it is known when that frame was shown.
type rows struct {
	cpu     time.Duration // from the start of the first frame to that of the last
	waiting []waitingRow  // oldest first
}

// A waitingRow waits for the system's report of when its frame was shown.
type waitingRow struct {
	trace.Row
	swap uint64 // 0 if there is nothing to wait for
}

// add takes in a frame and the reports that have come with it, and passes on the
// rows that have nothing more to wait for.
func (r *rows) add(f *listen.Frame, ready func(trace.Row)) {
	if !f.Timed {
		return
	}
	r.cpu += f.Timing.Raw
	row := trace.Row{CPU: r.cpu, Frame: f.Timing, LateCause: f.LateCause}
	if f.Shown >= 0 {
		row.Display, row.Shown = r.cpu+f.Shown, true
	}
	r.waiting = append(r.waiting, waitingRow{row, f.Swap})
	for _, report := range f.Reports {
		i := slices.IndexFunc(r.waiting, func(row waitingRow) bool { return row.swap == report.Swap })
		if i < 0 {
			continue
		}
		row := &r.waiting[i]
		row.swap = 0
		if report.At >= 0 {
			row.Display, row.Shown = max(report.At, row.CPU), true
		}
	}
	for len(r.waiting) > 0 && r.waiting[0].swap == 0 {
		ready(r.waiting[0].Row)
		r.waiting = slices.Delete(r.waiting, 0, 1)
	}
}
