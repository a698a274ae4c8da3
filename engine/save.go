package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/sim"
)

// ErrNoSave is the [Job.Err] of a load or a check, when there is no such save.
var ErrNoSave = savefile.ErrNoSave

// SaveChanges is the history of a game's saves. Each element is one new version, so the
// game's version is the length. An element maps what the version before it had to what
// that is now, and to "" what has been dropped:
//
//	{"player.gold": "coins"}       a field, or a name given to Keep, by its type or system
//	{"player.gold": "purse.coins"} a field that has moved into another
//	{"player.purse.coins": "gold"} and out again
//	{"bat": "vampire"}             a type, a system, or one of Config.Names
//	{"enemy.Idle": "Resting"}      a type whose name two packages have
//	{"player.cache": ""}           dropped; a field that held a dropped type or system is nil
//	{}                             nothing, but State.AfterLoad can tell the version
//
// New fields, a new order, a move to another package and a move into or out of an embedded
// struct need no entry. A load that needs one fails, and says what to write.
type SaveChanges []map[string]string

// Save saves the game as it will be when this step ends: all that a [Snapshot]
// holds, and what [State.KeepThroughRestore] lists. That takes the step about as long as
// a snapshot, and another goroutine does the rest. The run does not end until it has.
//
// The file is name + ".save", in [Config.SaveFolder], so the name can have no folder
// in it. The save that it replaces becomes the [Previous] one. If that cannot be read, or
// has failed to load, it is kept for good in the folder "unread".
//
// Snapshots in the state are saved with it. A list of more than 8 is taken for a rewind's
// history, and each of those comes back as the moment of the save.
//
// The job tells how it went, and a failure is also a warning. A save fails if its content is
// over 16 MiB, or would take over 256 MiB of memory. A replay writes nothing, and sees the
// outcome that was recorded.
func (t *Tick) Save(name string) Job { return t.SaveWith(name, SaveOptions{}) }

// SaveOptions are for [Tick.SaveWith].
type SaveOptions struct {
	// Note is up to 64 KiB of the game's own, such as a title and a thumbnail, which
	// [Tick.Slots] gives back.
	Note []byte
	// LeaveOut is how many scenes at the top are not saved: 1 for a menu that stays open.
	LeaveOut int
}

// SaveWith is Save with options.
func (t *Tick) SaveWith(name string, o SaveOptions) Job {
	return t.newFileJob(runner.FileRequest{Action: runner.WriteSave, Name: name, Note: slices.Clone(o.Note), LeaveOut: o.LeaveOut})
}

// Previous returns the name under which to load or check the save that the latest of
// a name replaced: for a game to fall back on, when a load fails.
func Previous(name string) string { return savefile.Previous(name) }

// Load reads a save from another goroutine, while the game goes on. The first step
// after that runs in the saved game: every scene is stopped, and the saved ones
// take their place. If the save is missing, damaged or another game's, or does not
// fit this one, nothing changes and the job has an error. The save's content is
// recorded, so a replay does not need the file.
//
// A save holds the systems' state, and not the systems. So Load calls newSystems
// with the names of those that were saved, in order: those of every scene, a title
// screen beneath the game too, but not the global ones that are running. It must
// return a new system for each, and may return more: the first of each name and type goes
// to the first that was saved, and any left over are not used. The names end with those of
// systems that only a saved snapshot has. Each is started, on its scene's saved clock, and
// then given its state. What those Start hooks ask for is ignored, except that a system that
// they add can be used as well, and that work given to Go is done at once.
//
// What a Start hook left behind a pointer, or as an empty map, is loaded in place, so whatever
// else Start wired to it stays right. That holds for the 256 variables nearest to each system.
// A field or a method value outside the state that a load leaves behind gets a warning.
// A closure hides what it points at, and gets none.
//
// A running global system that the save lacks goes on, unless a step added it and it has state.
func (t *Tick) Load(name string, newSystems func(t *Tick, names []string) []System) Job {
	if newSystems == nil {
		t.Fail(errors.New("Tick.Load needs a function that makes the systems"))
		return Job{}
	}
	job := t.newFileJob(runner.FileRequest{Action: runner.LoadSave, Name: name})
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
func (t *Tick) CheckSave(name string) Job {
	return t.newFileJob(runner.FileRequest{Action: runner.CheckSave, Name: name})
}

// DeleteSave deletes a save, and its Previous one.
func (t *Tick) DeleteSave(name string) Job {
	return t.newFileJob(runner.FileRequest{Action: runner.DeleteSave, Name: name})
}

// ListSaves looks at the game's saves, after any that were asked for before it have been
// written. Once the job is done, Slots has them. What it finds is recorded.
func (t *Tick) ListSaves() Job { return t.newFileJob(runner.FileRequest{Action: runner.ListSaves}) }

// A Slot describes a save.
type Slot struct {
	Name string
	// Time is when it was saved, in UTC. Leave the player's zone to Draw, since a replay may have another.
	Time time.Time
	// Note is the one given to SaveWith, and Version the length of the game's SaveChanges then.
	Note    []byte
	Version int
	// Problem says why the file cannot be read, or is empty.
	Problem string
}

// Slots returns what the last ListSaves to end has found, newest first.
func (t *Tick) Slots() (slots []Slot) {
	for _, slot := range savefile.Slots(t.loop.run.Listing()) {
		slots = append(slots, Slot(slot))
	}
	return slots
}

// AfterLoad adds a function that mends the system's state when a save has been loaded
// into every system, such as by giving a new field its value. It is told the save's version,
// as [SaveChanges] counts them. If it returns an error, the load fails and changes nothing.
// It is called first for each snapshot in the save, and what it asks of t is ignored.
func (s *State) AfterLoad(mend func(t *Tick, version int) error) {
	c, h := s.caller, s.caller.running
	s.member.AfterLoad = append(s.member.AfterLoad, func(version int) error {
		c.tick.N = c.run.Scene().Clock()
		c.enter(h)
		err := mend(&c.tick, version)
		c.leave()
		return err
	})
}

// Types names the types that interfaces in the state may hold, by a value of each,
// as in s.Types(&bat{}, &slime{}). Only saves need it, since a load has to make
// such values. The basic types, and those of the state's own fields, are known. What
// one system names counts for all the systems that are saved with it.
func (s *State) Types(values ...any) {
	for _, v := range values {
		if v == nil {
			s.caller.blame(errors.New("State.Types was given nil, which has no type"))
			return
		}
		s.member.Types = append(s.member.Types, reflect.TypeOf(v))
	}
}

func (t *Tick) newFileJob(request runner.FileRequest) Job {
	t.mustBeInHook()
	return newJob(t.loop.run.RequestFile(request))
}
