package trace

import (
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace/internal/table"
)

// readNative reads what a Writer writes, and any other table with cpu_ns.
func readNative(t *table.Table, header Header) *Recording {
	r := &Recording{Format: "plain trace", Header: header}
	cpu, display := t.Column("cpu_ns"), t.Column("display_ns")
	var steps, alpha, refreshes, mode, delta, lateCause *table.Column
	if t.Has("steps") && t.Has("alpha") && t.Has("refreshes") && t.Has("mode") {
		steps, alpha, refreshes = t.Column("steps"), t.Column("alpha"), t.Column("refreshes")
		mode, delta, lateCause = t.Column("mode"), t.Column("delta_ns"), t.Column("late_cause")
		r.Format, r.Paced = "isotick trace", true
	}
	for t.Next() {
		frame := times{t.Instant(cpu), unshown}
		if t.Reaches(display) && !t.Missing(display) {
			frame.display = t.Instant(display)
		}
		var d decision
		if r.Paced {
			d = decision{
				refreshes: t.Count(refreshes), steps: t.Count(steps), alpha: t.Number(alpha),
				mode: readMode(t, mode), delta: t.Span(delta, time.Nanosecond),
			}
		}
		if t.Reaches(lateCause) {
			d.lateCause = strings.Clone(t.Text(lateCause))
		}
		if d.alpha < 0 || d.alpha > 1 {
			t.Failf("alpha is %.40q, which is not from 0 to 1; use the file as it was recorded", t.Text(alpha))
		}
		if t.Whole() {
			r.add(frame, t.Line)
			if r.Paced {
				r.decisions = append(r.decisions, d)
			}
		}
	}
	return r
}

func readMode(t *table.Table, c *table.Column) timing.Mode {
	for _, mode := range [...]timing.Mode{timing.Locked, timing.Free, timing.Raw} {
		if strings.EqualFold(t.Text(c), mode.String()) {
			return mode
		}
	}
	t.Failf("mode is %.40q; it must be locked, free or raw", t.Text(c))
	return timing.Free
}
