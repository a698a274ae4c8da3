package state

import (
	"cmp"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A group is some roots that have a sum of their own: those of one system.
type group struct {
	end    int // of its description in the stream
	blocks int
}

// HashEach appends a sum for each group of roots, whose lengths are given. Recordings store
// the sums, so the function is frozen. It does not depend on addresses, padding, capacities,
// the order of maps, the size of a word, or the names of roots and fields.
//
// A sum is XXH64 of a description of each block, in the order found. Numbers
// are described by their little-endian bytes, with int, uint and uintptr as eight.
// A string, slice or map starts with its length, and an interface with the name
// of its type. A link is described by the number of the block that it leads to.
//
// It reads live memory, or copies if there are any. A group that shares no memory with the others
// gets the sum that it would have alone. A block that several lead to is described only by the first,
// and the others describe a link to it as −3 less its number in that group.
func (w *Walker) HashEach(sums []uint64, roots []Root, lengths []int, saved ...*Copy) ([]uint64, error) {
	if len(lengths) == 0 {
		return sums, nil
	}
	w.describeGroups(roots, lengths, saved)
	var digest xxhash.Digest
	start, later, laterSums := 0, w.later, w.stream[max(len(w.stream)-8*len(w.later), 0):]
	for i, g := range w.groups {
		digest.Reset()
		_, _ = digest.Write(w.stream[start:g.end]) // It never fails.
		for ; len(later) > 0 && int(w.blocks[later[0]].group) == i && w.err == nil; later, laterSums = later[1:], laterSums[8:] {
			_, _ = digest.Write(laterSums[:8])
		}
		sums, start = append(sums, digest.Sum64()), g.end
	}
	return sums, w.err
}

// describe fills the stream.
func (w *Walker) describe(roots []Root, saved ...*Copy) {
	w.describeGroups(roots, []int{len(roots)}, saved)
}

func (w *Walker) describeGroups(roots []Root, lengths []int, saved []*Copy) {
	w.begin(roots, saved...)
	w.groups = w.groups[:0]
	root := 0
	for i, length := range lengths {
		w.group, w.numbered, w.ownFrom = i, 0, len(w.blocks)
		for end := root + length; root < end; root++ {
			if known := w.lookUp(roots[root].extent); known >= 0 && int(w.blocks[known].group) != i {
				w.describeLink(known)
				continue
			}
			w.addRoot(root)
			w.describeFound(math.MaxInt)
		}
		w.groups = append(w.groups, group{len(w.stream), w.numbered})
	}
	w.describeLater()
}

// describeFound describes the blocks found so far, and all that they lead to, up to an index.
func (w *Walker) describeFound(end int) {
	for ; w.next < min(len(w.blocks), end) && w.err == nil; w.next++ {
		elem, content, length := w.open(w.next)
		b := &w.blocks[w.next]
		b.start, w.functions = len(w.stream), 0
		switch b.form {
		case encodedForm:
			w.word(length)
			w.stream = append(w.stream, bytesAt(content, uintptr(length))...)
		case mapForm:
			w.word(length)
			if !elem.fields[0].plan.sortable() {
				w.later = append(w.later, w.next)
				continue
			}
			b.content = w.sortEntries(elem, content, length)
			w.describeValues(elem, b.content, length)
		default:
			w.describeValues(elem, content, length)
		}
	}
}

func (w *Walker) word(n int) { w.stream = binary.LittleEndian.AppendUint64(w.stream, uint64(int64(n))) }

func (w *Walker) text(s string) {
	w.word(len(s))
	w.stream = append(w.stream, s...)
}

func (w *Walker) describeValues(p *plan, values unsafe.Pointer, count int) {
	if p.packed {
		w.stream = append(w.stream, bytesAt(values, uintptr(count)*p.size)...)
		return
	}
	for i := range count {
		for j := range p.hashed {
			part := &p.hashed[j]
			at := unsafe.Add(p.index(values, i), part.offset)
			if part.plan == nil {
				w.stream = append(w.stream, bytesAt(at, part.size)...)
			} else {
				w.describePart(part.plan, at)
			}
		}
	}
}

func (w *Walker) describePart(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case numberKind: // a word of four bytes
		if p.typ.Kind() == reflect.Int {
			w.word(*(*int)(at))
		} else {
			w.stream = binary.LittleEndian.AppendUint64(w.stream, uint64(*(*uint)(at)))
		}
	case stringKind:
		w.text(*(*string)(at))
	case arrayKind:
		w.describeValues(p.elem, at, p.length)
	case sliceKind:
		length, elem := sliceLength(at), w.plans.target(p)
		w.word(length)
		switch {
		case length == 0 || elem.size == 0:
		case elem.followed:
			w.describeLink(w.follow(p, at))
		default: // it cannot lead back to itself, so sharing need not be looked for
			w.add(extent{*(*unsafe.Pointer)(at), elem, length}, sliceForm, at)
		}
	case pointerKind:
		if w.leadsToSystem(p) && *(*unsafe.Pointer)(at) != nil {
			w.describeLink(toForeign)
		} else {
			w.describeLink(w.follow(p, at))
		}
	case mapKind:
		w.describeLink(w.follow(p, at))
	case interfaceKind:
		held := w.held(p, at)
		if held == nil {
			w.text("")
			return
		}
		w.text(held.name)
		if held.inWord {
			w.describeValues(held, unsafe.Pointer(dataWord(at)), 1)
		} else {
			w.add(extent{*dataWord(at), held, 1}, boxForm, at)
		}
	default:
		// A nil function adds nothing, so one with a name says which field it is in.
		w.functions++
		if name := w.check(p, at); name != "" {
			w.word(w.functions)
			w.text(name)
		}
	}
}

