package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Loop is one run of a game in a window. Package app makes one and runs it. A
// host that owns main can do the same, or call [Loop.Frame] from its own loop.
// Call its methods from the goroutine that opened the window, and not from hooks.
type Loop struct {
	config  Config
	window  platform.Window
	outcome outcome

	// The two halves: the game without time, and time without the game.
	sim      *sim.Sim
	schedule *schedule.Schedule

	// The parts of a frame, in their order.
	inputs   inputs
	controls controls
	steps    steps
	painter  painter
	caller   caller
	inside   plug.Run
	redraw   func() // redrawDuringPoll, bound once so that a frame allocates nothing

	// Diagnostics, which only read.
	meters  meters
	overlay overlay
	tracer  *tracer
}

// New starts a game in a window, with the given systems as its first scene, and
// runs their Start hooks. The renderer may be nil: Draw hooks then run, and
// nothing is shown. If the renderer has a method Finish(), the loop calls it to
// wait for the GPU. If it has GPUTime() time.Duration, which returns the GPU's time
// for the newest frame that it has finished or 0, the loop plans frames by that.
//
// Unless it returns an error, the loop must be closed. The window and the
// renderer remain the caller's to close, after the loop.
func New(w platform.Window, r render.Renderer, c Config, systems ...System) (*Loop, error) {
	if c.Warn == nil {
		c.Warn = func(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	c.Name, c.StepRate = cmp.Or(c.Name, c.Title), cmp.Or(c.StepRate, timing.Hz(60))
	l := &Loop{config: c, window: w}
	if err := l.assemble(r, systems); err != nil {
		return nil, err
	}

	started := false
	defer func() {
		if !started {
			_ = l.Close() // A Start hook panicked, or the error is being returned.
		}
	}()
	l.outcome.fail(l.start())
	if l.outcome.failed() {
		return nil, l.Close()
	}
	started = true
	return l, nil
}

// assemble makes the loop's parts, and connects them. It opens nothing that
// would have to be closed.
func (l *Loop) assemble(r render.Renderer, systems []System) error {
	c, w := &l.config, l.window
	l.caller = caller{warn: c.Warn, checked: map[reflect.Type]bool{}, warned: map[[2]string]bool{}}
	global, err := l.caller.newMembers(c.Global)
	if err != nil {
		return err
	}
	first, err := l.caller.newMembers(systems)
	if err != nil {
		return err
	}
	var replay *playback
	if c.Replay != nil {
		replay = &playback{outcome: &l.outcome, warn: c.Warn}
		if replay.tape, err = openReplay(c); err != nil {
			return err
		}
	}
	l.schedule, err = schedule.New(schedule.Config{Window: w, GPU: schedule.GPUOf(r), Timing: c.timing(w.Counter()), Warn: c.Warn})
	if err != nil {
		return err
	}
	l.sim = sim.New(sim.Config{
		Seed: c.Seed, Global: global, First: first, FirstRules: replay.firstRules(),
		InputChanged: l.caller.showInput, Failed: func(err error) { l.outcome.fail(asSystemError(l.sim, err)) },
	})
	if replay != nil {
		replay.sim = l.sim
	}

	l.outcome.sim, l.redraw = l.sim, l.redrawDuringPoll
	l.meters = meters{window: w, counter: w.Counter(), ctx: context.Background()}
	l.controls = controls{window: w, schedule: l.schedule, inside: &l.inside, settings: c.Settings, title: c.Title, debugKeys: !c.NoDebugKeys}
	l.inputs = inputs{window: w, screen: c.Screen, controls: &l.controls, replaying: replay != nil, warn: c.Warn}
	l.inputs.gate.Counter = w.Counter()
	l.steps = steps{sim: l.sim, inside: &l.inside, gate: &l.inputs.gate, mail: &l.inputs.mail, caller: &l.caller, outcome: &l.outcome, playback: replay}
	if c.SyncTest > 0 {
		l.steps.syncTest = &syncTest{steps: &l.steps, depth: c.SyncTest}
	}
	if replay != nil {
		l.controls.viewer = &viewer{steps: &l.steps, controls: &l.controls, rate: c.StepRate}
	}
	l.steps.saves.config, l.sim.Walker().Unsaved = c, reflect.TypeFor[*Snapshot]()
	l.sim.Walker().System = reflect.TypeFor[Keeper]()
	l.painter = painter{sim: l.sim, renderer: r, outcome: &l.outcome, meters: &l.meters, moment: render.Moment{Step: c.StepRate.Period(), Rate: c.StepRate}}
	l.inside = plug.Run{
		Sim: l.sim, Schedule: l.schedule, Window: w, Steps: &l.steps,
		Game: c.Name, Seed: c.Seed, Build: buildID, StepRate: c.StepRate, Replaying: replay != nil, Warn: c.Warn,
	}
	handle := plug.NewHandle(&l.inside)
	l.caller.sim, l.caller.outcome, l.caller.meters = l.sim, &l.outcome, &l.meters
	l.caller.tick = Tick{DT: float32(1 / c.StepRate.Float()), Input: (*input.State)(&l.sim.Input), Rand: l.sim.Rand, loop: l, handle: handle}
	l.caller.update = Update{Input: (*input.State)(&l.inputs.gate.Frame), Settings: &l.controls.settings, loop: l, handle: handle}
	return nil
}

// start opens the outputs, applies the first settings and runs the Start hooks.
func (l *Loop) start() error {
	c := &l.config
	if !l.inside.Replaying {
		l.inputs.gate.Open(false)
	}
	for _, m := range c.Messages {
		if err := l.inputs.send(m.Name, m.Data); err != nil {
			return err
		}
	}
	l.inputs.observe(l.window.State())
	l.observeWindow()
	l.steps.recording, l.tracer = newRecording(c, l.steps.playback.firstRules()), newTracer(c, l.window)
	if err := errors.Join(l.controls.apply(l.sim.Speed()), l.inputs.rebind(c.Bindings)); err != nil {
		return err
	}
	l.steps.next()
	l.steps.takeLoad() // The clock starts later, so this time is not played anyway.
	return nil
}

// Run runs frames until the game ends, its window is closed or ctx is done, and
// then closes the loop, also after a panic. It returns what [Loop.Close] does:
// being cancelled is not an error.
func (l *Loop) Run(ctx context.Context) (err error) {
	defer func() { err = l.Close() }()
	l.meters.ctx = ctx
	for ctx.Err() == nil && l.Frame() {
		continue
	}
	return nil
}

// Hash returns one hash of the present state of every [Hasher] and [Keeper].
// Call it before the loop is closed. In an online match, it is the hash after the
// last step that is not predicted.
func (l *Loop) Hash() uint64 {
	if l.inside.Driver != nil {
		return l.inside.Link.Hash
	}
	if l.steps.hashesEveryStep() {
		return l.sim.LastHash().Total()
	}
	return l.sim.Hash().Total()
}

// Close ends the run. It leaves fullscreen, frees the cursor, runs the Stop
// hooks in reverse, and completes the recording and the trace. It returns the
// error that ended the run, joined with any that it meets itself, and does so
// again if called again. Defer it, so that all this happens after a panic too.
func (l *Loop) Close() (err error) {
	o := &l.outcome
	if o.closed {
		return o.err
	}
	o.closed, o.ended = true, true
	if warning := l.caller.abandon(); warning != nil {
		l.config.Warn(warning)
	}
	// The files are last, since a disk can keep them waiting. They are deferred
	// so that they are completed even if a Stop hook panics.
	defer func() {
		o.fail(l.steps.recording.close())
		o.fail(l.tracer.close())
		err = o.err
	}()
	o.fail(l.controls.restoreDesktop())
	l.steps.workers.close()
	l.steps.saves.warn()
	l.sim.Close()
	return nil
}
