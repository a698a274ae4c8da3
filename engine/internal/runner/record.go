package runner

import (
	"io"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/timing"
)

// A recording writes each final step's input and hashes.
type recording struct {
	spool.Outcome
	tape *tape.Writer
	// end describes the last step, if whole is set: its hashes followed its input.
	end   tape.End
	whole bool
	steps timing.Tick // counts tick 0 too
}

// Record writes every final step to w. Call it before the first step.
func (r *Runner) Record(w io.Writer, h tape.Header) {
	outcome := spool.Outcome{Name: "recording", Warn: r.config.Warn}
	r.recordings = append(r.recordings, &recording{Outcome: outcome, tape: tape.NewWriter(w, h)})
}

// Recorded reports whether the run is being recorded.
func (r *Runner) Recorded() bool { return len(r.recordings) > 0 }

func (r *Runner) recordsHashes() bool { return r.Recorded() }

// Commit makes a step final, which records its input. Steps are committed in order.
func (r *Runner) Commit(in *gate.Input) {
	for _, rec := range r.recordings {
		if rec.Err == nil {
			rec.steps, rec.whole = rec.steps+1, false
			rec.Check(rec.tape.Step(in))
		}
	}
}

// CommitHashes records what came of the step that was last committed. A step that
// has failed has none.
func (r *Runner) CommitHashes(h sim.Hashes) {
	for _, rec := range r.recordings {
		if rec.Err == nil {
			rec.end, rec.whole = tape.End{Ticks: rec.steps - 1, Hash: h.Total()}, true
			rec.Check(rec.tape.Hashes(h))
		}
	}
}

func (r *Runner) closeRecordings() {
	for _, rec := range r.recordings {
		// A recording that ends inside a step has no end mark, and replays the fault.
		var end *tape.End
		if rec.whole && rec.Err == nil {
			end = &rec.end
		}
		rec.Note(rec.tape.Close(end))
		r.Fail(rec.Err)
	}
}
