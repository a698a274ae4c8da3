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
	h.Names, h.Sums = h.Names[:0], h.Sums[:0]
	for m := range s.All {
		if m.Hashes {
			h.Names, h.Sums = append(h.Names, m.Name), append(h.Sums, m.Hooks.Hash())
		}
	}
	return *h
}

// LastHash returns what Hash last did.
func (s *Sim) LastHash() Hashes { return s.hashes }
