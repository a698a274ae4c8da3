package state

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"unsafe"
)

// A resource cannot be written to a file, so Encode writes the places where the
// systems hold it, and Decode takes what the new systems hold in those places.

// mostPlaces is how many places are saved for one resource.
const mostPlaces = 8

// The steps of a place that are not the names of fields. An element's step is its
// index or key in square brackets.
const (
	systemStep  = "system"
	rootStep    = "root " // and its name
	targetStep  = "*"     // of a pointer or an interface
	addressStep = "&"
)

// A referent identifies what a reference refers to.
type referent struct {
	typ    reflect.Type
	at     unsafe.Pointer
	length int // of a slice
}

// referent returns what the link or reference at an address refers to. An
// interface that holds a pointer is the same as that pointer.
func (w *Walker) referent(p *plan, at unsafe.Pointer) referent {
	switch p.typ.Kind() {
	case reflect.Interface:
		if held := w.held(p, at); held != nil && held.inWord {
			return referent{held.typ, *dataWord(at), 0}
		}
		return referent{p.typ, *dataWord(at), 0}
	case reflect.Slice:
		return referent{p.typ, *(*unsafe.Pointer)(at), sliceLength(at)}
	default:
		return referent{p.typ, *(*unsafe.Pointer)(at), 0}
	}
}

// A spot is a variable that can be reached from a system.
type spot struct {
	plan    *plan
	at      unsafe.Pointer
	leftOut bool // it is within a field tagged "-"
	copied  bool // it is in a map or an interface, so it has no lasting address
}

func (s spot) isLink() bool { return s.plan.kind >= pointerKind && s.plan.kind <= nilOnlyKind }

// copyValue returns what the variable holds now, whatever becomes of it.
func (s spot) copyValue() reflect.Value {
	value := reflect.New(s.plan.typ).Elem()
	value.Set(s.plan.value(s.at))
	return value
}

// starts yields the spots at which a holder's places start.
func (w *Walker) starts(h *Holder) iter.Seq2[string, spot] {
	return func(yield func(string, spot) bool) {
		if system, ok := h.variable(w.plans); ok && !yield(systemStep, spot{plan: system.plan, at: system.at}) {
			return
		}
		for _, r := range h.Roots {
			if r.plan != nil && !yield(rootStep+r.Name, spot{plan: r.plan, at: r.at}) {
				return
			}
		}
	}
}

// inner yields the spots that are one step from s, whether they are state or not.
// It stays out of resources, other systems, and whatever holds a lock.
func (w *Walker) inner(s spot) iter.Seq2[string, spot] {
	return func(yield func(string, spot) bool) {
		p := s.plan
		if s.isLink() {
			if *(*unsafe.Pointer)(s.at) == nil {
				return
			}
			p = w.plans.of(p.typ) // without any "ref" tag
		}
		elements := func(first spot, count int) {
			for i, next := 0, first; i < count; i++ {
				next.at = first.plan.index(first.at, i)
				if !yield("["+strconv.Itoa(i)+"]", next) {
					return
				}
			}
		}
		switch p.kind {
		case structKind:
			for i := range p.typ.NumField() {
				f := p.typ.Field(i)
				tag := f.Tag.Get("state")
				field := spot{w.plans.find(f.Type, tag == "ref"), unsafe.Add(s.at, f.Offset), s.leftOut || tag == "-", s.copied}
				if kept := p.field(f.Name); kept != nil {
					field.plan = kept.plan
				}
				if !yield(f.Name, field) {
					return
				}
			}
		case arrayKind:
			elements(spot{p.elem, s.at, s.leftOut, s.copied}, p.typ.Len())
		case sliceKind:
			elements(spot{plan: w.plans.target(p), at: *(*unsafe.Pointer)(s.at)}, sliceLength(s.at))
		case pointerKind:
			to := *(*unsafe.Pointer)(s.at)
			if elem := w.plans.target(p); !elem.guarded && (w.Foreign == nil || !w.Foreign(to, p.typ)) {
				yield(targetStep, spot{plan: elem, at: to})
			}
		case interfaceKind:
			held := spot{plan: w.held(p, s.at), at: *dataWord(s.at), copied: true}
			if held.plan.inWord {
				held.at, held.leftOut = unsafe.Pointer(dataWord(s.at)), s.leftOut
			}
			yield(targetStep, held)
		case mapKind:
			w.entriesOf(p, *(*unsafe.Pointer)(s.at), yield)
		}
	}
}

