package state

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Origins are the links that a system had when it had just started. The system that a
// load makes in its stead starts with the same, so a save can refer to what they led to.
type Origins struct {
	links []origin
	// anchors are the links outside the state through which the State hook reached a root.
	anchors []anchor
}

type origin struct {
	*trail
	referent referent
	value    any // Only a link in the state has this, and the rest.
	label    label
	filled   bool // it led to a map with entries, which may be a package's constant that a load must not write to
	owner    int  // its holder's index, in a save or a load
	changed  bool // its target has another label by the time of a save
}

type anchor struct {
	*trail
	was  unsafe.Pointer
	root string
}

// mostOrigins is how many variables of a system are looked at, nearest first. It keeps
// the start of a small system cheap when that system points at a large world.
const mostOrigins = 256

// OriginsOf looks through a system that has just started. Outside its state it reads
// only pointers, and follows none if busy says that other goroutines may be writing there.
func (w *Walker) OriginsOf(h Holder, busy bool) (o Origins) {
	if len(h.Roots) == 0 {
		return o
	}
	system, _ := h.variable(w.plans)
	state := make(memory, 0, 8).with(h.Roots)
	// These roots lie outside the system's own struct, and no link to them has been met yet.
	var distant []Root
	for _, r := range h.Roots {
		if own := r.memory(); own.from != own.to && (system.plan == nil || !rangeOf(system.at, system.plan.size).contains(own)) {
			distant = append(distant, r)
		}
	}
	anyDistant, links := len(distant) > 0, make([]origin, 0, 32)
	busy = busy || system.plan != nil && system.plan.guarded
	w.search([]Holder{h}, mostOrigins, func(t *trail) bool {
		if !t.plan.isLink() {
			return w.hasLinks(t.spot) && (t.before == nil || !t.plan.guarded)
		}
		inState := t.within(state) || t.marked && !t.leftOut
		if busy && !inState && t.plan.typ.Kind() == reflect.Pointer {
			distant = o.anchor(t, referent{typ: t.plan.typ, at: peek(t.at)}, distant, state)
		}
		if busy && !inState || !t.leadsOn() {
			return false
		}
		r := w.referent(t.plan, t.at)
		distant, t.marked = o.anchor(t, r, distant, state), inState
		if !inState {
			links = append(links, origin{trail: t, referent: r})
			return anyDistant && r.typ.Kind() == reflect.Pointer
		}
		filled := t.plan.kind == mapKind && t.plan.value(t.at).Len() > 0
		links = append(links, origin{trail: t, referent: r, value: t.held(), label: w.labelOf(r), filled: filled})
		return !t.plan.isReference() && w.hasLinks(t.spot)
	})
	o.links = append(o.links, links...)
	return o
}

// peek reads a pointer that another goroutine may be writing. It gets the old word or the new.
//
//go:norace
//go:noinline
func peek(at unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(at) }

// targetRange returns the memory that a pointer or a slice leads to.
func targetRange(r referent) addressRange {
	if k := r.typ.Kind(); k != reflect.Pointer && k != reflect.Slice {
		return addressRange{}
	}
	return rangeOf(r.at, r.typ.Elem().Size()*uintptr(max(r.length, 1)))
}

// anchor notes the way through t to each root that lies in its target, unless that way
// is itself state. It returns the other roots.
func (o *Origins) anchor(t *trail, target referent, roots []Root, state memory) []Root {
	return slices.DeleteFunc(roots, func(root Root) bool {
		fromRoot := func(t *trail) bool { return t.before == nil && rangeOf(t.at, t.plan.size).contains(root.memory()) }
		if !targetRange(target).contains(root.memory()) || t.passes(fromRoot) {
			return false
		}
		kept := t.passes(func(t *trail) bool { return t.copied || t.leadsOn() && t.within(state) })
		for link := t; link != nil && !kept; link = link.before {
			if link.leadsOn() {
				o.anchors = append(o.anchors, anchor{link, *link.target(), root.Name})
			}
		}
		return true
	})
}

// target returns the word of a link that holds an address.
func (s spot) target() *unsafe.Pointer {
	if s.plan.size == 2*wordSize {
		return dataWord(s.at)
	}
	return (*unsafe.Pointer)(s.at)
}

// Moved returns an error if the system no longer leads to a root that it gave by a
// pointer, so that the root is not the state that its steps use.
func (o *Origins) Moved() error {
	for _, a := range o.anchors {
		if *a.target() != a.was {
			field := a.place()
			return badField(a.root, fmt.Sprintf(
				"Keep was given what %s pointed at, and %s has been replaced since: give Keep the address of that field, or do not replace it", field, field))
		}
	}
	return nil
}

// A label tells an entry of a table from the others, when its index may have changed.
// Both sums leave out whatever the entry points at.
type label struct {
	whole uint32 // of its strings, numbers and lengths
	text  uint32 // of its strings alone, or 0 if it has none; it stays when the numbers are tuned
}

// mostLabelled is how many elements of a list count for a label.
const mostLabelled = 32

func (w *Walker) labelOf(r referent) (l label) {
	start := len(w.stream)
	var add func(p *plan, at unsafe.Pointer, count int)
	add = func(p *plan, values unsafe.Pointer, count int) {
		for i := range min(count, mostLabelled) {
			switch at := p.index(values, i); p.kind {
			case numberKind:
				w.describeValues(p, at, 1)
			case stringKind:
				if text := *(*string)(at); text != "" {
					l.text = 31*l.text + uint32(xxhash.Sum64String(text))
				}
			case sliceKind, mapKind:
				w.word(p.value(at).Len())
			case arrayKind:
				add(p.elem, at, p.length)
			case structKind:
				for _, f := range p.fields {
					if !p.resource || f.plan.kind == stringKind { // A texture's numbers differ from run to run.
						add(f.plan, unsafe.Add(at, f.offset), 1)
					}
				}
			}
		}
	}
	if targetRange(r) != (addressRange{}) {
		if elem := w.plans.of(r.typ.Elem()); !elem.guarded && r.typ.Elem().PkgPath() != "time" {
			add(elem, r.at, max(r.length, 1))
		}
	}
	l.whole = l.text ^ uint32(xxhash.Sum64(w.stream[start:]))
	w.stream = w.stream[:start]
	return l
}

// StartedAgain follows a second run of the Start hook, which has set the fields outside the
// state anew. The state's own origins stand, since a restore brings those back.
func (o *Origins) StartedAgain() {
	o.links = slices.DeleteFunc(slices.Clone(o.links), func(link origin) bool { return link.value == nil })
	for i, a := range o.anchors { // An encoded root may have moved.
		o.anchors[i].was = *a.target()
	}
}
