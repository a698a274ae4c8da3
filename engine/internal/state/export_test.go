package state

// Described returns how many bytes the last walk took for its description, and for the
// entries of maps. Those grow each time that a map is read, even if its description is dropped.
func (w *Walker) Described() int { return len(w.stream) + len(w.entries) }
