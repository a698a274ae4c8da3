package peers

import (
	"net"
	"slices"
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
	// addr is where to send: the address that a guest dialled, or the last that it proved.
	addr net.Addr
	// token is the guest's random number. number is the host's for the link, or 0
	// until a guest has learned it.
	token, number uint64
	// seat is the guest's player, or 0 for a spectator.
	seat int
	// open is set once the guest has its state, and Play packets flow.
	open bool
	// caughtUp and from are kept by the host. from is the first tick for which the
	// guest gives its own input, or 0 while it gives none.
	caughtUp bool
	from     timing.Tick

	sent, received uint32 // the last sequence number each way
	sendAt, heard  time.Duration
	silent         uint8 // the players whom it does not hear

	// offered is the last tick of each player's input that it has been sent,
	// and known the last that it has acknowledged.
	offered, known [gate.MaxPlayers]timing.Tick

	transfer
	comparison
	measures
}

// key is the token of a Play. Those of a guest's earlier link have another.
func (l *link) key() uint64 { return l.token + l.number }

// owns reports whether a packet belongs to the link.
func (l *link) owns(p *wire.Packet) bool {
	if p.Kind == wire.KindPlay {
		return l.number != 0 && p.Token == l.key()
	}
	return p.Token == l.token
}

// findLink returns the first link that matches, or nil.
func (g *Group) findLink(matches func(*link) bool) *link {
	if i := slices.IndexFunc(g.links, matches); i >= 0 {
		return g.links[i]
	}
	return nil
}

// AllKnown returns the last tick for which every player's true input is here.
func (g *Group) AllKnown() timing.Tick { return slices.Min(g.known[:g.Terms.Players]) }

// Delivered returns the last tick for which the host has this peer's input. If the host
// drops this peer, the others play any later ticks without it.
func (g *Group) Delivered() timing.Tick {
	if g.hosting() || g.Alone || !g.host.open || g.from == 0 {
		return g.AllKnown()
	}
	return g.host.known[g.Local]
}

// Known returns the last tick for which a player's true input is here.
func (g *Group) Known(player int) timing.Tick { return g.known[player] }

// Input returns a player's true input for a tick from the last confirmed one to
// the last known one. At tick 0 nothing is pressed.
func (g *Group) Input(player int, tick timing.Tick) *gate.Player {
	return &g.inputs[player][tick%History]
}

// Add gives this peer's input for the tick after the last that is known, if it is Seated.
func (g *Group) Add(input *gate.Player) {
	g.add(g.Local, input)
	for seat, vacant := range g.vacant {
		if vacant {
			g.fill(seat, g.known[g.Local])
		}
	}
}

func (g *Group) add(player int, input *gate.Player) {
	g.known[player]++
	*g.Input(player, g.known[player]) = *input
}

// Fits reports whether a tick's input and hashes can be kept without
// overwriting any that this peer or another still needs.
func (g *Group) Fits(tick timing.Tick) bool {
	oldest := g.confirmed
	for _, l := range g.links {
		if l.open && g.counts(l) {
			oldest = min(oldest, l.bothAgreed())
		}
	}
	// A peer that has agreed with a tick's hash has every input up to that tick.
	// The last of them is kept too, since predictions start from it.
	return tick+1 < oldest+History
}

// supply returns the last tick of a player's input that this peer has to send on a
// link, and whether later ticks will be this peer's to send too.
func (g *Group) supply(l *link, player int) (last timing.Tick, goesOn bool) {
	switch {
	case player >= g.Terms.Players, !g.hosting() && (player != g.Local || !g.Seated()):
		return 0, false
	case g.hosting() && player == l.seat && l.from != 0:
		return l.from - 1, false
	}
	return g.known[player], true
}

func (g *Group) hasNews(l *link) bool {
	for player, offered := range l.offered {
		if last, _ := g.supply(l, player); offered < last {
			return true
		}
	}
	return false
}

func (g *Group) sendPlay(l *link) {
	p := &g.out.Play
	l.sent, l.sendAt, l.offered = l.sent+1, g.now+sendEvery, g.known
	p.Sequence, p.From, p.Known, p.Silent, p.Empty = l.sent, l.from, g.known, 0, 0
	for player := range p.Runs {
		if g.Silent(player) {
			p.Silent |= 1 << player
		}
		if g.Input(player, l.start).Absent {
			p.Empty |= 1 << player
		}
		run := &p.Runs[player]
		run.First, run.Inputs = l.known[player]+1, run.Inputs[:0]
		last, _ := g.supply(l, player)
		for tick := run.First; tick <= last && len(run.Inputs) < wire.MaxInputs; tick++ {
			run.Inputs = append(run.Inputs, *g.Input(player, tick))
		}
	}
	g.writeTimes(l, p)
	g.writeHashes(l, p)
	g.send(wire.KindPlay, l.key(), l.addr)
}

// credible reports whether a peer that keeps to the protocol could have sent p.
// A repeated or overtaken packet is not, and holds nothing that a later one did not.
func (g *Group) credible(l *link, p *wire.Play) bool {
	if skipped := p.Sequence - l.received - 1; skipped >= maxSkipped || p.Position > float64(g.confirmed+History) ||
		p.Agreed > g.confirmed || p.Agreed < l.theyAgreed || timing.Tick(p.Ticks.First) > l.agreed {
		return false
	}
	for player, run := range p.Runs {
		_, ours := g.supply(l, player)
		if ours && (p.Known[player] > g.known[player] || p.Known[player] < l.known[player]) {
			return false
		}
		last := run.First + timing.Tick(len(run.Inputs)) - 1
		isNew := len(run.Inputs) > 0 && last > g.known[player]
		if isNew && (ours || player >= g.Terms.Players || run.First > g.known[player]+1 || !g.Fits(last)) {
			return false
		}
	}
	return true
}

func (g *Group) takePlay(l *link, p *wire.Play, arrived time.Duration) {
	if !g.hosting() && !l.open && l.missing.Sign() == 0 {
		g.enter(l)
	}
	if !l.open || !g.credible(l, p) {
		return
	}
	l.received, l.silent, l.known = p.Sequence, p.Silent, p.Known
	// A guest that does not hear the host holds the match up as one that is silent does.
	if !g.hosting() || p.Silent&1 == 0 {
		l.heard = g.now
	}
	for player, run := range p.Runs {
		if !g.hosting() && g.confirmed == l.start {
			*g.Input(player, l.start) = gate.Player{Absent: p.Empty>>player&1 != 0}
		}
		for i := range run.Inputs {
			if run.First+timing.Tick(i) > g.known[player] {
				g.add(player, &run.Inputs[i])
			}
		}
	}
	g.readTimes(l, p, arrived)
	if g.hosting() {
		g.seatIfCaughtUp(l, p.Position)
	} else if g.from == 0 && l.seat != 0 {
		g.from = p.From
	}
	g.readHashes(l, p)
}
