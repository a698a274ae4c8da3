// Package listen has the plain values in which listeners are told what a run has
// done. Sound and the diagnostics are listeners. They reach into nothing, so they
// cannot change a run, and they need not know where its input comes from.
//
// A listener must not keep the values that it is given: their memory is reused.
package listen

import (
	"iter"
	"time"

	"github.com/isotick/isotick/timing"
)

// A StepListener is told of every step, and of every break in their order.
type StepListener interface {
	// Stepped is called after a step, whatever the reason for which it ran.
	Stepped(*Step)
	// Jumped is called when the run has gone back, or is about to skip ahead.
	Jumped(Jump)
	// Advanced is called once a frame, when its steps are over and before it is
	// drawn. It is called also if there were none.
	Advanced(Pace)
}

// A Keeper is a StepListener with state of its own, which is no part of the game's, but
// which saves and marks hold for it. A run has at most one: its sound.
type Keeper interface {
	// Mark returns its state, which a Jump back to this place will carry. It may reuse
	// the memory of what it returned earlier, if that is not nil.
	Mark(earlier any) any
	// Save returns what a save of the game is to hold.
	Save() []byte
	// Load is given that when a save has been loaded, before the step's hooks run. It is
	// nil if the save has none. The resources are those that the loaded systems hold.
	Load(saved []byte, resources iter.Seq[any])
}

// A FrameListener is told of every frame.
type FrameListener interface {
	// Framed is called when a frame has ended.
	Framed(*Frame)
}

// A Clock is the window's. Any goroutine may read it.
type Clock interface {
	Now() timing.Reading
	Counter() timing.Counter
}

// A Pass is the reason for which a step is run.
type Pass uint8

const (
	// Played is a step that the player is to see and hear.
	Played Pass = iota
	// Repeated is a step that is run again, with the same input or a corrected one.
	Repeated
	// Skipped is a step on the way to another place in a replay.
	Skipped
)

// A Step is one that has just run.
type Step struct {
	// Tick counts the run's steps. The first Start hooks are tick 0.
	Tick timing.Tick
	Pass Pass
	// Clock is that of the global systems. Unlike Tick, a rewind or a load sets it.
	Clock timing.Tick
	// Scenes is the stack of scenes, from the bottom up.
	Scenes []Scene
	// Pace is when this step is to be seen. It is zero unless the step is Played.
	Pace Pace
}

// A Scene identifies a scene on the stack. A pointer would not do, since a step
// that is run again makes its scenes again. The zero Scene is the global systems'.
type Scene struct {
	Height int         // its place in the stack, from 1
	Pushed timing.Tick // the run's tick at which it was made
}

// A Jump is a break in the order of steps.
type Jump struct {
	Why Reason
	// To is the run's tick afterwards. A Rewind is part of a step and
	// leaves the count as it is: To is then that step, whose Stepped follows.
	To timing.Tick
	// Restored is whether the run has gone to a mark. A Seek may just run on from the present.
	Restored bool
	// Mark is what the Keeper gave for that mark, or nil if the run had no Keeper then.
	Mark any
}

// A Reason says why the run has jumped.
type Reason uint8

const (
	// Seek has gone back or on in a replay. Every step will be as it was before.
	Seek Reason = iota
	// SyncTest has gone back, to run the same steps again as far as the present.
	SyncTest
	// Rollback has gone back in a match. The steps after it may now be different.
	Rollback
	// Rewind has restored one of the game's own snapshots, at the end of a step.
	Rewind
)

// A Pace relates steps to real time.
type Pace struct {
	// Timed is whether steps follow the window's clock. If so, Seen is the reading
	// at which a step is meant to start being seen: the one that has just run for
	// Stepped, and the next one for Advanced.
	Timed bool
	Seen  timing.Reading
	// Offset is the part of Seen that comes from knowing when frames appear. Seen
	// jumps when it changes, although the game has lost no time.
	Offset time.Duration
	Paused bool
	// Speed is the ratio of game time to real time. If Steered is set, a match also
	// hurries and waits a little to stay level with its peers, which Speed leaves out.
	Speed   float64
	Steered bool
	// Alpha is, for Advanced, how far through the last step the frame is drawn.
	Alpha float64
}

// A Call describes the hook that is running, for a listener that hooks can call.
type Call struct {
	Kind CallKind
	// Tick and Pass are those of the step in progress, or else of the last one.
	Tick timing.Tick
	Pass Pass
	// Clock is that of the global systems. Scene is the caller's, and SceneClock that
	// scene's clock. Those two are zero for per-frame code.
	Clock      timing.Tick
	Scene      Scene
	SceneClock timing.Tick
	// OutsideSaves is set for a global system with no State hook, which a load leaves as it is.
	OutsideSaves bool
}

// A CallKind says which kind of hook is running.
type CallKind uint8

const (
	// PerFrame is an Update hook.
	PerFrame CallKind = iota
	// InStep is a Step hook, or the Start hook of a system that a step has added.
	InStep
	// Loading is the Start hook of a system that is about to be given its saved state.
	Loading
	// Reviving is a Start hook that runs again, because a restore has brought its
	// system back. Whatever it asks for is to be ignored.
	Reviving
)

// A Frame is one that has just ended.
type Frame struct {
	// Number is how many frames came before it.
	Number uint64
	// Timing is as in engine.Stats.Frame.
	Timing timing.Frame
	// Timed is false for a frame that ignored the clock and presented nothing.
	Timed bool
	// LateCause says why Timing.Raw was too long, and is empty if it was not.
	LateCause string
	// Reports are those that have come in since the frame before. They are mostly of earlier frames.
	Reports []Report
}

// A Report says when a frame reached the screen.
type Report struct {
	// Frame is that frame's Number.
	Frame uint64
	// At counts from the start of the first frame, and Latency from this one's poll.
	At, Latency time.Duration
}
