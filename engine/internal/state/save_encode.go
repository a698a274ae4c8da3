package state

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A Draft is a save that has yet to be encoded. It has all that it needs of the live
// game, so its Encode method can run on another goroutine while the game goes on.
type Draft struct {
	// Snapshots numbers the game's snapshots whose content the caller saves too.
	Snapshots map[unsafe.Pointer]int
	// Numbers of the type Noted are passed to Note as they are encoded.
	Noted reflect.Type
	Note  func(uint64)

	w       *Walker // its own
	copies  []*Copy
	holders []Holder
	systems map[referent]int // each holder's index, plus one
	known   map[string]reflect.Type
	places  map[referent]*savedResource
	origins map[referent][]origin
	changed map[referent]bool // which of those have another label than they started with
}

// Draft begins a save of the holders' state, as some copies have it. The walker's last
// walk must be a Capture of the live state. The copies must not change until it is encoded.
func (w *Walker) Draft(holders []Holder, copies ...*Copy) *Draft {
	d := &Draft{
		copies: copies, holders: holders, systems: map[referent]int{}, known: w.knownTypes(holders),
		places: map[referent]*savedResource{}, origins: w.originsIn(holders), changed: map[referent]bool{},
	}
	for i, h := range holders {
		if v := reflect.ValueOf(h.System); v.Kind() == reflect.Pointer {
			d.systems[referent{typ: v.Type(), at: v.UnsafePointer()}] = i + 1
		}
	}
	for r, origins := range d.origins {
		d.changed[r] = origins[0].label != w.labelOf(r)
	}
	d.findPlaces(w)
	d.w = &Walker{Snapshot: w.Snapshot, names: w.names, successors: maps.Clone(w.successors), plans: maps.Clone(w.plans), table: make([]slot, 64)}
	return d
}

var errTooLarge = fmt.Errorf("the state takes more than the limit of %d MiB", MaxEncoded>>20)

// Encode returns the state in a form that another process can decode, with fields by their
// names. The limit is what the rest of the save leaves of MaxEncoded.
func (d *Draft) Encode(limit int) (b []byte, err error) {
	w, holders, roots := d.w, d.holders, rootsOf(d.holders)
	e := &encoder{Draft: d, room: limit, views: map[view]int{}, shapeOf: map[*plan]int{}, resourceOf: map[referent]int{}}
	w.begin(roots, d.copies...)
	for i, h := range holders {
		for _, r := range h.Roots {
			w.addRoot(len(e.records))
			root := record{form: savedRoot, name: r.Name, home: home{in: inSystem, index: i}, length: 1, capacity: 1}
			if r.encoded != nil {
				root.form = savedEncodedRoot
			}
			e.records = append(e.records, root)
		}
	}
	for ; w.next < len(w.blocks) && e.goesOn(); w.next++ {
		e.block(w.next)
	}
	if e.goesOn() {
		e.findHomes()
		b = e.appendTo(b)
	}
	switch {
	case w.err != nil:
		return nil, w.err
	case len(e.out) > e.room || len(b) > limit:
		return nil, errTooLarge
	case e.memory() > MaxMemory:
		return nil, fmt.Errorf("the state and its slices' spare capacity take more than the limit of %d MiB of memory", MaxMemory>>20)
	}
	return b, nil
}

// An encoder has a record for each of its walker's blocks.
type encoder struct {
	document
	*Draft

	out        []byte // the values of all the blocks
	room       int    // for those
	views      map[view]int
	shapeOf    map[*plan]int
	resourceOf map[referent]int
}

func (e *encoder) goesOn() bool { return e.w.err == nil && len(e.out) <= e.room }

// A view is a block and its capacity. Capacity is saved because a game may rely
// on it, to append to a slice without moving the elements that it points at.
type view struct {
	extent
	capacity int
	form     form
}

func (e *encoder) block(i int) {
	elem, content, length := e.w.open(i)
	start := len(e.out)
	switch e.w.blocks[i].form {
	case encodedForm:
		e.out = append(e.out, bytesAt(content, uintptr(length))...)
	case mapForm:
		e.records[i].length, e.records[i].capacity = length, length
		for j := 0; j < length && e.goesOn(); j++ {
			e.fields(elem, elem.index(content, j))
		}
	default:
		e.values(elem, content, length)
	}
	e.records[i].content = e.out[start:]
}

func (e *encoder) values(p *plan, array unsafe.Pointer, count int) {
	for i := 0; i < count && e.goesOn(); i++ {
		e.value(p, p.index(array, i))
	}
}

