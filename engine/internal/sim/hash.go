package sim

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/isotick/isotick/engine/internal/state"
)

// Mix adds a value to a hash. It is part of the recording format, and never changes.
func Mix(sum, value uint64) uint64 {
	// Each operation is invertible, so changing one value always changes the
	// sum. The odd constants are the fractions of the golden ratio and √3.
	x := (bits.RotateLeft64(sum, 23) ^ value + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xbb67ae8584caa73b
	return x ^ x>>29
}

// Hashes is the state of the systems that hash, after one step.
type Hashes struct {
	Names []string
	Sums  []uint64
	// Serials tell systems of one name apart from step to step, so that a recording
	// can store only which came and went. They are not recorded themselves.
	Serials []uint64
}

// Set makes h a copy of other that shares no memory with it.
func (h *Hashes) Set(other Hashes) {
	h.Names = append(h.Names[:0], other.Names...)
	h.Sums = append(h.Sums[:0], other.Sums...)
	h.Serials = append(h.Serials[:0], other.Serials...)
}

// Total returns one hash of all the systems.
func (h Hashes) Total() (total uint64) {
	for _, sum := range h.Sums {
		total = Mix(total, sum)
	}
	return total
}

// Hash asks every system for its hash. The result's slices are reused by the next call.
func (s *Sim) Hash() Hashes {
	s.HashInPart(&s.hashes)
	sums := s.hashes.Sums
	for scene := range s.scenes {
		sums = s.hashTogether(sums, scene.members)
	}
	return s.hashes
}

// hashesLater reports whether a system's hash is made from its state, which a snapshot has.
func (s *Sim) hashesLater(m *Member) bool { return s.HasHash(m) && !m.Hashes }

// HashInPart sets h as Hash would, but leaves out the sums that [Sim.FinishHash] can add.
// A predicted step may be run many times, and only its last hashes count.
func (s *Sim) HashInPart(h *Hashes) {
	h.Names, h.Sums, h.Serials = h.Names[:0], h.Sums[:0], h.Serials[:0]
	s.addInPart(h, &s.global)
	for _, scene := range s.stack {
		s.addInPart(h, scene)
	}
}

func (s *Sim) addInPart(h *Hashes, scene *Scene) {
	for _, m := range scene.members {
		if !s.HasHash(m) {
			continue
		}
		var sum uint64
		if m.Hashes {
			sum = m.Hooks.Hash()
		}
		h.Names, h.Sums, h.Serials = append(h.Names, m.Name), append(h.Sums, sum), append(h.Serials, m.serial)
	}
}

// FinishHash completes the work of HashInPart, from a snapshot of the same moment.
func (s *Sim) FinishHash(h *Hashes, snap *Snapshot) {
	sums := h.Sums
	for _, scene := range snap.scenes {
		sums = s.hashTogether(sums, scene.members, &snap.world, &snap.lasting)
	}
}

// hashTogether fills in the sums that HashInPart left out for a scene's systems, and returns
// the sums that follow the scene's. What the systems share is hashed only once.
func (s *Sim) hashTogether(sums []uint64, members []*Member, from ...*state.Copy) []uint64 {
	if s.config.SecondRules && len(members) > 1 {
		return s.hashApart(sums, members, from)
	}
	s.roots, s.lengths = s.roots[:0], s.lengths[:0]
	for _, m := range members {
		if s.hashesLater(m) {
			s.roots, s.lengths = append(s.roots, m.Roots...), append(s.lengths, len(m.Roots))
		}
	}
	var err error
	if s.sums, err = s.walker.HashEach(s.sums[:0], s.roots, s.lengths, from...); err != nil {
		if len(members) > 1 {
			return s.hashApart(sums, members, from)
		}
		s.sums[0] = s.unhashable(members[0], err)
	}
	made := s.sums
	for _, m := range members {
		if s.hashesLater(m) {
			sums[0], made = made[0], made[1:]
		}
		if s.HasHash(m) {
			sums = sums[1:]
		}
	}
	return sums
}

func (s *Sim) hashApart(sums []uint64, members []*Member, from []*state.Copy) []uint64 {
	for i := range members {
		sums = s.hashTogether(sums, members[i:i+1], from...)
	}
	return sums
}

// unhashable returns the sum of a system whose state cannot be hashed. A game that is
// only being recorded must not end for that, so it is a warning.
func (s *Sim) unhashable(m *Member, err error) uint64 {
	if !s.unchecked[m.Name] && s.config.Warn != nil {
		s.unchecked[m.Name] = true
		s.config.Warn(fmt.Errorf("system %q is not checked by recordings and matches while this lasts: %w", m.Name, errors.Unwrap(err)))
	}
	return 0
}

// HasHash reports whether a system has a hash: from its Hash hook, or else from its state.
func (s *Sim) HasHash(m *Member) bool { return m.Hashes || len(m.Roots) > 0 && !s.config.FirstRules }

// LastHash returns what Hash last did.
func (s *Sim) LastHash() Hashes { return s.hashes }
