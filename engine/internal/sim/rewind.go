package sim

import (
	"errors"

	"github.com/isotick/isotick/engine/internal/state"
)

// This file has the snapshots that a game takes and restores in its own steps.
// Such a restore brings back the game's world while the run goes on: the tick
// count keeps growing, so the run is recorded like any other.

// A Handle is the game's hold on a snapshot. It is small, because a replay's
// keyframes keep many of them after their snapshots have been released.
type Handle struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	snapshot *Snapshot
	shared   bool // it stands in for all the snapshots that a loaded game held
}

// RequestSnapshot returns a snapshot that is filled when this step ends.
func (s *Sim) RequestSnapshot() *Handle {
	var h *Handle
	if last := len(s.spare) - 1; last >= 0 {
		h, s.spare = s.spare[last], s.spare[:last]
	} else {
		h = &Handle{snapshot: new(Snapshot)}
	}
	if !s.reviving {
		s.toCapture = append(s.toCapture, h.snapshot)
	}
	return h
}

func (s *Sim) captureRequested() {
	for _, snap := range s.toCapture {
		if !s.halted && !s.config.SecondRules {
			s.fail(s.HiddenState())
		}
		if !s.halted {
			s.fail(s.captureWorld(snap))
		}
	}
	clear(s.toCapture)
	s.toCapture = s.toCapture[:0]
}

// maxSpare is how many released snapshots wait to be used again.
const maxSpare = 16

// Release lets a later RequestSnapshot reuse a snapshot's memory.
//
// If the run itself may go back, the game may come to hold the snapshot again. It
// will then do just what it did before, so one that it never restored is still not
// needed. In a match it may do otherwise, so there every snapshot is kept. So is one
// released by a Stop hook or a revived Start, which the going back itself may call.
func (h *Handle) Release() {
	snap := h.snapshot
	if snap == nil || snap.sim == nil || h.shared {
		return
	}
	s := snap.sim
	if s.captures > 0 && (snap.wanted || s.InMatch() || !s.InHook() || s.reviving) {
		return
	}
	if s.captures > 0 {
		// The game's handle must not come to mean another snapshot.
		h.snapshot = nil
		h = &Handle{snapshot: snap}
	}
	snap.sim, snap.wanted = nil, false
	if len(s.spare) < maxSpare && !snap.inSave {
		s.spare = append(s.spare, h)
	}
}

// Abandon frees the game's snapshots that are newer than the last Capture, just
// before a Restore. Nothing can come to hold them again, but the systems that the
// restore stops would keep them alive for as long as any capture has those systems.
func (s *Sim) Abandon() {
	var present state.Copy
	_ = s.walker.Capture(&present, s.gather(allRoots)) // After an error it is empty.
	for _, held := range present.Snapshots() {
		if h := (*Handle)(held.Pointer); h.snapshot != nil && h.snapshot.captures == s.captures {
			h.snapshot = nil
		}
	}
}

var errNoSnapshot = errors.New("cannot restore the snapshot: it is nil, released, another run's, or taken in this very step")

// ErrOtherMatch is for a snapshot from the other side of a match's start or end. A game
// cannot foresee those, so it is no mistake to try one.
var ErrOtherMatch = errors.New("a snapshot was not restored, because an online match has begun or ended since it was taken")

// RequestRestore asks for the world to be restored when this step ends. That
// undoes the step, so every other change that it asks for is dropped, except
// those that the same hook asks for afterwards.
func (s *Sim) RequestRestore(h *Handle) error {
	if h == nil || h.snapshot == nil || h.snapshot.sim != s {
		return errNoSnapshot
	}
	snap := h.snapshot
	snap.wanted = true // even in vain, since a step that is run again must get the same answer
	if snap.history.match.number != s.match.number {
		return ErrOtherMatch
	}
	if !s.reviving {
		s.requests = append(s.requests[:s.applied], request{change: restore, snapshot: snap})
		s.restorer = s.running
	}
	return nil
}

// mayRequest reports whether a change that the running hook asks for will count.
func (s *Sim) mayRequest() bool {
	return !s.reviving && (s.restorer == nil || s.restorer == s.running)
}

func (s *Sim) restoreForGame(snap *Snapshot) {
	before, top := s.global.clock-1, s.Top() // the clock as this step began
	s.restorer, s.popped = nil, false
	s.fail(s.restoreWorld(snap))
	if !s.config.SecondRules {
		s.resumeJobs(snap)
	}
	s.newScene = s.newScene || s.Top() != top

	// One restore to a distant moment is a cut, and the picture goes on forwards.
	// A run of them, or one to the last moment, is a rewind.
	switch now := s.global.clock; {
	case now == before && s.lastRestored && (s.lastMotion == Backward || s.lastMotion == AtStart):
		s.motion = AtStart
	case now == before && s.lastRestored:
		s.motion = AtEnd
	case now <= before && (s.lastRestored || before-now <= 1):
		s.motion = Backward
	}
	s.restored = true
}

// Restored reports whether the game restored one of its snapshots in the last step.
func (s *Sim) Restored() bool { return s.restored }

// A Motion says how to draw the last step of a scene.
type Motion uint8

const (
	// Forward is from the step's start to its end, as usual.
	Forward Motion = iota
	// Backward is from its end to its start, because the game is rewinding.
	Backward
	// AtEnd stands still at the step's end, as a covered scene does.
	AtEnd
	// AtStart stands still where a rewind has stopped.
	AtStart
)

// Motion returns how to draw a scene until the next step.
func (s *Sim) Motion(scene *Scene) Motion {
	if !scene.moving {
		return AtEnd
	}
	return s.motion
}
