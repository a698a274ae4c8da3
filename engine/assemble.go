package engine

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/build"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/engine/internal/synctest"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/internal/tracer"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// assemble makes the loop's parts, and connects them. It opens nothing that would
// have to be closed. It returns the header for a recording of the run.
func (l *Loop) assemble(r render.Renderer, systems []System) (header tape.Header, err error) {
	c, w := &l.config, l.window
	l.meters = meter.New(w)
	l.caller = caller{meters: l.meters, painter: &l.painter, warn: c.Warn, strict: c.FailOnBadDraw, checked: map[reflect.Type]bool{}, warned: map[[2]string]bool{}}
	game := sim.Config{InputChanged: l.caller.showInput, Warn: c.Warn, Changes: state.Changes(c.SaveChanges)}
	if game.Global, err = l.caller.newMembers(c.Global); err != nil {
		return header, err
	}
	if game.First, err = l.caller.newMembers(systems); err != nil {
		return header, err
	}
	recording, err := l.openRecording(&game)
	if err != nil {
		return header, err
	}
	game.Seed = c.Seed
	l.schedule, err = schedule.New(schedule.Config{Window: w, GPU: schedule.GPUOf(r), Timing: c.timing(w.Counter()), Warn: c.Warn})
	if err != nil {
		return header, err
	}
	l.run = runner.New(runner.Config{
		Sim: game, Clock: w, Paces: &l.news, Progress: l.painter.progress, Warn: c.Warn,
		Files: runner.Files{Game: savefile.Game{Name: c.Name, StepRate: c.StepRate, Version: len(c.SaveChanges)}, Folder: c.SaveFolder},
		Blame: func(system string, tick timing.Tick, err error) error { return &SystemError{system, tick, err} },
	})
	l.run.Walker().Snapshot, l.run.Walker().System = reflect.TypeFor[*Snapshot](), reflect.TypeFor[Keeper]()
	if err := l.run.Walker().Name(c.Names); err != nil {
		return header, fmt.Errorf("in Config.Names, %w", err)
	}
	l.connectFrame(r)
	l.connectHooks()
	l.setSource(l.sourceOf(recording))
	return tape.Header{Game: c.Name, Seed: c.Seed, StepRate: c.StepRate, FirstRules: game.FirstRules, SecondRules: game.SecondRules}, nil
}

// connectFrame makes the parts of a frame that lie before and after its steps.
func (l *Loop) connectFrame(r render.Renderer) {
	c, w := &l.config, l.window
	l.controls = controls{window: w, schedule: l.schedule, port: &l.port, wishes: wishes{settings: c.Settings, title: c.Title}, debugKeys: !c.NoDebugKeys}
	l.inputs = inputs{window: w, screen: c.Screen, controls: &l.controls, schedule: l.schedule, warn: c.Warn}
	l.inputs.warner, _ = w.(platform.Warner)
	l.inputs.gate.Counter = w.Counter()
	l.painter = painter{run: l.run, renderer: r, schedule: l.schedule, clock: w, meters: l.meters, moment: render.Moment{Step: c.StepRate.Period(), Rate: c.StepRate}}
	l.painter.preparer, _ = r.(render.Preparer)
	l.painter.hasTime, l.painter.frame.Warn = l.painter.hasSpareTime, c.Warn
	l.news = news{schedule: l.schedule, run: l.run, meters: l.meters, port: &l.port, listeners: []listen.FrameListener{l.meters, &l.overlay}}
	l.news.shown, _ = w.(interface{ Shown() timing.Reading })
	l.redraw = l.redrawDuringPoll
}

// connectHooks makes the values that hooks are given.
func (l *Loop) connectHooks() {
	c := &l.config
	_, virtual := l.window.(*headless.Window)
	l.port = plug.Port{Game: c.Name, Seed: c.Seed, StepRate: c.StepRate, Virtual: virtual, Clock: l.window, Warn: c.Warn}
	handle := l.port.Connect(l.run, l.schedule)
	l.caller.run = l.run
	l.caller.tick = Tick{DT: float32(1 / c.StepRate.Float()), Input: (*input.State)(l.run.StepInput()), Rand: l.run.Rand(), loop: l, handle: handle}
	l.caller.update = Update{Input: (*input.State)(&l.inputs.gate.Frame), Settings: &l.controls.settings, loop: l, handle: handle}
}

// setSource gives the steps to a source, under the sync test if that was asked for.
func (l *Loop) setSource(source runner.Source) {
	if depth := l.config.SyncTest; depth > 0 {
		source = synctest.Wrap(source, l.run, depth)
	}
	l.port.SetSource(source)
	l.inputs.mail.shut.Store(!l.stepsSeePlayer())
	l.owesReport = l.config.CrashReports && l.stepsSeePlayer()
}

// openOutputs starts the recording and the trace, and what a crash report needs.
func (l *Loop) openOutputs(header tape.Header) {
	c := &l.config
	if c.Record != nil || c.CrashReports {
		header.Build = build.ID()
	}
	if c.Record != nil {
		l.run.Record(c.Record, header)
	}
	if c.Trace != nil || c.CrashReports {
		l.trace = tracer.New(c.Trace, l.traceHeader(), c.Warn)
		l.news.listeners = append(l.news.listeners, l.trace)
		l.meters.WatchCollector()
	}
	if c.CrashReports {
		l.run.KeepInput(header)
	}
}

func (l *Loop) traceHeader() trace.Header {
	return trace.Header{StepRate: l.config.StepRate, Refresh: l.inputs.state.Refresh}
}

// start opens the outputs, applies the first settings and runs the Start hooks.
func (l *Loop) start(header tape.Header) error {
	defer l.reportPanic()
	c := &l.config
	if l.stepsSeePlayer() {
		l.inputs.gate.Open(false)
	}
	l.inputs.observe(l.window.State())
	l.endIfClosing()
	l.openOutputs(header)
	for _, m := range c.Messages {
		if err := l.inputs.mail.send(m.Name, m.Data); err != nil {
			return err
		}
	}
	if err := errors.Join(l.controls.apply(l.run.Speed()), l.inputs.rebind(c.Bindings)); err != nil {
		return err
	}
	l.inputs.mail.deliver(l.inputs.gate.Step.Contents())
	l.step() // The clock starts later, so what this loads is not played anyway.
	l.painter.prepareAll(l.inputs.viewport)
	return nil
}