func (e *encoder) fields(p *plan, at unsafe.Pointer) {
	for _, f := range p.fields {
		e.value(f.plan, unsafe.Add(at, f.offset))
	}
}

func (e *encoder) tagged(tag byte, n int) { e.out = appendCount(append(e.out, tag), n) }

func (e *encoder) value(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case numberKind:
		e.number(p.value(at), at)
	case stringKind:
		if text := *(*string)(at); len(text) <= e.room {
			e.out = appendText(append(e.out, tagText), text)
		} else {
			e.room = -1 // That refuses the state, without a copy of the string.
		}
	case structKind:
		if p.marshals {
			e.marshalled(p, at)
			return
		}
		e.tagged(tagStruct, e.shape(p))
		e.fields(p, at)
	case arrayKind:
		e.tagged(tagList, p.typ.Len())
		e.values(p.elem, at, p.typ.Len())
	case refusedKind:
		e.w.check(p, at)
	default:
		e.link(p, at)
	}
}

// marshalled writes a struct's own encoding, and then a time's zone, which that leaves out.
func (e *encoder) marshalled(p *plan, at unsafe.Pointer) {
	var data []byte
	var zone string
	if p.marshalsLive() {
		for _, c := range slices.Backward(e.copies) {
			if kept, ok := c.marshalled[p.shallow(at)]; ok {
				data = kept
			}
		}
	} else {
		var err error
		if data, err = p.value(at).Addr().Interface().(Encoded).MarshalBinary(); err != nil {
			e.w.refuse(at, err.Error())
		}
	}
	if p.typ == reflect.TypeFor[time.Time]() {
		zone = (*time.Time)(at).Location().String()
	}
	e.out = appendText(appendText(append(e.out, tagMarshalled), string(data)), zone)
}

func (e *encoder) number(v reflect.Value, at unsafe.Pointer) {
	if v.Type() == e.Noted {
		e.Note(v.Uint())
	}
	switch {
	case v.Kind() == reflect.Bool && v.Bool():
		e.out = append(e.out, tagTrue)
	case v.Kind() == reflect.Bool:
		e.out = append(e.out, tagFalse)
	case v.CanInt() && v.Int() < 0:
		e.out = binary.AppendUvarint(append(e.out, tagNegative), uint64(^v.Int()))
	case v.CanInt():
		e.positive(uint64(v.Int()))
	case v.CanUint():
		e.positive(v.Uint())
	case v.Kind() == reflect.Float32:
		e.out = binary.LittleEndian.AppendUint32(append(e.out, tagFloat32), *(*uint32)(at))
	case v.Kind() == reflect.Float64:
		e.out = binary.LittleEndian.AppendUint64(append(e.out, tagFloat64), *(*uint64)(at))
	default:
		e.value(e.w.plans.of(pairOf(v.Kind())), at)
	}
}

// pairOf returns the array that a complex number is stored as.
func pairOf(k reflect.Kind) reflect.Type {
	if k == reflect.Complex64 {
		return reflect.TypeFor[[2]float32]()
	}
	return reflect.TypeFor[[2]float64]()
}

func (e *encoder) positive(n uint64) {
	if n <= math.MaxUint8-tagSmall {
		e.out = append(e.out, tagSmall+byte(n))
	} else {
		e.out = binary.AppendUvarint(append(e.out, tagPositive), n)
	}
}

func (e *encoder) shape(p *plan) int {
	i, ok := e.shapeOf[p]
	if !ok {
		var names []string
		for _, f := range p.fields {
			names = append(names, f.storedName())
		}
		i = len(e.shapes)
		e.shapes, e.shapeOf[p] = append(e.shapes, names), i
	}
	return i
}

// link writes a pointer, slice, map, interface or reference.
func (e *encoder) link(p *plan, at unsafe.Pointer) {
	w, to := e.w, *(*unsafe.Pointer)(at)
	if to == nil {
		e.out = append(e.out, tagNil)
		return
	}
	r := w.referent(p, at)
	target := w.plans.of(r.typ)
	switch snapshot, saved := e.Snapshots[r.at]; {
	case r.typ == w.Snapshot && saved:
		e.tagged(tagSnapshot, snapshot)
	case r.typ == w.Snapshot:
		e.out = append(e.out, tagUnsaved)
	case e.systems[r] > 0:
		e.tagged(tagSystem, e.systems[r]-1)
	case p.kind == interfaceKind && target.kind == codeKind: // A function's name does not give its type.
		e.box(w.held(p, at), at)
	case p.isReference() || target.kind == referenceKind || w.names[r] != "" ||
		target.kind == pointerKind && target.typ.Elem().Size() > 0 && w.isForeign(extent{r.at, w.plans.target(target), 1}):
		e.resource(r, at)
	case p.kind == interfaceKind:
		e.box(w.held(p, at), at)
	case p.kind == mapKind:
		e.view(view{extent{to, p, mapCount}, 0, mapForm}, savedMap, at)
	case p.kind == sliceKind:
		e.view(view{extent{to, w.plans.target(p), sliceLength(at)}, sliceCapacity(at), sliceForm}, savedSlice, at)
	default:
		e.view(view{extent{to, w.plans.target(p), 1}, 1, variableForm}, savedVariable, at)
	}
}

