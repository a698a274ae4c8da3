package tape

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/sim"
)

// The roster is the list of the systems that hash. A recording stores how it
// changes and which hashes change, so its size does not grow with the roster.

// roster is what a Writer has recorded of the systems.
type roster struct {
	sim.Hashes // with only the low bytes of each sum

	spare  sim.Hashes
	wanted map[uint64]bool // working memory: the serials that are still to be placed
}

// Hashes records the state after a step.
func (w *Writer) Hashes(h sim.Hashes) error {
	if len(h.Names) > maxSystems {
		return fmt.Errorf("%d systems have a hash, and a recording holds at most %d", len(h.Names), maxSystems)
	}
	r := &w.hashes
	if !slices.Equal(h.Serials, r.Serials) || !slices.Equal(h.Names, r.Names) {
		w.record = r.appendEdit(w.record, h)
	}
	w.record = r.appendSums(w.record, h.Sums)
	return w.flush()
}

// appendEdit turns the roster into that of h, and appends the record that says
// how: runs of systems to keep, to drop and to add, until the old roster is used up.
func (r *roster) appendEdit(b []byte, h sim.Hashes) []byte {
	if r.wanted == nil {
		r.wanted = map[uint64]bool{}
	}
	for _, serial := range h.Serials {
		r.wanted[serial] = true
	}
	old, sums := r.Hashes, r.spare.Sums[:0]
	i, j := 0, 0 // in the old roster, and in the new
	same := func() bool {
		return i < len(old.Names) && j < len(h.Names) && old.Serials[i] == h.Serials[j] && old.Names[i] == h.Names[j]
	}
	b = append(b, byte(tagRosterEdit))
	for i < len(old.Names) || j < len(h.Names) {
		keep, drop, add := 0, 0, 0
		for ; same(); i, j, keep = i+1, j+1, keep+1 {
			delete(r.wanted, h.Serials[j])
			sums = append(sums, old.Sums[i])
		}
		for i < len(old.Names) && !r.wanted[old.Serials[i]] {
			i, drop = i+1, drop+1
		}
		for ; j < len(h.Names) && !same() && (i == len(old.Names) || r.wanted[old.Serials[i]]); j, add = j+1, add+1 {
			delete(r.wanted, h.Serials[j])
			sums = append(sums, 0)
		}
		for _, count := range [...]int{keep, drop, add} {
			b = binary.AppendUvarint(b, uint64(count))
		}
		for _, name := range h.Names[j-add : j] {
			b = appendString(b, name)
		}
	}
	r.Names, r.Serials = append(r.Names[:0], h.Names...), append(r.Serials[:0], h.Serials...)
	r.Sums, r.spare.Sums = sums, r.Sums
	return append(b, 0, 0, 0)
}

// appendSums appends the hashes that have changed, in the shorter of two forms.
func (r *roster) appendSums(b []byte, sums []uint64) []byte {
	changed := 0
	for i, sum := range sums {
		if sum&hashMask != r.Sums[i] {
			changed++
		}
	}
	few := changed+1 < len(sums)/8
	if few {
		b = binary.AppendUvarint(append(b, byte(tagFewHashes)), uint64(changed))
	} else {
		b = append(b, byte(tagHashes))
	}
	next, bits := 0, 0 // the system after the last change, and where this group of eight has its bits
	for i, sum := range sums {
		if !few && i%8 == 0 {
			bits, b = len(b), append(b, 0)
		}
		if sum&hashMask == r.Sums[i] {
			continue
		}
		if few {
			b = binary.AppendUvarint(b, uint64(i-next))
		} else {
			b[bits] |= 1 << (i % 8)
		}
		next, r.Sums[i] = i+1, sum&hashMask
		b = binary.LittleEndian.AppendUint32(b, uint32(sum))[:len(b)+hashBytes]
	}
	return b
}

// Hashes reads the state after the step just loaded. It reports false if the
// recording has none, because the game died in that step.
func (r *Reader) Hashes() (h sim.Hashes, ok bool) {
	t := r.tag()
	switch t {
	case tagRoster:
		r.hashes.Names, r.hashes.Sums = r.hashes.Names[:0], r.hashes.Sums[:0]
		r.addToRoster(r.in.number(maxSystems))
		t = r.tag()
	case tagRosterEdit:
		r.editRoster()
		t = r.tag()
	}
	switch t {
	case tagHashes:
		r.readHashes()
	case tagFewHashes:
		r.readFewHashes()
	default:
		r.unread = t
		return sim.Hashes{}, false
	}
	return r.hashes, r.in.err == nil
}

func (r *Reader) addToRoster(n uint64) {
	for ; n > 0 && r.in.err == nil; n-- {
		r.hashes.Names, r.hashes.Sums = append(r.hashes.Names, r.string()), append(r.hashes.Sums, 0)
	}
}

func (r *Reader) editRoster() {
	old, h := r.hashes, &r.hashes
	h.Names, h.Sums, r.spare = r.spare.Names[:0], r.spare.Sums[:0], old
	for r.in.err == nil {
		keep := r.in.number(uint64(min(len(old.Names), maxSystems-len(h.Names))))
		drop := r.in.number(uint64(len(old.Names)) - keep)
		h.Names, h.Sums = append(h.Names, old.Names[:keep]...), append(h.Sums, old.Sums[:keep]...)
		old.Names, old.Sums = old.Names[keep+drop:], old.Sums[keep+drop:]
		add := r.in.number(uint64(maxSystems - len(h.Names)))
		if keep+drop+add == 0 {
			return
		}
		r.addToRoster(add)
	}
}

func (r *Reader) readHashes() {
	var bits byte
	for i := range r.hashes.Sums {
		if i%8 == 0 {
			bits = r.in.byte()
		}
		if bits>>(i%8)&1 != 0 {
			r.hashes.Sums[i] = r.in.fixed(hashBytes)
		}
	}
}

func (r *Reader) readFewHashes() {
	rest := r.hashes.Sums
	for n := r.in.number(uint64(len(rest))); n > 0 && r.in.err == nil; n-- {
		skip := r.in.number(uint64(len(rest)) - n)
		rest[skip] = r.in.fixed(hashBytes)
		rest = rest[skip+1:]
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
