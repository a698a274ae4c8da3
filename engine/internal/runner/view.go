package runner

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

// A View is what others may read of the simulation. Package sim explains each method.
type View interface {
	Ticks() timing.Tick
	Speed() timing.Speed
	Freeze() time.Duration
	Quitting() bool
	RandomState() rand.PCG
	Walker() *state.Walker
	Holders() []state.Holder
	Jumped() bool
	Save() ([]byte, error)

	All(yield func(*sim.Member) bool)
	Has(sim.Identity) bool
	HasHash(*sim.Member) bool
	Global() *sim.Scene
	Top() *sim.Scene
	Active() [2]*sim.Scene
	Visible() []*sim.Scene
	Motion(*sim.Scene) sim.Motion

	InHook() bool
	Scene() *sim.Scene
	JobRunning(gate.JobID) bool
	JobFailure(id gate.JobID, thisRun bool) (text string, failed bool)
	Listing() []byte

	InMatch() bool
	MatchBegins() *gate.Match
	MatchError() error
	MatchOver() bool
	MatchScenes() []*sim.Scene
}

// Requests are what a Start or Step hook may ask for. They are part of its step.
type Requests interface {
	Request(sim.Change, []*sim.Member)
	Remove(matches func(*sim.Member) bool)
	SetSpeed(timing.Speed)
	RequestFreeze(time.Duration)
	RequestSnapshot() *sim.Handle
	RequestRestore(*sim.Handle) error
	RequestLoad(sim.Load)
	RequestMatchLoad(sim.Load)
	Quit()
}

// Load goes on from the payload of a save, between steps. No recording knows of that,
// so it is only for tests of a game's saves.
func (r *Runner) Load(l sim.Load, payload []byte) error {
	r.hashed = false
	r.moves++
	return r.sim.Load(l, payload)
}

// StepInput returns what Start and Step hooks see of the outside.
func (r *Runner) StepInput() *gate.View { return &r.sim.Input }

// Rand returns the random source of Start and Step hooks.
func (r *Runner) Rand() *rand.Rand { return r.sim.Rand }

// Call describes the hook that is running.
func (r *Runner) Call() listen.Call {
	s := r.sim
	call := listen.Call{Tick: s.Ticks(), Pass: r.pass, Clock: s.Global().Clock()}
	height, loading := s.Loading()
	switch {
	case !s.InHook():
		return call
	case loading:
		call.Kind = listen.Loading
		if height > 0 { // The scene is not on the stack yet.
			call.Scene = listen.Scene{Height: height, Pushed: call.Tick}
		}
	case s.Reviving():
		call.Kind = listen.Reviving
	default:
		call.Kind = listen.InStep
		if i := slices.Index(s.Stack(), s.Scene()); i >= 0 {
			call.Scene = listen.Scene{Height: i + 1, Pushed: s.Scene().Pushed()}
		}
		call.OutsideSaves = s.Scene() == s.Global() && !s.Running().HasState
	}
	call.SceneClock = s.Scene().Clock()
	return call
}
