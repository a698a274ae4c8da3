package sim

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/state"
)

// SaveOptions say what a save is to hold. The zero value is the whole game, as it is now.
type SaveOptions struct {
	// From, if set, is the moment to save. Nothing may be captured into it until the
	// save has been encoded.
	From *Snapshot
	// LeaveOut is how many scenes at the top of the stack are not saved.
	LeaveOut int
	// MatchOnly saves only the scenes of the online match, with the match's own clock.
	MatchOnly bool

	silent bool
}

// A saving is a save that has been taken, and has yet to be encoded.
type saving struct {
	sim     *Sim
	options SaveOptions
	outline outline
	live    *state.Copy
	drafts  []*state.Draft // of the game, and then of each of the outline's snapshots

	sceneIDs  map[*Scene]int
	memberIDs map[*Member]int
}

// An Encoder returns the payload of a save, or why it has failed. Any goroutine may call it, once.
type Encoder func() ([]byte, error)

// Save returns the payload of a save of the whole game. It is for trying the game out,
// and leaves its sound alone.
func (s *Sim) Save() ([]byte, error) { return s.BeginSave(SaveOptions{silent: true})() }

// BeginSave takes a save, between steps. That costs about as much as a snapshot, and
// leaves the slow part to the encoder.
func (s *Sim) BeginSave(o SaveOptions) Encoder {
	v := &saving{sim: s, options: o, live: s.spareCopy.Swap(nil), sceneIDs: map[*Scene]int{}, memberIDs: map[*Member]int{}}
	if err := v.take(); err != nil {
		return func() ([]byte, error) { return nil, err }
	}
	return v.encode
}

func (v *saving) take() error {
	s, o := v.sim, v.options
	if v.live == nil {
		v.live = &state.Copy{Limit: state.MaxMemory}
		v.live.Reserve(s.room)
	}
	moment, copies := o.From, []*state.Copy{v.live}
	if moment == nil {
		moment = new(Snapshot)
		s.noteScenes(moment)
	} else {
		copies = []*state.Copy{&moment.world, &moment.lasting}
	}
	if o.LeaveOut < 0 || o.LeaveOut >= len(moment.scenes)-1 {
		return errors.New("it must leave at least one scene to load")
	}
	outline, members, holders := v.describe(moment, o.LeaveOut, allRoots)
	if err := errors.Join(hiddenState(members), movedState(members)); err != nil {
		return err
	}
	held, err := v.capture(members, copies)
	if err != nil {
		return err
	}
	v.outline, v.drafts = outline, []*state.Draft{s.walker.Draft(holders, s.jobs.working(), copies...)}
	v.outline.Version = len(s.config.Changes)
	if !o.MatchOnly {
		v.outline.LastJob, v.outline.FailedJobs = s.jobs.last, s.jobs.failures()
	}
	if s.SaveSound != nil && !o.silent && !o.MatchOnly { // Each peer has sounds of its own.
		v.outline.Sound = s.SaveSound()
	}
	numbers := map[unsafe.Pointer]int{}
	for i, h := range held {
		// A system that has stopped since comes back with its lasting state as it is now.
		outline, _, holders := v.describe(h.snapshot, 0, func(m *Member) []state.Root {
			if slices.Contains(members, m) {
				return worldRoots(m)
			}
			return m.Roots
		})
		v.outline.Snapshots = append(v.outline.Snapshots, outline)
		v.drafts = append(v.drafts, s.walker.Draft(holders, s.jobs.working(), &h.snapshot.world, v.live))
		numbers[unsafe.Pointer(h)], h.snapshot.inSave = i, true
	}
	for _, d := range v.drafts {
		d.Snapshots = numbers
	}
	return nil
}

// capture copies the live state, and returns the game's snapshots that are to be saved too.
func (v *saving) capture(members []*Member, copies []*state.Copy) (held []*Handle, err error) {
	s := v.sim
	if err := s.captureRoots(v.live, members, allRoots); err != nil {
		return nil, err
	}
	var stopped []*Member
	held = slices.DeleteFunc(checkpoints(copies), func(h *Handle) bool {
		return h.snapshot == nil || h.snapshot.sim != s || h.snapshot.history.match.number != s.match.number
	})
	for _, h := range held {
		stopped = append(stopped, slices.DeleteFunc(slices.Clone(h.snapshot.withLasting), func(m *Member) bool { return slices.Contains(members, m) })...)
	}
	if len(held) > mostSnapshots {
		return nil, errors.New("the state holds snapshots in more fields than a save can take")
	}
	if len(stopped) > 0 {
		s.roots = gatherFrom(s.roots[:0], members, allRoots)
		err = s.walker.Capture(v.live, gatherFrom(s.roots, stopped, lastingRoots))
	}
	return held, err
}