func (e *encoder) view(v view, form savedForm, link unsafe.Pointer) {
	i, ok := e.views[v]
	if !ok {
		i = e.w.add(v.extent, v.form, link)
		e.views[v] = i
		e.records = append(e.records, record{form: form, length: v.count, capacity: v.capacity})
		if form != savedSlice {
			e.records[i].origin = e.origin(e.w.blocks[i].referent())
		}
	}
	e.tagged(tagBlock, i)
}

// origin returns what a record has as its origin.
func (e *encoder) origin(r referent) int {
	started := e.origins[r]
	if started == nil {
		return 0
	}
	// What has not changed may be a constant, and another in the run that loads it.
	trust := byStart
	if e.changed[r] {
		trust = byStartAlone
	}
	e.resources = append(e.resources, savedResource{kind: madeByStart, places: placesOf(started, trust), label: started[0].label})
	return len(e.resources)
}

// typeID refuses a type that a load could not make now, while nothing is lost by it.
func (e *encoder) typeID(t reflect.Type, at unsafe.Pointer) string {
	id := TypeID(t)
	if known, ok := e.known[id]; ok && known == nil {
		e.w.refuse(at, fmt.Sprintf("it holds a %v, and a save cannot tell that from another type of the same name: rename one", t))
	} else if known != t {
		e.w.refuse(at, fmt.Sprintf("it holds a %s, which a load could not make: give one to State.Types", bareName(t.String())))
	}
	return id
}

func (e *encoder) box(held *plan, at unsafe.Pointer) {
	id := e.typeID(held.typ, at)
	value := *dataWord(at)
	if held.inWord {
		value = unsafe.Pointer(dataWord(at))
	}
	e.tagged(tagBlock, e.w.add(extent{value, held, 1}, boxForm, at))
	e.records = append(e.records, record{form: savedBox, name: id, length: 1, capacity: 1})
}

func (e *encoder) resource(r referent, field unsafe.Pointer) {
	r.at = e.w.renewed(r.at) // An old snapshot may refer to one that has been freed, and loaded again.
	i, ok := e.resourceOf[r]
	if !ok {
		i = len(e.resources)
		e.resourceOf[r], e.resources = i, append(e.resources, e.describeResource(r, field))
	}
	e.tagged(tagResource, i)
}

func (e *encoder) describeResource(r referent, field unsafe.Pointer) (saved savedResource) {
	if name := e.w.names[r]; name != "" {
		return savedResource{kind: byName, name: name}
	}
	if r.typ == reflect.TypeOf(r.typ) {
		return savedResource{kind: byName, name: typePrefix + e.typeID(reflect.NewAt(r.typ.Elem(), r.at).Interface().(reflect.Type), field)}
	}
	if found := e.places[r]; found != nil {
		saved = *found
	}
	if started := e.origins[r]; started != nil {
		places := slices.Concat(saved.places, placesOf(started, byStart))
		saved = savedResource{kind: byPlace, places: places[:min(len(places), mostPlaces)], label: started[0].label}
	}
	if len(saved.places) == 0 {
		e.w.refuse(field, fmt.Sprintf("it refers to a %s, which a load could not find again: list that in Config.Names, "+
			"or have Start put it in a field that steps do not change", bareName(r.typ.String())))
	}
	return saved
}

// memory returns what Decode will allocate.
func (e *encoder) memory() (total uint64) {
	counted := make([]bool, len(e.allocations))
	for i, r := range e.records {
		b := &e.w.blocks[i]
		switch {
		case r.home.in == alone:
			total += uint64(r.capacity) * uint64(b.elem().size)
		case r.home.in == inAllocation && len(r.home.path) == 1 && !counted[r.home.index]:
			counted[r.home.index] = true
			total += uint64(e.allocations[r.home.index]) * uint64(b.plan.size)
		}
	}
	return total
}
