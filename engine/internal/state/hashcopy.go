package state

import "github.com/cespare/xxhash/v2"

// HashCopy returns what Hash would have returned, at the time of the copy, for
// count of its roots from an index on.
func (w *Walker) HashCopy(c *Copy, first, count int) uint64 {
	w.begin(c.roots, c)
	for i := range count {
		w.addRoot(first + i)
		w.describeFound()
	}
	w.describeLater(0)
	return xxhash.Sum64(w.stream)
}
