package state

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// Encode appends the holders' state to b, in a form that another process can
// decode, with fields by their names. It gives up once that passes limit bytes.
func (w *Walker) Encode(b []byte, holders []Holder, limit int) ([]byte, error) {
	e := &encoder{
		w: w, holders: holders, systems: map[referent]int{}, views: map[view]int{},
		shapeOf: map[*plan]int{}, resourceOf: map[referent]int{},
	}
	var roots []Root
	for i, h := range holders {
		roots = append(roots, h.Roots...)
		for j, r := range h.Roots {
			if slices.ContainsFunc(h.Roots[:j], func(other Root) bool { return other.Name == r.Name }) {
				return nil, fmt.Errorf("system %q keeps two variables under the name %q", h.Name, r.Name)
			}
			e.holderOf = append(e.holderOf, i)
		}
		if v := reflect.ValueOf(h.System); v.Kind() == reflect.Pointer {
			e.systems[referent{typ: v.Type(), at: v.UnsafePointer()}] = i
		}
	}
	w.begin(roots, nil)
	e.known = knownTypes(w.plans, holders)
	for i, r := range roots {
		w.addRoot(i)
		root := record{form: savedRoot, name: r.Name, home: home{in: inSystem, index: e.holderOf[i]}, length: 1, capacity: 1}
		if r.encoded != nil {
			root.form = savedEncodedRoot
		}
		e.records = append(e.records, root)
	}
	for ; w.next < len(w.blocks) && w.err == nil && len(e.out) <= limit; w.next++ {
		e.block(w.next)
	}
	start := len(b)
	if w.err == nil && len(e.out) <= limit {
		e.findHomes()
		e.findPlaces()
		b = e.appendTo(b)
	}
	var field *FieldError
	switch {
	case errors.As(w.err, &field):
		return nil, fmt.Errorf("system %q: %w", holders[e.holderOf[field.Root]].Name, w.err)
	case len(e.out) > limit || len(b)-start > limit:
		return nil, fmt.Errorf("the state takes more than the limit of %d MiB", (limit+1<<19)>>20)
	case e.memory() > MaxMemory:
		return nil, fmt.Errorf("the state and its slices' spare capacity take more than the limit of %d MiB of memory", MaxMemory>>20)
	}
	return b, nil
}

// An encoder has a record for each of its walker's blocks.
type encoder struct {
	document
	w        *Walker
	holders  []Holder
	holderOf []int // for each root
	systems  map[referent]int
	known    map[string]reflect.Type

	out        []byte // the values of all the blocks
	views      map[view]int
	shapeOf    map[*plan]int
	resourceOf map[referent]int
	uses       []use // the first of each resource
}

// A view is a block and its capacity. Capacity is saved because a game may rely
// on it, to append to a slice without moving the elements that it points at.
type view struct {
	extent
	capacity int
	form     form
}

// A use is a field that refers to a resource.
type use struct {
	referent
	block int
	field unsafe.Pointer
}

func (e *encoder) block(i int) {
	b, start := e.w.open(i), len(e.out)
	switch b.form {
	case encodedForm:
		e.out = append(e.out, bytesAt(b.content, uintptr(b.length))...)
	case mapForm:
		e.records[i].length, e.records[i].capacity = b.length, b.length
		for j := range b.length {
			for _, f := range b.elem().fields {
				e.value(f.plan, unsafe.Add(b.elem().index(b.content, j), f.offset))
			}
		}
	default:
		for j := range b.length {
			e.value(b.plan, b.plan.index(b.content, j))
		}
	}
	e.records[i].content = e.out[start:]
}

func (e *encoder) tagged(tag byte, n int) { e.out = appendCount(append(e.out, tag), n) }

func (e *encoder) value(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case numberKind:
		e.number(p.value(at), at)
	case stringKind:
		e.out = appendText(append(e.out, tagText), *(*string)(at))
	case structKind:
		e.tagged(tagStruct, e.shape(p))
		for _, f := range p.fields {
			e.value(f.plan, unsafe.Add(at, f.offset))
		}
	case arrayKind:
		e.tagged(tagList, p.typ.Len())
		for i := range p.typ.Len() {
			e.value(p.elem, p.elem.index(at, i))
		}
	case nilOnlyKind, refusedKind:
		e.w.check(p, at)
		e.out = append(e.out, tagNil)
	default:
		e.link(p, at)
	}
}

func (e *encoder) number(v reflect.Value, at unsafe.Pointer) {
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
			names = append(names, f.name)
		}
		i = len(e.shapes)
		e.shapes, e.shapeOf[p] = append(e.shapes, names), i
	}
	return i
}

// link writes a pointer, slice, map, interface or reference.
func (e *encoder) link(p *plan, at unsafe.Pointer) {
	w, to := e.w, *(*unsafe.Pointer)(at)
	r := w.referent(p, at)
	if to == nil {
		e.out = append(e.out, tagNil)
		return
	}
	if r.typ == w.Unsaved {
		e.out = append(e.out, tagUnsaved)
		return
	}
	if i, ok := e.systems[r]; ok {
		e.tagged(tagSystem, i)
		return
	}
	target := w.plans.of(r.typ)
	foreign := target.kind == pointerKind && w.Foreign != nil && w.Foreign(r.at, r.typ)
	switch {
	case p.kind == referenceKind || target.kind == referenceKind || foreign:
		e.resource(r, at)
	case p.kind == interfaceKind:
		e.box(w.held(p, at), at)
	case p.kind == mapKind:
		if w.plans.target(p).gaps {
			w.refuse(at, gapInMap)
		}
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
	}
	e.tagged(tagBlock, i)
}

func (e *encoder) box(held *plan, at unsafe.Pointer) {
	// A type that a load could not make is refused now, while nothing is lost by it.
	if known, ok := e.known[held.name]; ok && known == nil {
		e.w.refuse(at, fmt.Sprintf("it holds a %v, and a save cannot tell that from another type named %s: rename one", held.typ, held.name))
	} else if known != held.typ {
		e.w.refuse(at, fmt.Sprintf("it holds a %s, which a load could not make: give one to State.Types", held.name))
	}
	value := *dataWord(at)
	if held.inWord {
		value = unsafe.Pointer(dataWord(at))
	}
	e.tagged(tagBlock, e.w.add(extent{value, held, 1}, boxForm, at))
	e.records = append(e.records, record{form: savedBox, name: held.name, length: 1, capacity: 1})
}

func (e *encoder) resource(r referent, field unsafe.Pointer) {
	i, ok := e.resourceOf[r]
	if !ok {
		i = len(e.uses)
		e.resourceOf[r], e.uses = i, append(e.uses, use{r, e.w.inside, field})
	}
	e.tagged(tagResource, i)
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
