package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
)

// A Job stands for work that [Tick.Go] has started, or for a save or a load. It is
// plain data, and may be kept in a system's state. The zero Job is no work, and is
// never done.
//
// In an online match no job starts, since it would end differently for each
// player. It is done at once, with an error, which is also a warning.
type Job struct{ id gate.JobID }

// refusedJob stands for every job of a match. A number from the run's own count
// would differ between the peers, and so would the state that keeps it.
const refusedJob = ^gate.JobID(0)

var errJobInMatch = errors.New("saving, loading and background work are not possible during an online match")

// refuseJob reports whether the step is part of an online match, and then warns.
func (t *Tick) refuseJob() bool {
	l := t.loop
	if !l.sim.InMatch() {
		return false
	}
	if l.inside.Pass == plug.Played && !l.inside.Replaying {
		l.inside.Warn(errJobInMatch)
	}
	return true
}

// Go runs work on another goroutine, such as loading the next level, while the
// game goes on. The step that sees its end is recorded. A replay runs the work
// too, and waits for it at that step, however slow its disk is.
//
// Until the job is done, hooks must not touch what the work writes, and that must
// not be part of any [State]. Move it into the state, or start it as a system, in
// the step that first finds the job done. When a seek or the sync test goes back to before the
// job's end, the work is cancelled and run again, so it must make its result anew
// each time. When the run ends, ctx is cancelled, and the Stop hooks wait for the
// work to return. [Loop.Advance] waits for it before each step, so that a test
// always sees it end in the next.
func (t *Tick) Go(work func(ctx context.Context) error) Job {
	t.mustBeInHook()
	l := t.loop
	if refused := t.refuseJob(); refused {
		return Job{refusedJob}
	}
	if l.sim.Reviving() {
		// The restored state may say that the work has been done, so it must be.
		t.Fail(work(context.Background()))
		return Job{}
	}
	job := l.sim.NewWork((*sim.Work)(&work))
	l.steps.workers.start(job)
	return Job{job.ID}
}

// Done reports whether the work has ended, well or not. It stays true from then on.
func (j Job) Done(t *Tick) bool { return j.id != 0 && !t.loop.sim.JobRunning(j.id) }

// Err returns the error that the work ended with. It is nil while the work goes on,
// and if it went well. Only 1 KiB of the text is recorded, so it wraps nothing, and
// the only error that can be told by errors.Is is [ErrNoSave].
func (j Job) Err(t *Tick) error {
	switch text, failed := t.loop.sim.JobFailure(j.id); {
	case j.id == refusedJob:
		return errJobInMatch
	case !failed:
		return nil
	case text == ErrNoSave.Error():
		return ErrNoSave
	default:
		return errors.New(text)
	}
}

// workers are the goroutines of the jobs whose end no step has yet seen.
type workers struct {
	list []*worker
	// waitEachStep makes collect wait for them, because no real time passes between steps.
	waitEachStep bool
}

type worker struct {
	sim.RunningJob
	cancel context.CancelFunc // nil for a save or a load, which is always completed
	done   chan struct{}
	// These two may be read once done is closed.
	data []byte
	err  error
}

func (ws *workers) start(job sim.RunningJob) {
	ctx, cancel := context.WithCancel(context.Background())
	w := ws.startWithData(job.ID, func() ([]byte, error) {
		defer cancel()
		return nil, (*job.Work)(ctx)
	})
	w.Work, w.cancel = job.Work, cancel
}

// startWithData starts work whose result is recorded along with its end.
func (ws *workers) startWithData(id gate.JobID, work func() ([]byte, error)) *worker {
	w := &worker{RunningJob: sim.RunningJob{ID: id}, done: make(chan struct{})}
	ws.list = append(ws.list, w)
	go func() {
		defer close(w.done)
		w.data, w.err = work()
	}()
	return w
}

// collect appends the jobs that have ended.
func (ws *workers) collect(ended []gate.JobEnd) []gate.JobEnd {
	for _, w := range ws.list {
		if ws.waitEachStep {
			<-w.done
		}
		if w.returned() && len(ended) < tape.MaxJobEnds {
			end := gate.JobEnd{Job: w.ID, Failed: w.err != nil, Data: w.data}
			if end.Failed {
				end.Error = tape.Clip(w.err.Error())
			}
			ended = append(ended, end)
		}
	}
	return ended
}

func (w *worker) returned() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

// await waits for a job's goroutine, if it has one, and returns its error.
func (ws *workers) await(id gate.JobID) error {
	i := slices.IndexFunc(ws.list, func(w *worker) bool { return w.ID == id })
	if i < 0 {
		return nil
	}
	w := ws.list[i]
	<-w.done
	ws.list = slices.Delete(ws.list, i, i+1)
	return w.err
}

// busy reports whether the game's own work may be writing to its systems.
func (ws *workers) busy() bool {
	return slices.ContainsFunc(ws.list, func(w *worker) bool { return w.Work != nil })
}

// stopAllBut cancels the game's own work, except for some jobs, and waits for it.
func (ws *workers) stopAllBut(keep []sim.RunningJob) {
	unwanted := func(w *worker) bool { return w.Work != nil && !slices.Contains(keep, w.RunningJob) }
	for _, w := range ws.list {
		if unwanted(w) {
			w.cancel()
		}
	}
	for _, w := range ws.list {
		if unwanted(w) {
			<-w.done
		}
	}
	ws.list = slices.DeleteFunc(ws.list, unwanted)
}

// restart starts the work of each job that has no goroutine.
func (ws *workers) restart(jobs []sim.RunningJob) {
	for _, job := range jobs {
		if job.Work != nil && !slices.ContainsFunc(ws.list, func(w *worker) bool { return w.RunningJob == job }) {
			ws.start(job)
		}
	}
}

func (ws *workers) close() {
	ws.stopAllBut(nil)
	for _, w := range ws.list {
		<-w.done
	}
}

// restore puts the run back to a snapshot, and its background work too. What work
// writes is in no snapshot, and later steps may have used it up, so a job that was
// running then and has ended since is run again.
func (s *steps) restore(snap *sim.Snapshot) error {
	s.workers.stopAllBut(snap.RunningJobs())
	err := s.sim.Restore(snap)
	s.workers.restart(snap.RunningJobs())
	return err
}

// awaitJobs waits for the work that the next step is to see as done. Only a
// replay or a repeated step really has to wait, and that time counts as loading.
func (s *steps) awaitJobs(ended []gate.JobEnd) {
	for _, end := range ended {
		began := s.inside.Window.Now()
		if err := s.workers.await(end.Job); err != nil && !end.Failed {
			s.outcome.fail(fmt.Errorf("after tick %d: background work that succeeded when it was recorded has failed: %w", s.sim.Ticks(), err))
		}
		s.load.Took += s.caller.meters.since(began)
	}
}
