package engine

import (
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// A tracer writes a row of CSV for each frame. A nil one writes nothing.
type tracer struct {
	output
	spool   *spool.Writer
	rows    *trace.Writer
	counter timing.Counter
	// shown is set if the window knows when its frames appear.
	shown interface{ Shown() timing.Reading }
	cpu   time.Duration

	schedule *schedule.Schedule
	swaps    uint64       // as of the last row
	waiting  []waitingRow // oldest first
}

// A waitingRow waits for the system's report of when its frame was shown.
type waitingRow struct {
	trace.Row
	swap uint64 // 0 if there is nothing to wait for
}

func newTracer(c *Config, w platform.Window) *tracer {
	if c.Trace == nil {
		return nil
	}
	t := &tracer{output: output{name: "trace", warn: c.Warn}, spool: spool.New(c.Trace), counter: w.Counter()}
	t.rows = trace.NewWriter(t.spool, trace.Header{StepRate: c.StepRate, Refresh: w.State().Refresh})
	t.shown, _ = w.(interface{ Shown() timing.Reading })
	return t
}

// frame writes the frame that has just ended.
func (t *tracer) frame(s *schedule.Schedule, hidden bool) {
	if t == nil || t.err != nil {
		return
	}
	f, _ := s.LastFrame()
	t.cpu += f.Raw
	row := trace.Row{CPU: t.cpu, Frame: f}
	var swap uint64
	if t.shown != nil {
		row.Display = t.cpu + t.counter.Duration(s.Began(), t.shown.Shown())
		row.Shown = row.Display >= t.cpu && !hidden
	} else if s.Swaps() > t.swaps {
		swap = s.Swaps()
	}
	t.schedule, t.swaps, t.waiting = s, s.Swaps(), append(t.waiting, waitingRow{row, swap})
	t.write(false)
	t.check(t.rows.Flush()) // This goes only as far as the spool.
}

// write writes the rows that have nothing more to wait for, or else all of them.
func (t *tracer) write(all bool) {
	written := 0
	for _, row := range t.waiting {
		at, pending := t.schedule.Shown(row.swap)
		if pending && !all {
			break
		}
		if at >= 0 {
			row.Display, row.Shown = max(at, row.CPU), true
		}
		t.check(t.rows.Write(row.Row))
		written++
	}
	t.waiting = slices.Delete(t.waiting, 0, written)
}

func (t *tracer) close() error {
	if t == nil {
		return nil
	}
	t.write(true)
	t.note(t.rows.Flush())
	t.note(t.spool.Close())
	return t.err
}
