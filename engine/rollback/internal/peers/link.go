package peers

import (
	"net"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// maxSkipped is how many packets in a row can be missing. It is more than are
// sent in the longest timeout, and keeps a wild number from making all later
// packets look old.
const maxSkipped = 1 << 20

// A link is what a peer knows of one other that it talks to.
type link struct {
	addr   net.Addr
	from   address // the same, for comparing
	ticket uint64  // 0 until a guest has been given one

	sent, received uint32 // the last sequence number each way
	sendAt, heard  time.Duration
	silent         uint8 // the players whom it does not hear

	// offered is the last tick of each player's input that it has been sent,
	// and known the last that it has acknowledged.
	offered, known [gate.MaxPlayers]timing.Tick

	comparison
	measures
}

func newLink(addr net.Addr, ticket uint64, now time.Duration) *link {
	return &link{addr: addr, from: addressOf(addr), ticket: ticket, sendAt: now, heard: now}
}

// Known returns the last tick for which a player's true input is here.
func (g *Group) Known(player int) timing.Tick { return g.known[player] }

// Input returns a player's true input for a tick from the last confirmed one to
// the last known one. At tick 0 nothing is pressed.
func (g *Group) Input(player int, tick timing.Tick) *gate.Player {
	return &g.inputs[player][tick%History]
}

// Add gives this peer's input for the tick after the last that is known.
func (g *Group) Add(input *gate.Player) { g.add(g.Local, input) }

func (g *Group) add(player int, input *gate.Player) {
	g.known[player]++
	*g.Input(player, g.known[player]) = *input
}

// Fits reports whether a tick's input and hashes can be kept without
// overwriting any that this peer or another still needs.
func (g *Group) Fits(tick timing.Tick) bool {
	oldest := g.confirmed
	for _, l := range g.eachLink {
		oldest = min(oldest, l.agreed, l.theyAgreed)
	}
	// A peer that has agreed with a tick's hash has every input up to that tick.
	// The last of them is kept too, since predictions start from it.
	return tick+1 < oldest+History
}

// supplies reports whether it falls to this peer to send a player's input to a peer.
func (g *Group) supplies(player, peer int) bool {
	return player < g.Terms.Players && player != peer && (g.hosting() || player == g.Local)
}

func (g *Group) hasNews(peer int) bool {
	for player, offered := range g.links[peer].offered {
		if g.supplies(player, peer) && offered < g.known[player] {
			return true
		}
	}
	return false
}

func (g *Group) sendPlay(peer int) {
	l, p := g.links[peer], &g.out.Play
	l.sent, l.sendAt, l.offered = l.sent+1, g.now+sendEvery, g.known
	p.Sequence, p.Guest, p.Known, p.Silent = l.sent, max(peer, g.Local), g.known, 0
	for player := range p.Runs {
		if g.Silent(player) {
			p.Silent |= 1 << player
		}
		run := &p.Runs[player]
		run.First, run.Inputs = l.known[player]+1, run.Inputs[:0]
		if !g.supplies(player, peer) {
			continue
		}
		for tick := run.First; tick <= g.known[player] && len(run.Inputs) < wire.MaxInputs; tick++ {
			run.Inputs = append(run.Inputs, *g.Input(player, tick))
		}
	}
	g.writeTimes(l, p)
	g.writeHashes(l, p)
	g.send(wire.KindPlay, l.ticket, l.addr)
}

// credible reports whether a peer that keeps to the protocol could have sent p.
// A repeated or overtaken packet is not, and holds nothing that a later one did not.
func (g *Group) credible(peer int, p *wire.Play) bool {
	l := g.links[peer]
	skipped, guest := p.Sequence-l.received-1, max(peer, g.Local)
	if skipped >= maxSkipped || p.Guest >= g.Terms.Players || guest != 0 && p.Guest != guest ||
		p.Agreed > g.confirmed || p.Agreed < l.theyAgreed || timing.Tick(p.Ticks.First) > l.agreed ||
		p.Position > float64(g.confirmed+History) {
		return false
	}
	for player, run := range p.Runs {
		ours := g.hosting() != (player == p.Guest) // this end of the link supplies it
		if ours && (p.Known[player] > g.known[player] || p.Known[player] < l.known[player]) {
			return false
		}
		last := run.First + timing.Tick(len(run.Inputs)) - 1
		if len(run.Inputs) > 0 && (ours || player >= g.Terms.Players || run.First > g.known[player]+1 || !g.Fits(last)) {
			return false
		}
	}
	return true
}

func (g *Group) takePlay(peer int, p *wire.Play, arrived time.Duration) {
	if !g.credible(peer, p) {
		return
	}
	if !g.hosting() {
		g.Local = p.Guest
	}
	l := g.links[peer]
	l.received, l.heard, l.silent, l.known = p.Sequence, g.now, p.Silent, p.Known
	for player, run := range p.Runs {
		for i := range run.Inputs {
			if run.First+timing.Tick(i) > g.known[player] {
				g.add(player, &run.Inputs[i])
			}
		}
	}
	g.readTimes(l, p, arrived)
	g.readHashes(peer, p)
}
