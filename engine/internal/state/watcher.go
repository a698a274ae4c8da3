package state

// A Watcher is a field of a system that is not state, and points into the state.
// Decode makes what it points at anew, unless that is a root, and does not move it.
type Watcher struct {
	// Holder is the index of its system.
	Holder int
	Path   string
}

// Watchers returns those of the holders' own structs.
func (w *Walker) Watchers(holders []Holder) (list []Watcher) {
	var roots []Root
	for _, h := range holders {
		roots = append(roots, h.Roots...)
	}
	w.describe(roots, nil)
	var state []addressRange
	for _, b := range w.blocks {
		if b.form == mapForm {
			state = append(state, addressRange{uintptr(b.at), uintptr(b.at) + 1})
		} else if b.form == variableForm || b.form == sliceForm {
			state = append(state, regionOf(b.extent, b.count, 0).addressRange)
		}
	}
	state = mergeRanges(state)

	var look func(s spot, field Watcher)
	look = func(s spot, field Watcher) {
		switch s.plan.kind {
		case structKind:
			for name, inner := range w.inner(s) {
				look(inner, Watcher{field.Holder, join(field.Path, name)})
			}
		case pointerKind, mapKind, interfaceKind:
			kept := !s.leftOut && overlaps(state, s.at, 1)
			if to := w.referent(s.plan, s.at).at; !kept && overlaps(state, to, 1) {
				list = append(list, field)
			}
		}
	}
	for i := range holders {
		if system, ok := holders[i].variable(w.plans); ok && !isResource(system.plan.typ) {
			look(spot{plan: system.plan, at: system.at}, Watcher{Holder: i})
		}
	}
	return list
}
