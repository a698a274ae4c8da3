package state

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// A Loader decodes the documents of one save.
type Loader struct {
	Walker *Walker
	// Changes are the game's, since the save's version.
	Changes Changes
	// Lossy passes over what has no place, as the runs of old recordings did.
	Lossy bool
	// Snapshots are the game's handles for those that were saved, and StandIn for the rest.
	Snapshots []unsafe.Pointer
	StandIn   unsafe.Pointer

	memory uint64
	undo   []*Copy
}

// Decode sets the holders' state from what was encoded for the same systems, in the same
// order. A holder with no name has been dropped. Roots and fields are matched by name. One
// that the data lacks keeps its value, and one that the holders lack is an error.
//
// The roots are written in place, and so is what they still led to from the start. All
// else is made anew. After an error, call Undo.
func (l *Loader) Decode(data []byte, holders []Holder) error {
	doc, err := parseDocument(data, len(holders))
	if err != nil {
		return err
	}
	l.Walker.prepare()
	d := &decoder{
		Loader: l, document: doc, w: l.Walker, holders: holders, known: l.Walker.knownTypes(holders), types: map[string]reflect.Type{},
		placed: make([]extent, len(doc.records)), allocated: make([]allocation, len(doc.allocations)),
		savedAs: doc.savedTypes(l.Changes), mentioned: l.Changes.fieldNames(), zones: map[string]*time.Location{},
	}
	d.found = d.findResources()
	d.readRoots()
	d.readBlocks()
	d.finish()
	return errors.Join(append(d.lost, d.err)...)
}

// Undo puts back all that Decode has written to memory that the game had.
func (l *Loader) Undo() (err error) {
	for _, c := range slices.Backward(l.undo) {
		err = errors.Join(err, c.Restore())
	}
	return err
}

type decoder struct {
	*Loader
	*document
	reader  // of the block being read
	w       *Walker
	holders []Holder
	known   map[string]reflect.Type
	types   map[string]reflect.Type // by their saved names
	savedAs map[string][]string     // what those names have become, by what that is without packages
	zones   map[string]*time.Location
	found   []reflect.Value // the resources

	placed    []extent // where each block is; the count is its capacity
	allocated []allocation
	abandoned int         // the allocations before this one are no longer waited for
	queue     []reference // the first link to each block that is placed, and not yet read
	boxes     []reference // the interfaces to set, once their values are whole
	maps      []filling
	mentioned map[string]bool // the fields that changes may concern

	// Where a field has not gone to its own name, two may have met in one variable.
	moved   bool
	written []written

	where where
	err   error

	lost   []error  // the reasons to refuse the save that have not ended the reading
	lostAt []string // and their fields
}

// An allocation is an array that several blocks lie in.
type allocation struct {
	extent              // once its type is known
	by      string      // the field that first led to it, which names a struct that has no name
	waiting []reference // the links into its elements that came before that
}

// where names the field being read, for errors.
type where struct {
	holder       int
	owner, field string // as in Changes
}

func (w where) String() string { return strings.TrimSuffix(join(w.owner, w.field), ".") }

// A reference is a variable that is to lead to a block.
type reference struct {
	plan  *plan
	at    unsafe.Pointer
	block int
	where where
}

// A filling is the entries for a map, which go in once they are whole.
type filling struct {
	into    reflect.Value
	entries extent
	where   where
}

func (d *decoder) malformed() {
	if d.err == nil {
		d.err = ErrMalformed
	}
}

func (d *decoder) refuse(format string, args ...any) {
	if d.bad {
		d.malformed()
	}
	if d.err == nil {
		d.err = &SystemError{d.holders[d.where.holder].Name, &FieldError{d.where.String(), fmt.Sprintf(format, args...)}}
	}
}

// mostLost is how many fields one error names. A job's error has room for about that many.
const mostLost = 5

// lose refuses something that the save has, and that would otherwise be lost. The
// reading goes on, so that a game which has renamed several fields is told of them at once.
func (d *decoder) lose(format string, args ...any) {
	if d.Lossy || d.err != nil || slices.Contains(d.lostAt, d.where.String()) {
		return
	}
	if d.refuse(format, args...); !d.bad && len(d.lost) < mostLost-1 {
		d.lost, d.lostAt, d.err = append(d.lost, d.err), append(d.lostAt, d.where.String()), nil
	}
}

// remember keeps what is needed to undo a write to memory that the game has.
func (d *decoder) remember(e extent, f form) {
	w, c := d.w, &Copy{}
	w.begin([]Root{{Name: d.where.String(), System: d.holders[d.where.holder].Name}})
	w.root, w.inside = 0, -1
	w.captureBlock(c, w.add(e, f, nil))
	if d.err = cmp.Or(d.err, w.err); w.err == nil {
		d.undo = append(d.undo, c)
	}
}

