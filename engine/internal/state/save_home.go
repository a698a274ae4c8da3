package state

import (
	"cmp"
	"fmt"
	"slices"
)

// A region is the memory of a root, a system or a block, spare capacity included.
type region struct {
	addressRange
	plan  *plan
	in    homeKind // of the blocks that lie in it; alone, unless it is a root or a system
	index int      // of the block or the holder
}

// regions lists the regions by address, and each before those that lie within it.
func (d *Draft) regions() (regions []region) {
	add := func(e extent, capacity int, in homeKind, index int) {
		if size := uintptr(capacity) * e.plan.size; size > 0 {
			regions = append(regions, region{rangeOf(e.at, size), e.plan, in, index})
		}
	}
	for i := range d.holders {
		if system, ok := d.holders[i].variable(d.w.plans); ok {
			add(system, 1, inSystem, i)
		}
	}
	for i, r := range d.blocks {
		switch r.form {
		case rootForm:
			add(d.w.blocks[i].extent, 1, inRoot, i)
		case variableForm, sliceForm:
			add(d.w.blocks[i].extent, r.capacity, alone, i)
		}
	}
	slices.SortStableFunc(regions, func(a, b region) int {
		if order := cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(b.in, a.in), cmp.Compare(b.plan.depth, a.plan.depth))
	})
	return regions
}

// findHomes works out which variables and slices lie within a root, a system, or each other.
func (d *Draft) findHomes() {
	// These are the latest outermost regions. A load will allocate the loose one, which starts as the first.
	var root, system, first, loose region
	for _, r := range d.regions() {
		switch {
		case r.in != alone && r.from < loose.to && !system.contains(loose.addressRange):
			d.refuseOverlap(first, r)
		case r.in == inRoot && r.from >= root.to:
			root = r
		case r.in == inSystem && r.from >= system.to:
			system = r
		case r.in != alone || d.giveHome(r, root) || d.giveHome(r, system):
		case r.from < system.to && r.to > system.to:
			d.refuseOverlap(r, system)
		case r.from < root.to && r.to > root.to && r.from >= system.to:
			d.refuseOverlap(r, root)
		case r.from >= loose.to:
			first, loose = r, r
			d.memory += uint64(r.to - r.from)
		default:
			d.join(&loose, r)
		}
	}
}

// join puts a region in one allocation with the earlier ones that it overlaps.
func (d *Draft) join(all *region, r region) {
	if first := *all; first.in == alone {
		all.in, all.index, d.allocations = inAllocation, len(d.allocations), append(d.allocations, 0)
		d.giveHome(first, *all)
	}
	if r.plan.typ == all.plan.typ && r.to > all.to {
		all.to, d.memory = r.to, d.memory+uint64(r.to-all.to)
	}
	d.allocations[all.index] = int((all.to - all.from) / all.plan.size)
	d.giveHome(r, *all)
}

// giveHome notes where a block lies in a host, and reports whether it does.
func (d *Draft) giveHome(r, host region) bool {
	if !host.contains(r.addressRange) {
		return false
	}
	offset, path := r.from-host.from, []step(nil)
	if host.in == inAllocation {
		path = []step{{index: int(offset / host.plan.size)}}
	}
	path, ok := host.plan.stepsTo(path, offset%host.plan.size, r.plan.typ)
	if ok {
		d.blocks[r.index].home = home{host.in, host.index, path}
	}
	return ok
}

// refuseOverlap refuses a block that a load would allocate anew, although a root or a
// system, which stays where it is, is a part of it.
func (d *Draft) refuseOverlap(block, host region) {
	if host.in == inRoot {
		host.index = d.blocks[host.index].home.index
	}
	d.w.inside, d.w.root = block.index, int(d.w.blocks[block.index].root)
	d.w.refuse(nil, fmt.Sprintf(`it leads to memory that holds system %q, or its state, which a load cannot move: tag it state:"ref"`, d.holders[host.index].Name))
}
