// Package plug lets the engine's other packages, such as audio and rollback,
// reach inside a run from an ordinary system's hooks. A game cannot import it, so
// nothing here is a promise.
package plug

import (
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A Run is the inside of one engine.Loop.
type Run struct {
	Sim      *sim.Sim
	Schedule *schedule.Schedule
	Window   platform.Window
	// Game is the game's name, and StepRate its steps in a second.
	Game     string
	StepRate timing.Rate
	// Seed is the run's, and Build returns the identity of the program's binary.
	Seed  uint64
	Build func() string
	// Replaying is whether steps take their input from a recording.
	Replaying bool
	Warn      func(error)
	Steps     Steps

	// Pass says why the step in progress, or else the last one, is run.
	Pass Pass
	// AfterStep is called after every step, whatever its Pass. AfterSteps is
	// called once a frame, when its steps are over, also if there were none.
	AfterStep, AfterSteps []func()
	// Driver, if set, decides which steps run, in place of the loop.
	Driver Driver
	// Link is kept up to date by the Driver, while there is one.
	Link Link
	// Score is the run's *score.Score, once a hook has used sound.
	Score interface{ Silence() }
}

// A Pass is the reason for which a step is run.
type Pass uint8

const (
	// Played is a step that the player is to see and hear.
	Played Pass = iota
	// Repeated is a step that is run again after a restore, with the same input
	// or with a corrected one.
	Repeated
	// Skipped is a step on the way to another place in a replay.
	Skipped
)

// Steps is the loop's machinery for running and recording steps.
type Steps interface {
	// Run runs one step, and reports whether it ran without failing.
	Run(in *gate.Input, pass Pass) bool
	// Record adds a step to the recording, if one is being made.
	Record(in *gate.Input, after sim.Hashes)
	// RecordFailed adds a step that has failed, and so has no hashes.
	RecordFailed(in *gate.Input)
	// End ends the run, with an error or with nil.
	End(err error)
}

// A Driver runs the steps. It also records them, and ends the run when a step
// has quit, since only it knows which steps are final.
type Driver interface {
	// BeforeSteps is called once a frame, after the Update hooks.
	BeforeSteps()
	// Step is called for each step that is due, with the local input. It reports
	// whether it could run the step.
	Step(local *gate.View) bool
}

// A Link is what the loop needs to know of an online match.
type Link struct {
	// Speed takes the place of the player's, and keeps the peers level.
	Speed timing.Speed
	// Predicted is how many of the latest steps may yet be undone, and Hash is
	// the hash of all the systems before those.
	Predicted int
	Hash      uint64

	// The rest is for the overlay. Rollback is the deepest of late, in steps.
	RoundTrip time.Duration
	Rollback  int
	Waiting   bool
}

// A Handle is embedded in engine.Tick and engine.Update.
type Handle struct{ run *Run }

// NewHandle returns a handle on a run.
func NewHandle(r *Run) Handle { return Handle{r} }

func (h Handle) inside() *Run { return h.run }

// A Holder is an *engine.Tick or an *engine.Update.
type Holder interface{ inside() *Run }

// Of returns the run that a hook was called by.
func Of(h Holder) *Run { return h.inside() }
