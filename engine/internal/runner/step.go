package runner

import (
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/sim"
)

// Step runs one step and tells the listeners. It reports whether the step ran
// without failing. The first call starts the first scene, and counts as tick 0.
// The step is not final, and not recorded, until its source commits it.
func (r *Runner) Step(in *gate.Input, pass listen.Pass) bool {
	r.pass, r.hashed = pass, false
	r.moves++
	r.awaitJobs(in.Ended)
	r.lastInput = in
	newScene := r.sim.Step(in)
	if r.sim.Restored() { // That may have cancelled work, or need some done again.
		r.workers.stopAllBut(r.sim.RunningJobs())
		r.workers.restart(r.sim.RunningJobs())
	}
	// A match keeps to its peers' time, whatever its scenes take to load.
	if newScene && pass == listen.Played && in.Match == nil {
		r.slowWork.NewScene = true
	}
	r.endFileJobs(in.Ended)
	if len(r.listeners) > 0 {
		r.tellStepped()
	}
	return !r.Failed()
}

// Play runs a step whose input is certain, so that it is final at once: it is recorded,
// and its wish to quit is acted on. It reports what Step does.
func (r *Runner) Play(in *gate.Input, pass listen.Pass) bool {
	// The input is recorded first, so that a step which crashes can be replayed.
	r.Commit(in)
	if ok := r.Step(in, pass); !ok {
		return false
	}
	if r.recordsHashes() {
		r.CommitHashes(r.Hash())
	}
	if r.sim.Quitting() {
		r.End()
	}
	return true
}

// LastInput returns the input of the latest step, until its source reuses it.
func (r *Runner) LastInput() *gate.Input { return r.lastInput }

// Moves counts every step and every return to a mark. While it stays the same,
// the game is where it was.
func (r *Runner) Moves() uint64 { return r.moves }

// Hash returns the hashes of the systems after the latest step. The result's slices
// are reused after the next step.
func (r *Runner) Hash() sim.Hashes {
	if !r.hashed {
		r.sim.Hash()
		r.hashed = true
	}
	return r.sim.LastHash()
}

// TotalHash returns one hash of all the systems: as the latest step left them if
// that step was hashed, and otherwise as they are now.
func (r *Runner) TotalHash() uint64 {
	if r.hashed {
		return r.sim.LastHash().Total()
	}
	return r.sim.Hash().Total()
}

func (r *Runner) tellStepped() {
	if r.sim.Restored() {
		r.tellJumped(listen.Jump{Why: listen.Rewind})
	}
	step := &r.stepped
	*step = listen.Step{Tick: r.sim.Ticks(), Pass: r.pass, Clock: r.sim.Global().Clock(), Scenes: step.Scenes[:0]}
	for i, scene := range r.sim.Stack() {
		step.Scenes = append(step.Scenes, listen.Scene{Height: i + 1, Pushed: scene.Pushed()})
	}
	if r.pass == listen.Played {
		step.Pace = r.config.Paces.OfLastStep()
	}
	for _, l := range r.listeners {
		l.Stepped(step)
	}
}

func (r *Runner) tellJumped(jump listen.Jump) {
	jump.To = r.sim.Ticks()
	for _, l := range r.listeners {
		l.Jumped(jump)
	}
}

// EndFrame tells the listeners that a frame's steps are over.
func (r *Runner) EndFrame() {
	r.warnOfFailedSaves()
	for _, l := range r.listeners {
		l.Advanced(r.config.Paces.OfNextStep())
	}
}