const (
	// longestSavedList is how many snapshots one list may have, and still be saved. More
	// are a rewind's history, which would make the save many times as large and as slow.
	longestSavedList = 8
	mostSnapshots    = 64
)

// checkpoints returns the snapshots that some copies hold, other than in long lists.
func checkpoints(copies []*state.Copy) (held []*Handle) {
	for _, c := range copies {
		lengths := map[uint64]int{}
		for _, h := range c.Snapshots() {
			lengths[h.List]++
		}
		for _, h := range c.Snapshots() {
			if lengths[h.List] <= longestSavedList && !slices.Contains(held, (*Handle)(h.Pointer)) {
				held = append(held, (*Handle)(h.Pointer))
			}
		}
	}
	return held
}

// describe returns the outline of a moment, the systems whose state is saved, and a
// holder for each system in the outline.
func (v *saving) describe(moment *Snapshot, leaveOut int, pick rootsOf) (o outline, saved []*Member, holders []state.Holder) {
	o.Random, _ = moment.source.MarshalBinary() // It never fails.
	match := moment.history.match
	for i, scene := range moment.scenes[:len(moment.scenes)-leaveOut] {
		outside := v.options.MatchOnly && i <= match.below
		if i == 0 || !outside {
			speed := [2]int64{scene.speed.Num, scene.speed.Den}
			o.Scenes = append(o.Scenes, outlinedScene{ID: idOf(v.sceneIDs, scene.scene), Clock: scene.clock, Speed: speed, SeeThrough: scene.seeThrough})
		}
		into := &o.Scenes[len(o.Scenes)-1]
		for _, m := range scene.members {
			holder := m.holder()
			if holder.Roots = pick(m); outside {
				holder.Roots, holder.Origins = nil, state.Origins{}
			} else {
				saved = append(saved, m)
			}
			holders = append(holders, holder)
			into.Systems = append(into.Systems, outlinedSystem{idOf(v.memberIDs, m), m.Name, m.typeID(), len(holder.Roots) > 0, outside, i})
		}
	}
	if v.options.MatchOnly {
		o.Scenes[0].Clock -= match.origin
	}
	return o, saved, append(holders, v.sim.randomHolder())
}

// idOf numbers things from 1, as they are met.
func idOf[T comparable](ids map[T]int, thing T) int {
	if ids[thing] == 0 {
		ids[thing] = len(ids) + 1
	}
	return ids[thing]
}

func (m *Member) holder() state.Holder {
	return state.Holder{Name: m.Name, System: m.System, Roots: m.Roots, Types: m.Types, Origins: m.origins}
}

func (m *Member) typeID() string {
	if m.System == nil {
		return ""
	}
	return state.TypeID(reflect.TypeOf(m.System))
}

// randomHolder stands for the random source, which systems may point at as they do at each other.
func (s *Sim) randomHolder() state.Holder { return state.Holder{Name: "engine", System: s.Rand} }

// encode returns the length of the outline, the outline, and the state of the systems.
func (v *saving) encode() ([]byte, error) {
	defer func() {
		v.live.Reset()
		v.sim.spareCopy.Store(v.live)
	}()
	// Only the failures of the jobs that the state still holds can be asked about.
	held := map[gate.JobID]bool{}
	documents, room := make([][]byte, len(v.drafts)), state.MaxEncoded
	for i, d := range v.drafts {
		d.Noted, d.Note = reflect.TypeFor[gate.JobID](), func(id uint64) { held[gate.JobID(id)] = true }
		var err error
		if documents[i], err = d.Encode(room); err != nil {
			return nil, err
		}
		if room -= len(documents[i]); i > 0 {
			v.outline.Snapshots[i-1].State = string(documents[i])
		}
	}
	v.outline.FailedJobs = slices.DeleteFunc(v.outline.FailedJobs, func(f failure) bool { return !held[f.Job] })
	head, err := v.outline.encode(state.MaxEncoded - 4 - len(documents[0]))
	if err != nil {
		return nil, err
	}
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(head))), head, documents[0]), nil
}