func (w *Walker) entriesOf(p *plan, m unsafe.Pointer, yield func(string, spot) bool) {
	entry := w.plans.target(p)
	key, value := entry.fields[0], entry.fields[1]
	if !key.plan.sortable() {
		return
	}
	entries, count := w.readMap(p, m)
	for i := range count {
		at := entry.index(entries, i)
		if !yield(fmt.Sprintf("[%v]", key.plan.value(at)), spot{plan: value.plan, at: unsafe.Add(at, value.offset), copied: true}) {
			return
		}
	}
}

// A trail is the way to a spot.
type trail struct {
	spot
	holder   int
	step     string
	before   *trail
	changing bool // it passes through the state, so steps may change where it leads
}

func (t *trail) place() place {
	p := place{holder: t.holder}
	for ; t != nil; t = t.before {
		p.steps = append(p.steps, t.step)
	}
	slices.Reverse(p.steps)
	return p
}

// findPlaces looks for the resources that the state refers to, nearest first. A
// place outside the state is the best, since steps do not change it. One in a
// slice or a map of the state is of no use, since its elements come and go.
func (e *encoder) findPlaces() {
	if len(e.uses) == 0 {
		return
	}
	w := e.w
	e.resources = make([]savedResource, len(e.uses))
	state, wanted := w.memory(), e.wanted()
	var queue []*trail
	for i := range e.holders {
		for step, s := range w.starts(&e.holders[i]) {
			queue = append(queue, &trail{spot: s, holder: i, step: step})
		}
	}
	type visit struct {
		spot
		changing bool
	}
	for visited := map[visit]bool{}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if visited[visit{t.spot, t.changing}] {
			continue
		}
		visited[visit{t.spot, t.changing}] = true
		if !t.copied && overlaps(wanted, t.at, 1) {
			e.notePlace(referent{typ: reflect.PointerTo(t.plan.typ), at: t.at}, &trail{t.spot, t.holder, addressStep, t, t.changing})
		}
		if t.isLink() {
			inState := !t.leftOut && overlaps(state, t.at, 1)
			t.changing = t.changing || inState
			e.notePlace(w.referent(t.plan, t.at), t)
			if inState && (t.plan.kind == sliceKind || t.plan.kind == mapKind) || w.leadsToNumbers(t.spot, wanted) {
				continue
			}
		}
		for step, s := range w.inner(t.spot) {
			if !s.plan.plain() || s.plan.gaps || overlaps(wanted, s.at, s.plan.size) {
				queue = append(queue, &trail{s, t.holder, step, t, t.changing})
			}
		}
	}
	for i, u := range e.uses {
		if len(e.resources[i].places) == 0 {
			e.refuse(u.block, u.field, fmt.Sprintf(
				`it refers to a %s, which a load could not find again: hold that in a field of a system too, or tag this one state:"-"`, typeName(u.typ)))
		}
	}
}

// memory returns where the blocks of the last walk lie. A map counts as its first byte.
func (w *Walker) memory() (ranges []addressRange) {
	for _, b := range w.blocks {
		switch b.form {
		case variableForm, sliceForm:
			ranges = append(ranges, regionOf(b.extent, b.count, 0).addressRange)
		case mapForm:
			ranges = append(ranges, addressRange{uintptr(b.at), uintptr(b.at) + 1})
		}
	}
	return mergeRanges(ranges)
}

