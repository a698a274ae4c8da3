package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// A Tick is all that a step may know of the world outside the game, and its
// means to change the scenes. It is valid only during the hook that was given it.
//
// Changes to systems and scenes wait for the end of the step, and then happen in
// the order asked.
type Tick struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	// N is the step's number on its scene's clock. That clock stands still while
	// the scene is covered, so timers and smooth values freeze with it. A pushed
	// scene's clock starts from that of the global systems, and one that replaces
	// another goes on from that one's. In Start, N is the step that has just ended.
	N timing.Tick
	// DT is the length of a step in seconds. It is the same for the whole run.
	DT float32
	// Input is what happened since the step before.
	Input *input.State
	// Messages are what [Update.Send] sent since the step before, or for the
	// first Start hooks, [Config.Messages].
	Messages []Message
	// Size is the size of the screen, in the units that the game draws in.
	Size mgl32.Vec2
	// Rand is the run's random source. Only steps and Start may draw from it.
	Rand *rand.Rand

	loop *Loop
	handle
}

// A Message is data from per-frame code to a step. Data is reused after the step.
type Message struct {
	Name string
	Data []byte
}

// Steps returns the whole number of steps that comes nearest to d.
func (t *Tick) Steps(d time.Duration) int {
	rate := t.loop.config.StepRate
	return int(math.Round(float64(d) * float64(rate.Num) / (float64(rate.Den) * float64(time.Second))))
}

// Add puts systems at the end of the caller's scene, or among the global
// systems if the caller is one. They start when this step ends.
func (t *Tick) Add(systems ...System) { t.request(sim.Add, systems) }

// Remove takes a system out of whichever scene has it. It gets no more steps,
// even in this tick, and is stopped when the tick ends. Removing a system that
// is not there does nothing.
func (t *Tick) Remove(s System) {
	if !reflect.ValueOf(s).Comparable() {
		t.Fail(fmt.Errorf("cannot remove a %T, which has no identity: use a pointer", s))
		return
	}
	t.loop.run.Remove(func(m *sim.Member) bool { return hooksOf(m).system == s })
}

// Push starts a new scene on top. The scenes below are frozen, and not drawn.
func (t *Tick) Push(systems ...System) { t.request(sim.Push, systems) }

// PushOver is Push for a scene that lets those below show, as a pause menu does.
// They are frozen, and still drawn.
func (t *Tick) PushOver(systems ...System) { t.request(sim.PushOver, systems) }

// Pop stops the top scene, and the one below goes on. If there is none, the run
// ends.
func (t *Tick) Pop() { t.request(sim.Pop, nil) }

// Replace stops the top scene, and starts a new one on the same clock, so timers
// and smooth values can be carried across.
func (t *Tick) Replace(systems ...System) { t.request(sim.Replace, systems) }

// SetSpeed sets the top scene's speed, for slow motion, from this step's end. It
// holds while that scene is on top: a menu pushed over it runs at its own. The
// ratio's terms may be up to a million, and the zero Speed is normal.
func (t *Tick) SetSpeed(s timing.Speed) {
	if err := validateSpeed(s, 1e6); err != nil {
		t.Fail(err)
	} else {
		t.loop.run.SetSpeed(s)
	}
}

// Freeze holds the game still for d of real time after this step, for a hit-stop.
// The picture reaches the end of this step, and stays there. No step runs, so timers
// wait, and the next step gets whatever was pressed meanwhile. Of several calls in
// one step the longest holds, up to a minute.
func (t *Tick) Freeze(d time.Duration) { t.loop.run.RequestFreeze(min(d, time.Minute)) }

// Quit ends the run when this step ends.
func (t *Tick) Quit() { t.loop.run.Quit() }

// Fail ends the run when this hook returns, with a [SystemError] that wraps err.
// A nil err does nothing.
func (t *Tick) Fail(err error) { t.loop.caller.blame(err) }

func (t *Tick) mustBeInHook() {
	if !t.loop.run.InHook() {
		panic("engine: a Tick was used outside the Start or Step hook that was given it")
	}
}

func (t *Tick) request(kind sim.Change, systems []System) {
	t.mustBeInHook()
	l := t.loop
	if len(systems) == 0 && kind != sim.Add && kind != sim.Pop {
		l.caller.warnOnce(l.caller.running.name, "it started a scene with no systems, which only a global system can end")
	}
	members, err := l.caller.newMembers(systems)
	if err != nil {
		t.Fail(err)
		return
	}
	l.run.Request(kind, members)
}
