package synctest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/state"
)

// unkeptFields watches the fields of systems that are in no State. Steps may change
// only those that are tagged, but once steps differ, all that have changed are suspects.
type unkeptFields struct {
	watch             state.Watch
	bySteps, byFrames []string // the fields that each has changed
}

// look adds the fields that have changed since the last look to a list. It returns an
// error for the first that no tag leaves out, as if a step had changed it.
func (u *unkeptFields) look(run *runner.Runner, changed *[]string) (untagged error) {
	if run.Busy() {
		u.watch = state.Watch{} // Another goroutine may be writing to any of the fields.
		return nil
	}
	holders := run.Holders()
	for _, field := range run.Walker().Changed(&u.watch, holders) {
		owner := "Config.Names"
		if field.Holder < len(holders) {
			owner = holders[field.Holder].Name
		}
		if name := owner + "." + field.Path; !slices.Contains(*changed, name) {
			*changed = append(*changed, name)
		}
		// A restore or a load runs Start hooks, which fill in fields of all kinds.
		if untagged == nil && !field.Tagged && !run.Jumped() {
			untagged = &state.SystemError{Name: owner, Err: fmt.Errorf(
				`the step changed the field %s, which is not state: list it in a State hook, or tag it state:"-" if no step depends on it`, field.Path)}
		}
	}
	return untagged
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
