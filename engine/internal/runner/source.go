package runner

import (
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

// A Source decides which steps run, and gives them their input. The player, a
// replay and an online match are each one, and the sync test wraps another.
type Source interface {
	// Policy says how the loop is to treat the source. It may change at any frame.
	Policy() Policy
	// BeginFrame is called once a frame, after the Update hooks and before any step.
	// Timed is false if the frame's steps ignore the clock.
	BeginFrame(timed bool)
	// Step is called for each step that is due, with the input that has gathered at
	// this machine. It reports whether it could run the step.
	Step(local *gate.View) bool
}

// A Policy is all that the loop knows of a source. The zero Policy is live play's.
type Policy struct {
	// Recorded means that the steps have been played before. What the player does
	// now does not reach them, and the run may seek among them.
	Recorded bool
	// Link is set if other peers run the same steps. One player can then neither pause
	// nor change the speed.
	Link *Link
}

// A Link is what the loop needs to know of an online match.
type Link struct {
	// Speed takes the place of the player's, and keeps the peers level.
	Speed timing.Speed
	// Hash is the hash of all the systems before the steps that are predicted.
	Hash uint64
	// CommitPredicted is for a run that has crashed. It records those steps as they
	// were last run, so that a replay comes to the same crash.
	CommitPredicted func()
	listen.MatchFigures
}

// Live is the source of a game that is being played at this machine. It alone
// touches saves and looks for jobs that have ended: every other source finds the
// ends of jobs in its input.
type Live struct {
	run   *Runner
	timed bool
	input gate.Input
}

// NewLive returns the source of live input for a runner.
func NewLive(r *Runner) *Live { return &Live{run: r} }

// Policy leaves pause and speed to the player.
func (*Live) Policy() Policy { return Policy{} }

// BeginFrame notes whether real time passes between the frame's steps.
func (l *Live) BeginFrame(timed bool) { l.timed = timed }

// Step runs a step on the local input, and starts the saves and loads that it asks for.
func (l *Live) Step(local *gate.View) bool {
	r := l.run
	local.Take(&l.input)
	// With no time between steps, a job would never seem to end unless it is awaited.
	l.input.Ended = r.workers.collect(l.input.Ended, !l.timed)
	if ok := r.Play(&l.input, listen.Played); ok && len(r.files.pending) > 0 {
		clock := r.config.Clock
		began := clock.Now()
		r.startFileJobs()
		r.saveTime += clock.Counter().Duration(began, clock.Now())
	}
	return true
}
