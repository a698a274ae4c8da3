// Package runner is the one way to run a step, to go back, and to make a step
// final. It alone owns the simulation, the goroutines of jobs and the recording.
//
// A [Source] decides which steps run and with what input, and calls the runner.
// The runner calls the simulation, and then tells the listeners what happened.
//
//	step.go    Step, and Play for a step that is final at once
//	mark.go    Mark, and Rerun, which goes back to one and runs steps again
//	record.go  Commit, which makes a step final
//	jobs.go    the game's background work, with files.go for saves and loads
//	source.go  what a source is, and the one for live input
//	view.go    what others may read of the simulation, and what hooks may ask of it
package runner

import (
	"errors"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

// Config is what stays the same for a whole run.
type Config struct {
	// Sim describes the simulation. The runner sets its Failed.
	Sim   sim.Config
	Files Files
	// Clock measures how long the runner waits for jobs.
	Clock listen.Clock
	Paces Paces
	// Progress is that of the renderer, as render.Preparer describes it. It may be nil.
	Progress func() (made, ready uint64)
	// Blame makes the error that a game sees, when one system has caused it.
	Blame func(system string, tick timing.Tick, err error) error
	Warn  func(error)
}

// Paces say when steps are to be seen. The runner only passes that on to the listeners.
type Paces interface {
	OfLastStep() listen.Pace
	OfNextStep() listen.Pace
}

// A Runner runs the steps of one game.
type Runner struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	View
	Requests

	config    Config
	sim       *sim.Sim
	listeners []listen.StepListener
	keeper    listen.Keeper // the one of them that is, or nil

	workers    workers
	files      fileJobs
	recordings recordings
	maySeek    bool // so marks must remember the recordings too

	pass      listen.Pass // of the step in progress, or else the last
	lastInput *gate.Input
	stepped   listen.Step // reused for each step that the listeners are told of
	moves     uint64
	hashed    bool // the simulation's last hashes are those of the present state
	slowWork  SlowWork
	saveTime  time.Duration

	ended bool
	err   error
}

// New returns a runner whose first step runs the Start hooks. It must be closed.
func New(c Config) *Runner {
	r := &Runner{config: c, workers: workers{progress: c.Progress}}
	c.Sim.Failed = r.FailInSystem
	r.sim = sim.New(c.Sim)
	r.View, r.Requests = r.sim, r.sim
	if c.Sim.FirstRules {
		r.sim.Input.KeepISOKeysApart()
	}
	return r
}

// Listen adds a listener, for the rest of the run. If it is a [listen.Keeper], saves
// and marks hold its state.
func (r *Runner) Listen(l listen.StepListener) {
	r.listeners = append(r.listeners, l)
	if keeper, ok := l.(listen.Keeper); ok {
		r.keeper, r.sim.SaveSound = keeper, keeper.Save
		r.sim.LoadSound = func(saved []byte) { keeper.Load(saved, r.sim.Resources()) }
	}
}

// Dir returns the folder of the game's files. It may not exist yet.
func (r *Runner) Dir() (string, error) { return r.config.Files.Dir() }

// End ends the run before any further step.
func (r *Runner) End() { r.ended = true }

// Resume takes End back, unless the run has failed.
func (r *Runner) Resume() { r.ended = r.Failed() }

// Fail ends the run with err, unless that is nil. No further Start or Step hook runs.
func (r *Runner) Fail(err error) {
	if err == nil {
		return
	}
	if r.err != nil {
		err = errors.Join(r.err, err)
	}
	r.err, r.ended = err, true
	r.sim.Halt()
}

// FailInSystem is Fail for an error from the simulation, which may name a system.
func (r *Runner) FailInSystem(err error) {
	if member, ok := errors.AsType[*state.SystemError](err); ok {
		err = r.config.Blame(member.Name, r.sim.Ticks(), member.Err)
	}
	r.Fail(err)
}

// Ended reports whether the run is over, well or not.
func (r *Runner) Ended() bool { return r.ended }

// Failed reports whether the run has ended with an error.
func (r *Runner) Failed() bool { return r.err != nil }

// Err returns the errors that have ended the run, or nil.
func (r *Runner) Err() error { return r.err }

// SlowWork is the part of some steps that was loading, and whose time is not played.
type SlowWork struct {
	Took     time.Duration
	NewScene bool
}

// AddSlowWork counts the time of a Start or Stop hook.
func (r *Runner) AddSlowWork(took time.Duration) { r.slowWork.Took += took }

// TakeSlowWork returns what steps have loaded since the last call.
func (r *Runner) TakeSlowWork() SlowWork {
	work := r.slowWork
	r.slowWork = SlowWork{}
	return work
}

// TakeSaveTime returns the time spent on encoding saves since the last call.
func (r *Runner) TakeSaveTime() (took time.Duration) {
	took, r.saveTime = r.saveTime, 0
	return took
}

// Close ends the run. It waits for the jobs, runs the Stop hooks and completes
// the recording, also if a Stop hook panics.
func (r *Runner) Close() {
	r.End()
	defer r.closeRecording()
	defer r.sim.Close()
	defer r.warnOfFailedSaves() // It waits for the saves, also if a job's panic is passed on.
	r.workers.stopAllBut(nil)
}
