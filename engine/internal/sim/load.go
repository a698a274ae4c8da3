package sim

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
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
			err := errors.New("an online match has begun")
			if !s.InMatch() {
				err = s.Load(l, end.Data)
			}
			if err != nil {
				end.Failed, end.Error = true, fmt.Sprintf("%s: %v", l.What, err)
				s.config.Warn(errors.New(end.Error)) // It is the program's fault, and the game may not look at its job.
			}
		}
	} else if len(end.Data) > 0 {
		s.jobs.listing = end.Data
	}
	end.Data = nil
	s.jobs.finish(end)
}

// A loading is a load in progress. The saved scenes are built beside the running
// ones, and take their place only when nothing more can go wrong.
type loading struct {
	*Sim
	state.Loader
	request Load
	moments []*outline  // the save itself, and then its snapshots
	origin  timing.Tick // what is added to the saved global clock

	offered  map[string][]*Member // the systems that the save may use, by name
	typesOf  map[string][]string  // the types that systems of each name have in the save
	scenes   map[int]*Scene       // by their IDs, as are the next
	members  map[int]*Member      // nil for one that the game does not have
	used     map[*Member]bool
	started  []*Member
	borrowed int
	height   int // of the scene whose systems are starting, or -1
}

// Load goes on from the payload of a save, between steps or before a step's hooks. After
// an error, nothing has changed. In an online match it replaces only the match's scenes.
func (s *Sim) Load(request Load, payload []byte) error {
	o, data, err := s.readOutline(payload)
	if err != nil {
		return err
	}
	// The new systems' hooks may change the running ones, and draw numbers.
	var before state.Copy
	if err := s.walker.Capture(&before, s.gather(allRoots)); err != nil {
		return err
	}
	source, globalState := s.source, s.global.sceneState

	standIn := &Handle{snapshot: new(Snapshot), shared: true}
	l := &loading{
		Sim: s, request: request, moments: []*outline{&o}, height: -1, offered: map[string][]*Member{}, typesOf: map[string][]string{},
		scenes: map[int]*Scene{}, members: map[int]*Member{}, used: map[*Member]bool{},
		Loader: state.Loader{Walker: &s.walker, Changes: s.config.Changes[o.Version:], Lossy: s.config.SecondRules, StandIn: unsafe.Pointer(standIn)},
	}
	if s.InMatch() {
		l.origin = s.global.clock - o.Scenes[0].Clock
		o.Sound = nil // Each peer has sounds of its own, and scenes of its own below the match.
	}
	if err = l.prepare(&o, data); err != nil {
		for _, m := range slices.Backward(l.started) {
			s.stop(m)
		}
		s.source, s.global.sceneState = source, globalState
		return errors.Join(err, l.Undo(), before.Restore())
	}
	l.takeOver(&o)
	s.fail(s.captureWorld(standIn.snapshot))
	if s.LoadSound != nil {
		s.LoadSound(o.Sound)
	}
	return nil
}

// Loading reports whether the running Start hook is that of a system which a load
// has made, and the height that its scene will have: 1 at the bottom of the stack,
// and 0 for a global system. Reviving is true then too.
func (s *Sim) Loading() (height int, loading bool) {
	if s.load == nil || s.load.height < 0 {
		return 0, false
	}
	if s.load.height == 0 {
		return 0, true
	}
	return s.match.below + s.load.height, true
}

// Jumped reports whether the last step restored a snapshot or loaded a save.
func (s *Sim) Jumped() bool { return s.restored || s.loaded }

func allRoots(m *Member) []state.Root { return m.Roots }

var errHalted = errors.New("the run has failed")

