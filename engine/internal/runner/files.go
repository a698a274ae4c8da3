package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/timing"
)

// ErrNoSave is the error of a load or a check, when there is no such save.
var ErrNoSave = errors.New("there is no save of that name")

// Files says whose saves these are, and where they are kept.
type Files struct {
	Game savefile.Game
	// Folder is empty for the game's own among the user's settings.
	Folder string
}

// Dir returns the folder of the game's files. It may not exist yet.
func (f Files) Dir() (string, error) {
	if f.Folder != "" {
		return f.Folder, nil
	}
	if !isFileName(f.Game.Name) {
		return "", fmt.Errorf("the game's name, %q, cannot name a folder: set Config.Name or Config.SaveFolder", f.Game.Name)
	}
	home, err := os.UserConfigDir()
	return filepath.Join(home, f.Game.Name), err
}

func (f Files) path(name string) (string, error) {
	if !isFileName(name) {
		return "", errors.New("its name must be one that a file can have, with no folder")
	}
	dir, err := f.Dir()
	return filepath.Join(dir, name+".save"), err
}

func isFileName(name string) bool { return filepath.IsLocal(name) && filepath.Base(name) == name }

// A FileAction is something that a step can ask to have done with a save's file.
type FileAction uint8

// The actions. engine.Tick explains each.
const (
	WriteSave FileAction = iota
	LoadSave
	CheckSave
)

// A fileJob is an action that a step has asked for, and whose end no step has seen.
type fileJob struct {
	id     gate.JobID
	action FileAction
	name   string
	asked  timing.Tick
}

// fileJobs are done one after another, in the order asked.
type fileJobs struct {
	pending []fileJob
	writing []*worker // whose failure has yet to be a warning
	last    *worker
}

// RequestFile notes a job on a save's file, for the hook that is running. Only the
// live source goes on to start it. In a replay or a repeated step the file is not
// touched, since the job's end is already part of the input to come.
func (r *Runner) RequestFile(action FileAction, name string) gate.JobID {
	if refused := r.refuseJob(); refused {
		return RefusedJob
	}
	if r.sim.Reviving() {
		return 0
	}
	job := fileJob{r.sim.NewJob(), action, name, r.sim.Ticks()}
	r.files.pending = append(r.files.pending, job)
	return job.id
}

// endFileJobs forgets the jobs whose end a step has seen. It reports whether one
// of them has loaded a save.
func (r *Runner) endFileJobs(ended []gate.JobEnd) (loaded bool) {
	for _, end := range ended {
		if i := slices.IndexFunc(r.files.pending, func(job fileJob) bool { return job.id == end.Job }); i >= 0 {
			_, failed := r.sim.JobFailure(end.Job)
			loaded = loaded || r.files.pending[i].action == LoadSave && !failed
			r.files.pending = slices.Delete(r.files.pending, i, i+1)
		}
	}
	return loaded
}

var errSaveInReplay = errors.New("it was asked for in a replay, which writes nothing")

// startFileJobs starts what has been asked for. A save holds the game as it is now.
func (r *Runner) startFileJobs() {
	for _, job := range r.files.pending {
		switch {
		case r.workers.has(job.id):
		case job.action != WriteSave:
			r.readSave(job)
		case job.asked != r.sim.Ticks():
			r.writeSave(job, nil, errSaveInReplay)
		default:
			payload, unfit := r.sim.Save(savefile.MaxPayload)
			r.writeSave(job, payload, unfit)
		}
	}
}

// startInTurn runs work when all the work before it is over, so that a load finds
// what was last saved. It is not cancelled at the end of the run.
func (r *Runner) startInTurn(id gate.JobID, work func() ([]byte, error)) {
	before := r.files.last
	r.files.last = r.workers.startWithData(id, func() ([]byte, error) {
		if before != nil {
			<-before.done
		}
		return work()
	})
}

func (r *Runner) readSave(job fileJob) {
	files := r.config.Files
	path, err := files.path(job.name)
	r.startInTurn(job.id, func() (payload []byte, _ error) {
		if err == nil {
			payload, err = savefile.Read(files.Game, path)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, ErrNoSave
		case err != nil:
			return nil, fmt.Errorf("cannot load the save %q: %w", job.name, err)
		case job.action == LoadSave:
			return payload, nil
		}
		return nil, nil
	})
}

// writeSave starts to write a payload, or to fail for the reason that there is none.
func (r *Runner) writeSave(job fileJob, payload []byte, unfit error) {
	files := r.config.Files
	path, err := files.path(job.name)
	r.startInTurn(job.id, func() ([]byte, error) {
		if err = errors.Join(unfit, err); err == nil {
			err = savefile.Write(files.Game, path, payload)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot save %q: %w", job.name, err)
		}
		return nil, nil
	})
	r.files.writing = append(r.files.writing, r.files.last)
}

// warnOfFailedSaves is needed since a game may not look at its jobs.
func (r *Runner) warnOfFailedSaves() {
	f := &r.files
	for len(f.writing) > 0 && f.writing[0].returned() {
		if err := f.writing[0].err; err != nil {
			r.config.Warn(err)
		}
		f.writing = slices.Delete(f.writing, 0, 1)
	}
}