// readRoots reads each system's roots, which are listed system by system.
func (d *decoder) readRoots() {
	remembered := -1
	for _, r := range d.records {
		if r.form > savedEncodedRoot || d.err != nil || d.holders[r.home.index].Name == "" {
			continue
		}
		h := &d.holders[r.home.index]
		if r.home.index < remembered {
			d.malformed()
		}
		if r.home.index != remembered {
			d.checkWritten()
			remembered, d.where = r.home.index, where{r.home.index, h.Name, ""}
			for _, root := range h.Roots {
				d.remember(root.extent(), root.form())
			}
		}
		d.reader, d.where = reader{rest: r.content}, where{r.home.index, h.Name, r.name}
		in := &scope{holder: h, owner: h.Name}
		switch to, fate := d.Changes.resolve(in, r.name, false); {
		case fate == found && (to.plan == nil) != (r.form == savedEncodedRoot):
			d.refuse("only one of the save and the game has it make its own copy")
		case r.form == savedRoot:
			d.field(in, r.name, r.name == "")
			d.finishBlock()
		case fate == missing:
			d.noPlace(d.where.String())
		case fate == found:
			d.written = append(d.written, written{to.at, d.where, r.content})
			if err := (*library)(to.at).UnmarshalBinary(r.content); err != nil {
				d.refuse("%v", err)
			}
		}
		d.moved = true
	}
	d.checkWritten()
}

// readBlocks reads each block once something leads to it, which gives its type.
func (d *decoder) readBlocks() {
	for d.err == nil {
		switch {
		case len(d.queue) > 0:
			next := d.queue[0]
			d.queue = d.queue[1:]
			d.readBlock(next)
		case d.abandoned == len(d.allocated):
			return
		default:
			// The game has dropped whatever held this allocation, so its parts stand alone.
			d.abandoned++
			d.release(&d.allocated[d.abandoned-1])
		}
	}
}

func (d *decoder) readBlock(first reference) {
	r, to := &d.records[first.block], d.placed[first.block]
	d.reader, d.where = reader{rest: r.content}, first.where
	if r.form == savedMap {
		entries := d.allocate(d.w.plans.target(to.plan), r.length)
		d.maps = append(d.maps, filling{to.plan.value(unsafe.Pointer(&d.placed[first.block].at)), entries, d.where})
		to = entries
	}
	for i := 0; i < r.length && d.err == nil; i++ {
		if r.form != savedMap {
			d.value(to.plan, to.plan.index(to.at, i))
		} else {
			for _, f := range to.plan.fields {
				d.value(f.plan, unsafe.Add(to.plan.index(to.at, i), f.offset))
			}
		}
		d.checkWritten()
	}
	d.finishBlock()
}

func (d *decoder) finishBlock() {
	if d.bad || len(d.rest) > 0 {
		d.malformed()
	}
}

// finish sets the interfaces, innermost first, and then fills the maps. Both copy
// their values, which is why they wait until every link in those has been set.
func (d *decoder) finish() {
	if d.err != nil {
		return
	}
	for _, box := range slices.Backward(d.boxes) {
		held := d.placed[box.block]
		box.plan.value(box.at).Set(held.plan.value(held.at))
	}
	for _, m := range d.maps {
		m.into.Clear()
		for i := range m.entries.count {
			entry := m.entries.plan.value(m.entries.plan.index(m.entries.at, i))
			if !entry.Field(0).Comparable() {
				d.malformed()
				return
			}
			m.into.SetMapIndex(entry.Field(0), entry.Field(1))
		}
		if d.where = m.where; m.into.Len() != m.entries.count {
			d.lose("its %d saved keys are only %d different ones now, so entries would be lost", m.entries.count, m.into.Len())
		}
	}
}

func (d *decoder) allocate(p *plan, count int) extent {
	d.memory += uint64(count) * uint64(p.size)
	if d.memory > MaxMemory {
		d.refuse("the state would take more than the limit of %d MiB of memory", MaxMemory>>20)
		return extent{plan: p}
	}
	return extent{reflect.MakeSlice(reflect.SliceOf(p.typ), count, count).UnsafePointer(), p, count}
}

// mapOverhead is about what an empty map takes.
const mapOverhead = 48

