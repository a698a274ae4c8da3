package state

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Decode sets the holders' state from what Encode wrote for the same systems, in
// the same order. Roots and fields are matched by name: one that the data lacks
// keeps its value, and one that the holders lack is passed over. Only the roots
// are written in place; all that they lead to is made anew. After an error,
// nothing has changed.
func (w *Walker) Decode(data []byte, holders []Holder) error {
	doc, err := parseDocument(data, len(holders))
	if err != nil {
		return err
	}
	w.begin(nil, nil)
	d := &decoder{
		document: doc, w: w, holders: holders, known: knownTypes(w.plans, holders),
		found:  w.findResources(doc.resources, holders),
		placed: make([]extent, len(doc.records)), allocated: make([]extent, len(doc.allocations)),
		waiting: make([][]reference, len(doc.allocations)), fieldsOf: map[shapeKey][]*part{},
	}
	d.readRoots()
	d.readBlocks()
	d.finish()
	if d.err != nil {
		for _, c := range slices.Backward(d.undo) {
			d.err = errors.Join(d.err, c.Restore())
		}
	}
	return d.err
}

type decoder struct {
	*document
	reader  // of the block being read
	w       *Walker
	holders []Holder
	known   map[string]reflect.Type
	found   []reflect.Value // the resources

	placed    []extent      // where each block is; the count is its capacity
	allocated []extent      // each allocation, once its type is known
	waiting   [][]reference // for each allocation, the links into its elements that came before that
	queue     []reference   // the first link to each block that is placed, and not yet read
	boxes     []reference   // the interfaces to set, once their values are whole
	maps      []filling
	fieldsOf  map[shapeKey][]*part
	memory    uint64

	where where
	undo  []*Copy
	err   error
}

// where names the field being read, for errors.
type where struct {
	holder       int
	owner, field string // the struct's type and the field's name, or "" and the root's
}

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
		field := &FieldError{Path: join(d.where.owner, d.where.field), Reason: fmt.Sprintf(format, args...)}
		d.err = fmt.Errorf("system %q: %w", d.holders[d.where.holder].Name, field)
	}
}

// remember keeps what is needed to undo a write to memory that the game has.
func (d *decoder) remember(r Root, count int) {
	w, c := d.w, &Copy{roots: []Root{r}}
	w.begin(c.roots, nil)
	w.root, w.inside = 0, -1
	if r.encoded != nil {
		w.addRoot(0)
	} else {
		w.add(extent{r.at, r.plan, count}, variableForm, nil)
	}
	w.captureBlock(c, w.open(0))
	if w.err == nil {
		d.undo = append(d.undo, c)
	} else if d.err == nil {
		d.err = fmt.Errorf("system %q: %w", d.holders[d.where.holder].Name, w.err)
	}
}

func (d *decoder) readRoots() {
	for i, r := range d.records {
		if r.form != savedRoot && r.form != savedEncodedRoot || d.err != nil {
			continue
		}
		roots := d.holders[r.home.index].Roots
		n := slices.IndexFunc(roots, func(root Root) bool { return root.Name == r.name })
		if n < 0 {
			continue
		}
		root := roots[n]
		d.where = where{holder: r.home.index, field: r.name}
		d.remember(root, 1)
		switch {
		case d.err != nil:
		case (root.encoded != nil) != (r.form == savedEncodedRoot):
			d.refuse("only one of the save and the game has it make its own copy")
		case root.encoded != nil:
			if err := root.encoded.UnmarshalBinary(r.content); err != nil {
				d.refuse("%v", err)
			}
		default:
			d.placed[i] = extent{root.at, root.plan, 1}
			d.queue = append(d.queue, reference{block: i, where: d.where})
		}
	}
}

// readBlocks reads each block once something leads to it, which gives its type.
func (d *decoder) readBlocks() {
	for unmade := 0; d.err == nil; {
		switch {
		case len(d.queue) > 0:
			next := d.queue[0]
			d.queue = d.queue[1:]
			d.readBlock(next)
		case unmade == len(d.waiting):
			return
		case len(d.waiting[unmade]) == 0:
			unmade++
		default:
			// The game has lost whatever held this allocation, so its parts stand alone.
			links := d.waiting[unmade]
			d.waiting[unmade], unmade = nil, 0
			for _, link := range links {
				d.records[link.block].home = home{}
				d.link(link)
			}
		}
	}
}

