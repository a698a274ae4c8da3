package engine

import (
	"context"
	"errors"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/state"
)

// A Job stands for work that [Tick.Go] has started, or for a save or a load. It is
// plain data, and may be kept in a system's state. The zero Job is no work, and is
// never done.
//
// In an online match no job starts, since it would end differently for each
// player. It is done at once, with an error, which is also a warning.
type Job struct {
	id gate.JobID
	// The run that made a save counted its own jobs, so a loaded job's number may be in use here.
	thisRun state.ThisRun
}

func newJob(id gate.JobID) Job { return Job{id, id != 0} }

// Go runs work on another goroutine, such as loading the next level, while the
// game goes on. The step that sees its end is recorded. A replay runs the work
// too, and waits for it at that step, however slow its disk is. The job is not
// done until the textures and meshes that the work has made are on the GPU. They are
// copied in the frames' spare time.
//
// Until the job is done, hooks must not touch what the work writes, and that must
// not be part of any [State]. Move it into the state, or start it as a system, in
// the step that first finds the job done. When a seek or the sync test goes back to before the
// job's end, the work is cancelled and run again, so it must make its result anew
// each time. So it is when a [Tick.Restore] brings back state that was waiting for the
// job. When the run ends, ctx is cancelled, and the Stop hooks wait for the
// work to return. [Loop.Advance] waits for it before each step, so that a test
// always sees it end in the next.
func (t *Tick) Go(work func(ctx context.Context) error) Job {
	t.mustBeInHook()
	id, err := t.loop.run.Go(work)
	t.Fail(err)
	return newJob(id)
}

// Done reports whether the work has ended, well or not. It stays true from then on.
func (j Job) Done(t *Tick) bool {
	return j.id != 0 && (!bool(j.thisRun) || !t.loop.run.JobRunning(j.id))
}

// Err returns the error that the work ended with. It is nil while the work goes on,
// and if it went well. Only 1 KiB of the text is recorded, so it wraps nothing, and
// the only error that can be told by errors.Is is [ErrNoSave].
func (j Job) Err(t *Tick) error {
	switch text, failed := t.loop.run.JobFailure(j.id, bool(j.thisRun)); {
	case j.id == runner.RefusedJob:
		return runner.ErrJobInMatch
	case !failed:
		return nil
	case text == ErrNoSave.Error():
		return ErrNoSave
	default:
		return errors.New(text)
	}
}
