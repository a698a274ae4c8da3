package engine

import (
	"fmt"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/timing"
)

// An output is a file whose failure must not stop the game.
type output struct {
	name string
	warn func(error)
	err  error // once set, nothing more is written
}

// note keeps the first error.
func (o *output) note(err error) {
	if err != nil && o.err == nil {
		o.err = fmt.Errorf("the %s is incomplete: %w", o.name, err)
	}
}

// check is note for while the game runs, when the first error is also a warning.
func (o *output) check(err error) {
	if err != nil && o.err == nil {
		o.note(err)
		o.warn(fmt.Errorf("%w; the game goes on", o.err))
	}
}

// A recording writes each step's input and hashes. A nil one writes nothing.
type recording struct {
	output
	tape *tape.Writer
	// end describes the last step, if whole is set: its hashes followed its input.
	end   tape.End
	whole bool
	steps timing.Tick // counts tick 0 too
}

func newRecording(c *Config, firstRules bool) *recording {
	if c.Record == nil {
		return nil
	}
	header := tape.Header{Game: c.Name, Build: buildID(), Seed: c.Seed, StepRate: c.StepRate, FirstRules: firstRules}
	return &recording{output: output{name: "recording", warn: c.Warn}, tape: tape.NewWriter(c.Record, header)}
}

func (r *recording) input(in *gate.Input) {
	if r != nil && r.err == nil {
		r.steps, r.whole = r.steps+1, false
		r.check(r.tape.Step(in))
	}
}

func (r *recording) hashes(h sim.Hashes) {
	if r != nil && r.err == nil {
		r.end, r.whole = tape.End{Ticks: r.steps - 1, Hash: h.Total()}, true
		r.check(r.tape.Hashes(h))
	}
}

func (r *recording) close() error {
	if r == nil {
		return nil
	}
	// A recording that ends inside a step has no end mark, and replays the fault.
	var end *tape.End
	if r.whole && r.err == nil {
		end = &r.end
	}
	r.note(r.tape.Close(end))
	return r.err
}
