package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/plug"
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
// not be part of any [State]. A step that is run again, by the sync test or a
// seek, runs its work again. When the run ends, ctx is cancelled, and the Stop
// hooks wait for the work to return. [Loop.Advance] waits for it before each step,
// so that a test always sees it end in the next.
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
	id := l.sim.NewJob()
	l.steps.workers.start(id, work)
	return Job{id}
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
	list   []*worker
	ctx    context.Context
	cancel context.CancelFunc
	// patient makes collect wait for them, because no real time passes between steps.
	patient bool
}

type worker struct {
	id   gate.JobID
	done chan struct{}
	// These two may be read once done is closed.
	data []byte
	err  error
}

func (ws *workers) start(id gate.JobID, work func(context.Context) error) {
	if ws.ctx == nil {
		ws.ctx, ws.cancel = context.WithCancel(context.Background())
	}
	ws.startWithData(id, func() ([]byte, error) { return nil, work(ws.ctx) })
}

// startWithData starts work whose result is recorded along with its end.
func (ws *workers) startWithData(id gate.JobID, work func() ([]byte, error)) *worker {
	_ = ws.await(id) // The step is being repeated, and its first work is replaced.
	w := &worker{id: id, done: make(chan struct{})}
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
		if ws.patient {
			<-w.done
		}
		if w.returned() && len(ended) < tape.MaxJobEnds {
			end := gate.JobEnd{Job: w.id, Failed: w.err != nil, Data: w.data}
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
	i := slices.IndexFunc(ws.list, func(w *worker) bool { return w.id == id })
	if i < 0 {
		return nil
	}
	w := ws.list[i]
	<-w.done
	ws.list = slices.Delete(ws.list, i, i+1)
	return w.err
}

func (ws *workers) close() {
	if ws.cancel != nil {
		ws.cancel()
	}
	for _, w := range ws.list {
		<-w.done
	}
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
