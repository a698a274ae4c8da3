package engine

import (
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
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
	// Predicted is how many of those Ticks an online match may yet roll back.
	Predicted int
	// Seed is the run's seed.
	Seed uint64

	// Paused is whether steps are stopped: by the game, by a debug key, or
	// because the player is away.
	Paused bool
	// Speed includes the debug key's slow motion.
	Speed timing.Speed
	// Cadence is the number of refreshes that each frame is being held for: 1, unless Settings.Cadence is more.
	Cadence int
	// FrameCap is the cap in force, whether set or automatic, or zero.
	FrameCap timing.Rate
	// Source is where the loop's knowledge of the display comes from.
	Source DisplaySource
	// Aimed is whether the last frame showed the instant at which it was to appear.
	// Otherwise it was given the time that the frame before it took.
	Aimed bool
	// Shown is the latest frame that the system has reported. It is zero unless
	// Source is FromReports.
	Shown ShownFrame
	// Late counts the frames that are known to have appeared after the refresh
	// that they were aimed at.
	Late int
	// LateCause is empty unless Frame.Raw was too long by half a refresh. It then names
	// what took the time: "compile", "upload", "glyphs", "save", "collection" for Go's
	// garbage collector, "system " and a system's name, "steps" for the engine's own part
	// in those, "render", or "elsewhere" for the GPU, the driver or the operating system.
	// Collections are watched from the first use of Stats, the overlay, a trace or crash reports.
	LateCause string
	// Overloaded is whether steps cost more than they simulate, so that some
	// are being dropped and the game runs slowly.
	Overloaded bool
	// Replaying is as in [Update].
	Replaying bool
	// ReplayDone is whether a replay has reached its recording's end with no error.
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

// A ShownFrame says when a frame reached the screen.
type ShownFrame struct {
	// Frame is what Stats.Frames was during that frame.
	Frame uint64
	// At is on the clock of Stats.Timing.Elapsed.
	At time.Duration
	// Latency is the time from its poll for input until then.
	Latency time.Duration
}

// A DisplaySource says how the loop knows when frames are shown.
type DisplaySource uint8

// The sources, from the weakest.
const (
	// FromClock means that only the times at which frames begin are known.
	FromClock DisplaySource = iota
	// FromSwaps means that swaps which waited have shown when the refreshes are.
	FromSwaps
	// FromReports means that the system reports each frame, and is believed.
	FromReports
)

// String returns "clock", "swaps" or "reports".
func (s DisplaySource) String() string { return listen.Source(s).String() }

// SystemCost is the time that a system's hooks took in one frame.
type SystemCost struct {
	Name               string
	Update, Step, Draw time.Duration
}

// Stats returns the loop's figures. It does not allocate.
func (l *Loop) Stats() Stats {
	f := l.figures()
	l.costs = l.costs[:0]
	for _, cost := range f.Systems {
		l.costs = append(l.costs, SystemCost(cost))
	}
	stats := Stats{
		Timing: f.Timing, Frame: f.Frame, Frames: f.Frames, Ticks: f.Ticks, Seed: l.config.Seed,
		Paused: f.Paused, Speed: f.Speed, Cadence: f.Cadence, FrameCap: f.FrameCap,
		Source: DisplaySource(f.Source), Aimed: f.Aimed, Shown: ShownFrame(f.Shown), Late: f.Late,
		LateCause: l.news.frame.LateCause, Overloaded: f.Overloaded,
		Replaying: !l.stepsSeePlayer(), ReplayDone: l.replayDone(),
		Update: f.Update, Step: f.Step, Draw: f.Draw, Render: f.Render, Swap: f.Swap, Wait: f.Wait,
		Systems: l.costs, GCCycles: f.GCCycles,
	}
	if f.Match != nil {
		stats.Predicted = f.Match.Predicted
	}
	return stats
}

// figures gathers what the overlay shows.
func (l *Loop) figures() listen.Figures {
	f, m := l.schedule.Figures(), l.meters
	m.WatchCollector()
	f.Ticks, f.Systems, f.GCCycles = l.run.Ticks(), m.LastFrame(), m.GCCycles()
	f.Update, f.Draw, f.Render = m.Update, m.Draw, m.Render
	if link := l.port.Policy().Link; link != nil {
		f.Match = &link.MatchFigures
	}
	return f
}
