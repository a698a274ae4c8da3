package state

// Described returns how many bytes the last walk took for its description, and for the
// entries of maps. Those grow each time that a map is read, even if its description is dropped.
func (w *Walker) Described() int { return len(w.stream) + len(w.entries) }

// Hash returns the sum of some roots, as one group.
func (w *Walker) Hash(roots []Root) (uint64, error) {
	sums, err := w.HashEach(make([]uint64, 0, 1), roots, []int{len(roots)})
	return sums[0], err
}
