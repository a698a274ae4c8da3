package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

// maxSyncTest bounds Config.SyncTest. The test keeps a snapshot for each tick.
const maxSyncTest = 600

// A syncTest rolls the game back after every step, runs the steps again, and
// compares the results. A nil one does nothing.
type syncTest struct {
	steps  *steps
	depth  int
	passed []*passedStep // the latest steps, oldest first

	unkept unkeptFields
}

// A passedStep is a step's input, and what came of it.
type passedStep struct {
	input    gate.Input
	snapshot sim.Snapshot
	hashes   sim.Hashes
}

// restart forgets the past, after the run has moved by other means than a step.
func (st *syncTest) restart() {
	if st != nil {
		st.passed, st.unkept.sums = nil, nil
	}
}

// beforeStep checks that nothing has changed the state since the last step.
func (st *syncTest) beforeStep() {
	if st == nil || len(st.passed) == 0 {
		return
	}
	s := st.steps.sim
	if err := s.Compare(&st.passed[len(st.passed)-1].snapshot); err != nil {
		st.fail(err, s.Ticks(), "Update or Draw has changed the state since this step: %w")
	}
	st.unkept.look(st.steps, &st.unkept.byFrames)
}

// afterStep keeps the step that has just run, and then runs the latest steps again.
func (st *syncTest) afterStep(in *gate.Input) {
	if st == nil {
		return
	}
	s := st.steps.sim
	if m, path := st.unkept.look(st.steps, &st.unkept.bySteps); m != nil {
		st.fail(&sim.MemberError{Name: m.Name, Err: errors.New(path)}, s.Ticks(), "the step changed the field %w, and the system has no State hook")
		return
	}
	latest := new(passedStep)
	if len(st.passed) > st.depth {
		latest = st.passed[0]
		st.passed = slices.Delete(st.passed, 0, 1)
	}
	st.passed = append(st.passed, latest)
	latest.input.Set(in)
	latest.hashes.Set(s.Hash())
	st.steps.outcome.fail(asSystemError(s, s.Capture(&latest.snapshot)))
	if len(st.passed) > 1 && !st.steps.outcome.failed() {
		st.repeat()
		st.unkept.look(st.steps, &st.unkept.bySteps)
	}
}

func (st *syncTest) repeat() {
	s, outcome := st.steps.sim, st.steps.outcome
	st.steps.inside.Pass = plug.Repeated
	outcome.fail(st.steps.restore(&st.passed[0].snapshot))
	for _, step := range st.passed[1:] {
		if outcome.failed() {
			return
		}
		if ok := st.steps.Run(&step.input, plug.Repeated); !ok {
			return
		}
		if err := step.compare(s); err != nil {
			st.fail(err, s.Ticks(), "when the step is run again, %w. "+strings.ReplaceAll(st.unkept.suspects(), "%", "%%"))
			return
		}
		// The step may have made new objects, which later steps go on with.
		outcome.fail(asSystemError(s, s.Capture(&step.snapshot)))
	}
}

// compare returns the first way in which the run differs from the step's first result.
func (p *passedStep) compare(s *sim.Sim) error {
	if err := s.Compare(&p.snapshot); err != nil {
		return err
	}
	now := s.Hash()
	for i := range min(len(now.Sums), len(p.hashes.Sums)) {
		if now.Sums[i] != p.hashes.Sums[i] {
			return &sim.MemberError{Name: now.Names[i], Err: errors.New("its hash differs, although all that it keeps is the same")}
		}
	}
	return nil
}

// fail ends the run. The format has a %w for the difference.
func (st *syncTest) fail(difference error, tick timing.Tick, format string) {
	format = "sync test: " + format
	if member, ok := errors.AsType[*sim.MemberError](difference); ok {
		st.steps.outcome.fail(&SystemError{member.Name, tick, fmt.Errorf(format, member.Err)})
	} else {
		st.steps.outcome.fail(fmt.Errorf("at tick %d: %w", tick, fmt.Errorf(format, difference)))
	}
}

// unkeptFields watches the fields of systems that are in no State. It is no fault
// for one to change, but once steps differ, those that have changed are the suspects.
type unkeptFields struct {
	sums              map[unkeptField]uint64 // as of the last look
	bySteps, byFrames []string               // the fields that each has changed

	members []*sim.Member
	systems []any
	roots   []state.Root
	fields  []state.Leftover
}

type unkeptField struct {
	member *sim.Member
	path   string
}

// look adds the fields that have changed since the last look to a list. It returns
// the first of them that belongs to a system which steps and has no State hook.
func (u *unkeptFields) look(run *steps, changed *[]string) (hidden *sim.Member, path string) {
	if run.workers.busy() {
		u.sums = nil // Another goroutine may be writing to any of the fields.
		return nil, ""
	}
	s := run.sim
	u.members, u.systems, u.roots = u.members[:0], u.systems[:0], u.roots[:0]
	for m := range s.All {
		u.members, u.systems, u.roots = append(u.members, m), append(u.systems, m.System), append(u.roots, m.Roots...)
	}
	u.fields = s.Walker().Leftovers(u.fields[:0], u.systems, u.roots)
	before := u.sums
	u.sums = make(map[unkeptField]uint64, len(u.fields))
	for _, field := range u.fields {
		m := u.members[field.System]
		key := unkeptField{m, field.Path}
		u.sums[key] = field.Sum
		if sum, seen := before[key]; !seen || sum == field.Sum {
			continue
		}
		if name := m.Name + "." + field.Path; !slices.Contains(*changed, name) {
			*changed = append(*changed, name)
		}
		if hidden == nil && !field.Tagged && m.HidesState {
			hidden, path = m, field.Path
		}
	}
	return hidden, path
}

// suspects says where to look for the cause of a difference.
func (u *unkeptFields) suspects() string {
	const others = "the order of a map, the clock, another random source, or state outside any system"
	var causes []string
	if len(u.bySteps) > 0 {
		causes = append(causes, "state that steps change and no State hook keeps ("+some(u.bySteps)+")")
	}
	if len(u.byFrames) > 0 {
		causes = append(causes, "what Update or Draw writes ("+some(u.byFrames)+")")
	}
	if len(causes) == 0 {
		return "Look for " + others
	}
	return "Look at " + strings.Join(causes, " and at ") + ", and then for " + others
}

// some lists the first few names.
func some(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
