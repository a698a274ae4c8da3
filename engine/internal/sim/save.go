package sim

import (
	"encoding/binary"
	"errors"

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
	FailedJobs []outlinedFailure
}

type outlinedScene struct {
	Systems    []outlinedSystem
	Clock      timing.Tick
	Speed      [2]int64
	SeeThrough bool
}

type outlinedSystem struct {
	Name     string
	HasState bool
}

type outlinedFailure struct {
	Job   gate.JobID
	Error string
}

// Save returns the payload of a save, between steps: the length of the outline,
// the outline, and the state of the systems. It takes at most limit bytes.
func (s *Sim) Save(limit int) ([]byte, error) {
	random, err := s.source.MarshalBinary()
	if err != nil {
		return nil, err
	}
	o := outline{Random: random, LastJob: s.jobs.last}
	for _, end := range s.jobs.failed {
		o.FailedJobs = append(o.FailedJobs, outlinedFailure{end.Job, end.Error})
	}
	var members []*Member
	for scene := range s.scenes {
		saved := outlinedScene{Clock: scene.clock, Speed: [2]int64{scene.speed.Num, scene.speed.Den}, SeeThrough: scene.seeThrough}
		for _, m := range scene.members {
			saved.Systems = append(saved.Systems, outlinedSystem{m.Name, len(m.Roots) > 0})
		}
		o.Scenes, members = append(o.Scenes, saved), append(members, scene.members...)
	}
	payload, err := s.walker.Encode(make([]byte, 4), s.holderOf(&o), limit)
	if err != nil {
		return nil, err
	}
	binary.LittleEndian.PutUint32(payload, uint32(len(payload)-4))
	return s.walker.Encode(payload, s.holders(members), limit-len(payload))
}

func (s *Sim) holderOf(o *outline) []state.Holder {
	root, _ := s.walker.NewRoot("", o) // An outline has nothing that could be refused.
	return []state.Holder{{Name: "engine", Roots: []state.Root{root}}}
}

// holders describes the systems, and after them the random source, which they may
// point at as they do at each other. A nil member is a system that the game lacks.
func (s *Sim) holders(members []*Member) []state.Holder {
	holders := make([]state.Holder, len(members), len(members)+1)
	for i, m := range members {
		if m != nil {
			holders[i] = state.Holder{Name: m.Name, System: m.System, Roots: m.Roots, Types: m.Types}
		}
	}
	return append(holders, state.Holder{Name: "engine", System: s.Rand})
}

// readOutline splits a payload into its outline and the state of the systems.
func (s *Sim) readOutline(payload []byte) (o outline, rest []byte, err error) {
	if len(payload) < 4 || uint64(binary.LittleEndian.Uint32(payload)) > uint64(len(payload)-4) {
		return o, nil, state.ErrMalformed
	}
	end := 4 + int(binary.LittleEndian.Uint32(payload))
	err = s.walker.Decode(payload[4:end], s.holderOf(&o))
	source := s.source
	valid := errors.Join(err, source.UnmarshalBinary(o.Random)) == nil && len(o.Scenes) > 1
	for _, scene := range o.Scenes {
		speed := scene.state().speed
		inRange := min(speed.Num, speed.Den) >= 1 && max(speed.Num, speed.Den) <= 1e6 && speed.Float() <= timing.MaxSpeed
		valid = valid && (inRange || speed == timing.Speed{})
	}
	if !valid {
		return o, nil, state.ErrMalformed
	}
	return o, payload[end:], nil
}

func (o outlinedScene) state() sceneState {
	return sceneState{speed: timing.Speed{Num: o.Speed[0], Den: o.Speed[1]}, seeThrough: o.SeeThrough, clock: o.Clock, moving: true}
}
