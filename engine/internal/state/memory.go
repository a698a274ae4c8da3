package state

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

type addressRange struct{ from, to uintptr }

func rangeOf(at unsafe.Pointer, size uintptr) addressRange {
	return addressRange{uintptr(at), uintptr(at) + size}
}

func (r addressRange) contains(other addressRange) bool {
	return other.from >= r.from && other.to <= r.to
}

// A memory is a set of addresses.
type memory []addressRange

// merged sorts the ranges in place, and joins those that overlap.
func (m memory) merged() memory {
	slices.SortFunc(m, func(a, b addressRange) int { return cmp.Compare(a.from, b.from) })
	merged := m[:0]
	for _, r := range m {
		if last := len(merged) - 1; last >= 0 && r.from < merged[last].to {
			merged[last].to = max(merged[last].to, r.to)
		} else if r.to > r.from {
			merged = append(merged, r)
		}
	}
	return merged
}

// overlaps reports whether a merged memory has a part of a range.
func (m memory) overlaps(r addressRange) bool {
	i := sort.Search(len(m), func(i int) bool { return m[i].to > r.from })
	return i < len(m) && m[i].from < r.to
}

// with adds where some roots' variables lie, and the libraries of encoded ones.
func (m memory) with(roots []Root) memory {
	for _, r := range roots {
		m = append(m, r.memory())
	}
	return m.merged()
}
