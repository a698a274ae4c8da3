package engine

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/render"
)

// handle is embedded under this name, so that a game does not see it.
type handle = plug.Handle

// A caller calls the hooks of a game's systems. It holds the values that they are
// given, and knows whose hook is running, so that errors and costs get its name.
type caller struct {
	run     *runner.Runner
	meters  *meter.Meters
	painter *painter

	tick   Tick
	update Update
	state  State
	hash   Hash // here so that handing it to a hook allocates nothing

	checked map[reflect.Type]bool // the types of system that have been looked over
	warned  map[[2]string]bool
	warn    func(error)
	strict  bool // Config.FailOnBadDraw

	running *hooks // still set after a panic
}

// enter and leave go round every hook.
func (c *caller) enter(h *hooks) {
	c.running = h
	c.meters.Begin(h.meter)
}

// leave returns the time that the hook took.
func (c *caller) leave() time.Duration {
	c.running = nil
	return c.meters.End()
}

// blame fails the run in the name of the system whose hook is running.
func (c *caller) blame(err error) {
	if err != nil && c.running != nil {
		err = &SystemError{c.running.name, c.run.Ticks(), err}
	}
	c.run.Fail(err)
}

// abandon returns a warning if a hook was left by a panic, and otherwise nil.
func (c *caller) abandon() error {
	if c.running == nil {
		return nil
	}
	defer c.leave()
	return &SystemError{c.running.name, c.run.Ticks(), errors.New("it has panicked, or ended its goroutine")}
}

// checkNames blames the running system if it asked for a name that is not bound.
func (c *caller) checkNames(v *gate.View) {
	if unknown := v.Unknown(); unknown != "" {
		c.blame(fmt.Errorf("the bindings have no %s", unknown))
	}
}

// showInput brings the Tick up to date with the simulation's input.
func (c *caller) showInput() {
	t := &c.tick
	t.Size, t.Messages = c.run.StepInput().Contents().Size, t.Messages[:0]
	for _, m := range c.run.StepInput().Contents().Messages.All() {
		t.Messages = append(t.Messages, Message(m))
	}
}

// hooks is a system with its hooks looked up once. Those that it lacks are nil.
type hooks struct {
	caller *caller
	system System
	name   string
	member sim.Member
	meter  *meter.Meter // nil until it starts, and after it stops

	starter Starter
	stepper Stepper
	updater Updater
	drawer  Drawer
	hasher  Hasher
	stopper Stopper
	keeper  Keeper
}

func hooksOf(m *sim.Member) *hooks { return m.Hooks.(*hooks) }

func (c *caller) newMembers(systems []System) ([]*sim.Member, error) {
	members := make([]*sim.Member, len(systems))
	for i, s := range systems {
		h, err := c.newHooks(s)
		if err != nil {
			return nil, err
		}
		members[i] = &h.member
	}
	return members, nil
}

func (c *caller) newHooks(s System) (*hooks, error) {
	v := reflect.ValueOf(s)
	if s == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, fmt.Errorf("a system is nil (%T)", s)
	}
	if err := c.checkType(v.Type()); err != nil {
		return nil, err
	}
	h := &hooks{caller: c, system: s, name: typeName(v.Type())}
	h.starter, _ = s.(Starter)
	h.stepper, _ = s.(Stepper)
	h.updater, _ = s.(Updater)
	h.drawer, _ = s.(Drawer)
	h.hasher, _ = s.(Hasher)
	h.stopper, _ = s.(Stopper)
	h.keeper, _ = s.(Keeper)
	if namer, ok := s.(Namer); ok {
		h.name = namer.SystemName()
	}
	h.name = tape.Clip(h.name)
	h.member = sim.Member{Hooks: h, System: s, Name: h.name, Steps: h.stepper != nil, Hashes: h.hasher != nil}
	h.member.Reloads = h.starter != nil && h.stopper != nil
	h.member.HasState = h.keeper != nil
	h.member.HidesState = h.stepper != nil && h.keeper == nil && canChange(v)
	// Pointers to empty structs may all be equal, so they have no identity.
	if v.Kind() == reflect.Pointer && v.Type().Elem().Size() > 0 {
		h.member.Identity = sim.Identity{Address: v.UnsafePointer(), Type: v.Type()}
	}
	return h, nil
}

