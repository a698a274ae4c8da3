package state

import (
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// This file looks at the fields of systems that are not state.

// A Field is a variable that a system leads to, and that is not state.
type Field struct {
	// Holder is the index of its system.
	Holder int
	Path   string
	// Tagged says that a tag leaves it out on purpose.
	Tagged bool
}

func (t *trail) field() Field {
	return Field{t.holder, t.place().String(), t.passes(func(t *trail) bool { return t.leftOut })}
}

// find lists the blocks that a snapshot would copy.
func (w *Walker) find(roots []Root) {
	_ = w.Capture(&w.scratch, roots) // Whoever copies the state in earnest reports an error.
	w.scratch.Reset()
}

// searchOutside visits the variables that are not state, and are not structs. It gives
// visit the state's memory, in which a map counts as its first byte.
func (w *Walker) searchOutside(holders []Holder, intoReferences bool, visit func(t *trail, state memory) bool) {
	roots := rootsOf(holders)
	var state memory
	w.find(roots)
	for _, b := range w.blocks {
		if b.form == mapForm {
			state = append(state, rangeOf(b.at, 1))
		} else if b.form != encodedForm && w.names[b.referent()] == "" {
			state = append(state, rangeOf(b.at, uintptr(b.count)*b.plan.size))
		}
	}
	state = state.with(roots)
	w.search(holders, 0, func(t *trail) bool {
		if t.plan.kind == structKind || t.plan.guarded {
			// Another goroutine may be using what has a lock, or is a resource.
			return t.before == nil || !t.plan.guarded && !t.plan.resource
		}
		if t.within(state) {
			return intoReferences && t.plan.kind == referenceKind && w.hasLinks(t.spot)
		}
		return visit(t, state)
	})
}

// Watchers lists the systems' own fields that are not state, and point into the state. It
// also lists the methods of the state that they lead to, such as the subscribers of a bus,
// unless other goroutines may be writing there: if busy says so, or the system has a lock.
func (w *Walker) Watchers(holders []Holder, busy bool) (list []Field) {
	w.searchOutside(holders, false, func(t *trail, state memory) bool {
		if t.readOnce(); !t.leadsOn() {
			return w.hasLinks(t.spot)
		}
		isFunction, to := t.plan.typ.Kind() == reflect.Func, w.referent(t.plan, t.at).at
		if isFunction {
			to = receiver(t.plan.value(t.at), to)
		}
		watches := state.overlaps(rangeOf(to, 1))
		if watches && (isFunction || !t.marked) {
			list = append(list, t.field())
		}
		shared := busy || !t.marked && t.passes(func(t *trail) bool { return t.plan.guarded })
		t.marked = true // What lies beyond is not the system's own field.
		return !watches && !shared && w.hasLinks(t.spot)
	})
	return list
}

// receiver returns the pointer that a method value, such as hud.add, is bound to, or else nil.
// Go keeps it in the word after the code's address, and names that code as in (*hud).add-fm.
func receiver(function reflect.Value, closure unsafe.Pointer) unsafe.Pointer {
	if name := runtime.FuncForPC(function.Pointer()).Name(); !strings.HasSuffix(name, "-fm") || !strings.Contains(name, ".(*") {
		return nil
	}
	return *(*unsafe.Pointer)(unsafe.Add(closure, wordSize))
}

// A Watch is what the variables outside the state held at the last look. The zero
// Watch has seen none.
type Watch struct{ sums map[extent]uint64 }

// Changed lists the variables outside the state that have changed since the last look.
// Things that have a name are among them, as the fields of one more holder: a save has
// only their names, so they must not change unless they are also roots.
func (w *Walker) Changed(watch *Watch, holders []Holder) (changed []Field) {
	before := watch.sums
	watch.sums = make(map[extent]uint64, len(before))
	things := map[string]any{}
	for name, v := range w.named {
		things[name] = v.Interface()
	}
	w.searchOutside(append(holders[:len(holders):len(holders)], Holder{System: &things}), true, func(t *trail, state memory) bool {
		numbers, onlyNumbers := w.numbers(t.spot)
		if t.plan.kind == arrayKind && !onlyNumbers {
			return true
		}
		key := extent{t.at, t.plan, 1}
		if k := t.plan.typ.Kind(); t.copied && (k == reflect.Slice || k == reflect.Map) {
			r := w.referent(t.plan, t.at)
			key.at, key.count = r.at, r.length
		}
		if (!t.copied || key.at != t.at) && t.at != unsafe.Pointer(&things) {
			sum := w.sumOf(t.spot, onlyNumbers && !state.overlaps(numbers), state)
			if was, seen := before[key]; seen && was != sum {
				changed = append(changed, t.field())
			}
			watch.sums[key] = sum
		}
		mapOfState := t.plan.kind == mapKind && state.overlaps(rangeOf(*t.target(), 1))
		return !onlyNumbers && !mapOfState
	})
	return changed
}

// sumOf sums up a variable, with those parts of what it leads to that a search does not
// visit. It includes addresses, so it is of use only within one run.
func (w *Walker) sumOf(s spot, withElements bool, state memory) uint64 {
	if s.plan.kind == stringKind {
		return xxhash.Sum64String(*(*string)(s.at))
	}
	sum := xxhash.Sum64(bytesAt(s.at, s.plan.size))
	if !s.leadsOn() {
		return sum
	}
	switch p, to := w.plans.of(s.plan.typ), *(*unsafe.Pointer)(s.at); {
	case p.kind == sliceKind && withElements:
		sum += xxhash.Sum64(bytesAt(to, uintptr(sliceLength(s.at))*w.plans.target(p).size))
	case p.kind == mapKind && !state.overlaps(rangeOf(to, 1)):
		entry := w.plans.target(p)
		entries, count := w.readMap(p, to)
		for i := range count {
			sum += xxhash.Sum64(bytesAt(entry.index(entries, i), entry.size))
		}
	}
	return sum
}

// Shared names a field of one run's state that leads to the same memory as the state of
// another run does, unless that has a name or is a root. It returns "" if there is none.
func (w *Walker) Shared(holders []Holder, other *Walker, others []Holder) string {
	roots := rootsOf(holders)
	w.find(roots)
	other.find(rootsOf(others))
	theirs, exempt, kept := map[unsafe.Pointer]bool{}, make([]bool, len(w.blocks)), memory{}.with(roots)
	for _, b := range other.blocks {
		theirs[b.at] = true
	}
	for i, b := range w.blocks {
		if b.parent < 0 {
			exempt[i] = theirs[b.at] // A package's variable that is kept is loaded in place, with all that it leads to.
			continue
		}
		exempt[i] = exempt[b.parent] || w.names[b.referent()] != ""
		if !exempt[i] && b.form == variableForm && theirs[b.at] && !kept.overlaps(rangeOf(b.at, 1)) {
			return "the field " + w.path(i, nil)
		}
	}
	return ""
}

// referent returns what a link to the block refers to.
func (b *block) referent() referent {
	switch b.form {
	case rootForm, variableForm:
		return referent{reflect.PointerTo(b.plan.typ), b.at, 0}
	case sliceForm:
		return referent{reflect.SliceOf(b.plan.typ), b.at, b.count}
	}
	return referent{b.plan.typ, b.at, 0}
}
