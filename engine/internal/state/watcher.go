package state

// A Watcher is a field of a system that is not state, and points into the state.
// Decode makes what it points at anew, unless that is a root, and does not move it.
type Watcher struct {
	// Holder is the index of its system.
	Holder int
	Path   string
}

// Watchers lists the watchers among the fields of the holders' own structs.
func (w *Walker) Watchers(holders []Holder) (list []Watcher) {
	var roots []Root
	for _, h := range holders {
		roots = append(roots, h.Roots...)
	}
	w.describe(roots, nil)
	state := w.memory()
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
