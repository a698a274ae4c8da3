package state

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A Leftover is a field of a system that is not part of the state. If a step
// changes its sum, the field may be state that was forgotten.
type Leftover struct {
	// System is the index of its system, among those that were passed.
	System int
	Path   string
	// Tagged says that a tag leaves it out on purpose.
	Tagged bool
	// Sum covers all that the field leads to, except the state, other systems, and
	// whatever holds a lock.
	Sum uint64
}

// Leftovers appends the fields of the systems' own structs that lie in none of
// the roots, which should be those of all the systems. The same systems and roots
// always give the same fields, in the same order.
func (w *Walker) Leftovers(list []Leftover, systems []any, roots []Root) []Leftover {
	w.describe(roots, nil)
	w.forget(w.next) // any that an error kept from being read
	w.err, w.lenient, w.kept = nil, true, len(w.blocks)
	search := leftoverSearch{w: w, list: list}
	for _, r := range roots {
		if r.encoded == nil {
			search.taken = append(search.taken, addressRange{uintptr(r.at), uintptr(r.at) + r.plan.size})
		} else if v := reflect.ValueOf(r.encoded.Encoded); v.Kind() == reflect.Pointer {
			search.taken = append(search.taken, addressRange{v.Pointer(), v.Pointer() + v.Type().Elem().Size()})
		}
	}
	search.taken = mergeRanges(search.taken)
	for i, system := range systems {
		v := reflect.ValueOf(system)
		// The engine's own systems, such as a rollback session, forget nothing.
		if v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Struct && !isResource(v.Type().Elem()) {
			search.system = i
			search.fields(v.Type().Elem(), v.UnsafePointer(), "")
		}
	}
	return search.list
}

type addressRange struct{ from, to uintptr }

// mergeRanges sorts ranges, and joins those that overlap.
func mergeRanges(ranges []addressRange) (merged []addressRange) {
	slices.SortFunc(ranges, func(a, b addressRange) int { return cmp.Compare(a.from, b.from) })
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r.from < merged[last].to {
			merged[last].to = max(merged[last].to, r.to)
		} else if r.to > r.from {
			merged = append(merged, r)
		}
	}
	return merged
}

// overlaps reports whether any of some merged ranges has a part of a variable.
func overlaps(ranges []addressRange, at unsafe.Pointer, size uintptr) bool {
	i, _ := slices.BinarySearchFunc(ranges, uintptr(at)+1, func(r addressRange, at uintptr) int { return cmp.Compare(r.to, at) })
	return i < len(ranges) && ranges[i].from < uintptr(at)+size
}

type leftoverSearch struct {
	w      *Walker
	taken  []addressRange
	system int
	list   []Leftover
}

func (s *leftoverSearch) fields(t reflect.Type, value unsafe.Pointer, path string) {
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("state")
		p, at := s.w.plans.find(f.Type, tag == "ref"), unsafe.Add(value, f.Offset)
		taken := overlaps(s.taken, at, p.size)
		switch {
		case p.size == 0 || p.guarded || f.Name == "_":
		case s.w.Foreign != nil && s.w.Foreign(at, reflect.PointerTo(f.Type)):
			// It is a system within a system, and has a turn of its own.
		case tag == "-" || !taken && p.kind != structKind:
			s.list = append(s.list, Leftover{s.system, join(path, f.Name), tag == "-", s.sum(p, at)})
		case p.kind == structKind:
			s.fields(f.Type, at, join(path, f.Name))
		}
	}
}

func (s *leftoverSearch) sum(p *plan, at unsafe.Pointer) uint64 {
	w := s.w
	w.stream, w.later, w.inside = w.stream[:0], w.later[:0], -1
	if p.kind == pointerKind && overlaps(s.taken, *(*unsafe.Pointer)(at), 1) {
		return 0 // it leads to a root, or into one
	}
	w.describeValues(p, at, 1)
	w.describeFound()
	w.describeLater(0)
	w.forget(w.kept)
	return xxhash.Sum64(w.stream)
}
