package state

import (
	"reflect"
	"strings"
	"unsafe"
)

// A system that a restore brings back may run its Start hook again, to load what it
// freed when it stopped. That leaves two things to put right:
//
//   - Copies still refer to the freed resources. The walker notes which resource has
//     taken the place of each, and puts that successor in the restored state.
//   - Start may make a new world, or new systems, where the restore brings back the
//     old ones. The fields that led to those are made to do so again.

// Holdings are what a system held before its Start hook ran again, by their places.
type Holdings struct {
	holders []Holder
	freed   map[string]referent
	// restored are the links to other systems, and into the state that is being restored.
	restored map[string]any
}

func (t *trail) key() string { return strings.Join(t.place().steps, ".") }

// HoldingsOf looks through a system. It does not follow pointers into the state that
// is being restored, which may be large.
func (w *Walker) HoldingsOf(system any, restored *Copy) Holdings {
	h := Holdings{[]Holder{{System: system}}, map[string]referent{}, map[string]any{}}
	met := map[referent]bool{}
	w.search(h.holders, 0, func(t *trail) bool {
		if t.leadsOn() {
			r := w.referent(t.plan, t.at)
			if isFreed(r) && !met[r] { // The nearest place is the likeliest to be where Start puts it.
				h.freed[t.key()], met[r] = r, true
			}
			if r.typ.Kind() == reflect.Pointer && (w.IsRunning(r.at, r.typ) || restored.find(w.extentOf(r)) != nil) {
				h.restored[t.key()] = t.held()
				return false
			}
		}
		return w.hasLinks(t.spot)
	})
	return h
}

// isFreed reports whether r is a resource that has been freed.
func isFreed(r referent) bool {
	type freeable interface{ Freed() bool }
	if r.at == nil || r.typ.Kind() != reflect.Pointer || !r.typ.Implements(reflect.TypeFor[freeable]()) || !isResource(r.typ.Elem()) {
		return false
	}
	return reflect.NewAt(r.typ.Elem(), r.at).Interface().(freeable).Freed()
}

// Reconnect follows the Start hook. It takes what the system now holds in the place
// of each freed resource as that one's successor, and puts the other links back.
func (w *Walker) Reconnect(h Holdings) {
	if w.successors == nil {
		w.successors = map[unsafe.Pointer]unsafe.Pointer{}
	}
	w.search(h.holders, 0, func(t *trail) bool {
		if !t.plan.isLink() {
			return w.hasLinks(t.spot)
		}
		key, now := t.key(), w.referent(t.plan, t.at)
		if freed := h.freed[key]; freed.typ == now.typ && now.at != nil && !isFreed(now) {
			w.successors[freed.at] = now.at
		}
		link, restored := h.restored[key]
		if restored && !t.copied && reflect.TypeOf(link).AssignableTo(t.plan.typ) {
			t.plan.value(t.at).Set(reflect.ValueOf(link))
		}
		return !restored && w.hasLinks(t.spot)
	})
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

// renewed returns a resource's latest successor, or the resource if it has none.
func (w *Walker) renewed(resource unsafe.Pointer) unsafe.Pointer {
	for w.successors[resource] != nil {
		resource = w.successors[resource]
	}
	return resource
}