// canChange reports whether a system has anything that its steps could change. An
// empty struct has not, and nor has a number or a string that is passed by value.
func canChange(system reflect.Value) bool {
	if kind := system.Kind(); kind <= reflect.Complex128 || kind == reflect.String {
		return false
	}
	return reflect.Indirect(system).Type().Size() > 0
}

// checkType looks a system's type over for mistakes, the first time that it is met.
func (c *caller) checkType(t reflect.Type) error {
	if c.checked[t] {
		return nil
	}
	if err := checkHooks(t); err != nil {
		return fmt.Errorf("%v is not a system: %w", t, err)
	}
	c.checked[t] = true
	for _, mistake := range likelyMistakes(t) {
		c.warnOnce(typeName(t), mistake)
	}
	return nil
}

// warnOnce warns of a system's mistake, unless it has done so before.
func (c *caller) warnOnce(system, mistake string) {
	if key := [2]string{system, mistake}; !c.warned[key] {
		c.warned[key] = true
		c.warn(fmt.Errorf("system %q: %s", system, mistake))
	}
}

func (h *hooks) Start() {
	c := h.caller
	if c.run.Has(h.member.Identity) {
		c.warnOnce(h.name, "it was given twice, so each of its hooks runs twice")
	}
	h.meter = c.meters.Acquire(h.name)
	if h.starter != nil {
		h.runStart()
	}
	h.listState(&h.member)
}

// listState calls the State hook, which adds its roots to a member.
func (h *hooks) listState(into *sim.Member) {
	if c := h.caller; h.keeper != nil && !c.run.Failed() {
		c.state = State{caller: c, member: into}
		c.enter(h)
		h.keeper.State(&c.state)
		c.state.checkLasting()
		if into != &h.member {
			c.state.checkAgainst(&h.member)
		}
		c.leave()
	}
}

func (h *hooks) Revive()         { h.meter = h.caller.meters.Acquire(h.name) }
func (h *hooks) StartAgain()     { h.runStart() }
func (h *hooks) ListStateAgain() { h.listState(new(sim.Member)) }

func (h *hooks) runStart() {
	c := h.caller
	c.tick.N = c.run.Scene().Clock()
	before, _ := c.painter.progress()
	c.enter(h)
	c.blame(h.starter.Start(&c.tick))
	c.checkNames(c.run.StepInput())
	took := c.leave()
	h.meter.Start += took
	c.run.AddSlowWork(took)
	if made, _ := c.painter.progress(); made != before {
		c.painter.loading = true
	}
}

func (h *hooks) Step() {
	c := h.caller
	c.tick.N = c.run.Scene().Clock()
	c.enter(h)
	h.stepper.Step(&c.tick)
	c.checkNames(c.run.StepInput())
	h.meter.Step += c.leave()
}

func (h *hooks) Hash() uint64 {
	c := h.caller
	c.hash = Hash{}
	c.enter(h)
	h.hasher.Hash(&c.hash)
	h.meter.Step += c.leave()
	return c.hash.sum
}

func (h *hooks) Stop() {
	c := h.caller
	if h.stopper != nil {
		c.enter(h)
		c.blame(h.stopper.Stop())
		c.run.AddSlowWork(c.leave())
	}
	c.meters.Release(h.meter)
	h.meter = nil
}

// runUpdate calls the Update hook, and blames it for any setting that it spoils.
func (h *hooks) runUpdate(config *Config) {
	c, u := h.caller, &h.caller.update
	before := *u.Settings
	c.enter(h)
	h.updater.Update(u)
	c.checkNames((*gate.View)(u.Input))
	if *u.Settings != before {
		c.blame(config.validateSettings(*u.Settings))
	}
	took := c.leave()
	h.meter.Update += took
	c.meters.Update += took
}

func (h *hooks) runDraw(f *render.Frame) {
	c := h.caller
	c.enter(h)
	h.drawer.Draw(f)
	if bad, found := f.TakeBadCall(); found && c.strict {
		c.blame(bad)
	} else if key := [2]string{h.name, bad.Method}; found && !c.warned[key] {
		c.warned[key] = true
		c.warn(&SystemError{h.name, c.run.Ticks(), fmt.Errorf("%w; such calls are skipped", bad)})
	}
	took := c.leave()
	h.meter.Draw += took
	c.meters.Draw += took
}