// prepare starts the systems and sets their state: first that of each of the save's snapshots,
// which it captures, and then that of the save itself. What their hooks ask for is ignored.
func (l *loading) prepare(o *outline, data []byte) error {
	l.reviving, l.load = true, l
	defer func() { l.reviving, l.load, l.running = false, nil, nil }()

	for i := range o.Snapshots {
		l.moments = append(l.moments, &o.Snapshots[i])
		l.Snapshots = append(l.Snapshots, unsafe.Pointer(&Handle{snapshot: new(Snapshot)}))
	}
	l.makeSystems()
	for _, moment := range l.moments {
		if err := l.startSystems(moment); err != nil {
			return err
		}
	}
	l.height = -1
	holders := l.holders(o)
	watchers := l.walker.Watchers(holders, l.jobs.working())
	for i, moment := range l.moments[1:] {
		snap := (*Handle)(l.Snapshots[i]).snapshot
		if err := l.setState(moment, []byte(moment.State)); err != nil {
			return fmt.Errorf("in a snapshot that it holds: %w", err)
		}
		l.stage(moment, snap)
		if err := l.captureState(snap); err != nil {
			return err
		}
	}
	if err := l.setState(o, data); err != nil || len(watchers) == 0 || l.request.LeftBehind == nil {
		return err
	}
	still := l.walker.Watchers(holders, l.jobs.working())
	for _, field := range watchers {
		if !slices.Contains(still, field) {
			l.request.LeftBehind(holders[field.Holder].Name, field.Path)
		}
	}
	return nil
}

// holders describes the systems of a moment, and after them the random source.
func (l *loading) holders(o *outline) (holders []state.Holder) {
	for _, system := range o.systems {
		holder := state.Holder{Name: system.Name}
		if m := l.members[system.ID]; m != nil {
			holder = m.holder()
		}
		if system.Outside && system.HasState {
			holder.Name = "" // A match that starts from a whole game passes over its global systems.
		}
		holders = append(holders, holder)
	}
	return append(holders, l.randomHolder())
}

// setState decodes a moment, and then lets its systems mend their state.
func (l *loading) setState(o *outline, data []byte) error {
	if err := l.Decode(data, l.holders(o)); err != nil {
		return err
	}
	for _, system := range o.systems {
		m := l.members[system.ID]
		if m == nil || system.Outside {
			continue
		}
		l.running, m.scene.sceneState = m, l.stateOf(o, system.scene)
		for _, mend := range m.AfterLoad {
			if err := mend(l.moments[0].Version); err != nil {
				return &state.SystemError{Name: m.Name, Err: err}
			}
		}
	}
	if l.halted {
		return errHalted
	}
	return nil
}

// stage describes in a snapshot the scenes and systems that a moment comes to.
func (l *loading) stage(o *outline, snap *Snapshot) {
	members := make([][]*Member, len(o.Scenes))
	for _, system := range o.systems {
		if m := l.members[system.ID]; m != nil && !system.Outside {
			members[system.scene] = append(members[system.scene], m)
		}
	}
	for i, m := range l.global.members {
		// The save may be from before the game gained a global system. Only one
		// with state that a step has added belongs to the world that is left.
		if !slices.Contains(members[0], m) && (m.serial <= l.givenGlobals || len(m.Roots) == 0 || l.InMatch()) {
			members[0] = slices.Insert(members[0], min(i, len(members[0])), m)
		}
	}
	snap.addScene(&l.global, l.stateOf(o, 0), members[0])
	for _, scene := range l.stack[:l.match.below] {
		snap.addScene(scene, scene.sceneState, scene.members)
	}
	for i := 1; i < len(o.Scenes); i++ {
		snap.addScene(l.scenes[o.Scenes[i].ID], l.stateOf(o, i), members[i])
	}
	snap.history = l.history
	_ = snap.source.UnmarshalBinary(o.Random) // The outline has been checked.
}

// takeOver stops the systems that the save lacks, and puts its scenes in place.
func (l *loading) takeOver(o *outline) {
	var present Snapshot
	l.stage(o, &present)
	// Stop hooks run last, so the loaded state must be kept from them.
	var loaded state.Copy
	l.fail(l.captureRoots(&loaded, present.members, allRoots))
	l.global.members = append(l.global.members, l.started...) // Those that only a snapshot has are to stop too.
	l.arrange(&present)
	l.fail(loaded.Restore())

	l.source, l.newScene, l.loaded = present.source, true, true
	if l.InMatch() {
		l.match.origin = l.origin
		return
	}
	l.jobs.last, l.jobs.lastLoaded, l.jobs.loadedFailures = max(l.jobs.last, o.LastJob), o.LastJob, o.FailedJobs
}
