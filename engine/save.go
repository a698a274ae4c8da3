package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/sim"
)

// ErrNoSave is the [Job.Err] of a load or a check, when there is no such save.
var ErrNoSave = errors.New("there is no save of that name")

// Save saves the game as it will be when this step ends: all that a [Snapshot]
// holds, and what [State.KeepThroughRestore] lists. The file is name + ".save", in
// [Config.SaveFolder], so the name can have no folder in it. It is written from
// another goroutine, and takes the place of the old one only once it is whole. The
// run does not end until it is written.
//
// The job tells how it went, and a failure is also a warning. A replay writes
// nothing, and sees the outcome that was recorded.
func (t *Tick) Save(name string) Job {
	return t.newFileJob(writeSave, name)
}

// Load reads a save from another goroutine, while the game goes on. The first step
// after that runs in the saved game: every scene is stopped, and the saved ones
// take their place. If the save is missing, damaged or another game's, or does not
// fit this one, nothing changes and the job has an error. The save's content is
// recorded, so a replay does not need the file.
//
// A save holds the systems' state, and not the systems. So Load calls newSystems
// with the names of those that were saved, in order: those of every scene, a title
// screen beneath the game too, but not the global ones that are running. It must
// return a new system for each, and may return more: the first of each name goes to
// the first that was saved, and any left over are not used. Each is started, and
// then given its state. What those Start hooks ask for is ignored, except that a
// system that they add can be used as well.
func (t *Tick) Load(name string, newSystems func(t *Tick, names []string) []System) Job {
	if newSystems == nil {
		t.Fail(errors.New("Tick.Load needs a function that makes the systems"))
		return Job{}
	}
	job := t.newFileJob(loadSave, name)
	if job.id == 0 || job.id == refusedJob {
		return job
	}
	l := t.loop
	l.sim.RequestLoad(sim.Load{
		Job: job.id, What: fmt.Sprintf("cannot load the save %q", name),
		Make: func(names []string) []*sim.Member {
			members, err := l.caller.newMembers(newSystems(t, names))
			t.Fail(err)
			return members
		},
		LeftBehind: func(system, field string) {
			l.caller.warnOnce(system, "its field "+field+" points at state that a load has replaced: list the field in a State hook")
		},
	})
	return job
}

// CheckSave reads a save as Load does, and loads nothing. The job ends with no
// error if the file is whole and this game's: for a menu that offers to continue.
func (t *Tick) CheckSave(name string) Job { return t.newFileJob(checkSave, name) }

// Types names the types that interfaces in the state may hold, by a value of each,
// as in s.Types(&bat{}, &slime{}). Only saves need it, since a load has to make
// such values. The basic types, and those of the state's own fields, are known.
func (s *State) Types(values ...any) {
	for _, v := range values {
		if v == nil {
			s.caller.blame(errors.New("State.Types was given nil, which has no type"))
			return
		}
		s.member.Types = append(s.member.Types, reflect.TypeOf(v))
	}
}

// newFileJob asks for something to be done with a save's file. In a replay or a
// repeated step the file is not touched: the job's end is already part of the input
// to come.
func (t *Tick) newFileJob(action saveAction, name string) Job {
	t.mustBeInHook()
	l := t.loop
	if refused := t.refuseJob(); refused {
		return Job{refusedJob}
	}
	if l.sim.Reviving() {
		return Job{}
	}
	id := l.sim.NewJob()
	if s := &l.steps.saves; !l.inside.Replaying && l.inside.Pass == plug.Played {
		s.requested = append(s.requested, saveRequest{id, action, name})
	}
	return Job{id}
}

// saves does the reading and writing of saves, in the order asked.
type saves struct {
	config    *Config
	requested []saveRequest // by the step in progress
	writing   []*worker     // whose failure has yet to be a warning
	last      *worker
}

type saveRequest struct {
	id     gate.JobID
	action saveAction
	name   string
}

type saveAction uint8

const (
	writeSave saveAction = iota
	loadSave
	checkSave
)

func (s *saves) game() savefile.Game {
	return savefile.Game{Name: s.config.Name, StepRate: s.config.StepRate}
}

func (s *saves) path(name string) (string, error) {
	isFileName := func(name string) bool { return filepath.IsLocal(name) && filepath.Base(name) == name }
	if !isFileName(name) {
		return "", errors.New("its name must be one that a file can have, with no folder")
	}
	if folder := s.config.SaveFolder; folder != "" {
		return filepath.Join(folder, name+".save"), nil
	}
	if !isFileName(s.config.Name) {
		return "", fmt.Errorf("the game's name, %q, cannot name a folder: set Config.Name or Config.SaveFolder", s.config.Name)
	}
	home, err := os.UserConfigDir()
	return filepath.Join(home, s.config.Name, name+".save"), err
}

// start runs work when all the work before it is over, so that a load finds what
// was last saved. It is not cancelled at the end of the run.
func (s *saves) start(ws *workers, id gate.JobID, work func() ([]byte, error)) {
	before := s.last
	s.last = ws.startWithData(id, func() ([]byte, error) {
		if before != nil {
			<-before.done
		}
		return work()
	})
}

func (s *saves) read(ws *workers, r saveRequest) {
	game := s.game()
	path, err := s.path(r.name)
	s.start(ws, r.id, func() (payload []byte, _ error) {
		if err == nil {
			payload, err = savefile.Read(game, path)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, ErrNoSave
		case err != nil:
			return nil, fmt.Errorf("cannot load the save %q: %w", r.name, err)
		case r.action == loadSave:
			return payload, nil
		}
		return nil, nil
	})
}

// write starts to write a payload, or to fail for the reason that there is none.
func (s *saves) write(ws *workers, r saveRequest, payload []byte, unfit error) {
	game := s.game()
	path, err := s.path(r.name)
	s.start(ws, r.id, func() ([]byte, error) {
		if err = errors.Join(unfit, err); err == nil {
			err = savefile.Write(game, path, payload)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot save %q: %w", r.name, err)
		}
		return nil, nil
	})
	s.writing = append(s.writing, s.last)
}

// afterStep starts what the step has asked for. A save holds the game as it is now.
func (s *saves) afterStep(game *sim.Sim, ws *workers, failed bool) {
	s.warn()
	if failed {
		return
	}
	for _, r := range s.requested {
		if r.action == writeSave {
			payload, unfit := game.Save(savefile.MaxPayload)
			s.write(ws, r, payload, unfit)
		} else {
			s.read(ws, r)
		}
	}
	s.requested = s.requested[:0]
}

// warn tells of the saves that have failed, since a game may not look at its jobs.
func (s *saves) warn() {
	for len(s.writing) > 0 && s.writing[0].returned() {
		if err := s.writing[0].err; err != nil {
			s.config.Warn(err)
		}
		s.writing = slices.Delete(s.writing, 0, 1)
	}
}
