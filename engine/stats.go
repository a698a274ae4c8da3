package engine

import (
	"context"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/isotick/isotick/timing"
)

// Stats are the figures that the timing overlay shows.
type Stats struct {
	// Timing is the pacer's state and totals. Steps dropped through overload
	// count as Dropped, not as Issued.
	Timing timing.Stats
	// Frame is the last whole frame, with the number of steps that really ran.
	Frame timing.Frame
	// Frames and Ticks count the whole run.
	Frames uint64
	Ticks  timing.Tick
	// Seed is the run's seed.
	Seed uint64

	// Paused is whether steps are stopped: by the game, by a debug key, or
	// because the player is away.
	Paused bool
	// Speed includes the debug key's slow motion.
	Speed timing.Speed
	// Cadence is the number of refreshes that each frame is being held for.
	Cadence int
	// FrameCap is the cap in force, whether set or automatic, or zero.
	FrameCap timing.Rate
	// Overloaded is whether steps cost more than they simulate, so that some
	// are being dropped and the game runs slowly.
	Overloaded bool
	// ReplayDone is whether a replay has reached its recording's end, and matched.
	ReplayDone bool

	// Update, Step and Draw are the time spent on each kind of hook, the last
	// time that a frame ran them. Render is the renderer's time, Swap the
	// driver's, waiting for the display included, and Wait the loop's own sleep.
	Update, Step, Draw, Render, Swap, Wait time.Duration
	// Systems splits the last frame's hooks by system. Systems of one name share
	// an entry. The slice is reused by the next frame.
	Systems []SystemCost
	// GCCycles counts the program's garbage collections.
	GCCycles uint64
}

// SystemCost is the time that a system's hooks took in one frame.
type SystemCost struct {
	Name               string
	Update, Step, Draw time.Duration
}

// Stats returns the loop's figures. It does not allocate.
func (l *Loop) Stats() Stats {
	s := l.stats
	s.Timing = l.pacer.Stats()
	s.Timing.Issued -= l.overload.dropped
	s.Timing.Dropped += l.overload.dropped
	s.Ticks, s.Seed = l.ticks, l.config.Seed
	s.Paused, s.Speed, s.Overloaded = l.applied.paused, l.applied.speed, l.overload.now
	s.Cadence, s.FrameCap = l.governor.Divisor(), l.governor.Cap()
	l.meters.gc[0].Name = "/gc/cycles/total:gc-cycles"
	metrics.Read(l.meters.gc[:])
	s.GCCycles = l.meters.gc[0].Value.Uint64()
	return s
}

func (l *Loop) endFrame(f timing.Frame) {
	l.stats.Frames++
	l.stats.Frame = f
	l.stats.Systems = l.stats.Systems[:0]
	for _, m := range l.meters.list {
		l.stats.Systems = append(l.stats.Systems, m.cost)
		m.cost = SystemCost{Name: m.cost.Name}
	}
	l.overlay.note(f, l.governor.Divisor())
}

// A meter adds up the cost of the systems of one name.
type meter struct {
	cost   SystemCost
	labels context.Context // for pprof
	users  int
}

type meters struct {
	list []*meter
	ctx  context.Context // holds the labels to return to after a hook
	gc   [1]metrics.Sample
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
	if m.users--; m.users == 0 {
		ms.list = slices.DeleteFunc(ms.list, func(other *meter) bool { return other == m })
	}
}

// enter and leave go round every hook. They name its system to errors, to the
// CPU profile and to the execution trace, and time it.
func (l *Loop) enter(m *member) {
	l.running = m
	pprof.SetGoroutineLabels(m.meter.labels)
	l.region = trace.StartRegion(l.meters.ctx, m.name)
	l.entered = l.window.Now()
}

// leave returns the time that the hook took, and adds it to total if there is one.
func (l *Loop) leave(total *time.Duration) time.Duration {
	took := l.since(l.entered)
	if total != nil {
		*total += took
	}
	l.region.End()
	pprof.SetGoroutineLabels(l.meters.ctx)
	l.running = nil
	return took
}
