package trace

import (
	"math"
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace/internal/table"
)

// native reads what a Writer writes, and any other table with cpu_ns.
type native struct {
	t *table.Table

	cpu, display, steps, alpha, refreshes, mode, delta table.Column

	recording Recording
	times     times
	decision  decision
}

func newNative(t *table.Table, above preamble) *native {
	n := &native{
		t:   t,
		cpu: t.Column("cpu_ns"), display: t.Column("display_ns"),
		steps: t.Column("steps"), alpha: t.Column("alpha"), refreshes: t.Column("refreshes"),
		mode: t.Column("mode"), delta: t.Column("delta_ns"),
		recording: Recording{Format: "plain trace", Header: above.header},
	}
	if min(n.steps, n.alpha, n.refreshes, n.mode) != table.Absent {
		n.recording.Format, n.recording.Paced = "isotick trace", true
	}
	return n
}

func (n *native) timestamps() []table.Column { return []table.Column{n.cpu, n.display} }

func (n *native) read() {
	t := n.t
	n.times = times{time.Duration(t.Timestamp(n.cpu, nanoseconds, maxTime)), unshown}
	if !t.Missing(n.display) {
		n.times.display = time.Duration(t.Timestamp(n.display, nanoseconds, maxTime))
	}
	if !n.recording.Paced {
		return
	}
	n.decision = decision{
		refreshes: n.count(n.refreshes),
		steps:     n.count(n.steps),
		alpha:     t.Number(n.alpha).Float(),
		mode:      n.readMode(),
	}
	if a := n.decision.alpha; !(0 <= a && a <= 1) {
		t.Failf("alpha is %.40q, which is not from 0 to 1; use the file as it was recorded", t.Cell(n.alpha))
	}
	if n.delta != table.Absent {
		n.decision.delta = time.Duration(t.Int(n.delta, nanoseconds, maxSpan))
	}
}

func (n *native) count(c table.Column) int32 {
	v := n.t.Number(c).Float()
	if !(0 <= v && v <= math.MaxInt32) || v != math.Trunc(v) {
		n.t.Failf("%s is %.40q, which is not a count; remove or correct the row", n.t.Name(c), n.t.Cell(c))
		return 0
	}
	return int32(v)
}

func (n *native) readMode() timing.Mode {
	cell := n.t.Cell(n.mode)
	for _, mode := range [...]timing.Mode{timing.Locked, timing.Free, timing.Raw} {
		if strings.EqualFold(string(cell), mode.String()) {
			return mode
		}
	}
	n.t.Require(n.mode)
	n.t.Failf("mode is %.40q; it must be locked, free or raw", cell)
	return timing.Free
}

func (n *native) keep() error {
	n.recording.add(n.times, n.t.Line())
	if n.recording.Paced {
		n.recording.decisions.add(n.decision)
	}
	return nil
}

func (n *native) finish() ([]*Recording, error) {
	recording := n.recording
	return []*Recording{&recording}, nil
}
