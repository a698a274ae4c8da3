package tape

import (
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/codec"
	"github.com/isotick/isotick/engine/internal/sim"
)

// A roster is the list of the systems that hash, as it was last recorded. A recording stores
// how it changes and which hashes change, so its size does not grow with the roster.
type roster struct {
	sim.Hashes // with only the low bytes of each sum

	// The rest is working memory for an edit. old is what is left of the roster
	// before it, and places has the index that each serial had.
	spare, old sim.Hashes
	places     map[uint64]int
}

// Hashes records the state after a step.
func (w *Writer) Hashes(h sim.Hashes) error {
	if len(h.Names) > maxSystems {
		return fmt.Errorf("%d systems have a hash, and a recording holds at most %d", len(h.Names), maxSystems)
	}
	r := &w.roster
	if !slices.Equal(h.Serials, r.Serials) || !slices.Equal(h.Names, r.Names) {
		r.writeEdit(w.record(tagRosterEdit), h)
	}
	changed := 0
	for i, sum := range h.Sums {
		if sum&hashMask != r.Sums[i] {
			changed++
		}
	}
	if changed+1 < len(h.Sums)/8 { // That form is then the shorter.
		r.codeFewSums(w.record(tagFewHashes), h.Sums, changed)
	} else {
		r.codeSums(w.record(tagHashes), h.Sums)
	}
	return w.flush()
}

// Hashes reads the state after the step just loaded. It reports false if the
// recording has none, because the game died in that step.
func (r *Reader) Hashes() (h sim.Hashes, ok bool) {
	c, roster := &r.records, &r.roster
	if r.accept(tagRoster) {
		roster.Names, roster.Sums = roster.Names[:0], roster.Sums[:0]
		roster.codeAdded(c, nil)
	} else if r.accept(tagRosterEdit) {
		for roster.beginEdit(); roster.codeRun(c, 0, 0, nil); {
			continue
		}
	}
	if r.accept(tagHashes) {
		roster.codeSums(c, roster.Sums)
	} else if r.accept(tagFewHashes) {
		roster.codeFewSums(c, roster.Sums, 0)
	} else {
		return sim.Hashes{}, false
	}
	return roster.Hashes, c.Err == nil
}

// writeEdit turns the roster into that of h, and writes the runs that say how.
func (r *roster) writeEdit(c *codec.Coder, h sim.Hashes) {
	if clear(r.places); r.places == nil {
		r.places = map[uint64]int{}
	}
	for i, serial := range r.Serials {
		r.places[serial] = i
	}
	names := r.Names
	// place returns where a system of h was in the old roster, or -1.
	place := func(j int) int {
		if i, ok := r.places[h.Serials[j]]; ok && names[i] == h.Names[j] {
			return i
		}
		return -1
	}
	r.beginEdit()
	for i, j, more := 0, 0, true; more; { // i is in the old roster, and j in the new.
		keep, drop, add := 0, 0, 0
		for ; j < len(h.Names) && place(j) == i; i, j = i+1, j+1 {
			keep++
		}
		for ; j < len(h.Names) && place(j) < i; j++ {
			add++
		}
		if j < len(h.Names) {
			drop, i = place(j)-i, place(j)
		}
		more = r.codeRun(c, keep, drop, h.Names[j-add:j])
	}
	r.Serials = append(r.Serials[:0], h.Serials...)
}

// beginEdit empties the roster, for runs to fill it again.
func (r *roster) beginEdit() {
	r.old = r.Hashes
	r.Names, r.Sums, r.spare = r.spare.Names[:0], r.spare.Sums[:0], r.old
}

// codeRun codes and applies one run of an edit: how many of the old systems to keep and
// then to drop, and which to add. It reports false for the empty run that ends the edit.
func (r *roster) codeRun(c *codec.Coder, keep, drop int, added []string) bool {
	old := &r.old
	codec.Number(c, &keep, 0, min(len(old.Names), maxSystems-len(r.Names)))
	codec.Number(c, &drop, 0, len(old.Names)-keep)
	r.Names, r.Sums = append(r.Names, old.Names[:keep]...), append(r.Sums, old.Sums[:keep]...)
	old.Names, old.Sums = old.Names[keep+drop:], old.Sums[keep+drop:]
	return keep+drop+r.codeAdded(c, added) > 0
}

// codeAdded codes some systems and adds them to the roster. It returns how many there are.
func (r *roster) codeAdded(c *codec.Coder, names []string) int {
	count := len(names)
	codec.Number(c, &count, 0, maxSystems-len(r.Names))
	for i := range count {
		var name string
		if !c.Reading {
			name = names[i]
		}
		c.String(&name, maxString)
		r.Names, r.Sums = append(r.Names, name), append(r.Sums, 0)
	}
	return count
}

// codeSums codes and applies the sums that have changed: for each eight systems, a bit
// that says which, and then those sums. To read, pass the roster's own.
func (r *roster) codeSums(c *codec.Coder, sums []uint64) {
	for first := 0; first < len(sums); first += 8 {
		var changed uint64
		for i := first; !c.Reading && i < min(first+8, len(sums)); i++ {
			if sums[i]&hashMask != r.Sums[i] {
				changed |= 1 << (i - first)
			}
		}
		for i, bits := first, c.Uint(changed, 1); bits != 0 && i < len(sums); i, bits = i+1, bits>>1 {
			if bits&1 != 0 {
				r.Sums[i] = c.Uint(sums[i]&hashMask, hashBytes)
			}
		}
	}
}

// codeFewSums is codeSums in another form: a count, and each sum after the number of
// unchanged ones before it.
func (r *roster) codeFewSums(c *codec.Coder, sums []uint64, count int) {
	codec.Number(c, &count, 0, len(sums))
	for i := 0; count > 0; i, count = i+1, count-1 {
		skip := 0
		for !c.Reading && sums[i+skip]&hashMask == r.Sums[i+skip] {
			skip++
		}
		codec.Number(c, &skip, 0, len(sums)-i-count)
		i += skip
		r.Sums[i] = c.Uint(sums[i]&hashMask, hashBytes)
	}
}

// Differ returns the index of the first system in which a run differs from the
// recorded hashes, or -1. The index may be past the end of one of the two.
func Differ(recorded, run sim.Hashes) int {
	common := min(len(recorded.Names), len(run.Names))
	for i := range common {
		if recorded.Sums[i] != run.Sums[i]&hashMask || recorded.Names[i] != run.Names[i] {
			return i
		}
	}
	if len(recorded.Names) != len(run.Names) {
		return common
	}
	return -1
}
