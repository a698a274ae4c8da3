package sim

import (
	"errors"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"

	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

// A Snapshot is all that later steps depend on, as it was between two steps. It
// needs no held input, since every input value says what is held. The zero
// Snapshot is empty, and capturing into one again reuses its memory.
type Snapshot struct {
	sim *Sim // nil while it is empty
	// wanted says that the game has asked to restore it.
	wanted bool
	// inSave says that a save may be reading it, so that its memory must not be used again.
	inSave bool
	// captures is how often Sim.Capture had been called when this was taken.
	captures uint64
	// searched is the same count when this was last searched for stopped systems.
	searched uint64

	// The game's world, which every restore brings back.
	source  rand.PCG
	scenes  []savedScene // the global scene, and then the stack from the bottom up
	members []*Member    // of all those scenes, in order
	world   state.Copy
	// withLasting are those of the members that have lasting state.
	withLasting []*Member

	// The run's own history, which a restore by the game leaves as it is.
	history history
	jobs    jobs
	lasting state.Copy
	// ofStopped is the lasting state of the systems that the game could bring back.
	ofStopped state.Copy
}

type savedScene struct {
	scene   *Scene
	members []*Member
	sceneState
}

// Ticks returns the run's tick count at the snapshot.
func (snap *Snapshot) Ticks() timing.Tick { return snap.history.ticks }

// Size returns about how many bytes the snapshot keeps in use, with the game's own
// snapshots that its state holds. It falls as the game releases those.
func (snap *Snapshot) Size() int {
	size := snap.ownSize()
	for _, held := range [...]*state.Copy{&snap.world, &snap.lasting, &snap.ofStopped} {
		for _, handle := range held.Snapshots() {
			if other := (*Handle)(handle.Pointer).snapshot; other != nil {
				size += other.ownSize()
			}
		}
	}
	return size
}

func (snap *Snapshot) ownSize() int {
	const pointer = int(unsafe.Sizeof(snap))
	return int(unsafe.Sizeof(*snap)) + len(snap.members)*pointer + 2*(snap.world.Size()+snap.lasting.Size()+snap.ofStopped.Size())
}

// Capture takes a snapshot, between steps, for going back in the run itself.
// Outside a match, the steps after it must be given the same input each time. An
// error is a [*state.SystemError].
func (s *Sim) Capture(snap *Snapshot) error {
	s.captures++
	if err := s.captureWorld(snap); err != nil {
		return err
	}
	snap.jobs.set(&s.jobs)
	if err := s.captureRoots(&snap.lasting, snap.withLasting, lastingRoots); err != nil {
		return err
	}
	return s.captureStopped(snap)
}

func (s *Sim) captureWorld(snap *Snapshot) error {
	s.noteScenes(snap)
	if err := movedState(snap.members); err != nil && !s.config.SecondRules {
		return err
	}
	return s.captureState(snap)
}

// noteScenes gives a snapshot all of the game's world but the systems' state.
func (s *Sim) noteScenes(snap *Snapshot) {
	snap.sim, snap.source, snap.history = nil, s.source, s.history
	snap.jobs.last, snap.jobs.running = s.jobs.last, append(snap.jobs.running[:0], s.jobs.running...)
	clear(snap.members)
	snap.scenes, snap.members = snap.scenes[:0], snap.members[:0]
	for scene := range s.scenes {
		snap.addScene(scene, scene.sceneState, scene.members)
	}
}

func (snap *Snapshot) addScene(scene *Scene, state sceneState, members []*Member) {
	snap.members = append(snap.members, members...)
	snap.scenes = append(snap.scenes, savedScene{scene, snap.members[len(snap.members)-len(members):], state})
}

// captureState copies the state of a snapshot's systems into it.
func (s *Sim) captureState(snap *Snapshot) error {
	clear(snap.withLasting)
	snap.withLasting = snap.withLasting[:0]
	for _, m := range snap.members {
		if m.Lasting > 0 {
			snap.withLasting = append(snap.withLasting, m)
		}
	}
	snap.world.Reserve(s.room)
	if err := s.captureRoots(&snap.world, snap.members, worldRoots); err != nil {
		return err
	}
	snap.sim, snap.captures, s.room = s, s.captures, snap.world.Room()
	return nil
}

func (s *Sim) captureRoots(c *state.Copy, members []*Member, pick rootsOf) error {
	s.roots = gatherFrom(s.roots[:0], members, pick)
	return s.walker.Capture(c, s.roots)
}

// HiddenState returns an error if going back would leave out what a running system's
// steps change.
func (s *Sim) HiddenState() error {
	for scene := range s.scenes {
		if err := hiddenState(scene.members); err != nil {
			return err
		}
	}
	return nil
}

func hiddenState(members []*Member) error {
	for _, m := range members {
		if m.HidesState {
			return &state.SystemError{Name: m.Name, Err: errors.New("it steps and has fields, but has no State hook: give it one, even if that keeps nothing")}
		}
	}
	return nil
}

// movedState returns an error if a system's steps no longer use what its State hook listed.
func movedState(members []*Member) error {
	for _, m := range members {
		if err := m.origins.Moved(); err != nil && m.started {
			return &state.SystemError{Name: m.Name, Err: err}
		}
	}
	return nil
}

// Restore puts the run back to a snapshot from Capture, between steps. Systems
// that have started since are stopped, and those that have stopped come back.
func (s *Sim) Restore(snap *Snapshot) error {
	err := s.restoreWorld(snap)
	s.history = snap.history
	s.jobs.set(&snap.jobs)
	return errors.Join(err, snap.lasting.Restore(), snap.ofStopped.Restore(), s.renewResources(&snap.lasting))
}

func (s *Sim) restoreWorld(snap *Snapshot) error {
	s.arrange(snap)
	err := s.reviveAll(snap)
	s.restoreScenes(snap)
	s.source = snap.source
	return errors.Join(err, snap.world.Restore(), s.renewResources(&snap.world))
}

// arrange makes a snapshot's scenes and systems the running ones, and stops all others.
func (s *Sim) arrange(snap *Snapshot) {
	s.stopAllBut(snap.members)
	clear(s.stack)
	s.stack = s.stack[:0]
	for i, saved := range snap.scenes {
		scene := saved.scene
		scene.members = append(scene.members[:0], saved.members...)
		for _, m := range scene.members {
			m.scene = scene // A load may have moved it.
		}
		if i > 0 {
			s.stack = append(s.stack, scene)
		}
	}
	s.restoreScenes(snap)
}

func (s *Sim) restoreScenes(snap *Snapshot) {
	for _, saved := range snap.scenes {
		saved.scene.sceneState = saved.sceneState
	}
}

// stopAllBut stops, last first, every system that is not among those to keep.
func (s *Sim) stopAllBut(keep []*Member) {
	for m := range s.All {
		m.leaving = true
	}
	for _, m := range keep {
		m.leaving = false
	}
	for i := len(s.stack); i >= 0; i-- {
		scene := &s.global
		if i > 0 {
			scene = s.stack[i-1]
		}
		for _, m := range slices.Backward(scene.members) {
			if m.leaving {
				s.stop(m)
			}
		}
	}
}

// An Identity is a system's address and pointer type. It is zero for a system
// that is not a pointer.
type Identity struct {
	Address unsafe.Pointer
	Type    reflect.Type
}

// Has reports whether a system is running in any scene.
func (s *Sim) Has(id Identity) bool { return s.walker.IsRunning(id.Address, id.Type) }

// A rootsOf picks one kind of a system's roots.
type rootsOf func(*Member) []state.Root

func worldRoots(m *Member) []state.Root   { return m.Roots[:len(m.Roots)-m.Lasting] }
func lastingRoots(m *Member) []state.Root { return m.Roots[len(m.Roots)-m.Lasting:] }

// gather lists every system's roots of one kind. The list is reused.
func (s *Sim) gather(pick rootsOf) []state.Root {
	s.roots = s.roots[:0]
	for scene := range s.scenes {
		s.roots = gatherFrom(s.roots, scene.members, pick)
	}
	return s.roots
}

func gatherFrom(roots []state.Root, members []*Member, pick rootsOf) []state.Root {
	for _, m := range members {
		roots = append(roots, pick(m)...)
	}
	return roots
}

// Holders describes the running systems, in order.
func (s *Sim) Holders() (holders []state.Holder) {
	for m := range s.All {
		holders = append(holders, m.holder())
	}
	return holders
}

// Resources yields the textures, sounds and other resources that the running systems lead to.
func (s *Sim) Resources() iter.Seq[any] { return s.walker.Resources(s.Holders()) }

// Walker returns the walker that knows this run's systems.
func (s *Sim) Walker() *state.Walker { return &s.walker }

// RandomState returns the state of the random source.
func (s *Sim) RandomState() rand.PCG { return s.source }
