package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/internal/tape"
)

// RefusedJob stands for every job of a match. A number from the run's own count
// would differ between the peers, and so would the state that keeps it.
const RefusedJob = ^gate.JobID(0)

// ErrJobInMatch is the error of a RefusedJob.
var ErrJobInMatch = errors.New("saving, loading and background work are not possible in a step of an online match: save that with Session.Save")

// refuseJob reports whether the step is part of an online match, and then warns.
func (r *Runner) refuseJob() bool {
	if r.sim.InMatch() && r.pass == listen.Played {
		r.config.Warn(ErrJobInMatch)
	}
	return r.sim.InMatch()
}

// Go starts a game's background work, for the hook that is running. The error is
// that of work which had to be done at once.
func (r *Runner) Go(work sim.Work) (gate.JobID, error) {
	if refused := r.refuseJob(); refused {
		return RefusedJob, nil
	}
	if r.sim.Reviving() {
		// The restored state may say that the work has been done, so it must be.
		return 0, work(context.Background())
	}
	job := r.sim.NewWork(&work)
	r.workers.start(job)
	return job.ID, nil
}

// Busy reports whether the game's own work may be writing to its systems.
func (r *Runner) Busy() bool {
	return slices.ContainsFunc(r.workers.list, func(w *worker) bool { return w.Work != nil })
}

// awaitJobs waits for the work that the next step is to see as done. Only a
// replay or a repeated step really has to wait, and that time counts as loading.
func (r *Runner) awaitJobs(ended []gate.JobEnd) {
	clock := r.config.Clock
	for _, end := range ended {
		began := clock.Now()
		if err := r.workers.await(end.Job); err != nil && !end.Failed {
			r.Fail(fmt.Errorf("after tick %d: background work that succeeded when it was recorded has failed: %w", r.sim.Ticks(), err))
		}
		r.AddSlowWork(max(clock.Counter().Duration(began, clock.Now()), 0))
	}
}

// workers are the goroutines of the jobs whose end no step has yet seen.
type workers struct {
	list     []*worker
	progress func() (made, ready uint64) // Config.Progress
}

type worker struct {
	sim.RunningJob
	cancel context.CancelFunc // nil for a save or a load, which is always completed
	done   chan struct{}
	made   uint64 // what the renderer had been given when the work was seen to have returned
	// These two may be read once done is closed.
	data []byte
	err  error
}

func (ws *workers) start(job sim.RunningJob) {
	ctx, cancel := context.WithCancel(context.Background())
	w := startWorker(func() ([]byte, error) {
		defer cancel()
		return nil, (*job.Work)(ctx)
	})
	w.RunningJob, w.cancel, ws.list = job, cancel, append(ws.list, w)
}

// startWorker runs work on a goroutine of its own. The data that it returns is
// recorded along with its end.
func startWorker(work func() ([]byte, error)) *worker {
	w := &worker{done: make(chan struct{})}
	go func() {
		defer close(w.done)
		defer func() {
			if cause := recover(); cause != nil {
				w.err = jobPanic(fmt.Sprintf("%v, in background work:\n\n%s", cause, debug.Stack()))
			}
		}()
		w.data, w.err = work()
	}()
	return w
}

// collect appends the jobs that have ended. If wait is set, it first lets them all end.
func (ws *workers) collect(ended []gate.JobEnd, wait bool) []gate.JobEnd {
	for _, w := range ws.list {
		if wait {
			<-w.done
		}
		if w.returned() && (wait || ws.prepared(w)) && len(ended) < tape.MaxJobEnds {
			end := gate.JobEnd{Job: w.ID, Failed: w.err != nil, Data: w.data}
			if end.Failed {
				end.Error = tape.Clip(w.err.Error())
			}
			ended = append(ended, end)
		}
	}
	return ended
}

// prepared reports whether the renderer is ready to draw what a job has made. Until
// then the job is not over, since the step that sees its end may well start to draw that.
func (ws *workers) prepared(w *worker) bool {
	if w.Work == nil || ws.progress == nil {
		return true
	}
	made, ready := ws.progress()
	w.made = cmp.Or(w.made, made)
	return ready >= w.made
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
	w.passOnPanic()
	return w.err
}

// A jobPanic is a panic in a job's goroutine, with its stack. It is raised again by
// the step that sees the job's end, so that it is recorded, reported and replayed.
type jobPanic string

func (p jobPanic) Error() string { return string(p) }

func (w *worker) passOnPanic() {
	if p, ok := errors.AsType[jobPanic](w.err); ok {
		w.err = nil
		panic(p)
	}
}

func (ws *workers) has(id gate.JobID) bool {
	return slices.ContainsFunc(ws.list, func(w *worker) bool { return w.ID == id })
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
			w.passOnPanic()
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
