package runner

import (
	"errors"
	"io"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/report"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/timing"
)

// A recording writes each final step's input, and perhaps its hashes.
type recording struct {
	spool.Outcome
	tape      *tape.Writer
	inputOnly bool
	// pendingFile is the file of a recording that is still held in memory.
	pendingFile io.Writer
	// end describes the last step, if whole is set: its hashes followed its input.
	end   tape.End
	whole bool
	steps timing.Tick // counts tick 0 too
}

// recordings are the run's own, and the input that is kept for a crash report.
// Either may be unused, and then has no tape.
type recordings [2]recording

const ownRecording, keptInput = 0, 1

func (rec *recording) open() bool { return rec.tape != nil && rec.Err == nil }

// ExpectSeeks holds the recordings in memory until HandOver or Close, so that they can go
// back with the run. Call it before the first step.
func (r *Runner) ExpectSeeks() { r.maySeek = true }

// Record writes every final step to w. Call it before the first step.
func (r *Runner) Record(w io.Writer, h tape.Header) {
	rec := &r.recordings[ownRecording]
	rec.Outcome = spool.Outcome{Name: "recording", Warn: r.config.Warn}
	_, rec.inputOnly = w.(tape.InputOnly)
	rec.tape, rec.pendingFile = tape.NewWriter(h), w
}

// KeepInput keeps the input of every final step in memory. Call it before the first step.
func (r *Runner) KeepInput(h tape.Header) {
	r.recordings[keptInput] = recording{tape: tape.NewWriter(h), inputOnly: true}
}

var errTooMuchInput = errors.New("the input has passed 64 MiB")

// WriteKeptInput writes the input so far as a recording.
func (r *Runner) WriteKeptInput(w io.Writer) error {
	fork := r.recordings[keptInput].tape.Fork()
	fork.Release(w)
	return fork.Close(nil)
}

// LastKept returns the last tick whose input was kept. That is short of the present if
// there was too much to keep.
func (r *Runner) LastKept() timing.Tick { return max(r.recordings[keptInput].steps, 1) - 1 }

// Commit makes a step final, which records its input. Steps are committed in order.
func (r *Runner) Commit(in *gate.Input) {
	for i := range r.recordings {
		if rec := &r.recordings[i]; rec.open() {
			rec.steps, rec.whole = rec.steps+1, false
			rec.Check(rec.tape.Step(in))
		}
	}
	if !r.maySeek {
		// The first step comes before the game begins, so no frame waits for this. From
		// then on the file opens, however soon the process dies.
		r.releaseRecording()
	}
	if kept := &r.recordings[keptInput]; kept.open() && kept.tape.HeldBytes() > report.MaxInput {
		kept.Err = errTooMuchInput
	}
}

func (r *Runner) recordsHashes() bool {
	rec := &r.recordings[ownRecording]
	return rec.open() && !rec.inputOnly
}

// CommitHashes records what came of the step that was last committed. A step that
// has failed has none.
func (r *Runner) CommitHashes(h sim.Hashes) {
	if rec := &r.recordings[ownRecording]; r.recordsHashes() {
		rec.end, rec.whole = tape.End{Ticks: rec.steps - 1, Hash: h.Total()}, true
		rec.Check(rec.tape.Hashes(h))
	}
}

// fork returns a copy of recordings that are held in memory.
func (recs recordings) fork() recordings {
	for i := range recs {
		if recs[i].tape != nil {
			recs[i].tape = recs[i].tape.Fork()
		}
	}
	return recs
}

// HandOver is called when a replay gives way to the player, so the run will never
// seek again. A run that has ended with its recording goes on.
func (r *Runner) HandOver() {
	r.Resume()
	r.releaseRecording()
}

func (r *Runner) releaseRecording() {
	if rec := &r.recordings[ownRecording]; rec.pendingFile != nil {
		rec.tape.Release(rec.pendingFile)
		rec.pendingFile = nil
	}
	r.maySeek = false
}

func (r *Runner) closeRecording() {
	rec := &r.recordings[ownRecording]
	if rec.steps == 0 { // There is no recording, or nothing to be in it.
		return
	}
	r.releaseRecording()
	// A recording that ends inside a step has no end mark, and replays the fault.
	var end *tape.End
	if rec.whole && rec.Err == nil {
		end = &rec.end
	}
	rec.Note(rec.tape.Close(end))
	r.Fail(rec.Err)
}
