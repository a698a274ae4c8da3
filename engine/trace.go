package engine

import (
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
	if t.shown != nil {
		row.Display = t.cpu + t.counter.Duration(s.Began(), t.shown.Shown())
		row.Shown = row.Display >= t.cpu && !hidden
	}
	t.check(t.rows.Write(row))
	t.check(t.rows.Flush()) // This goes only as far as the spool.
}

func (t *tracer) close() error {
	if t == nil {
		return nil
	}
	t.note(t.rows.Flush())
	t.note(t.spool.Close())
	return t.err
}
