// Package synctest finds what keeps a game from replaying exactly. After every step
// it goes back, runs the latest steps again, and compares the results. It also looks
// for changes outside the state, and saves the game in memory.
package synctest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
)

// MaxDepth bounds how far the test goes back. It keeps a snapshot for each tick.
const MaxDepth = 600

// A Source is another source with the test wrapped round it.
type Source struct {
	runner.Source
	run   *runner.Runner
	depth int

	passed []*passedStep // the latest steps, oldest first
	moves  uint64        // the runner's count, after the newest of them was checked
	unkept unkeptFields
}

// Wrap returns a source that runs another's steps, and goes back depth ticks after each.
func Wrap(inner runner.Source, run *runner.Runner, depth int) *Source {
	return &Source{Source: inner, run: run, depth: depth}
}

// A passedStep is a step's input, and what came of it.
type passedStep struct {
	input  gate.Input
	after  runner.Mark
	hashes sim.Hashes
}

// Step runs the inner source's next step, with a check before it and after it.
func (st *Source) Step(local *gate.View) bool {
	if st.run.Moves() != st.moves { // A seek or a match has moved the run.
		st.passed, st.unkept.watch = nil, state.Watch{}
	}
	st.beforeStep()
	if st.run.Failed() {
		return false
	}
	ran := st.Source.Step(local)
	if ran && !st.run.Failed() {
		st.afterStep()
	}
	st.moves = st.run.Moves()
	return ran
}

// beforeStep checks that nothing has changed the state since the last step.
func (st *Source) beforeStep() {
	if len(st.passed) == 0 {
		return
	}
	if err := st.run.Compare(&st.passed[len(st.passed)-1].after); err != nil {
		st.fail(err, "Update or Draw has changed the state since this step: %w")
	}
	_ = st.unkept.look(st.run, &st.unkept.byFrames) // Those are the frames' to change.
}

// afterStep keeps the step that has just run, and then runs the latest steps again.
func (st *Source) afterStep() {
	run := st.run
	outside := st.unkept.look(run, &st.unkept.bySteps)
	latest := new(passedStep)
	if len(st.passed) > st.depth {
		latest = st.passed[0]
		st.passed = slices.Delete(st.passed, 0, 1)
	}
	st.passed = append(st.passed, latest)
	latest.input.Set(run.LastInput())
	latest.hashes.Set(run.Hash())
	run.FailInSystem(run.Mark(&latest.after))
	if len(st.passed) > 1 && !run.Failed() {
		next := 0
		run.Rerun(&st.passed[0].after, listen.SyncTest, func() bool {
			next++
			st.repeat(st.passed[next])
			return st.passed[next] != latest
		})
		_ = st.unkept.look(run, &st.unkept.bySteps) // Systems that came back may have started again.
	}
	// A difference in the state is told first, since it shows what the others lead to.
	if outside != nil && !run.Failed() {
		st.fail(outside, "%w")
	}
	if run.Failed() || run.InMatch() {
		return
	}
	if _, err := run.Save(); err != nil {
		st.fail(err, "the game cannot be saved: %w")
	}
}

// repeat runs a step again, and checks that the same comes of it.
func (st *Source) repeat(step *passedStep) {
	if ok := st.run.Step(&step.input, listen.Repeated); !ok {
		return
	}
	if err := step.compare(st.run); err != nil {
		st.fail(err, "when the step is run again, %w. "+strings.ReplaceAll(st.unkept.suspects(), "%", "%%"))
		return
	}
	// The step may have made new objects, which later steps go on with.
	st.run.FailInSystem(st.run.Mark(&step.after))
}

// compare returns the first way in which the run differs from the step's first result.
func (p *passedStep) compare(run *runner.Runner) error {
	if err := run.Compare(&p.after); err != nil {
		return err
	}
	now := run.Hash()
	for i := range min(len(now.Sums), len(p.hashes.Sums)) {
		if now.Sums[i] != p.hashes.Sums[i] {
			return &state.SystemError{Name: now.Names[i], Err: errors.New("its hash differs, although all that it keeps is the same")}
		}
	}
	return nil
}

// fail ends the run. The format has a %w for the difference.
func (st *Source) fail(difference error, format string) {
	format = "sync test: " + format
	if member, ok := errors.AsType[*state.SystemError](difference); ok {
		st.run.FailInSystem(&state.SystemError{Name: member.Name, Err: fmt.Errorf(format, member.Err)})
	} else {
		st.run.Fail(fmt.Errorf("at tick %d: %w", st.run.Ticks(), fmt.Errorf(format, difference)))
	}
}
