package trace

import (
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

// mangoHud reads MangoHud's logs, which have no display times.
type mangoHud struct {
	t *cells

	fps, frameTime, elapsed *table.Column

	recording     *Recording
	start, length time.Duration
	strays        int // rows whose distance from the one above is not their frame time
}

func newMangoHud(t *table.Table) *mangoHud {
	m := &mangoHud{
		t:   &cells{Table: t},
		fps: t.Column("fps"), frameTime: t.Column("frametime"), elapsed: t.Column("elapsed"),
		recording: &Recording{Format: "MangoHud"},
	}
	if m.frameTime == nil || m.elapsed == nil {
		t.Failf("this MangoHud log lacks the column frametime or elapsed; use the file as it was recorded")
	}
	return m
}

func (m *mangoHud) read() {
	m.start = m.t.instant(m.elapsed)
	// Frame times were in microseconds before version 0.6.9, and are in
	// milliseconds since: times fps, they come to a million or a thousand.
	// (The fps of a frame of no length is logged as inf.)
	const between = 30_000
	length, unit := m.t.Number(m.frameTime), time.Millisecond
	if length < 0 {
		m.t.Failf("frametime is negative; remove or correct the row")
	} else if length > 0 && length*m.t.Number(m.fps) > between {
		unit = time.Microsecond
	}
	m.length = nanoseconds(m.t.within(m.frameTime, length*float64(unit), maxTime))
}

func (m *mangoHud) keep() {
	r := m.recording
	if r.Len() > 0 && (m.start-r.times[r.Len()-1].cpu-m.length).Abs() > m.length/4 {
		m.strays++
	}
	r.add(times{m.start, unshown}, m.t.Line)
	r.samples = append(r.samples, m.length)
}

func (m *mangoHud) finish() ([]*Recording, error) {
	r := m.recording
	r.Sampled = m.strays > r.Len()/2
	if !r.Sampled {
		r.samples = nil
		return []*Recording{r}, nil
	}
	r.notef("This log samples frames at intervals; set log_interval=0 in MangoHud to log every frame.")
	// MangoHud times a game's first frame from long before the game began, and
	// samples that time until there is a second frame.
	const longest = 250 * time.Millisecond
	for r.Len() > 0 && r.samples[0] > max(r.times[0].cpu, longest) {
		r.times, r.samples = r.times[1:], r.samples[1:]
	}
	return []*Recording{r}, nil
}
