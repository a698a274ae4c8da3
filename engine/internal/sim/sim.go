// Package sim is the game without real time: its scenes and systems, the tick
// count, the random source and the hashes. A step is a function of that state
// and of one input value. Nothing here sees a clock, a window or a file.
package sim

import (
	"math/rand/v2"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

// Hooks is a game's system, as the simulation calls it. A hook that fails calls
// [Sim.Halt].
type Hooks interface {
	Start()
	Step()
	Hash() uint64
	Stop()
}

// A Member is a system's place in the simulation.
type Member struct {
	Hooks Hooks
	Name  string
	// Steps and Hashes say whether those two hooks are to be called.
	Steps, Hashes bool

	scene   *Scene
	started bool // Start has been called, and Stop has not
	leaving bool // it has been removed, which takes effect when the step ends
}

// Config describes a simulation before it starts.
type Config struct {
	Seed uint64
	// Global and First are the global systems, and those of the first scene.
	Global, First []*Member
	// InputChanged, if set, is called before hooks are to see another input.
	InputChanged func()
}

// A Sim is one run of a game.
type Sim struct {
	// Input is what hooks see of the outside, and Rand their random source.
	Input gate.View
	Rand  *rand.Rand

	source       rand.PCG
	inputChanged func()

	ticks  timing.Tick
	global Scene
	stack  []*Scene // never empty once started: the last scene stays until Close
	popped bool     // that last scene has been popped
	quit   bool

	// The step in progress.
	running  *Member
	requests []request
	newScene bool
	halted   bool

	hashes Hashes
}

// New returns a simulation whose first Step runs the Start hooks.
func New(c Config) *Sim {
	s := &Sim{source: *rand.NewPCG(c.Seed, 0), inputChanged: c.InputChanged}
	s.Rand = rand.New(&s.source)
	s.requests = []request{{Add, &s.global, c.Global}, {Push, nil, c.First}}
	return s
}

// Step runs one tick, and then the changes that it asked for. It reports whether
// the stack of scenes changed. The first call instead starts the first scene,
// and counts as tick 0. Step does not keep or change in.
func (s *Sim) Step(in *gate.Input) (newScene bool) {
	s.newScene = false
	s.Input.Load(in)
	s.announceInput()
	if s.Started() {
		s.ticks++
		for _, scene := range s.Active() {
			s.stepScene(scene)
		}
	} else {
		s.applyRequests()
	}
	if len(s.requests) > 0 {
		// A system that starts now sees what is held, and none of the presses
		// and messages that this step has already seen.
		s.Input.Settle()
		s.announceInput()
		s.applyRequests()
	}
	return s.newScene
}

func (s *Sim) announceInput() {
	if s.inputChanged != nil {
		s.inputChanged()
	}
}

func (s *Sim) stepScene(scene *Scene) {
	scene.clock, scene.stepped = scene.clock+1, s.ticks
	for _, m := range scene.members {
		if m.Steps && !m.leaving && !s.halted {
			s.running = m
			m.Hooks.Step()
		}
	}
	s.running = nil
}

// Started reports whether the first scene exists.
func (s *Sim) Started() bool { return len(s.stack) > 0 }

// Ticks returns the number of steps that have run, with any that is running.
func (s *Sim) Ticks() timing.Tick { return s.ticks }

// InHook reports whether a Start or Step hook is running.
func (s *Sim) InHook() bool { return s.running != nil }

// Scene returns the scene of the Start or Step hook that is running.
func (s *Sim) Scene() *Scene { return s.running.scene }

// Quit asks for the run to end after this step.
func (s *Sim) Quit() { s.quit = true }

// Quitting reports whether a step has quit, or has popped the last scene.
func (s *Sim) Quitting() bool { return s.quit }

// Halt keeps any further Start or Step hook from running, because the run has failed.
func (s *Sim) Halt() { s.halted = true }

// Close stops every system, the top scene's first and the global ones last,
// even if a Stop hook panics.
func (s *Sim) Close() {
	s.running = nil
	defer s.stopScene(&s.global)
	for _, scene := range s.stack {
		defer s.stopScene(scene)
	}
}
