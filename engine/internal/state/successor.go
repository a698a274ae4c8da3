package state

import (
	"reflect"
	"unsafe"
)

// A system that a restore brings back may have freed its resources when it stopped,
// and loads them again. Copies still refer to the freed ones. So the walker notes
// which resource has taken the place of each, and puts that in the restored state.

// Freed lists the freed resources that a system holds, and where.
type Freed struct {
	holders []Holder
	places  map[referent]place
}

// FindFreed looks through a system, before it loads its resources again. It does
// not follow pointers into the state that is being restored, which may be large.
func (w *Walker) FindFreed(system any, restored *Copy) Freed {
	w.begin(nil, nil)
	f := Freed{holders: []Holder{{System: system}}, places: map[referent]place{}}
	var queue []*trail
	for step, s := range w.starts(&f.holders[0]) {
		queue = append(queue, &trail{spot: s, step: step})
	}
	for visited := map[spot]bool{}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if visited[t.spot] {
			continue
		}
		visited[t.spot] = true
		if t.isLink() {
			r := w.referent(t.plan, t.at)
			if _, known := f.places[r]; !known && isFreed(r) {
				f.places[r] = t.place()
			}
			if t.plan.kind == pointerKind && restored.has(extent{r.at, w.plans.target(t.plan), 1}) || w.leadsToNumbers(t.spot, nil) {
				continue
			}
		}
		for step, s := range w.inner(t.spot) {
			if !s.plan.plain() || s.plan.gaps {
				queue = append(queue, &trail{spot: s, step: step, before: t})
			}
		}
	}
	return f
}

// isFreed reports whether r is a resource that has been freed.
func isFreed(r referent) bool {
	type freeable interface{ Freed() bool }
	if r.at == nil || r.typ.Kind() != reflect.Pointer || !r.typ.Implements(reflect.TypeFor[freeable]()) || !isResource(r.typ.Elem()) {
		return false
	}
	return reflect.NewAt(r.typ.Elem(), r.at).Interface().(freeable).Freed()
}

// NoteSuccessors takes what the system now holds in the place of each freed
// resource as that one's successor.
func (w *Walker) NoteSuccessors(f Freed) {
	w.begin(nil, nil)
	finder := newFinder(w, f.holders)
	for freed, p := range f.places {
		if c, ok := finder.lookIn(p); ok && c.typ == freed.typ && !isFreed(c.referent) {
			w.successors[freed.at] = c.at
		}
	}
}

// Outdated reports whether a copy refers to a resource that has a successor.
func (w *Walker) Outdated(c *Copy) bool {
	if len(w.successors) > 0 {
		for _, p := range c.pointers {
			if w.successors[p.value] != nil {
				return true
			}
		}
	}
	return false
}

// UseSuccessors makes the live state refer to each freed resource's latest successor.
func (w *Walker) UseSuccessors(roots []Root) error {
	// The walk changes most references where they are, but reads a map through a
	// copy of its entries. Restoring writes those back.
	var c Copy
	w.renewing = true
	err := w.Capture(&c, roots)
	w.renewing = false
	if err != nil {
		return err
	}
	return c.Restore()
}

func (w *Walker) renew(reference *unsafe.Pointer) {
	for w.successors[*reference] != nil {
		*reference = w.successors[*reference]
	}
}
