package engine

import (
	"errors"
	"fmt"
	"io"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/replay"
)

// playback reads the steps' input from a recording, and checks the run against it.
type playback struct {
	tape    *tape.Reader
	sim     *sim.Sim
	outcome *outcome
	warn    func(error)
	matched bool // the run has reached the recording's end, and agreed all the way
}

// openReplay reads the header of c.Replay, and puts its seed and rate in c.
func openReplay(c *Config) (*tape.Reader, error) {
	reader, err := tape.NewReader(c.Replay)
	if err != nil {
		return nil, err
	}
	h := reader.Header
	if h.Game != tape.Clip(c.Name) {
		return nil, fmt.Errorf("%w: it was made by %.80q, and this is %q", replay.ErrForeign, h.Game, c.Name)
	}
	if build := buildID(); h.Build != build {
		c.Warn(anotherBuild(h.Build, build))
	}
	c.Seed, c.StepRate = h.Seed, h.StepRate
	return reader, nil
}

// firstRules reports whether there is a replay, and it needs the rules of version 1.
func (p *playback) firstRules() bool { return p != nil && p.tape.Header.FirstRules }

// read fills in the next step's input, and reports whether there is such a step.
func (p *playback) read(in *gate.Input) bool {
	err := p.tape.Step(in)
	if errors.Is(err, io.EOF) {
		p.finish()
		return false
	}
	if err == nil && in.Bindings != nil && in.Bindings.Actions == nil {
		err = parseBindings(in.Bindings)
	}
	if err != nil {
		p.outcome.fail(fmt.Errorf("after tick %d: %w", p.sim.Ticks(), err))
	}
	return err == nil
}

// parseBindings completes bindings of which a recording has given only the text.
func parseBindings(recorded *gate.Bindings) error {
	var b input.Bindings
	if err := b.UnmarshalText(recorded.Text); err != nil {
		return fmt.Errorf("%w: %w", replay.ErrDamaged, err)
	}
	nameControls(recorded, b)
	return nil
}

// finish ends the run at the end of the recording.
func (p *playback) finish() {
	p.outcome.end()
	switch end, hash := p.tape.End, p.sim.LastHash().Total(); {
	case p.tape.Steps == 0:
		p.outcome.fail(fmt.Errorf("%w: it ends before the game starts", replay.ErrDamaged))
	case end == nil:
		p.warn(fmt.Errorf("the recording was cut short after tick %d: its game may have crashed or been killed", p.sim.Ticks()))
	case end.Hash != hash:
		p.diverged("", fmt.Sprintf("the final hash is %016x, and the recording's is %016x", hash, end.Hash))
	}
	p.matched = !p.outcome.failed()
}

// check compares the step that has just been run and hashed with the recording.
func (p *playback) check() {
	if recorded, ok := p.tape.Hashes(); ok {
		p.compare(recorded, p.sim.LastHash())
	}
	if p.outcome.failed() || !p.sim.Quitting() && !p.tape.AtEnd() {
		return
	}
	// Reading on finds the recording's end now, so that the run ends on its last tick.
	if goesOn := p.read(new(gate.Input)); goesOn {
		p.diverged("", "the game quit, and the recording goes on")
	}
}

func (p *playback) compare(recorded, run sim.Hashes) {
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

func (p *playback) diverged(system, reason string) {
	p.outcome.fail(&replay.DivergenceError{Tick: p.sim.Ticks(), System: system, Reason: reason})
}
