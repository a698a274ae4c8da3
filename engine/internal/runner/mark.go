package runner

import (
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// A Mark is a place between two steps that the run can go back to. The zero Mark
// is empty, and marking into one again reuses its memory.
type Mark struct {
	snapshot   sim.Snapshot
	files      []fileJob
	recordings *recordings // as they were; nil unless MarkForSeek has set it
	kept       any         // the state of the listener that is a Keeper
}

// Ticks returns the run's tick count at the mark.
func (m *Mark) Ticks() timing.Tick { return m.snapshot.Ticks() }

// Size returns about how many bytes the mark keeps in use.
func (m *Mark) Size() int { return m.snapshot.Size() }

// Mark fills in the present place. An error names the system whose state cannot
// be copied, and does not end the run.
func (r *Runner) Mark(m *Mark) error {
	m.files = append(m.files[:0], r.files.pending...)
	if r.keeper != nil {
		m.kept = r.keeper.Mark(m.kept)
	}
	return r.sim.Capture(&m.snapshot)
}

// MarkForSeek is Mark for a place that a seek may come back to, long afterwards. It also
// remembers how far the recordings have got.
func (r *Runner) MarkForSeek(m *Mark) error {
	if r.maySeek {
		m.recordings = new(r.recordings.fork())
	}
	return r.Mark(m)
}

// Compare returns the first way in which the game differs from a mark, or nil.
func (r *Runner) Compare(m *Mark) error { return r.sim.Compare(&m.snapshot) }

// Rerun goes back to a mark, and from there calls step until that reports false or the
// run fails. It is the only way back: seeking, the sync test and rollback all use it. With
// no mark it starts from the present, and with no step the run stays at the mark.
// It reports whether the run has not failed.
func (r *Runner) Rerun(from *Mark, why listen.Reason, step func() (more bool)) bool {
	jump := listen.Jump{Why: why}
	if from != nil {
		r.restore(from, why)
		jump.Restored, jump.Mark = true, from.kept
	}
	r.tellJumped(jump)
	for step != nil && !r.Failed() && step() {
		continue
	}
	return !r.Failed()
}

// restore puts the game back to a mark, and its background work too. What work
// writes is in no snapshot, and later steps may have used it up, so a job that was
// running then and has ended since is run again.
func (r *Runner) restore(to *Mark, why listen.Reason) {
	r.pass, r.hashed = listen.Repeated, false
	r.moves++
	if why == listen.Seek {
		r.pass = listen.Skipped
		r.sim.Abandon()
		if to.recordings != nil {
			r.recordings = to.recordings.fork()
		}
	}
	jobs := to.snapshot.RunningJobs()
	r.workers.stopAllBut(jobs)
	r.FailInSystem(r.sim.Restore(&to.snapshot))
	r.workers.restart(jobs)
	r.files.pending = append(r.files.pending[:0], to.files...)
}

// HashInPart starts to hash a predicted step, and leaves out what FinishHash can
// add later. A step that is run many times is then hashed only once.
func (r *Runner) HashInPart(h *sim.Hashes) { r.sim.HashInPart(h) }

// FinishHash completes the work of HashInPart, from a mark of the same moment.
func (r *Runner) FinishHash(h *sim.Hashes, m *Mark) { r.sim.FinishHash(h, &m.snapshot) }