// wanted returns the first byte of each resource.
func (e *encoder) wanted() (ranges []addressRange) {
	for _, u := range e.uses {
		ranges = append(ranges, addressRange{uintptr(u.at), uintptr(u.at) + 1})
	}
	return mergeRanges(ranges)
}

// leadsToNumbers reports whether s is a slice of numbers, such as pixels, that
// nothing refers into. It would be slow to search.
func (w *Walker) leadsToNumbers(s spot, wanted []addressRange) bool {
	if s.plan.typ.Kind() != reflect.Slice {
		return false
	}
	elem := w.plans.of(s.plan.typ.Elem())
	return elem.plain() && !elem.gaps && !overlaps(wanted, *(*unsafe.Pointer)(s.at), uintptr(sliceLength(s.at))*elem.size)
}

func (e *encoder) notePlace(r referent, t *trail) {
	i, ok := e.resourceOf[r]
	if !ok {
		return
	}
	found := &e.resources[i]
	if !t.changing && !found.steady {
		*found = savedResource{steady: true}
	}
	if found.steady != t.changing && len(found.places) < mostPlaces {
		found.places = append(found.places, t.place())
	}
}

// A candidate is what the new systems hold in one of a resource's places.
type candidate struct {
	referent
	value reflect.Value
}

// A finder looks in places. It lists what each spot on the way leads to only once,
// since thousands of places may lie in one table.
type finder struct {
	w       *Walker
	holders []Holder
	steps   map[spot]map[string]spot
}

func newFinder(w *Walker, holders []Holder) finder {
	return finder{w, holders, map[spot]map[string]spot{}}
}

// spotAt returns the variable in a place, if there is one.
func (f finder) spotAt(p place) (s spot, ok bool) {
	choices := maps.Collect(f.w.starts(&f.holders[p.holder]))
	for i, step := range p.steps {
		if i > 0 {
			if f.steps[s] == nil {
				f.steps[s] = maps.Collect(f.w.inner(s))
			}
			choices = f.steps[s]
		}
		s, ok = choices[step]
		if !ok {
			break
		}
	}
	return s, ok
}

func (f finder) lookIn(p place) (candidate, bool) {
	if last := len(p.steps) - 1; last > 0 && p.steps[last] == addressStep {
		s, ok := f.spotAt(place{p.holder, p.steps[:last]})
		if !ok || s.copied {
			return candidate{}, false
		}
		pointer := s.plan.value(s.at).Addr()
		return candidate{referent{typ: pointer.Type(), at: s.at}, pointer}, true
	}
	s, ok := f.spotAt(p)
	if !ok || !s.isLink() || *(*unsafe.Pointer)(s.at) == nil {
		return candidate{}, false
	}
	value := s.copyValue()
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return candidate{f.w.referent(s.plan, s.at), value}, true
}

// findResources returns each resource as the new systems have it, or the zero
// Value. Places may disagree: a field for the current sprite held one texture when
// it was saved, and holds another in a new system. So the resources with the
// fewest candidates choose first, and the others take what is left.
func (w *Walker) findResources(saved []savedResource, holders []Holder) []reflect.Value {
	candidates, order := make([][]candidate, len(saved)), make([]int, len(saved))
	finder := newFinder(w, holders)
	for i, resource := range saved {
		order[i] = i
		for _, p := range resource.places {
			c, ok := finder.lookIn(p)
			if ok && !slices.ContainsFunc(candidates[i], func(other candidate) bool { return other.referent == c.referent }) {
				candidates[i] = append(candidates[i], c)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(candidates[a]), len(candidates[b])) })
	found, taken := make([]reflect.Value, len(saved)), map[referent]bool{}
	for _, i := range order {
		if len(candidates[i]) > 0 {
			free := slices.IndexFunc(candidates[i], func(c candidate) bool { return !taken[c.referent] })
			c := candidates[i][max(free, 0)]
			found[i], taken[c.referent] = c.value, true
		}
	}
	return found
}
