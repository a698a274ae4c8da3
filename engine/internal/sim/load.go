package sim

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/state"
)

// A Load is a game's request to go on from a save. It waits for the job that
// reads the file, whose end brings the payload as part of a step's input.
type Load struct {
	Job gate.JobID
	// What starts the text of an error.
	What string
	// Make returns new systems, given the names of those that the save needs.
	Make func(names []string) []*Member
	// LeftBehind is told of each field that points at what the load has replaced.
	LeftBehind func(system, field string)

	asker *Member
}

// RequestLoad notes a load, for the hook that is running.
func (s *Sim) RequestLoad(l Load) {
	l.asker = s.running
	s.jobs.loads = append(s.jobs.loads, l)
}

// finishJob ends a job, before the step's hooks run. If it read a save, the step
// then runs in the loaded game.
func (s *Sim) finishJob(end gate.JobEnd) {
	if i := slices.IndexFunc(s.jobs.loads, func(l Load) bool { return l.Job == end.Job }); i >= 0 {
		l := s.jobs.loads[i]
		s.jobs.loads = slices.Delete(s.jobs.loads, i, i+1)
		if !end.Failed && !s.halted {
			if err := s.loadSave(l, end.Data); err != nil {
				end.Failed, end.Error = true, fmt.Sprintf("%s: %v", l.What, err)
			}
		}
	}
	end.Data = nil
	s.jobs.finish(end)
}

// A loading is a load in progress. The saved scenes are built beside the running
// ones, and take their place only when nothing more can go wrong.
type loading struct {
	*Sim
	offered map[string][]*Member // the systems that the save may use, by name
	scenes  []*Scene             // the global scene first, as in the outline
	members []*Member            // in the order of the save
	used    map[*Member]bool
	started []*Member
}

func (s *Sim) loadSave(request Load, payload []byte) error {
	if s.InMatch() {
		return errors.New("an online match has begun")
	}
	o, data, err := s.readOutline(payload)
	if err != nil {
		return err
	}
	// The new systems' Start hooks may change the running ones, and draw numbers.
	var before state.Copy
	if err := s.walker.Capture(&before, s.gather(allRoots)); err != nil {
		return s.explain(err, allRoots)
	}
	source, globalState := s.source, s.global.sceneState

	l := &loading{Sim: s, offered: map[string][]*Member{}, used: map[*Member]bool{}}
	standIn := &Handle{snapshot: new(Snapshot), shared: true}
	if err = l.startSystems(o, request); err == nil {
		err = l.decode(data, standIn, request)
	}
	if err != nil {
		for _, m := range slices.Backward(l.started) {
			s.stop(m)
		}
		s.source, s.global.sceneState = source, globalState
		return errors.Join(err, before.Restore())
	}
	l.takeOver(o)
	s.fail(s.captureWorld(standIn.snapshot))
	return nil
}

// Loading reports whether the running Start hook is that of a system which a load
// has made, and the height that its scene will have: 1 at the bottom of the stack,
// and 0 for a global system. Reviving is true then too.
func (s *Sim) Loading() (height int, loading bool) {
	if s.load == nil || len(s.load.scenes) == 0 {
		return 0, false
	}
	return len(s.load.scenes) - 1, true
}

func allRoots(m *Member) []state.Root { return m.Roots }

var errHalted = errors.New("the run has failed")

// startSystems finds a system for each one in the save, and starts those that are
// new. What their hooks ask for is ignored, but a system that one of them adds is
// there for the save to use.
func (l *loading) startSystems(o outline, request Load) error {
	l.reviving, l.load = true, l
	defer func() { l.reviving, l.load, l.running = false, nil, nil }()

	l.add(l.global.members)
	var names []string
	running := map[string]int{}
	for i, scene := range o.Scenes {
		for _, system := range scene.Systems {
			if i == 0 && running[system.Name] < len(l.offered[system.Name]) {
				running[system.Name]++
			} else {
				names = append(names, system.Name)
			}
		}
	}
	l.running = request.asker
	l.add(request.Make(names))

	l.global.sceneState = o.Scenes[0].state()
	for i, saved := range o.Scenes {
		scene := &Scene{pushed: l.ticks, sceneState: saved.state()}
		l.scenes = append(l.scenes, scene)
		for _, system := range saved.Systems {
			m := l.take(system.Name, i == 0)
			switch {
			case l.halted:
				return errHalted
			case m == nil && (i > 0 || system.HasState):
				return fmt.Errorf("it has more systems named %q than the game has made for it", system.Name)
			case m != nil && !m.started:
				l.startIn(scene, m)
			}
			// A global system with no state, such as a tool's, need not be there.
			l.members = append(l.members, m)
			if m != nil {
				scene.members = append(scene.members, m)
			}
		}
	}
	if l.halted {
		return errHalted
	}
	return nil
}

