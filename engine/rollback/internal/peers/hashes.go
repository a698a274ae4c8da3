package peers

import (
	"hash/crc32"
	"slices"

	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// tickHashes is the state of the match after one tick.
type tickHashes struct {
	names []string
	sums  []uint64
	total uint32
}

// fold makes a packet's hash from a system's.
func fold(sum uint64) uint32 { return uint32(sum ^ sum>>32) }

// system returns the hash that stands for a system in a dispute. It covers the
// name, so that a system is never taken for another that is in its place.
func (h *tickHashes) system(i int) uint32 {
	return fold(h.sums[i]) ^ crc32.ChecksumIEEE([]byte(h.names[i]))
}

// comparison is how far two peers have got in comparing their hashes. Each sends
// one hash for a tick. If those differ, both find so, and send each system's, a page at a time in turn.
type comparison struct {
	// agreed is the first tick that this peer has not found equal, and theyAgreed the other's.
	agreed, theyAgreed timing.Tick
	// disputes is set if this peer has found that tick number agreed differs.
	// It has found the first wants systems equal so far.
	disputes bool
	wants    int
}

// Confirm gives the final state of the next tick, from that of the Start on: the name
// and the hash of each system, and one hash of them all.
func (g *Group) Confirm(names []string, sums []uint64, total uint64) {
	if g.hashes[0].sums == nil { // so that later frames need not allocate
		for i := range g.hashes {
			g.hashes[i] = tickHashes{names: slices.Clone(names), sums: slices.Clone(sums)}
		}
	}
	h := &g.hashes[g.confirmed%History]
	*h = tickHashes{append(h.names[:0], names...), append(h.sums[:0], sums...), fold(total)}
	g.confirmed++
}

func (c *comparison) bothAgreed() timing.Tick { return min(c.agreed, c.theyAgreed) }

func (g *Group) writeHashes(l *link, p *wire.Play) {
	p.Agreed, p.SystemCount = l.agreed, 0
	p.Ticks = wire.Hashes{First: uint64(l.theyAgreed), Sums: p.Ticks.Sums[:0]}
	for tick := l.theyAgreed; tick < min(g.confirmed, l.theyAgreed+wire.MaxHashes); tick++ {
		p.Ticks.Sums = append(p.Ticks.Sums, g.hashes[tick%History].total)
	}
	if !l.disputes {
		return
	}
	h := &g.hashes[l.agreed%History]
	first := int(l.sent%uint32(1+len(h.sums)/wire.MaxHashes)) * wire.MaxHashes
	p.SystemCount, p.Systems = len(h.sums), wire.Hashes{First: uint64(first), Sums: p.Systems.Sums[:0]}
	for i := first; i < min(len(h.sums), first+wire.MaxHashes); i++ {
		p.Systems.Sums = append(p.Systems.Sums, h.system(i))
	}
}

func (g *Group) readHashes(l *link, p *wire.Play) {
	l.theyAgreed = p.Agreed
	// A hash of a tick that is not yet confirmed here will be sent again.
	end := min(timing.Tick(p.Ticks.First)+timing.Tick(len(p.Ticks.Sums)), g.confirmed)
	for l.agreed < end && !l.disputes {
		l.disputes = p.Ticks.Sums[uint64(l.agreed)-p.Ticks.First] != g.hashes[l.agreed%History].total
		if !l.disputes {
			l.agreed++
		}
	}
	if l.disputes && p.SystemCount > 0 && p.Agreed == l.agreed && p.Systems.First == uint64(l.wants) {
		g.findSystem(l, p)
	}
}

// findSystem compares some more systems, and ends the link at one that differs.
func (g *Group) findSystem(l *link, p *wire.Play) {
	h := &g.hashes[l.agreed%History]
	differs := false
	for _, sum := range p.Systems.Sums {
		differs = l.wants == len(h.sums) || sum != h.system(l.wants)
		if differs {
			break
		}
		l.wants++
	}
	if !differs && l.wants < p.SystemCount {
		return
	}
	end := wire.End{Reason: wire.Desynced, Player: g.peer(l), Tick: l.agreed}
	if l.wants < len(h.names) {
		end.Detail = h.names[l.wants]
	}
	g.lose(l, Outcome{End: end})
}
