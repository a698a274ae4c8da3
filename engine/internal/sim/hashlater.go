package sim

// A predicted step may be run many times, and only its last hashes count. Most
// can be put off until it is confirmed, and then be made from a snapshot.

// hashesLater reports whether a snapshot's world has all that a system's hash is made of.
func (s *Sim) hashesLater(m *Member) bool { return !m.Hashes && m.Lasting == 0 }

// HashInPart sets h as Hash would, but leaves out the sums that [Sim.FinishHash] can add.
func (s *Sim) HashInPart(h *Hashes) {
	h.Names, h.Sums, h.Serials = h.Names[:0], h.Sums[:0], h.Serials[:0]
	for m := range s.All {
		if !s.HasHash(m) {
			continue
		}
		var sum uint64
		if !s.hashesLater(m) {
			sum = s.HashOf(m)
		}
		h.Names, h.Sums, h.Serials = append(h.Names, m.Name), append(h.Sums, sum), append(h.Serials, m.serial)
	}
}

// FinishHash completes the work of HashInPart, from a snapshot of the same moment.
func (s *Sim) FinishHash(h *Hashes, snap *Snapshot) {
	sum, root := 0, 0
	for _, m := range snap.members {
		roots := len(worldRoots(m))
		if s.HasHash(m) {
			if s.hashesLater(m) {
				h.Sums[sum] = s.walker.HashCopy(&snap.world, root, roots)
			}
			sum++
		}
		root += roots
	}
}
