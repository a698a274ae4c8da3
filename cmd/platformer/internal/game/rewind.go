package game

import (
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
)

const longestRewind = 3 * time.Second

// rewind runs the level backwards while its button is held. It is the first of
// its scene to step, so a step that it undoes opens no menu.
type rewind struct {
	level *level
	past  []*engine.Snapshot // one for each step, oldest first
}

func (r *rewind) State(s *engine.State) { s.KeepThroughRestore("past", &r.past) }

func (r *rewind) Step(t *engine.Tick) {
	switch last := len(r.past) - 1; {
	case r.level.won:
		r.forget()
	case t.Input.Action("pause").Pressed(): // A snapshot of this step would hold the menu.
	case t.Input.Action("rewind").Held && last >= 0:
		t.Restore(r.past[last])
		r.past = r.past[:max(last, 1)]
	default:
		if len(r.past) >= t.Steps(longestRewind) {
			r.past[0].Release()
			r.past = slices.Delete(r.past, 0, 1)
		}
		r.past = append(r.past, t.Snapshot())
	}
}

// forget is for the end of the level. A replay's viewer can come back to any
// level, so it would otherwise keep the last snapshots of them all.
func (r *rewind) forget() {
	for _, snapshot := range r.past {
		snapshot.Release()
	}
	r.past = nil
}
