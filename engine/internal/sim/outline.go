package sim

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/timing"
)

// An outline is the part of a save that is not the systems' own state. It is
// stored by its fields' names, which are therefore part of the format.
type outline struct {
	Scenes []outlinedScene // the global scene, and then the stack from the bottom up
	Random []byte
	// The state may hold jobs, whose numbers must go on meaning the same.
	LastJob    gate.JobID
	FailedJobs []failure
	Version    int // the game's own
	Sound      []byte
	// Snapshots are those that the state holds. Each has only Scenes, Random and State.
	Snapshots []outline
	State     string

	systems []outlinedSystem `state:"-"` // copies of those of all its scenes, once it has been read
}

// A scene or a system has the same ID in the game and in its snapshots.
type outlinedScene struct {
	ID         int
	Systems    []outlinedSystem
	Clock      timing.Tick
	Speed      [2]int64
	SeeThrough bool
}

type outlinedSystem struct {
	ID         int
	Name, Type string
	HasState   bool
	// Outside is set for a system that is no part of the match which was saved. It
	// is listed because the match's systems may point at it.
	Outside bool

	scene int `state:"-"` // its index, once the outline has been read
}

func (o outlinedScene) state() sceneState {
	return sceneState{speed: timing.Speed{Num: o.Speed[0], Den: o.Speed[1]}, seeThrough: o.SeeThrough, clock: o.Clock, moving: true}
}

func (o *outline) holders(w *state.Walker) []state.Holder {
	root, _ := w.NewRoot("", o) // An outline has nothing that could be refused.
	return []state.Holder{{Name: "engine", Roots: []state.Root{root}}}
}

func (o *outline) encode(limit int) ([]byte, error) {
	var w state.Walker // The run's own may be in use.
	var c state.Copy
	holders := o.holders(&w)
	if err := w.Capture(&c, holders[0].Roots); err != nil {
		return nil, err
	}
	return w.Draft(holders, false, &c).Encode(limit)
}

// mostSystems bounds the work of a load, which starts each system that a save lists.
const mostSystems = 1 << 16

// readOutline splits a payload into its outline and the state of the systems.
func (s *Sim) readOutline(payload []byte) (o outline, rest []byte, err error) {
	if len(payload) < 4 || uint64(binary.LittleEndian.Uint32(payload)) > uint64(len(payload)-4) {
		return o, nil, state.ErrMalformed
	}
	end := 4 + int(binary.LittleEndian.Uint32(payload))
	loader := state.Loader{Walker: &s.walker}
	valid := loader.Decode(payload[4:end], o.holders(&s.walker)) == nil && o.valid()
	valid = valid && o.Version >= 0 && o.LastJob < math.MaxInt32 && len(o.Snapshots) <= mostSnapshots
	for i := range o.Snapshots {
		valid = valid && o.Snapshots[i].valid()
	}
	if !valid {
		return o, nil, state.ErrMalformed
	}
	if o.Version > len(s.config.Changes) {
		return o, nil, errors.New("it is from a newer version of the game")
	}
	return o, payload[end:], nil
}

// valid checks one moment, lists its systems, and numbers the scenes and systems of a save of version 1.
func (o *outline) valid() bool {
	o.systems = nil
	scenes, systems := map[int]bool{}, map[int]bool{}
	isNew := func(id *int, seen map[int]bool) bool {
		if *id == 0 {
			*id = len(seen) + 1
		}
		met := seen[*id]
		seen[*id] = true
		return !met && len(seen) <= mostSystems
	}
	for i := range o.Scenes {
		scene := &o.Scenes[i]
		speed := scene.state().speed
		inRange := min(speed.Num, speed.Den) >= 1 && max(speed.Num, speed.Den) <= 1e6 && speed.Float() <= timing.MaxSpeed
		if !inRange && speed != (timing.Speed{}) || !isNew(&scene.ID, scenes) {
			return false
		}
		for _, system := range scene.Systems {
			if system.scene = i; !isNew(&system.ID, systems) || system.Outside && i > 0 {
				return false
			}
			o.systems = append(o.systems, system)
		}
	}
	return len(o.Scenes) > 1 && new(rand.PCG).UnmarshalBinary(o.Random) == nil
}
