package engine

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
)

// ErrNoSave is the [Job.Err] of a load or a check, when there is no such save.
var ErrNoSave = runner.ErrNoSave

// Save saves the game as it will be when this step ends: all that a [Snapshot]
// holds, and what [State.KeepThroughRestore] lists. The file is name + ".save", in
// [Config.SaveFolder], so the name can have no folder in it. It is written from
// another goroutine, and takes the place of the old one only once it is whole. The
// run does not end until it is written.
//
// The job tells how it went, and a failure is also a warning. A replay writes
// nothing, and sees the outcome that was recorded.
func (t *Tick) Save(name string) Job {
	return t.newFileJob(runner.WriteSave, name)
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
	job := t.newFileJob(runner.LoadSave, name)
	if job.id == 0 || job.id == runner.RefusedJob {
		return job
	}
	l := t.loop
	l.run.RequestLoad(sim.Load{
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
func (t *Tick) CheckSave(name string) Job { return t.newFileJob(runner.CheckSave, name) }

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

func (t *Tick) newFileJob(action runner.FileAction, name string) Job {
	t.mustBeInHook()
	return Job{t.loop.run.RequestFile(action, name)}
}
