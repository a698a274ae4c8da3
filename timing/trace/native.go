package trace

import (
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace/internal/table"
)

// native reads what a Writer writes, and any other table with cpu_ns.
type native struct {
	t *cells

	cpu, display, steps, alpha, refreshes, mode, delta, lateCause *table.Column

	recording *Recording
	times     times
	decision  decision
}

func newNative(t *table.Table, above preamble) *native {
	n := &native{
		t:   &cells{Table: t},
		cpu: t.Column("cpu_ns"), display: t.Column("display_ns"),
		recording: &Recording{Format: "plain trace", Header: above.header},
	}
	if t.Has("steps") && t.Has("alpha") && t.Has("refreshes") && t.Has("mode") {
		n.steps, n.alpha, n.refreshes = t.Column("steps"), t.Column("alpha"), t.Column("refreshes")
		n.mode, n.delta, n.lateCause = t.Column("mode"), t.Column("delta_ns"), t.Column("late_cause")
		n.recording.Format, n.recording.Paced = "isotick trace", true
	}
	return n
}

func (n *native) read() {
	t := n.t
	n.times = times{t.instant(n.cpu), unshown}
	if t.Reaches(n.display) && !t.missing(n.display) {
		n.times.display = t.instant(n.display)
	}
	if !n.recording.Paced {
		return
	}
	n.decision = decision{
		refreshes: t.count(n.refreshes),
		steps:     t.count(n.steps),
		alpha:     t.Number(n.alpha),
		mode:      n.readMode(),
		delta:     t.span(n.delta, time.Nanosecond),
	}
	if t.Reaches(n.lateCause) {
		n.decision.lateCause = strings.Clone(t.Text(n.lateCause))
	}
	if n.decision.alpha < 0 || n.decision.alpha > 1 {
		t.Failf("alpha is %.40q, which is not from 0 to 1; use the file as it was recorded", t.Text(n.alpha))
	}
}

func (n *native) readMode() timing.Mode {
	cell := n.t.Text(n.mode)
	for _, mode := range [...]timing.Mode{timing.Locked, timing.Free, timing.Raw} {
		if strings.EqualFold(cell, mode.String()) {
			return mode
		}
	}
	n.t.Failf("mode is %.40q; it must be locked, free or raw", cell)
	return timing.Free
}

func (n *native) keep() {
	n.recording.add(n.times, n.t.Line)
	if n.recording.Paced {
		n.recording.decisions = append(n.recording.decisions, n.decision)
	}
}

func (n *native) finish() ([]*Recording, error) { return []*Recording{n.recording}, nil }