// link makes a pointer, slice, map or interface lead to a block.
func (d *decoder) link(l reference) {
	r, to := &d.records[l.block], &d.placed[l.block]
	d.where = l.where
	kinds := [...]kind{savedVariable: pointerKind, savedSlice: sliceKind, savedMap: mapKind, savedBox: interfaceKind}
	if r.form < savedVariable || l.plan.kind != kinds[r.form] {
		d.mismatch(l.plan, [...]string{"a root", "a root", "a pointer", "a slice", "a map", "an interface"}[r.form])
		return
	}
	if r.form == savedBox {
		d.box(l)
		return
	}
	p := d.w.plans.target(l.plan)
	if r.form == savedMap {
		p = l.plan
	}
	if to.plan == nil {
		if r.form == savedMap {
			d.memory += mapOverhead
			if *to = d.leftByStart(l, extent{plan: p, count: mapCount}, mapForm); to.at == nil {
				to.at = reflect.MakeMap(p.typ).UnsafePointer()
			}
		} else if !d.place(l) {
			return
		}
		d.queue = append(d.queue, l)
	}
	switch v := l.plan.value(l.at); {
	case d.err != nil:
	case to.plan.typ != p.typ:
		d.refuse("it shared its %s with another field, which is now of another type", p.name)
	case r.form == savedSlice:
		v.Set(reflect.SliceAt(p.typ, to.at, to.count).Slice(0, r.length))
	default:
		*(*unsafe.Pointer)(l.at) = to.at
	}
}

// place finds or makes the memory for a variable or a slice. It returns false if
// the link has to wait for the allocation that the block lies in.
func (d *decoder) place(l reference) bool {
	r, elem := &d.records[l.block], l.plan.elem
	var in *scope
	path := r.home.path
	switch r.home.in {
	case inRoot:
		if root := &d.records[r.home.index]; root.form == savedRoot {
			h := &d.holders[root.home.index]
			in = &scope{holder: h, owner: h.Name}
			e, f := d.Changes.resolve(in, root.name, false)
			in = in.enter(root.name, root.name == "", e, f)
		}
	case inSystem:
		if system, ok := d.holders[r.home.index].variable(d.w.plans); ok && !system.plan.resource {
			in = &scope{extent: system, owner: system.plan.name}
		}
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
		if len(path) > 0 && path[0].index < all.count {
			first := extent{all.plan.index(all.at, path[0].index), all.plan, all.count - path[0].index}
			in, path = &scope{extent: first, owner: ownerName(all.plan, all.by)}, path[1:]
		}
	}
	if in != nil {
		switch at, fate := d.follow(in, path); {
		case fate == found && at.plan != nil && at.plan.typ == elem.typ && at.count >= r.length:
			d.placed[l.block] = extent{at.at, elem, min(at.count, r.capacity)}
			if r.home.in == inSystem {
				d.remember(extent{at.at, elem, r.length}, sliceForm)
			}
			return true
		case fate != dropped:
			d.lose("it pointed into another variable, where there is no longer a %s for it", elem.name)
		}
	}
	d.placed[l.block] = d.allocateFor(l, r.capacity)
	return true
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

// allocateFor returns the memory that a link leads to: what Start made for it, or else new
// memory. A pointer's new target starts as a copy of its old one, so that the fields that
// are not saved keep their values.
func (d *decoder) allocateFor(l reference, count int) extent {
	if e := d.leftByStart(l, extent{plan: l.plan.elem, count: 1}, variableForm); e.at != nil && count == 1 {
		return e
	}
	made, old := d.allocate(l.plan.elem, count), *(*unsafe.Pointer)(l.at)
	if l.plan.kind == pointerKind && made.count == 1 && old != nil && !d.w.IsRunning(old, l.plan.typ) {
		made.plan.value(made.at).Set(made.plan.value(old))
	}
	return made
}

// leftByStart gives e the address of what a Start hook made for a link's block, if there is such a thing.
func (d *decoder) leftByStart(l reference, e extent, f form) extent {
	origin := d.records[l.block].origin - 1
	if origin < 0 || d.resources[origin].kind != madeByStart {
		return e
	}
	v := d.found[origin]
	if v.IsValid() && v.Type() == l.plan.typ && !d.w.IsRunning(v.UnsafePointer(), v.Type()) && d.w.names[referent{typ: v.Type(), at: v.UnsafePointer()}] == "" {
		d.found[origin], e.at = reflect.Value{}, v.UnsafePointer()
		d.remember(e, f)
	}
	return e
}

func (d *decoder) mismatch(p *plan, saved string) {
	d.refuse("the save has %s there, which a %s cannot hold: keep a field of the old type for it, and convert that in State.AfterLoad", saved, p.name)
}
