package state

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// A walk sees only the state. A search goes through all the fields of systems, whether
// they are state or not, and knows the way to each.

// A Holder is a system, as searches and saves see it.
type Holder struct {
	Name string
	// System may be pointed at by any holder's state.
	System any
	Roots  []Root
	// Types are those that interfaces may hold, besides the basic types and those
	// that the roots' own types name.
	Types []reflect.Type
	// Origins are what its Start hook left in its fields.
	Origins Origins
}

// variable returns the system's struct, if it is a pointer.
func (h *Holder) variable(ps plans) (extent, bool) {
	v := reflect.ValueOf(h.System)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return extent{}, false
	}
	return extent{v.UnsafePointer(), ps.of(v.Type().Elem()), 1}, true
}

func rootsOf(holders []Holder) (roots []Root) {
	for i := range holders {
		roots = append(roots, holders[i].Roots...)
	}
	return roots
}

// A spot is a variable that can be reached from a system.
type spot struct {
	plan    *plan
	at      unsafe.Pointer
	leftOut bool // it is within a field tagged "-"
	copied  bool // it is in a map or an interface, so it has no lasting address
}

// leadsOn reports whether the variable is a link that is not nil.
func (s spot) leadsOn() bool { return s.plan.isLink() && *(*unsafe.Pointer)(s.at) != nil }

// readOnce makes the spot of a link of one word that of a copy, since a job may be writing to the link.
func (s *spot) readOnce() {
	if s.plan.isLink() && s.plan.size == wordSize {
		s.at = unsafe.Pointer(new(peek(s.at)))
	}
}

// held returns what the variable holds now, whatever becomes of it. For an interface, that is its value.
func (s spot) held() any { return s.plan.value(s.at).Interface() }

// A trail is the way to a spot.
type trail struct {
	spot
	holder int
	step   step
	before *trail
	marked bool // A search may set it, and the trails that go on from here inherit it.
}

func (t *trail) place() place {
	p := place{holder: t.holder}
	for ; t != nil; t = t.before {
		p.steps = append(p.steps, t.step.String())
	}
	slices.Reverse(p.steps)
	return p
}

// passes reports whether any step of the trail meets a condition.
func (t *trail) passes(condition func(*trail) bool) bool {
	return t != nil && (condition(t) || t.before.passes(condition))
}

// search visits the variables that the holders lead to, nearest first. It goes on into or
// through one if visit returns true. It gives up after a number of variables, unless that
// is 0. Visit may keep the trail of a link, or one that the search goes on from.
func (w *Walker) search(holders []Holder, limit int, visit func(*trail) bool) {
	w.prepare()
	w.entries = w.entries[:0]
	var from *trail
	var holder, met int
	// The trails are allocated in batches, and the first few of the queue not at all.
	queue, room, visited := make([]*trail, 0, 32), []trail(nil), w.visited
	defer clear(visited)
	if limit == 0 { // A long search would leave the walker's map slow to clear.
		visited = map[spot]bool{}
	}
	add := func(step step, s spot) bool {
		// A field can be met twice only if its struct is, and numbers lead to nothing else.
		if from == nil || from.plan.isLink() || s.plan.kind == structKind && !s.plan.plain() {
			if visited[s] {
				return true
			}
			visited[s] = true
		}
		if len(room) == 0 {
			room = make([]trail, min(8+len(queue), 256))
		}
		room[0] = trail{s, holder, step, from, from != nil && from.marked}
		goesOn := visit(&room[0])
		if goesOn {
			queue = append(queue, &room[0])
		}
		if goesOn || s.plan.isLink() {
			room = room[1:]
		}
		met++
		return limit == 0 || met < limit
	}
	for holder = range holders {
		// The engine's own systems are resources, whose fields other goroutines may be using.
		if system, ok := holders[holder].variable(w.plans); ok && !system.plan.resource {
			add(step{field: systemStep}, spot{plan: system.plan, at: system.at})
		}
		for _, r := range holders[holder].Roots {
			if r.plan != nil {
				add(step{field: r.Name, root: true}, spot{plan: r.plan, at: r.at})
			}
		}
	}
	for next := 0; next < len(queue) && (limit == 0 || met < limit); next++ {
		from, holder = queue[next], queue[next].holder
		w.inner(from.spot, add)
	}
}

