package sim

import "math/bits"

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
	h := &s.hashes
	h.Names, h.Sums, h.Serials = h.Names[:0], h.Sums[:0], h.Serials[:0]
	for m := range s.All {
		if s.HasHash(m) {
			h.Names, h.Sums, h.Serials = append(h.Names, m.Name), append(h.Sums, s.HashOf(m)), append(h.Serials, m.serial)
		}
	}
	return *h
}

// HasHash reports whether a system has a hash: from its Hash hook, or else from its state.
func (s *Sim) HasHash(m *Member) bool { return m.Hashes || len(m.Roots) > 0 && !s.config.FirstRules }

// HashOf returns the hash of a system that has one.
func (s *Sim) HashOf(m *Member) uint64 {
	if m.Hashes {
		return m.Hooks.Hash()
	}
	sum, err := s.walker.Hash(m.Roots)
	if err != nil {
		s.fail(&MemberError{m.Name, err})
	}
	return sum
}

// LastHash returns what Hash last did.
func (s *Sim) LastHash() Hashes { return s.hashes }