func (w *Walker) describeLink(to int) {
	switch {
	case to < 0:
		w.word(to)
	case to >= w.ownFrom: // This spares a look at the block, which is seldom in the cache.
		w.word(w.numbered - (len(w.blocks) - to))
	case int(w.blocks[to].group) == w.group:
		w.word(int(w.blocks[to].number))
	default:
		w.word(toForeign - 1 - int(w.blocks[to].number))
	}
}

// sortable reports whether a type of key holds no pointers or interfaces, whose order
// would depend on addresses.
func (p *plan) sortable() bool {
	for _, link := range p.links {
		if l := link.plan; l.kind != stringKind && l.kind != structKind && (l.kind != arrayKind || !l.elem.sortable()) {
			return false
		}
	}
	return true
}

type rankedEntry struct {
	rank uint64
	at   unsafe.Pointer
}

func byRank(a, b rankedEntry) int { return cmp.Compare(a.rank, b.rank) }

// sortEntries returns a map's entries in the order of the sums of their keys.
func (w *Walker) sortEntries(entry *plan, entries unsafe.Pointer, count int) (sorted unsafe.Pointer) {
	start := len(w.stream)
	w.order = w.order[:0]
	for i := range count {
		at := entry.index(entries, i)
		w.describeValues(entry.fields[0].plan, at, 1)
		w.order = append(w.order, rankedEntry{xxhash.Sum64(w.stream[start:]), at})
		w.stream = w.stream[:start]
	}
	slices.SortFunc(w.order, byRank)
	w.entries, sorted = reserve(w.entries, uintptr(count)*entry.size)
	for i, e := range w.order {
		entry.copyValues(entry.index(sorted, i), e.at, 1)
	}
	return sorted
}

// describeLater ends the stream with one word for each map that has no order.
// By now, all the other blocks have their numbers.
// Each entry is described as if it were the only one, and the sums are added.
//
// That would take quadratic time for many keys that lead to each other. So the entries of a
// long map are ranked, and what one with a rank of its own leads to is known to those after it.
//
// If an entry alone leads to another such map, only that map's length counts.
// Going further could take a time that doubles with every entry.
func (w *Walker) describeLater() {
	maps, known := len(w.later), len(w.blocks)
	for _, i := range w.later[:maps] {
		b := w.blocks[i]
		// sumOf describes an entry, and either all that it leads to or only the nearest blocks.
		sumOf := func(entry unsafe.Pointer, all bool) uint64 {
			start := len(w.stream)
			w.inside, w.root, w.functions = i, int(b.root), 0
			w.group, w.numbered, w.ownFrom = int(b.group), w.groups[b.group].blocks+len(w.blocks)-known, known
			w.describeValues(b.elem(), entry, 1)
			end := len(w.blocks)
			if all {
				end = math.MaxInt
			}
			w.describeFound(end)
			sum := xxhash.Sum64(w.stream[start:])
			w.stream, w.later = w.stream[:start], w.later[:maps]
			return sum
		}
		w.ranked = w.ranked[:0]
		for j := range b.length {
			entry := rankedEntry{at: b.elem().index(b.content, j)}
			if b.length > mostUnranked && w.Ranks {
				entry.rank = sumOf(entry.at, false)
				w.forget(known)
			}
			w.ranked = append(w.ranked, entry)
		}
		slices.SortFunc(w.ranked, byRank)
		var sum uint64
		for j, entry := range w.ranked {
			before := len(w.blocks)
			sum += sumOf(entry.at, true)
			if j > 0 && w.ranked[j-1].rank == entry.rank || j+1 < len(w.ranked) && w.ranked[j+1].rank == entry.rank {
				w.forget(before)
			}
		}
		w.forget(known)
		w.stream = binary.LittleEndian.AppendUint64(w.stream, sum)
	}
}

// mostUnranked is the length up to which a map's entries are not ranked.
const mostUnranked = 16
