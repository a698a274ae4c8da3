package peers

import (
	"hash/crc32"

	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// comparison is how far two peers have got in comparing their hashes. Each sends
// one hash for a tick. If those differ, both find so, and send each system's, a page at a time in turn.
type comparison struct {
	// agreed is the first tick that this peer has not found equal, and theyAgreed the other's.
	agreed, theyAgreed timing.Tick
	// disputes is set if this peer has found that tick number agreed differs.
	// It has found the first equalSystems equal so far.
	disputes     bool
	equalSystems uint64
}

func (c *comparison) bothAgreed() timing.Tick { return min(c.agreed, c.theyAgreed) }

// tickHashes is the state of the match after one tick.
type tickHashes struct {
	sim.Hashes
	total uint32
}

// fold makes a packet's hash from a system's.
func fold(sum uint64) uint32 { return uint32(sum ^ sum>>32) }

// system returns the hash that stands for a system in a dispute. It covers the
// name, so that a system is never taken for another that is in its place.
func (h *tickHashes) system(i uint64) uint32 {
	return fold(h.Sums[i]) ^ crc32.ChecksumIEEE([]byte(h.Names[i]))
}

func (g *Group) tickHash(tick uint64) uint32 { return g.hashes[tick%History].total }

// Confirm gives the final state of the next tick, from that of the Start on: the hashes
// of the systems, and one that stands for the random source.
func (g *Group) Confirm(systems sim.Hashes, random uint64) {
	h := &g.hashes[g.confirmed%History]
	isFirst := h.Sums == nil
	h.Set(systems)
	h.Names, h.Sums = append(h.Names, "t.Rand"), append(h.Sums, random)
	h.total = fold(h.Total())
	for i := 0; isFirst && i < History; i++ { // so that later frames need not allocate
		g.hashes[i].Set(h.Hashes)
	}
	g.confirmed++
}

// fillPage gives a page as many of the hashes from first up to end as it holds.
func fillPage(page *wire.Hashes, first, end uint64, hash func(uint64) uint32) {
	page.First, page.Sums = first, page.Sums[:0]
	for i := first; i < min(end, first+wire.MaxHashes); i++ {
		page.Sums = append(page.Sums, hash(i))
	}
}

// comparePage compares the hashes from first up to end, as far as a page has them. It
// returns the first that it has not found equal, and whether that one differs.
func comparePage(page *wire.Hashes, first, end uint64, hash func(uint64) uint32) (i uint64, differs bool) {
	for i = first; i >= page.First && i < min(end, page.First+uint64(len(page.Sums))); i++ {
		if page.Sums[i-page.First] != hash(i) {
			return i, true
		}
	}
	return i, false
}

func (g *Group) writeHashes(l *link, p *wire.Play) {
	p.Agreed, p.Systems = l.agreed, wire.Hashes{Sums: p.Systems.Sums[:0]}
	fillPage(&p.Ticks, uint64(l.theyAgreed), uint64(g.confirmed), g.tickHash)
	if h := &g.hashes[l.agreed%History]; l.disputes {
		count := uint64(len(h.Sums))
		fillPage(&p.Systems, uint64(l.sent)%(1+count/wire.MaxHashes)*wire.MaxHashes, count, h.system)
	}
}

// readHashes compares some more ticks or systems, and ends the link at a system that differs.
func (g *Group) readHashes(l *link, p *wire.Play) {
	if l.theyAgreed = p.Agreed; !l.disputes {
		// A hash of a tick that is not yet confirmed here will be sent again.
		agreed, differs := comparePage(&p.Ticks, uint64(l.agreed), uint64(g.confirmed), g.tickHash)
		l.agreed, l.disputes = timing.Tick(agreed), differs
	}
	if h := &g.hashes[l.agreed%History]; l.disputes && p.Agreed == l.agreed {
		// The last is the random source. If all before it are equal, it is what differs.
		last, differs := uint64(len(h.Sums)-1), false
		l.equalSystems, differs = comparePage(&p.Systems, l.equalSystems, last+1, h.system)
		if differs || l.equalSystems > last {
			g.lose(l, Outcome{End: wire.End{Reason: wire.Desynced, Player: g.peer(l), Tick: l.agreed, Detail: h.Names[min(l.equalSystems, last)]}})
		}
	}
}
