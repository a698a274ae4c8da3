// Package playback is the source of a replay. It reads each step's input from a
// recording, checks the run against that recording, and can seek in it.
package playback

import (
	"errors"
	"fmt"
	"io"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/build"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/replay"
)

// Options say how to play a recording.
type Options struct {
	// NoCheck is for code that has changed since the recording. A difference is then
	// a warning, and the game's present Bindings add the names that were not recorded.
	NoCheck  bool
	Bindings input.Bindings
	Warn     func(error)
}

// Open reads the header of a recording, and refuses one that another game has made.
func Open(file io.Reader, game string, o Options) (*tape.Reader, error) {
	reader, err := tape.NewReader(file)
	if err != nil {
		return nil, err
	}
	h := reader.Header
	if h.Game != tape.Clip(game) {
		return nil, fmt.Errorf("%w: it was made by %.80q, and this is %q", replay.ErrForeign, h.Game, game)
	}
	if this := build.ID(); h.Build != this && !o.NoCheck {
		o.Warn(build.Warning(h.Build, this))
	}
	return reader, nil
}

// A Replay is the [runner.Source] that plays a recording.
type Replay struct {
	run     *runner.Runner
	tape    *tape.Reader
	options Options

	input     gate.Input
	keyframes keyframes
	hashed    bool // a step has been followed by a list of hashes, perhaps an empty one
	compared  bool // some system's hash has been compared with the recording's
	differs   bool // under NoCheck, there has been a difference
	done      bool
}

// New returns the source that gives a runner the steps of an open recording.
func New(run *runner.Runner, recording *tape.Reader, o Options) *Replay {
	return &Replay{run: run, tape: recording, options: o, keyframes: keyframes{gap: firstKeyframeGap}}
}

// Policy keeps the player's input from the steps.
func (*Replay) Policy() runner.Policy { return runner.Policy{Recorded: true} }

// BeginFrame notes whether anyone can be watching the frame's steps.
func (p *Replay) BeginFrame(timed bool) { p.keyframes.untimed = !timed }

// Step runs the recording's next step, if there is one.
func (p *Replay) Step(*gate.View) bool { return p.step(listen.Played) }

func (p *Replay) step(pass listen.Pass) bool {
	if found := p.read(&p.input); !found {
		return false
	}
	if ok := p.run.Play(&p.input, pass); ok {
		p.check()
	}
	if p.run.Ticks() >= p.keyframes.next && !p.run.Ended() {
		p.takeKeyframe(pass)
	}
	return true
}

// Done reports whether the run has reached the recording's end without failing.
func (p *Replay) Done() bool { return p.done }

// HandOver ends the replay at the present tick, for the player to go on. It fills in
// the input that the steps were left with.
func (p *Replay) HandOver(held *gate.Input) error {
	if p.run.Quitting() {
		return fmt.Errorf("the game has quit, at tick %d: seek to an earlier one", p.run.Ticks())
	}
	p.tape.Held(held)
	held.Match, held.Players = nil, nil // The other peers are not here.
	p.run.HandOver()
	return nil
}

// read fills in the next step's input, and reports whether there is such a step.
func (p *Replay) read(in *gate.Input) bool {
	err := p.tape.Step(in)
	if errors.Is(err, io.EOF) {
		p.finish()
		return false
	}
	if err == nil && in.Bindings != nil && in.Bindings.Actions == nil {
		err = p.parseBindings(in.Bindings)
	}
	if err != nil {
		p.run.Fail(fmt.Errorf("after tick %d: %w", p.run.Ticks(), err))
	}
	return err == nil
}

// finish ends the run at the end of the recording.
func (p *Replay) finish() {
	p.run.End()
	switch end := p.tape.End; {
	case p.tape.Steps == 0:
		p.run.Fail(fmt.Errorf("%w: it ends before the game starts", replay.ErrDamaged))
	case !p.hashed && end == nil && p.tape.Steps > 1: // Input that was kept without hashes has no end mark.
	case end == nil:
		p.options.Warn(fmt.Errorf("the recording was cut short after tick %d: its game may have crashed or been killed", p.run.Ticks()))
	case !p.differs && end.Hash != p.run.Hash().Total():
		p.diverged("", fmt.Sprintf("the final hash is %016x, and the recording's is %016x", p.run.Hash().Total(), end.Hash))
	}
	p.done = !p.run.Failed()
	if p.done && !p.compared && !p.differs {
		p.options.Warn(replay.ErrUnchecked)
	}
}

// check compares the step that has just run with the recording.
func (p *Replay) check() {
	if recorded, ok := p.tape.Hashes(); ok && !p.differs {
		p.hashed = true
		p.compare(recorded, p.run.Hash())
	}
	if !p.run.Failed() && (p.run.Quitting() || p.tape.AtEnd()) {
		// Reading on finds the recording's end now, so that the run ends on its last tick.
		if goesOn := p.read(new(gate.Input)); goesOn {
			p.diverged("", "the game quit, and the recording goes on")
		}
	}
}

func (p *Replay) compare(recorded, run sim.Hashes) {
	p.compared = p.compared || len(recorded.Names) > 0
	switch i := tape.Differ(recorded, run); {
	case i < 0:
	case i >= len(run.Names):
		p.diverged(recorded.Names[i], "the recording has this system, and the run does not")
	case i >= len(recorded.Names):
		p.diverged(run.Names[i], "the run has this system, and the recording does not")
	case run.Names[i] != recorded.Names[i]:
		p.diverged(run.Names[i], fmt.Sprintf("the recording has %.80q in its place", recorded.Names[i]))
	default:
		p.diverged(run.Names[i], "its state differs from the recording's")
	}
}

func (p *Replay) diverged(system, reason string) {
	difference := &replay.DivergenceError{Tick: p.run.Ticks(), System: system, Reason: reason}
	switch {
	case !p.options.NoCheck:
		p.run.Fail(difference)
	case !p.differs:
		p.differs = true
		p.options.Warn(difference)
	}
}