// inner yields the spots that are one step from s. It stays out of resources, other
// systems, and whatever holds a lock.
func (w *Walker) inner(s spot, yield func(step, spot) bool) {
	p := s.plan
	if p.isLink() {
		if !s.leadsOn() {
			return
		}
		p = w.plans.of(p.typ) // without any "ref" tag
	}
	elements := func(first spot, count int) {
		for i, next := 0, first; i < count && first.plan.size > 0; i++ {
			if next.at = first.plan.index(first.at, i); !yield(step{index: i}, next) {
				return
			}
		}
	}
	switch p.kind {
	case structKind:
		for _, f := range p.all {
			if f.size > 0 && !yield(step{field: f.name}, spot{f.plan, unsafe.Add(s.at, f.offset), s.leftOut || f.leftOut, s.copied}) {
				return
			}
		}
	case arrayKind:
		elements(spot{p.elem, s.at, s.leftOut, s.copied}, p.length)
	case sliceKind:
		elements(spot{plan: w.plans.target(p), at: *(*unsafe.Pointer)(s.at)}, sliceLength(s.at))
	case pointerKind:
		to := *(*unsafe.Pointer)(s.at)
		if elem := w.plans.target(p); !elem.guarded && !s.plan.constant && !w.IsRunning(to, p.typ) {
			yield(step{field: targetStep}, spot{plan: elem, at: to})
		}
	case interfaceKind:
		held := spot{plan: w.held(p, s.at), at: *dataWord(s.at), copied: true}
		if held.plan.inWord {
			held.at, held.leftOut = unsafe.Pointer(dataWord(s.at)), s.leftOut
		}
		yield(step{field: targetStep}, held)
	case mapKind:
		w.entriesOf(p, *(*unsafe.Pointer)(s.at), yield)
	}
}

// entriesOf yields a map's values, in the same order in every run.
func (w *Walker) entriesOf(p *plan, m unsafe.Pointer, yield func(step, spot) bool) {
	entry := w.plans.target(p)
	key, value := entry.fields[0], entry.fields[1]
	if !key.plan.sortable() {
		return
	}
	entries, count := w.readMap(p, m)
	entries = w.sortEntries(entry, entries, count)
	for i := range count {
		at := entry.index(entries, i)
		if !yield(step{field: fmt.Sprintf("[%v]", key.plan.value(at))}, spot{plan: value.plan, at: unsafe.Add(at, value.offset), copied: true}) {
			return
		}
	}
}

// numbers returns the memory that s is or leads to, if that is only numbers, such as
// pixels. Searching it would be slow, and would find no link.
func (w *Walker) numbers(s spot) (r addressRange, only bool) {
	at, elem, count := s.at, s.plan, 1
	switch elem.typ.Kind() {
	case reflect.Slice:
		at, elem, count = *(*unsafe.Pointer)(at), w.plans.of(elem.typ.Elem()), sliceLength(at)
	case reflect.Map:
		elem, count = w.plans.of(elem.typ.Elem()), 0
	}
	return rangeOf(at, uintptr(count)*elem.size), elem.plain() && !elem.gaps
}

// hasLinks reports whether a search for links should go on into or through s.
func (w *Walker) hasLinks(s spot) bool {
	_, only := w.numbers(s)
	return !only
}

// leadingTo returns a test of whether a value of a type could be, hold or lead to one of a wanted type.
// Interfaces and functions always could.
func leadingTo(wanted func(reflect.Type) bool) func(reflect.Type) bool {
	answers, met := map[reflect.Type]bool{}, map[reflect.Type]bool{}
	var leads func(t reflect.Type) bool
	leads = func(t reflect.Type) bool {
		if met[t] {
			return false
		}
		switch met[t] = true; t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			return wanted(t) || leads(t.Elem())
		case reflect.Struct:
			return wanted(t) || slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return leads(f.Type) })
		}
		return wanted(t) || t.Kind() == reflect.Interface || t.Kind() == reflect.Func
	}
	return func(t reflect.Type) bool {
		if _, known := answers[t]; !known {
			clear(met)
			answers[t] = leads(t)
		}
		return answers[t]
	}
}

// Resources yields the resources that the holders lead to. It reads no link whose type rules those out.
func (w *Walker) Resources(holders []Holder) iter.Seq[any] {
	return func(yield func(any) bool) {
		more, promising := true, leadingTo(isResource)
		w.search(holders, 0, func(t *trail) bool {
			if !promising(t.plan.typ) {
				return false
			}
			if t.readOnce(); more && t.leadsOn() && t.plan.typ.Kind() == reflect.Pointer && isResource(t.plan.typ.Elem()) {
				more = yield(t.held())
			}
			return more
		})
	}
}

// Holds reports whether some roots lead to a value, other than through a reference.
func Holds[T comparable](w *Walker, roots []Root, value T) (held bool) {
	w.search([]Holder{{Roots: roots}}, 0, func(t *trail) bool {
		held = held || !t.leftOut && t.plan.typ == reflect.TypeFor[T]() && *(*T)(t.at) == value
		return !held && !t.leftOut && !t.plan.isReference()
	})
	return held
}

// within reports whether the variable is state, given the memory of the state.
func (s spot) within(state memory) bool {
	return !s.leftOut && state.overlaps(rangeOf(s.at, s.plan.size))
}
