package state

import (
	"reflect"
	"unsafe"
)

// This file finds or makes the memory for each saved block, and sets the links to it.

// A link is a variable that is to lead to a block.
type link struct {
	plan  *plan
	at    unsafe.Pointer
	to    *record
	where where
}

// An allocation is an array that several blocks lie in.
type allocation struct {
	extent         // once its type is known
	by      string // the field that first led to it, which names a struct that has no name
	waiting []link // the links into its elements that came before that
}

// mapOverhead is about what an empty map takes.
const mapOverhead = 48

// link makes a pointer, slice, map or interface lead to a block.
func (d *decoder) link(l link) {
	r, to := l.to, &l.to.placed
	d.where = l.where
	kinds := [...]kind{variableForm: pointerKind, sliceForm: sliceKind, mapForm: mapKind, boxForm: interfaceKind}
	if r.form < variableForm || l.plan.kind != kinds[r.form] {
		d.mismatch(l.plan, [...]string{"a root", "a root", "a pointer", "a slice", "a map", "an interface"}[r.form])
	}
	if r.form == boxForm {
		d.box(l)
		return
	}
	elem := d.w.plans.target(l.plan)
	if to.plan == nil {
		if r.form == mapForm {
			d.memory += mapOverhead
			if *to = d.leftByStart(l, extent{plan: l.plan, count: mapCount}); to.at == nil {
				to.at = reflect.MakeMap(l.plan.typ).UnsafePointer()
			}
			r.entries = d.allocate(elem, r.length).at
		} else if !d.place(l) {
			return
		}
		d.links = append(d.links, l)
	}
	switch {
	case r.form == mapForm && to.plan.typ != l.plan.typ, r.form != mapForm && to.plan.typ != elem.typ:
		d.refuse("it shared its memory with another field, which is now of another type than %s", l.plan.name)
	case r.form == sliceForm:
		l.plan.value(l.at).Set(reflect.SliceAt(elem.typ, to.at, to.count).Slice(0, r.length))
	default:
		*(*unsafe.Pointer)(l.at) = to.at
	}
}

// place finds or makes the memory for a variable or a slice. It returns false if
// the link has to wait for the allocation that the block lies in.
func (d *decoder) place(l link) bool {
	r, elem, path := l.to, l.plan.elem, l.to.home.path
	in := &scope{}
	switch r.home.in {
	case inRoot:
		root := item(d.blocks, uint64(r.home.index))
		expect(root.form == rootForm)
		in = d.rootScope(root)
	case inSystem:
		in = d.systemScope(r.home.index)
	case inAllocation:
		all := &d.allocated[r.home.index]
		if all.plan == nil && len(path) > 1 && r.home.index >= d.abandoned {
			all.waiting = append(all.waiting, l)
			return false
		}
		if all.plan == nil && len(path) <= 1 {
			all.extent, all.by = d.allocateFor(l, d.allocations[r.home.index]), l.where.String()
			defer d.release(all)
		}
		if len(path) > 0 {
			in, path = all.element(path[0].index, all.by), path[1:]
		}
	}
	switch in = d.follow(in, path); {
	case in.plan != nil && in.plan.typ == elem.typ && in.count >= r.length:
		r.placed = extent{in.at, elem, min(in.count, r.capacity)}
		if r.home.in == inSystem {
			d.remember(extent{in.at, elem, r.length}, sliceForm)
		}
		return true
	case in.fate != dropped:
		d.lose("it pointed into another variable, where there is no longer a %s for it", elem.name)
	}
	r.placed = d.allocateFor(l, r.capacity)
	return true
}

// follow takes a path from the start of a scope, whose fields may have been renamed. It
// returns what is there, and as its count, how many values are left in the array that it lies in.
func (d *decoder) follow(in *scope, path []step) *scope {
	if in.plan == nil && (in.outer == nil || len(path) == 0) {
		return &scope{fate: dropped}
	}
	for _, s := range path {
		switch {
		case s.field != "":
			in = d.Changes.enter(in, s.field, false)
		case in.plan == nil || in.plan.kind != arrayKind || s.index >= in.plan.length:
			return &scope{fate: dropped} // Reading the array itself says if that is a loss.
		default:
			in = extent{in.at, in.plan.elem, in.plan.length}.element(s.index, in.owner())
		}
	}
	return in
}

// element returns the scope of one of an array's values, which is empty if there are too few.
func (e extent) element(i int, way string) *scope {
	if i >= e.count {
		return &scope{}
	}
	return &scope{extent: extent{e.plan.index(e.at, i), e.plan, e.count - i}, field: way}
}

// release sets the links that waited for an allocation.
func (d *decoder) release(a *allocation) {
	links, where := a.waiting, d.where
	a.waiting = nil
	for _, l := range links {
		d.link(l)
	}
	d.where = where
}

func (d *decoder) allocate(p *plan, count int) extent {
	if d.memory += uint64(count) * uint64(p.size); d.memory > MaxMemory {
		d.refuse("the state would take more than the limit of %d MiB of memory", MaxMemory>>20)
	}
	return extent{reflect.MakeSlice(reflect.SliceOf(p.typ), count, count).UnsafePointer(), p, count}
}

// allocateFor returns the memory that a link leads to: what Start made for it, or else new
// memory. A pointer's new target starts as a copy of its old one, so that the fields that
// are not saved keep their values.
func (d *decoder) allocateFor(l link, count int) extent {
	if e := d.leftByStart(l, extent{plan: l.plan.elem, count: 1}); e.at != nil && count == 1 {
		return e
	}
	made, old := d.allocate(l.plan.elem, count), *(*unsafe.Pointer)(l.at)
	if l.plan.kind == pointerKind && count == 1 && old != nil && !d.w.IsRunning(old, l.plan.typ) {
		made.plan.value(made.at).Set(made.plan.value(old))
	}
	return made
}

// leftByStart gives e the address of what a Start hook made for a link's block, if there is such a thing.
func (d *decoder) leftByStart(l link, e extent) extent {
	if l.to.origin == 0 {
		return e
	}
	origin := &d.resources[l.to.origin-1]
	expect(origin.kind == madeByStart)
	v := origin.found
	if v.IsValid() && v.Type() == l.plan.typ && !d.w.IsRunning(v.UnsafePointer(), v.Type()) && d.w.names[referent{typ: v.Type(), at: v.UnsafePointer()}] == "" {
		origin.found, e.at = reflect.Value{}, v.UnsafePointer()
		d.remember(e, l.to.form)
	}
	return e
}
