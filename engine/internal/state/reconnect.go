package state

import (
	"reflect"
	"slices"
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

// Reconnect calls a function that runs a system's Start hook again. It takes what the system
// then holds in the place of each freed resource as that one's successor. It puts back the
// links to other systems, and into the state that is being restored, which it does not search.
func (w *Walker) Reconnect(system any, restored *Copy, startAgain func()) {
	key := func(t *trail) string { return strings.Join(t.place().steps, ".") }
	holders, met := []Holder{{System: system}}, map[referent]bool{}
	freed, links := map[string]referent{}, map[string]any{}
	w.search(holders, 0, func(t *trail) bool {
		if t.leadsOn() {
			r := w.referent(t.plan, t.at)
			if isFreed(r) && !met[r] { // The nearest place is the likeliest to be where Start puts it.
				freed[key(t)], met[r] = r, true
			}
			if r.typ.Kind() == reflect.Pointer && (w.IsRunning(r.at, r.typ) || restored.find(w.extentOf(r)) != nil) {
				links[key(t)] = t.held()
				return false
			}
		}
		return w.hasLinks(t.spot)
	})
	startAgain()
	w.search(holders, 0, func(t *trail) bool {
		if !t.plan.isLink() {
			return w.hasLinks(t.spot)
		}
		key, now := key(t), w.referent(t.plan, t.at)
		if was := freed[key]; was.typ == now.typ && now.at != nil && !isFreed(now) {
			w.successors[was.at] = now.at
		}
		link := links[key]
		if link != nil && !t.copied && reflect.TypeOf(link).AssignableTo(t.plan.typ) {
			t.plan.value(t.at).Set(reflect.ValueOf(link))
		}
		return link == nil && w.hasLinks(t.spot)
	})
}

// isFreed reports whether r is a resource that has been freed.
func isFreed(r referent) bool {
	if r.at == nil || r.typ.Kind() != reflect.Pointer || !isResource(r.typ.Elem()) {
		return false
	}
	resource, ok := reflect.NewAt(r.typ.Elem(), r.at).Interface().(interface{ Freed() bool })
	return ok && resource.Freed()
}

// Outdated reports whether a copy refers to a resource that has a successor.
func (w *Walker) Outdated(c *Copy) bool {
	return len(w.successors) > 0 && slices.ContainsFunc(c.references, func(r referent) bool { return w.successors[r.at] != nil })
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
