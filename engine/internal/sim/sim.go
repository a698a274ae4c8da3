// Package sim is the game without real time: its scenes and systems, the tick
// count, the random source and the hashes. A step is a function of that state
// and of one input value. Nothing here sees a clock, a window or a file.
package sim

import (
	"math/rand/v2"
	"reflect"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

// Hooks is a game's system, as the simulation calls it. A hook that fails calls
// [Sim.Halt].
type Hooks interface {
	Start()
	Step()
	Hash() uint64
	Stop()
	// Revive readies a system that has stopped, when a restore brings it back.
	Revive()
	// StartAgain and then ListStateAgain follow that, for a member that Reloads.
	StartAgain()
	ListStateAgain()
}

// A Member is a system's place in the simulation.
type Member struct {
	Hooks Hooks
	Name  string
	// Steps and Hashes say whether those two hooks are to be called.
	Steps, Hashes bool
	Identity      Identity
	// Reloads is set if its Stop hook may free what its Start hook has loaded.
	Reloads bool
	// HidesState is set if it steps and has fields, and does not say what its state is.
	HidesState bool
	// HasState is set if it has a State hook.
	HasState bool
	// Roots are the system's state, which its Start hook lists. The last Lasting of
	// them are left as they are when the game restores a snapshot.
	Roots   []state.Root
	Lasting int
	// System is the game's own value, and Types are those that interfaces in its
	// state may hold. Only saves need them.
	System any
	Types  []reflect.Type
	// AfterLoad mend its state when that has been loaded, given the save's version.
	AfterLoad []func(version int) error

	origins state.Origins
	serial  uint64 // tells it from other systems of its name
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
	// Failed, if set, is told of a state that cannot be copied or restored,
	// and Warn of one that cannot be hashed.
	Failed, Warn func(error)
	// FirstRules keeps the rules that version 1 recordings were made under: a scene
	// that replaces another starts from the run's clock, and only Hash hooks hash.
	FirstRules bool
	// SecondRules keeps those of versions 1 and 2: each system is hashed alone, a
	// restore runs no job again, and loads and snapshots pass over what they cannot hold.
	SecondRules bool
	// Changes are what the game has renamed, in each version of its saves.
	Changes state.Changes
}

// A Sim is one run of a game.
type Sim struct {
	// Input is what hooks see of the outside, and Rand their random source.
	Input gate.View
	Rand  *rand.Rand
	// SaveSound, if set, returns what a save is to hold of the sounds that are playing.
	SaveSound func() []byte
	// LoadSound is given that, or nil, at the end of a load that has worked.
	LoadSound func([]byte)

	config Config
	source rand.PCG
	history
	jobs   jobs
	global Scene
	stack  []*Scene // never empty once started: the last scene stays until Close
	// firstSpeed is set by a global system that starts before there is a scene.
	firstSpeed timing.Speed
	// givenGlobals is how many global systems the run began with. They start first.
	givenGlobals uint64

	// The step in progress.
	running   *Member
	requests  []request
	applied   int     // how many of the requests have been taken up
	restorer  *Member // has asked for a restore that is still to come
	reviving  bool
	load      *loading // in progress, or nil
	loaded    bool     // a load has worked
	toCapture []*Snapshot
	newScene  bool
	freeze    time.Duration
	halted    bool

	walker    state.Walker
	roots     []state.Root // working memory, as are the next two
	stopped   []*Member
	aside     state.Copy
	spare     []*Handle
	room      state.Room // of the last snapshot
	captures  uint64     // how often Capture has been called, so that the run may go back
	hashes    Hashes
	lengths   []int // working memory for hashes, as is the next
	sums      []uint64
	unchecked map[string]bool // the systems whose state has been warned of
	// spareCopy is left by the last save that was encoded, on whichever goroutine.
	spareCopy atomic.Pointer[state.Copy]
}

// history is the part of a run that only ever goes on, whatever the game restores.
type history struct {
	ticks   timing.Tick
	serials uint64 // how many systems have started
	popped  bool   // the last scene has been popped
	quit    bool
	match   match

	// How the last step and the one before it are drawn, and whether the game
	// restored a snapshot in them.
	motion, lastMotion     Motion
	restored, lastRestored bool
}

// New returns a simulation whose first Step runs the Start hooks.
func New(c Config) *Sim {
	s := &Sim{source: *rand.NewPCG(c.Seed, 0), config: c, unchecked: map[string]bool{}}
	s.walker.Ranks = !c.SecondRules
	s.Rand, s.givenGlobals = rand.New(&s.source), uint64(len(c.Global))
	s.walker.SetRunning(unsafe.Pointer(s.Rand), reflect.TypeOf(s.Rand), true) // It is no system's to copy.
	s.requests = []request{{change: Add, scene: &s.global, members: c.Global}, {change: Push, members: c.First}}
	s.config.Global, s.config.First, s.global.moving = nil, nil, true
	return s
}

// fail halts the run, unless err is nil.
func (s *Sim) fail(err error) {
	if err == nil {
		return
	}
	s.halted = true
	if s.config.Failed != nil {
		s.config.Failed(err)
	}
}

// Step runs one tick, and then the changes that it asked for. It reports whether
// the stack of scenes changed. The first call instead starts the first scene,
// and counts as tick 0. Step does not keep or change in.
func (s *Sim) Step(in *gate.Input) (newScene bool) {
	s.newScene, s.freeze, s.loaded = false, 0, false
	s.lastMotion, s.motion = s.motion, Forward
	s.lastRestored, s.restored = s.restored, false
	s.followMatch(in.Match)
	s.Input.Load(in)
	s.announceInput()
	if s.Started() {
		s.ticks++
		for _, end := range in.Ended {
			s.finishJob(end)
		}
		for _, scene := range s.stack {
			scene.moving = false
		}
		if s.MatchBegins() != nil {
			s.beginMatch(in.Match)
		} else {
			s.stepScene(s.Top())
			s.stepScene(&s.global)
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
	s.captureRequested()
	return s.newScene
}

func (s *Sim) announceInput() {
	if s.config.InputChanged != nil {
		s.config.InputChanged()
	}
}

func (s *Sim) stepScene(scene *Scene) {
	scene.clock, scene.moving = scene.clock+1, true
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

// Running returns the system whose hook is running.
func (s *Sim) Running() *Member { return s.running }

// Quit asks for the run to end after this step.
func (s *Sim) Quit() { s.quit = s.quit || !s.reviving }

// RequestFreeze asks for the game to stand still after this step. Of several
// requests, the longest holds.
func (s *Sim) RequestFreeze(d time.Duration) {
	if s.mayRequest() {
		s.freeze = max(s.freeze, d)
	}
}

// Freeze returns how long the last step asked for the game to stand still.
func (s *Sim) Freeze() time.Duration { return s.freeze }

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
