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

	// The rest is made by Encode. The document has a record for each of the walker's blocks.
	document
	out        []byte // the values of all the blocks
	room       int    // for those
	memory     uint64 // what Decode will allocate
	views      map[view]int
	shapeOf    map[*plan]int
	resourceOf map[referent]int
}

// Draft begins a save of the holders' state, as some copies have it. The walker's last
// walk must be a Capture of the live state. The copies must not change until it is encoded.
// If busy says that a job may be writing outside the state, it reads as little there as it can.
func (w *Walker) Draft(holders []Holder, busy bool, copies ...*Copy) *Draft {
	f := w.newFinder(holders, nil)
	d := &Draft{
		copies: copies, holders: holders, systems: map[referent]int{}, known: w.knownTypes(holders),
		places: map[referent]*savedResource{}, origins: f.origins,
		views: map[view]int{}, shapeOf: map[*plan]int{}, resourceOf: map[referent]int{},
	}
	for i, h := range holders {
		if v := reflect.ValueOf(h.System); v.Kind() == reflect.Pointer {
			d.systems[referent{typ: v.Type(), at: v.UnsafePointer()}] = i + 1
		}
	}
	for r, origins := range d.origins {
		origins[0].changed = origins[0].label != w.labelOf(r)
	}
	for _, c := range copies {
		for _, r := range c.references {
			if r.at = w.renewed(r.at); d.places[r] == nil && w.names[r] == "" && d.systems[r] == 0 {
				d.places[r] = &savedResource{kind: byPlace, label: w.labelOf(r)}
			}
		}
	}
	unplaced := maps.Clone(d.places)
	if busy {
		f.findPlaces(unplaced, true)
		maps.DeleteFunc(unplaced, func(_ referent, r *savedResource) bool { return len(r.places) > 0 })
	}
	f.findPlaces(unplaced, false)
	d.w = &Walker{Snapshot: w.Snapshot, names: w.names, successors: maps.Clone(w.successors), plans: maps.Clone(w.plans), table: make([]slot, 64)}
	return d
}

// Encode returns the state in a form that another process can decode, with fields by their
// names. The limit is what the rest of the save leaves of MaxEncoded.
func (d *Draft) Encode(limit int) (b []byte, err error) {
	w := d.w
	w.begin(rootsOf(d.holders), d.copies...)
	for i, h := range d.holders {
		for _, r := range h.Roots {
			w.addRoot(len(d.blocks))
			d.blocks = append(d.blocks, record{form: r.form(), name: r.Name, home: home{in: inSystem, index: i}, length: 1, capacity: 1})
		}
	}
	for d.room = limit; w.next < len(w.blocks) && d.goesOn(); w.next++ {
		d.block(w.next)
	}
	if d.goesOn() {
		d.findHomes()
		b = d.appendTo(b)
	}
	switch {
	case w.err != nil:
		return nil, w.err
	case len(d.out) > d.room || len(b) > limit:
		return nil, fmt.Errorf("the state takes more than the limit of %d MiB", MaxEncoded>>20)
	case d.memory > MaxMemory:
		return nil, fmt.Errorf("the state and its slices' spare capacity take more than the limit of %d MiB of memory", MaxMemory>>20)
	}
	return b, nil
}

func (d *Draft) goesOn() bool { return d.w.err == nil && len(d.out) <= d.room }

// A view is a block and its capacity. Capacity is saved because a game may rely
// on it, to append to a slice without moving the elements that it points at.
type view struct {
	extent
	capacity int
	form     form
}

func (d *Draft) block(i int) {
	elem, content, length := d.w.open(i)
	start := len(d.out)
	switch d.w.blocks[i].form {
	case encodedForm:
		d.out = append(d.out, bytesAt(content, uintptr(length))...)
	case mapForm:
		d.blocks[i].length, d.blocks[i].capacity = length, length
		d.memory += mapOverhead + uint64(length)*uint64(elem.size)
		for j := 0; j < length && d.goesOn(); j++ {
			d.fields(elem, elem.index(content, j))
		}
	default:
		d.values(elem, content, length)
	}
	d.blocks[i].content = d.out[start:]
}

