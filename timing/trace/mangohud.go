package trace

import (
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

// readMangoHud reads MangoHud's logs, which have no display times.
func readMangoHud(t *table.Table) *Recording {
	r := &Recording{Format: "MangoHud"}
	fps, frameTime, elapsed := t.Column("fps"), t.Column("frametime"), t.Column("elapsed")
	if frameTime == nil || elapsed == nil {
		t.Failf("this MangoHud log lacks the column frametime or elapsed; use the file as it was recorded")
	}
	strays := 0 // rows whose distance from the one above is not their frame time
	for t.Next() {
		start, stated, unit := t.Instant(elapsed), t.Number(frameTime), time.Millisecond
		// Frame times were in microseconds before version 0.6.9, and are in
		// milliseconds since: times fps, they come to a million or a thousand.
		// (The fps of a frame of no length is logged as inf.)
		const between = 30_000
		if stated < 0 {
			t.Failf("frametime is negative; remove or correct the row")
		} else if stated > 0 && stated*t.Number(fps) > between {
			unit = time.Microsecond
		}
		length := table.Nanoseconds(t.Within(frameTime, stated*float64(unit), table.MaxTime))
		if !t.Whole() {
			break
		}
		if r.Len() > 0 && (start-r.times[r.Len()-1].cpu-length).Abs() > length/4 {
			strays++
		}
		r.add(times{start, unshown}, t.Line)
		r.samples = append(r.samples, length)
	}
	if r.Sampled = strays > r.Len()/2; !r.Sampled {
		r.samples = nil
		return r
	}
	r.notef("This log samples frames at intervals; set log_interval=0 in MangoHud to log every frame.")
	// MangoHud times a game's first frame from long before the game began, and
	// samples that time until there is a second frame.
	const longest = 250 * time.Millisecond
	for r.Len() > 0 && r.samples[0] > max(r.times[0].cpu, longest) {
		r.times, r.samples = r.times[1:], r.samples[1:]
	}
	return r
}
