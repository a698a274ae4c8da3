package trace

import (
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

// mangoHud reads MangoHud's logs, which have no display times.
type mangoHud struct {
	t *table.Table

	fps, frameTime, elapsed table.Column

	recording Recording
	start     time.Duration
	length    time.Duration
	strays    int // rows whose distance from the one above is not their frame time
}

func newMangoHud(t *table.Table) *mangoHud {
	m := &mangoHud{
		t:   t,
		fps: t.Column("fps"), frameTime: t.Column("frametime"), elapsed: t.Column("elapsed"),
		recording: Recording{Format: "MangoHud"},
	}
	if m.frameTime == table.Absent || m.elapsed == table.Absent {
		t.Failf("this MangoHud log lacks the column frametime or elapsed; use the file as it was recorded")
	}
	return m
}

func (m *mangoHud) timestamps() []table.Column { return []table.Column{m.elapsed} }

func (m *mangoHud) read() {
	m.start = time.Duration(m.t.Timestamp(m.elapsed, nanoseconds, maxTime))
	// Frame times were in microseconds before version 0.6.9, and are in
	// milliseconds since: times fps, they come to a million or a thousand.
	// (The fps of a frame of no length is logged as inf.)
	const microseconds, between = 3, 30_000
	unit := milliseconds
	if length := m.t.Number(m.frameTime).Float(); length < 0 {
		m.t.Failf("frametime is negative; remove or correct the row")
	} else if length > 0 && length*m.t.Number(m.fps).Float() > between {
		unit = microseconds
	}
	m.length = time.Duration(m.t.Int(m.frameTime, unit, maxSpan))
}

func (m *mangoHud) keep() error {
	r := &m.recording
	if n := r.Len(); n > 0 {
		if gap := m.start - r.times.at(n-1).cpu; (gap - m.length).Abs() > m.length/4 {
			m.strays++
		}
	}
	r.add(times{m.start, unshown}, m.t.Line())
	r.samples.add(m.length)
	return nil
}

func (m *mangoHud) finish() ([]*Recording, error) {
	r := m.recording
	if r.Sampled = m.strays > r.Len()/2; r.Sampled {
		r.notef("This log samples frames at intervals; set log_interval=0 in MangoHud to log every frame.")
	} else {
		r.samples = paged[time.Duration]{}
	}
	return []*Recording{&r}, nil
}
