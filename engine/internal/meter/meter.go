// Package meter times the hooks of a game's systems, and names those systems in
// Go's CPU profile and execution trace.
package meter

import (
	"context"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

// A Meter adds up the cost of the systems of one name, in the frame in progress.
type Meter struct {
	listen.Cost
	// Start is the time of the Start hooks.
	Start  time.Duration
	cause  string          // of a late frame
	labels context.Context // for pprof
	users  int
}

// Meters are those of all the systems that are running.
type Meters struct {
	// Context holds the profile's labels to return to after a hook.
	Context context.Context
	// Update, Draw and Render are the time of each phase, when a frame last ran it.
	Update, Draw, Render time.Duration

	clock   listen.Clock
	counter timing.Counter
	list    []*Meter

	began  timing.Reading // of the hook that is running
	region *trace.Region

	lastFrame []listen.Cost
	sample    [1]metrics.Sample

	// These are of the last frame, and of the last that was on time.
	suspects, onTime []suspect
	watchesCollector bool
	collecting       time.Duration // in all, as of the last frame
}

// New returns meters that read a clock.
func New(clock listen.Clock) *Meters {
	return &Meters{Context: context.Background(), clock: clock, counter: clock.Counter()}
}

// Acquire returns the meter of a system that is starting.
func (ms *Meters) Acquire(name string) *Meter {
	i := slices.IndexFunc(ms.list, func(m *Meter) bool { return m.Name == name })
	if i < 0 {
		i = len(ms.list)
		ms.list = append(ms.list, &Meter{Cost: listen.Cost{Name: name}, cause: "system " + name, labels: pprof.WithLabels(ms.Context, pprof.Labels("system", name))})
	}
	ms.list[i].users++
	return ms.list[i]
}

// Release gives back the meter of a system that has stopped.
func (ms *Meters) Release(m *Meter) {
	m.users--
	if m.users == 0 {
		ms.list = slices.DeleteFunc(ms.list, func(other *Meter) bool { return other == m })
	}
}

// Begin starts timing a hook.
func (ms *Meters) Begin(m *Meter) {
	pprof.SetGoroutineLabels(m.labels)
	ms.region = trace.StartRegion(ms.Context, m.Name)
	ms.began = ms.clock.Now()
}

// End returns the time since Begin.
func (ms *Meters) End() time.Duration {
	took := ms.Since(ms.began)
	ms.region.End()
	pprof.SetGoroutineLabels(ms.Context)
	return took
}

// Since returns the time since a reading of the clock.
func (ms *Meters) Since(t timing.Reading) time.Duration {
	return max(ms.counter.Duration(t, ms.clock.Now()), 0)
}

// Framed keeps each meter's cost as that of the last frame, and starts it again.
func (ms *Meters) Framed(*listen.Frame) {
	ms.lastFrame = ms.lastFrame[:0]
	for _, m := range ms.list {
		ms.lastFrame = append(ms.lastFrame, m.Cost)
		m.Cost, m.Start = listen.Cost{Name: m.Name}, 0
	}
}

// LastFrame returns the costs of the last whole frame. The next frame reuses the slice.
func (ms *Meters) LastFrame() []listen.Cost { return ms.lastFrame }

// GCCycles counts the program's garbage collections.
func (ms *Meters) GCCycles() uint64 { return ms.read("/gc/cycles/total:gc-cycles").Uint64() }

func (ms *Meters) read(metric string) metrics.Value {
	ms.sample[0].Name = metric
	metrics.Read(ms.sample[:])
	return ms.sample[0].Value
}
