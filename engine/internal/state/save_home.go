package state

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unsafe"
)

// A region is the memory of a root, a system or a block, spare capacity included.
type region struct {
	addressRange
	plan  *plan
	index int // of the block or the holder
}

func regionOf(e extent, capacity, index int) region {
	return region{rangeOf(e.at, uintptr(capacity)*e.plan.size), e.plan, index}
}

// sortRegions orders regions by address, and each before those that lie within it.
func sortRegions(regions []region) []region {
	regions = slices.DeleteFunc(regions, func(r region) bool { return r.from == r.to })
	slices.SortStableFunc(regions, func(a, b region) int {
		if order := cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)); order != 0 {
			return order
		}
		return cmp.Compare(b.plan.depth, a.plan.depth)
	})
	return regions
}

// outermost sorts regions, and drops those that lie within another.
func outermost(regions []region) (outer []region) {
	for _, r := range sortRegions(regions) {
		if len(outer) == 0 || r.from >= outer[len(outer)-1].to {
			outer = append(outer, r)
		}
	}
	return outer
}

// touching returns the first of some outermost regions that overlaps r.
func touching(regions []region, r region) (region, bool) {
	i := sort.Search(len(regions), func(i int) bool { return regions[i].to > r.from })
	if i == len(regions) || regions[i].from >= r.to {
		return region{}, false
	}
	return regions[i], true
}

// findHomes works out which variables and slices lie within a root, a system, or
// each other.
func (e *encoder) findHomes() {
	var roots, systems, loose, rest []region
	for i, r := range e.records {
		switch r.form {
		case savedRoot:
			roots = append(roots, regionOf(e.w.blocks[i].extent, 1, i))
		case savedVariable, savedSlice:
			loose = append(loose, regionOf(e.w.blocks[i].extent, r.capacity, i))
		}
	}
	for i := range e.holders {
		if system, ok := e.holders[i].variable(e.w.plans); ok {
			systems = append(systems, regionOf(system, 1, i))
		}
	}
	roots, systems = outermost(roots), outermost(systems)
	for _, r := range sortRegions(loose) {
		if !e.settle(r, inRoot, roots, systems) && !e.settle(r, inSystem, systems, systems) {
			rest = append(rest, r)
		}
	}
	for len(rest) > 0 {
		rest = rest[e.settleTogether(rest):]
	}
}

// settle gives a block its home in one of the roots or systems, if it has one.
func (e *encoder) settle(r region, in homeKind, hosts, systems []region) bool {
	host, ok := touching(hosts, r)
	if !ok {
		return false
	}
	if !host.contains(r.addressRange) {
		// A load allocates the block anew, but a root or a system stays where it is.
		if system, _ := touching(systems, r); !system.contains(r.addressRange) {
			holder := host.index
			if in == inRoot {
				holder = e.records[host.index].home.index
			}
			e.refuse(r.index, nil, fmt.Sprintf(`it leads to memory that holds system %q, or its state, which a load cannot move: tag it state:"ref"`, e.holders[holder].Name))
		}
		return false
	}
	path, ok := host.plan.stepsTo(nil, r.from-host.from, r.plan.typ)
	if ok {
		e.records[r.index].home = home{in, host.index, path}
	}
	return ok
}

// settleTogether puts the first region and those that overlap it in one
// allocation, and returns how many they are.
func (e *encoder) settleTogether(regions []region) (n int) {
	all := regions[0]
	for ; n < len(regions) && regions[n].from < all.to; n++ {
		if regions[n].plan.typ == all.plan.typ {
			all.to = max(all.to, regions[n].to)
		}
	}
	if n == 1 {
		return n
	}
	for _, r := range regions[:n] {
		offset := r.from - all.from
		first := []step{{index: int(offset / all.plan.size)}}
		if path, ok := all.plan.stepsTo(first, offset%all.plan.size, r.plan.typ); ok && r.to <= all.to {
			e.records[r.index].home = home{inAllocation, len(e.allocations), path}
		}
	}
	e.allocations = append(e.allocations, int((all.to-all.from)/all.plan.size))
	return n
}

func (e *encoder) refuse(block int, at unsafe.Pointer, reason string) {
	e.w.inside, e.w.root = block, int(e.w.blocks[block].root)
	e.w.refuse(at, reason)
}

// follow takes a path from the start of a scope, whose fields may have been renamed. It
// returns what is there, and as its count, how many values are left in the array that it lies in.
func (d *decoder) follow(in *scope, path []step) (extent, fate) {
	e, f := in.extent, found
	if e.plan == nil {
		f = dropped
	}
	for _, s := range path[:min(len(path), deepestScope)] {
		name, embedded := fieldName(s.field)
		switch {
		case name != "":
			e, f = d.Changes.resolve(in, name, false)
			in = in.enter(name, embedded, e, f)
		case e.plan == nil || e.plan.kind != arrayKind || s.index >= e.plan.typ.Len():
			return extent{}, dropped // Reading the array itself says if that is a loss.
		default:
			e = extent{e.plan.elem.index(e.at, s.index), e.plan.elem, e.plan.typ.Len() - s.index}
			in = &scope{extent: e, owner: ownerName(e.plan, in.owner)}
		}
	}
	return e, f
}