func (d *Draft) values(p *plan, array unsafe.Pointer, count int) {
	for i := 0; i < count && d.goesOn(); i++ {
		d.value(p, p.index(array, i))
	}
}

func (d *Draft) fields(p *plan, at unsafe.Pointer) {
	for _, f := range p.fields {
		d.value(f.plan, unsafe.Add(at, f.offset))
	}
}

func (d *Draft) tagged(tag byte, n int) { d.out = appendCount(append(d.out, tag), n) }

func (d *Draft) value(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case numberKind:
		d.number(p.value(at), at)
	case stringKind:
		if text := *(*string)(at); len(text) <= d.room {
			d.out = appendText(append(d.out, tagText), text)
		} else {
			d.room = -1 // That refuses the state, without a copy of the string.
		}
	case structKind:
		if p.marshals {
			d.marshalled(p, at)
			return
		}
		d.tagged(tagStruct, d.shape(p))
		d.fields(p, at)
	case arrayKind:
		d.tagged(tagList, p.length)
		d.values(p.elem, at, p.length)
	case refusedKind:
		d.w.check(p, at)
	default:
		d.link(p, at)
	}
}

// marshalled writes a struct's own encoding, and then a time's zone, which that leaves out.
func (d *Draft) marshalled(p *plan, at unsafe.Pointer) {
	var data []byte
	var zone string
	if p.marshalsLive() {
		for _, c := range slices.Backward(d.copies) {
			if kept, ok := c.marshalled[p.shallow(at)]; ok {
				data = kept
			}
		}
	} else {
		var err error
		if data, err = p.value(at).Addr().Interface().(Encoded).MarshalBinary(); err != nil {
			d.w.refuse(at, err.Error())
		}
	}
	if p.typ == reflect.TypeFor[time.Time]() {
		zone = (*time.Time)(at).Location().String()
	}
	d.out = appendText(appendText(append(d.out, tagMarshalled), string(data)), zone)
}

func (d *Draft) number(v reflect.Value, at unsafe.Pointer) {
	if v.Type() == d.Noted {
		d.Note(v.Uint())
	}
	switch {
	case v.Kind() == reflect.Bool && v.Bool():
		d.out = append(d.out, tagTrue)
	case v.Kind() == reflect.Bool:
		d.out = append(d.out, tagFalse)
	case v.CanInt() && v.Int() < 0:
		d.out = binary.AppendUvarint(append(d.out, tagNegative), uint64(^v.Int()))
	case v.CanInt():
		d.positive(uint64(v.Int()))
	case v.CanUint():
		d.positive(v.Uint())
	case v.Kind() == reflect.Float32:
		d.out = binary.LittleEndian.AppendUint32(append(d.out, tagFloat32), *(*uint32)(at))
	default:
		d.out = binary.LittleEndian.AppendUint64(append(d.out, tagFloat64), *(*uint64)(at))
	}
}

func (d *Draft) positive(n uint64) {
	if n <= math.MaxUint8-tagSmall {
		d.out = append(d.out, tagSmall+byte(n))
	} else {
		d.out = binary.AppendUvarint(append(d.out, tagPositive), n)
	}
}

func (d *Draft) shape(p *plan) int {
	i, ok := d.shapeOf[p]
	if !ok {
		var names []string
		for _, f := range p.fields {
			names = append(names, f.storedName())
		}
		i = len(d.shapes)
		d.shapes, d.shapeOf[p] = append(d.shapes, names), i
	}
	return i
}