func (d *decoder) readBlock(first reference) {
	r, to := &d.records[first.block], d.placed[first.block]
	d.reader, d.where = reader{rest: r.content}, first.where
	switch r.form {
	case savedMap:
		entries := d.allocate(d.w.plans.target(to.plan), r.length)
		for i := 0; i < r.length && d.err == nil; i++ {
			for _, f := range entries.plan.fields {
				d.value(f.plan, unsafe.Add(entries.plan.index(entries.at, i), f.offset))
			}
		}
		d.maps = append(d.maps, filling{to.plan.value(unsafe.Pointer(&to.at)), entries})
	case savedRoot:
		d.value(to.plan, to.at)
	default:
		for i := 0; i < r.length && d.err == nil; i++ {
			d.value(to.plan, to.plan.index(to.at, i))
		}
	}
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
		for i := range m.entries.count {
			entry := m.entries.plan.value(m.entries.plan.index(m.entries.at, i))
			if !entry.Field(0).Comparable() {
				d.malformed()
				return
			}
			m.into.SetMapIndex(entry.Field(0), entry.Field(1))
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
			*to = extent{reflect.MakeMap(p.typ).UnsafePointer(), p, mapCount}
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
	host, path := extent{}, r.home.path
	switch r.home.in {
	case inRoot:
		if d.records[r.home.index].form == savedRoot {
			host = d.placed[r.home.index]
		}
	case inSystem:
		host, _ = d.holders[r.home.index].variable(d.w.plans)
	case inAllocation:
		all := &d.allocated[r.home.index]
		if all.plan == nil && len(path) > 1 {
			d.waiting[r.home.index] = append(d.waiting[r.home.index], l)
			return false
		}
		if all.plan == nil {
			*all = d.allocateFor(l, d.allocations[r.home.index])
			defer d.release(r.home.index)
		}
		if len(path) > 0 && path[0].index < all.count {
			host, path = extent{all.plan.index(all.at, path[0].index), all.plan, all.count - path[0].index}, path[1:]
		}
	}
	if host.plan != nil {
		if at, ok := host.follow(path); ok && at.plan.typ == elem.typ && at.count >= r.length {
			d.placed[l.block] = extent{at.at, elem, min(at.count, r.capacity)}
			if r.home.in != inAllocation {
				d.remember(Root{Name: l.where.field, at: at.at, plan: elem}, r.length)
			}
			return true
		}
	}
	d.placed[l.block] = d.allocateFor(l, r.capacity)
	return true
}

// release sets the links that waited for an allocation.
func (d *decoder) release(allocation int) {
	links, where := d.waiting[allocation], d.where
	d.waiting[allocation] = nil
	for _, l := range links {
		d.link(l)
	}
	d.where = where
}

// allocateFor makes the memory that a link leads to. A pointer's new target starts
// as a copy of its old one, so that the fields that are not saved keep their values.
func (d *decoder) allocateFor(l reference, count int) extent {
	made, old := d.allocate(l.plan.elem, count), *(*unsafe.Pointer)(l.at)
	if l.plan.kind == pointerKind && made.count == 1 && old != nil && (d.w.Foreign == nil || !d.w.Foreign(old, l.plan.typ)) {
		made.plan.value(made.at).Set(made.plan.value(old))
	}
	return made
}

func (d *decoder) box(l reference) {
	name := d.records[l.block].name
	switch t := d.known[name]; {
	case d.placed[l.block].plan != nil: // no two interfaces share a block
		d.malformed()
	case t == nil:
		d.refuse("the save has a %s in it, a type that the game has not given to State.Types", name)
	case !t.AssignableTo(l.plan.typ):
		d.mismatch(l.plan, "a "+name)
	default:
		d.placed[l.block] = d.allocate(d.w.plans.of(t), 1)
		d.queue, d.boxes = append(d.queue, l), append(d.boxes, l)
	}
}

func (d *decoder) mismatch(p *plan, saved string) {
	d.refuse("the save has %s there, which a %s cannot hold: give the field a new name", saved, p.name)
}
