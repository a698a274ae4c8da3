package engine

import (
	"context"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A meter adds up the cost of the systems of one name.
type meter struct {
	cost   SystemCost
	labels context.Context // for pprof
	users  int
}

// meters times hooks, and names their systems in the CPU profile and the
// execution trace.
type meters struct {
	window  platform.Window
	counter timing.Counter
	ctx     context.Context // holds the labels to return to after a hook
	list    []*meter

	began  timing.Reading // of the hook that is running
	region *trace.Region

	update, draw, render time.Duration // the last time that a frame ran each
	lastFrame            []SystemCost
	gc                   [1]metrics.Sample
}

func (ms *meters) acquire(name string) *meter {
	i := slices.IndexFunc(ms.list, func(m *meter) bool { return m.cost.Name == name })
	if i < 0 {
		i = len(ms.list)
		ms.list = append(ms.list, &meter{cost: SystemCost{Name: name}, labels: pprof.WithLabels(ms.ctx, pprof.Labels("system", name))})
	}
	ms.list[i].users++
	return ms.list[i]
}

func (ms *meters) release(m *meter) {
	m.users--
	if m.users == 0 {
		ms.list = slices.DeleteFunc(ms.list, func(other *meter) bool { return other == m })
	}
}

// begin starts timing a hook.
func (ms *meters) begin(m *meter) {
	pprof.SetGoroutineLabels(m.labels)
	ms.region = trace.StartRegion(ms.ctx, m.cost.Name)
	ms.began = ms.window.Now()
}

// end returns the time since begin.
func (ms *meters) end() time.Duration {
	took := ms.since(ms.began)
	ms.region.End()
	pprof.SetGoroutineLabels(ms.ctx)
	return took
}

func (ms *meters) since(t timing.Reading) time.Duration {
	return max(ms.counter.Duration(t, ms.window.Now()), 0)
}

// endFrame moves each meter's cost to lastFrame.
func (ms *meters) endFrame() {
	ms.lastFrame = ms.lastFrame[:0]
	for _, m := range ms.list {
		ms.lastFrame = append(ms.lastFrame, m.cost)
		m.cost = SystemCost{Name: m.cost.Name}
	}
}

func (ms *meters) gcCycles() uint64 {
	ms.gc[0].Name = "/gc/cycles/total:gc-cycles"
	metrics.Read(ms.gc[:])
	return ms.gc[0].Value.Uint64()
}
