// Package peers is the network half of a rollback session. It seats the players,
// carries every player's input to every peer, compares hashes, and measures who
// is ahead. It knows nothing of steps or snapshots, and its time is an argument.
//
// One peer is the host, and is player 0. The guests talk only to the host, which
// passes their input on. All ticks here count from the start of the match.
package peers

import (
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

const (
	// History is how many ticks of input and hashes are kept.
	History = 512
	// MaxAhead bounds the input delay and the prediction window. Two peers can
	// each be ahead of the other's input by both, which is well within History.
	MaxAhead = 60

	// silence is how long a peer can go unheard before that is reported.
	silence = 500 * time.Millisecond
	// sendEvery is how often a packet is sent when there is no new input for it.
	sendEvery = 15 * time.Millisecond
	// endCopies is how often the last packet is sent, since nothing acknowledges it.
	endCopies = 5
)

// Config describes one peer.
type Config struct {
	// Conn is closed when the group ends.
	Conn net.PacketConn
	// Host is the host's address, or nil for the host itself.
	Host     net.Addr
	Identity wire.Identity
	// Terms are the host's. A guest learns them.
	Terms   wire.Terms
	Timeout time.Duration
	Warn    func(error)
}

// A Group is one peer's view of a match. In each frame, call Receive, then
// whatever the steps need, and then Send.
type Group struct {
	// Terms and Local, this peer's player, are settled once Started is set.
	Terms wire.Terms
	Local int
	// Started is set when the countdown is nearly over.
	Started bool
	// Outcome is set when the group has ended.
	Outcome *Outcome

	config    Config
	socket    *socket
	handshake handshake
	// links has the link to each player. It is nil for this peer, for an empty
	// seat, and on a guest for everybody but the host.
	links [gate.MaxPlayers]*link
	now   time.Duration
	clock gameClock

	inputs [gate.MaxPlayers][]gate.Player // rings of History ticks
	known  [gate.MaxPlayers]timing.Tick
	hashes [History]tickHashes
	// confirmed is how many ticks, from tick 0, have their final hashes.
	confirmed timing.Tick
	finishing bool

	in, out wire.Packet
	buffer  []byte
}

// An Outcome is how a group ended. If it has neither an Err nor a Reason, this
// peer finished or left.
type Outcome struct {
	wire.End
	// Refused is set if the host would not have this peer. Err says why.
	Refused bool
	// Err is what the connection or the handshake has to add.
	Err error
}

// New starts to host or to join.
func New(c Config, now time.Duration) *Group {
	c.Identity.Game, c.Identity.Build = wire.Clip(c.Identity.Game), wire.Clip(c.Identity.Build)
	g := &Group{Terms: c.Terms, config: c, socket: newSocket(c.Conn), handshake: newHandshake(), now: now}
	g.clock.nominal = c.Identity.StepRate.Float()
	for p := range g.inputs {
		g.inputs[p] = make([]gate.Player, History)
	}
	if !g.hosting() {
		g.links[0] = newLink(c.Host, 0, now)
	}
	return g
}

func (g *Group) hosting() bool { return g.config.Host == nil }

// eachLink yields the links that are in use, with their players.
func (g *Group) eachLink(yield func(player int, l *link) bool) {
	for player, l := range g.links {
		if l != nil && !yield(player, l) {
			return
		}
	}
}

// Receive takes in the packets that have arrived, and acts on the time.
func (g *Group) Receive(now time.Duration) {
	g.now = now
	// The count is bounded, so that a flood cannot hold up the frame.
	for n := 0; n < backlog && g.Outcome == nil; n++ {
		d, age := g.socket.receive()
		if d == nil {
			break
		}
		g.dispatch(d, now-age)
	}
	if g.socket.closed {
		g.end(Outcome{Err: fmt.Errorf("the connection was closed during the session: %w", net.ErrClosed)})
	}
	for player, l := range g.eachLink {
		if now-l.heard > g.config.Timeout {
			g.lose(player, Outcome{End: wire.End{Reason: wire.TimedOut, Player: player}, Err: g.socket.sendErr})
		}
	}
	g.countDown()
	if g.finishing && g.allAgreed() {
		g.Leave()
	}
}

func (g *Group) dispatch(d *datagram, arrived time.Duration) {
	p := &g.in
	err := p.Decode(d.data[:d.size])
	switch {
	case errors.Is(err, wire.ErrDamaged):
	case p.Kind == wire.KindHello && g.hosting():
		g.answerHello(p, d)
	case p.Kind == wire.KindOffer && !g.hosting():
		g.takeOffer(p, d)
	case err == nil:
		for player, l := range g.eachLink {
			if l.from != d.from || l.ticket != p.Token || l.ticket == 0 {
				continue
			}
			switch p.Kind {
			case wire.KindPlay:
				g.takePlay(player, &p.Play, arrived)
			case wire.KindEnd:
				g.lose(player, Outcome{End: p.End})
			}
		}
	}
}

// lose deals with the end of the link to a player.
func (g *Group) lose(player int, why Outcome) {
	l := g.links[player]
	switch {
	case l.disputes && why.Reason != wire.Desynced:
		// The tick is known, though the system never will be.
		g.end(Outcome{End: wire.End{Reason: wire.Desynced, Player: player, Tick: l.agreed}})
	case g.hosting() && !g.clock.counting, g.finishing && why.Reason != wire.Desynced:
		// The seat is free again, or nothing more is needed from that player.
		g.links[player] = nil
	default:
		if why.Reason == wire.Desynced && why.Player == g.Local {
			why.Player = player // each blames the other
		}
		g.end(why)
	}
}

// Send sends what the other peers do not yet have.
func (g *Group) Send(now time.Duration) {
	g.now = now
	for player, l := range g.eachLink {
		switch {
		case g.Outcome != nil:
		case !g.hosting() && g.Local == 0:
			g.sayHello(l)
		case now >= l.sendAt || g.hasNews(player):
			g.sendPlay(player)
		}
	}
}

func (g *Group) send(kind wire.Kind, token uint64, to net.Addr) {
	g.out.Kind, g.out.Token = kind, token
	g.buffer = g.out.Encode(g.buffer)
	g.socket.send(g.buffer, to)
}

// Finish ends the group once every peer has agreed with all that is confirmed.
// Until then it goes on sending, since they may still lack this peer's input.
func (g *Group) Finish() { g.finishing = true }

// Leave ends the group at once.
func (g *Group) Leave() { g.end(Outcome{}) }

func (g *Group) end(o Outcome) {
	if g.Outcome != nil {
		return
	}
	g.Outcome, g.out.End = &o, o.End
	if o.Reason == 0 {
		g.out.End = wire.End{Reason: wire.Left, Player: g.Local}
	}
	for _, l := range g.eachLink {
		for n := 0; n < endCopies && l.ticket != 0; n++ {
			g.send(wire.KindEnd, l.ticket, l.addr)
		}
	}
	g.socket.close()
}

// Silent reports whether a player has not been heard from for a while, by this
// peer or by the host.
func (g *Group) Silent(player int) bool {
	if l := g.links[player]; l != nil {
		return g.now-l.heard > silence
	}
	host := g.links[0]
	return host != nil && player != g.Local && host.silent>>player&1 != 0
}

// RoundTrip returns the longest round trip of this peer's links.
func (g *Group) RoundTrip() (longest time.Duration) {
	for _, l := range g.eachLink {
		longest = max(longest, l.roundTrip)
	}
	return longest
}