// link writes a pointer, slice, map, interface or reference.
func (d *Draft) link(p *plan, at unsafe.Pointer) {
	w, to := d.w, *(*unsafe.Pointer)(at)
	if to == nil {
		d.out = append(d.out, tagNil)
		return
	}
	r := w.referent(p, at)
	target := w.plans.of(r.typ)
	switch snapshot, saved := d.Snapshots[r.at]; {
	case r.typ == w.Snapshot && saved:
		d.tagged(tagSnapshot, snapshot)
	case r.typ == w.Snapshot:
		d.out = append(d.out, tagUnsaved)
	case d.systems[r] > 0:
		d.tagged(tagSystem, d.systems[r]-1)
	case p.kind == interfaceKind && target.kind == codeKind: // A function's name does not give its type.
		d.box(w.held(p, at), at)
	case p.isReference() || target.kind == referenceKind || w.names[r] != "" || target.kind == pointerKind && w.isForeign(w.extentOf(r)):
		d.resource(r, at)
	case p.kind == interfaceKind:
		d.box(w.held(p, at), at)
	case p.kind == mapKind:
		d.view(r, view{extent{to, p, mapCount}, 0, mapForm}, at)
	case p.kind == sliceKind:
		d.view(r, view{extent{to, w.plans.target(p), sliceLength(at)}, p.value(at).Cap(), sliceForm}, at)
	default:
		d.view(r, view{extent{to, w.plans.target(p), 1}, 1, variableForm}, at)
	}
}

func (d *Draft) view(r referent, v view, link unsafe.Pointer) {
	i, ok := d.views[v]
	if !ok {
		i = d.w.add(v.extent, v.form, link)
		d.views[v] = i
		d.blocks = append(d.blocks, record{form: v.form, length: v.count, capacity: v.capacity})
		if started := d.origins[r]; started != nil && v.form != sliceForm {
			origin := savedResource{kind: madeByStart, places: placesOf(started)}
			if !started[0].changed { // It may be a constant, and another in the run that loads it.
				origin.label = started[0].label
			}
			d.resources = append(d.resources, origin)
			d.blocks[i].origin = len(d.resources)
		}
	}
	d.tagged(tagBlock, i)
}

// typeID refuses a type that a load could not make now, while nothing is lost by it.
func (d *Draft) typeID(t reflect.Type, at unsafe.Pointer) string {
	id := TypeID(t)
	if known, ok := d.known[id]; ok && known == nil {
		d.w.refuse(at, fmt.Sprintf("it holds a %v, and a save cannot tell that from another type of the same name: rename one", t))
	} else if known != t {
		d.w.refuse(at, fmt.Sprintf("it holds a %s, which a load could not make: give one to State.Types", bareName(t.String())))
	}
	return id
}

func (d *Draft) box(held *plan, at unsafe.Pointer) {
	id := d.typeID(held.typ, at)
	d.memory += uint64(held.size)
	value := *dataWord(at)
	if held.inWord {
		value = unsafe.Pointer(dataWord(at))
	}
	d.tagged(tagBlock, d.w.add(extent{value, held, 1}, boxForm, at))
	d.blocks = append(d.blocks, record{form: boxForm, name: id, length: 1, capacity: 1})
}

func (d *Draft) resource(r referent, field unsafe.Pointer) {
	r.at = d.w.renewed(r.at) // An old snapshot may refer to one that has been freed, and loaded again.
	i, ok := d.resourceOf[r]
	if !ok {
		i = len(d.resources)
		d.resourceOf[r], d.resources = i, append(d.resources, d.describeResource(r, field))
	}
	d.tagged(tagResource, i)
}

func (d *Draft) describeResource(r referent, field unsafe.Pointer) (saved savedResource) {
	if name := d.w.names[r]; name != "" {
		return savedResource{kind: byName, name: name}
	}
	if r.typ == reflect.TypeOf(r.typ) {
		return savedResource{kind: byName, name: typePrefix + d.typeID(reflect.NewAt(r.typ.Elem(), r.at).Interface().(reflect.Type), field)}
	}
	if found := d.places[r]; found != nil {
		saved = *found
	}
	if started := d.origins[r]; started != nil {
		places := slices.Concat(saved.places, placesOf(started))
		saved = savedResource{kind: byPlace, places: places[:min(len(places), mostPlaces)], label: started[0].label}
	}
	if len(saved.places) == 0 {
		d.w.refuse(field, fmt.Sprintf("it refers to a %s, which a load could not find again: list that in Config.Names, "+
			"or have Start put it in a field that steps do not change", bareName(r.typ.String())))
	}
	return saved
}
