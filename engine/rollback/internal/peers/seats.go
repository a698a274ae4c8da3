package peers

import (
	"fmt"
	"math"
	"net"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// The peers never vote on who is present. That is part of each player's input, and
// while a seat is empty the host gives that input. So the tick from which a player is
// absent, or is back, reaches every peer as any press does.

// seatSlack is the time that is allowed, beyond a round trip, for lost packets and
// slow frames when a guest takes a seat in mid-match.
const seatSlack = 200 * time.Millisecond

// seats is who plays.
type seats struct {
	// from is the first tick for which this peer gives its own input, or 0 for none yet.
	from timing.Tick
	// vacant marks the empty seats whose input this peer gives.
	vacant [gate.MaxPlayers]bool

	// The rest is the host's. owners has a keyed hash of each seat's secret, or 0.
	owners [gate.MaxPlayers]uint64
	// linked is how many links there have been, and seatedAt when a seat was last taken.
	linked   uint64
	seatedAt time.Duration
}

// Seated reports whether this peer is to give its player's next input.
func (g *Group) Seated() bool { return g.from != 0 && g.known[g.Local]+1 >= g.from }

// peer returns the player at the other end of a link. For a spectator it is 0.
func (g *Group) peer(l *link) int {
	if g.hosting() {
		return l.seat
	}
	return 0
}

// counts reports whether the match can have to wait for the other end of a link.
func (g *Group) counts(l *link) bool { return !g.hosting() || l.from != 0 }

func (g *Group) linkTo(seat int) *link {
	return g.findLink(func(l *link) bool { return l.seat == seat })
}

// The reasons for which a host has no place for a guest.
const (
	full       = "the match is full, or the seat that was asked for is taken"
	seatKept   = "the match has begun, and only a player who has a seat's secret can come back"
	noWatching = "it has no room for a spectator"
)

// seatFor returns the seat that a guest can have, which is 0 for a spectator, or why there is none.
func (g *Group) seatFor(r wire.Request) (seat int, refusal string) {
	if r.Watch {
		room := g.config.Spectators
		for _, l := range g.links {
			if l.seat == 0 {
				room--
			}
		}
		if room <= 0 {
			return 0, noWatching
		}
		return 0, ""
	}
	if g.clock.counting && g.config.NeedAll {
		return 0, full
	}
	if own := slices.Index(g.owners[:], g.handshake.sum(r.Secret)); own > 0 {
		return own, ""
	}
	refusal = full
	for free := 1; free < g.Terms.Players; free++ {
		switch {
		case g.linkTo(free) != nil || r.Seat != 0 && r.Seat != free:
		case g.clock.counting && !g.config.Open:
			refusal = seatKept
		case seat == 0 || g.owners[seat] != 0 && g.owners[free] == 0: // An owner may yet come back.
			seat, refusal = free, ""
		}
	}
	return seat, refusal
}

// admit makes a link to a guest that has proved its address.
func (g *Group) admit(hello *wire.Packet, from net.Addr, seat int) {
	if seat != 0 {
		if old := g.linkTo(seat); old != nil {
			g.dismiss(old, wire.End{Reason: wire.Replaced, Detail: "another guest has taken the seat, with the same secret"}, true)
		}
		g.owners[seat], g.seatedAt = g.handshake.sum(hello.Greeting.Request.Secret), g.now
		g.warnOfBuild(fmt.Sprint("player ", seat+1), hello)
	}
	g.linked++
	l := &link{addr: from, token: hello.Token, number: g.linked, seat: seat, heard: g.now}
	if !g.clock.counting {
		l.startAt(0, g.firstState)
	}
	g.links = append(g.links, l)
}

// lobbyIsReady reports whether the countdown can begin. Each guest must have been
// heard since the last seat was taken, for the newest may be one of them, restarted.
func (g *Group) lobbyIsReady() bool {
	players := 1
	for _, l := range g.links {
		if l.seat == 0 {
			continue
		}
		if players++; !l.timed || l.echoed < g.seatedAt || g.now-l.heard > silence {
			return false
		}
	}
	return players >= g.config.MinPlayers
}

// closeLobby has the guests who are there play from tick 1.
func (g *Group) closeLobby() {
	for seat := 1; seat < g.Terms.Players; seat++ {
		if l := g.linkTo(seat); l != nil {
			l.from, l.caughtUp = 1, true
		} else {
			g.vacant[seat], g.Input(seat, 0).Absent = true, true
		}
	}
}

// seatIfCaughtUp gives a late guest its seat, once its state has proved right and it
// has reached the present. It plays from a tick so far ahead that nobody waits for it.
func (g *Group) seatIfCaughtUp(l *link, position float64) {
	margin := math.Ceil((l.roundTrip+seatSlack).Seconds()*g.clock.nominal) + 1
	if l.from != 0 || l.agreed == l.start || position+margin < float64(g.confirmed) {
		return
	}
	l.caughtUp = true
	// The player is absent for at least a tick, so that steps see its controls let go.
	last := max(g.known[g.Local]+min(timing.Tick(margin), History/4), g.known[l.seat]+1)
	if l.seat != 0 && !g.finishing && g.Fits(last) {
		g.fill(l.seat, last)
		l.from, l.lead, g.vacant[l.seat] = g.known[l.seat]+1, 0, false
	}
}

// fill has a player absent up to a tick.
func (g *Group) fill(seat int, last timing.Tick) {
	for g.known[seat] < last {
		gone := g.Input(seat, g.known[seat]).Gone()
		g.add(seat, &gone)
	}
}

// vacate has a player absent from the first tick for which its input has not come.
func (g *Group) vacate(seat int) {
	g.vacant[seat] = true
	g.fill(seat, g.known[g.Local])
}

// patience returns how long the other end of a link can be silent.
func (g *Group) patience(l *link) time.Duration {
	switch {
	case g.hosting() && (!g.clock.counting || !l.open):
		return DefaultGrace // It loses nothing, and asks again if it is alive.
	case g.hosting() && l.from != 0 && l.agreed > l.start && !g.config.NeedAll:
		return g.Grace
	}
	return g.config.Timeout // It holds nobody up, or is needed, or is starting the scene.
}

// outrun reports whether the match has gone on so far that a guest whom it does not
// wait for can no longer be sent what it lacks.
func (g *Group) outrun(l *link) bool {
	return l.from == 0 && l.hasState && slices.Max(g.known[:])+1 >= l.bothAgreed()+History
}

// dismiss ends the host's link to a guest, and the match goes on. A guest that is not
// told why finds the host silent, and asks to come back.
func (g *Group) dismiss(l *link, why wire.End, tell bool) {
	if tell {
		g.sendEnd(l, why)
	}
	g.links = slices.DeleteFunc(g.links, func(other *link) bool { return other == l })
	if l.from != 0 {
		g.vacate(l.seat)
	} else if !g.clock.counting {
		g.owners[l.seat] = 0
	}
}

// lose deals with a link whose other end has gone, or is in another state.
func (g *Group) lose(l *link, why Outcome) {
	switch {
	case l.disputes && why.Reason != wire.Desynced:
		// The tick is known, though the system never will be.
		why = Outcome{End: wire.End{Reason: wire.Desynced, Player: g.peer(l), Tick: l.agreed}}
	case why.Reason == wire.Desynced && why.Player == g.Local:
		why.Player = g.peer(l) // each blames the other
	}
	desynced := why.Reason == wire.Desynced
	switch {
	case desynced && g.hosting() && l.from != 1: // A latecomer may lack what a save leaves out.
		g.warnOfRefusal(l.addr, fmt.Sprintf("its state differs at tick %d of the match, in %q", why.Tick, why.Detail))
		g.dismiss(l, why.End, true)
	case desynced, g.hosting() && g.counts(l) && g.config.NeedAll && !g.finishing:
		g.end(why)
	case g.hosting():
		g.dismiss(l, why.End, false)
	case g.finishing:
		g.Leave() // Nothing more is needed from the host.
	case g.config.PlayOn && g.Started && why.Reason != wire.Replaced:
		g.playAlone()
	default:
		g.end(why)
	}
}

// playAlone makes a guest the only player of its match.
func (g *Group) playAlone() {
	g.Alone, g.links, g.hostLeft, g.pursuit, g.from = true, nil, false, pursuit{}, g.known[g.Local]+1
	for seat := range g.Terms.Players {
		if seat != g.Local {
			g.vacate(seat)
		}
	}
}
