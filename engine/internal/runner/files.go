package runner

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// Files says whose saves these are, and where they are kept.
type Files = savefile.Files

// A FileAction is something that a step can ask to have done with a save's file.
type FileAction uint8

// The actions. engine.Tick explains each.
const (
	WriteSave FileAction = iota
	LoadSave
	CheckSave
	DeleteSave
	ListSaves
)

// A FileRequest is what a step has asked for.
type FileRequest struct {
	Action FileAction
	Name   string
	// The rest is for WriteSave.
	Note     []byte
	LeaveOut int
}

// A fileJob is a request whose end no step has seen.
type fileJob struct {
	FileRequest
	id    gate.JobID
	asked timing.Tick
}

// fileJobs are done one after another, in the order asked.
type fileJobs struct {
	pending []fileJob
	writing []*worker // whose failure has yet to be a warning
	last    *worker
	loading map[gate.JobID]*savefile.Save // what each load reads
}

// RequestFile notes a job on a save's file, for the hook that is running. Only the
// live source goes on to start it. In a replay or a repeated step the file is not
// touched, since the job's end is already part of the input to come.
func (r *Runner) RequestFile(request FileRequest) gate.JobID {
	if refused := r.refuseJob(); refused {
		return RefusedJob
	}
	if r.sim.Reviving() {
		return 0
	}
	job := fileJob{request, r.sim.NewJob(), r.sim.Ticks()}
	r.files.pending = append(r.files.pending, job)
	return job.id
}

// endFileJobs forgets the jobs whose end a step has seen.
func (r *Runner) endFileJobs(ended []gate.JobEnd) {
	for _, end := range ended {
		i := slices.IndexFunc(r.files.pending, func(job fileJob) bool { return job.id == end.Job })
		if i < 0 {
			continue
		}
		job, read := r.files.pending[i], r.files.loading[end.Job]
		_, failed := r.sim.JobFailure(job.id, true)
		if failed && !end.Failed && read != nil {
			// The file is whole, so later saves would not know to keep it.
			r.startInTurn(func() ([]byte, error) { return nil, r.config.Files.KeepUnread(job.Name, *read) }, true)
		}
		r.files.pending = slices.Delete(r.files.pending, i, i+1)
		delete(r.files.loading, job.id)
	}
}

var errAskedInReplay = errors.New("it was asked for in a replay, which writes nothing")

// startFileJobs starts what has been asked for. A save holds the game as it is now.
func (r *Runner) startFileJobs() {
	for _, job := range r.files.pending {
		if !r.workers.has(job.id) {
			w := r.startInTurn(r.workFor(job), job.Action == WriteSave)
			w.ID, r.workers.list = job.id, append(r.workers.list, w)
		}
	}
}

// workFor does the part of a job that needs the game, and returns the rest.
func (r *Runner) workFor(job fileJob) func() ([]byte, error) {
	files := r.config.Files
	if job.asked < r.sim.Ticks() && (job.Action == WriteSave || job.Action == DeleteSave) {
		return func() ([]byte, error) { return nil, explain(errAskedInReplay, "change the save", job.Name) }
	}
	switch job.Action {
	case WriteSave:
		encode := r.sim.BeginSave(sim.SaveOptions{LeaveOut: job.LeaveOut})
		return func() ([]byte, error) { return nil, write(files, job.Name, job.Note, encode) }
	case DeleteSave:
		return func() ([]byte, error) { return nil, explain(files.Delete(job.Name), "delete the save", job.Name) }
	case ListSaves:
		return files.List
	}
	read := new(savefile.Save)
	if r.files.loading == nil {
		r.files.loading = map[gate.JobID]*savefile.Save{}
	}
	r.files.loading[job.id] = read
	return func() (payload []byte, err error) {
		if *read, err = files.Read(job.Name); job.Action == LoadSave {
			payload = read.Payload
		}
		return payload, explain(err, "load the save", job.Name)
	}
}

func write(files Files, name string, note []byte, encode sim.Encoder) error {
	payload, err := encode()
	if err == nil {
		err = files.Write(name, savefile.Save{Time: time.Now(), Note: note, Payload: payload})
	}
	return explain(err, "save", name)
}

func explain(err error, action, name string) error {
	if err == nil || errors.Is(err, savefile.ErrNoSave) {
		return err
	}
	return fmt.Errorf("cannot %s %q: %w", action, name, err)
}

// startInTurn runs work when all the work before it is over, so that a load finds
// what was last saved. It is not cancelled at the end of the run.
func (r *Runner) startInTurn(work func() ([]byte, error), warns bool) *worker {
	before := r.files.last
	w := startWorker(func() ([]byte, error) {
		if before != nil {
			<-before.done
		}
		return work()
	})
	if r.files.last = w; warns {
		r.files.writing = append(r.files.writing, w)
	}
	return w
}

// warnOfFailedSaves is needed since a game may not look at its jobs.
func (r *Runner) warnOfFailedSaves() {
	f := &r.files
	if r.ended && f.last != nil {
		<-f.last.done
	}
	for len(f.writing) > 0 && f.writing[0].returned() {
		f.writing[0].passOnPanic()
		if err := f.writing[0].err; err != nil {
			r.config.Warn(err)
		}
		f.writing = slices.Delete(f.writing, 0, 1)
	}
}