// add offers systems to the save. One that is already running stays as it is.
func (l *loading) add(members []*Member) {
	for _, m := range members {
		if l.Has(m.Identity) {
			for running := range l.All {
				if running.Identity == m.Identity {
					m = running
				}
			}
		}
		l.offered[m.Name] = append(l.offered[m.Name], m)
	}
}

// take returns the next system of a name, or nil.
func (l *loading) take(name string, global bool) *Member {
	for len(l.offered[name]) > 0 {
		m := l.offered[name][0]
		l.offered[name] = l.offered[name][1:]
		// A system may have been offered twice: by the game, and by a Start hook.
		duplicate := l.used[m] || !m.started && l.Has(m.Identity)
		if !duplicate && (global || m.scene != &l.global) {
			l.used[m] = true
			return m
		}
	}
	return nil
}

func (l *loading) startIn(scene *Scene, m *Member) {
	m.scene, l.running = scene, m
	m.Hooks.Start()
	if !l.halted {
		l.serials++
		m.serial = l.serials
		l.admit(m)
		l.started = append(l.started, m)
	}
}

// decode sets the state of the systems, and reports the fields that no longer lead to it.
func (l *loading) decode(data []byte, standIn *Handle, request Load) error {
	holders := l.holders(l.members)
	before := l.walker.Watchers(holders)
	l.walker.StandIn = unsafe.Pointer(standIn)
	err := l.walker.Decode(data, holders)
	l.walker.StandIn = nil
	if err != nil || len(before) == 0 {
		return err
	}
	after := l.walker.Watchers(holders)
	for _, field := range before {
		if !slices.Contains(after, field) {
			request.LeftBehind(holders[field.Holder].Name, field.Path)
		}
	}
	return nil
}

// takeOver stops the systems that the save lacks, and puts its scenes in place.
func (l *loading) takeOver(o outline) {
	globals := l.scenes[0].members
	for i, m := range l.global.members {
		// The save may be from before the game gained a global system. Only one
		// with state that a step has added belongs to the world that is left.
		if !l.used[m] && (m.serial <= l.givenGlobals || len(m.Roots) == 0) {
			globals = slices.Insert(globals, min(i, len(globals)), m)
		}
	}
	keep := slices.Clone(globals)
	for _, scene := range l.scenes[1:] {
		keep = append(keep, scene.members...)
	}
	// Stop hooks run last, so the loaded state must be kept from them.
	var loaded state.Copy
	var roots []state.Root
	for _, m := range keep {
		roots = append(roots, m.Roots...)
	}
	l.fail(l.walker.Capture(&loaded, roots))
	l.stopAllBut(keep)
	l.fail(loaded.Restore())

	l.global.members, l.stack, l.newScene = globals, l.scenes[1:], true
	for scene := range l.Sim.scenes {
		for _, m := range scene.members {
			m.scene = scene
		}
	}
	l.fail(l.source.UnmarshalBinary(o.Random))
	l.jobs.last = max(l.jobs.last, o.LastJob)
	l.jobs.failed = slices.DeleteFunc(l.jobs.failed, func(end gate.JobEnd) bool { return end.Job <= o.LastJob })
	for _, failure := range o.FailedJobs {
		l.jobs.failed = append(l.jobs.failed, gate.JobEnd{Job: failure.Job, Failed: true, Error: failure.Error})
	}
}
