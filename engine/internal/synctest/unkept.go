package synctest

import (
	"slices"
	"strings"

	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/state"
)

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
func (u *unkeptFields) look(run *runner.Runner, changed *[]string) (hidden *sim.Member, path string) {
	if run.Busy() {
		u.sums = nil // Another goroutine may be writing to any of the fields.
		return nil, ""
	}
	u.members, u.systems, u.roots = u.members[:0], u.systems[:0], u.roots[:0]
	for m := range run.All {
		u.members, u.systems, u.roots = append(u.members, m), append(u.systems, m.System), append(u.roots, m.Roots...)
	}
	u.fields = run.Walker().Leftovers(u.fields[:0], u.systems, u.roots)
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
