// Package peers is the network half of a rollback session. It seats the players,
// carries every player's input to every peer, compares hashes, and measures who
// is ahead. It knows nothing of steps or snapshots, and its time is an argument.
//
// One peer is the host, and is player 0. The guests talk only to the host, which
// passes their input on. All ticks here count from the start of the match.
//
// Every guest comes in the same way, whether it is early, late, back again or only
// watching. It proves its address and gets a link (handshake.go). It is sent the
// state to start from, which is empty at a fresh start (transfer.go). From then on
// it is sent every player's input (link.go). Last, unless it is a spectator, the host
// names the tick from which it gives its own (seats.go).
package peers

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

const (
	// History is how many ticks of input and hashes are kept.
	History = 1024
	// MaxAhead bounds the input delay and the prediction window. Two peers can
	// each be ahead of the other's input by both, which is well within History.
	MaxAhead = 60
	// DefaultGrace is short enough for the others to be playing again within a
	// second, and long enough for a guest to prove a new address.
	DefaultGrace = 700 * time.Millisecond

	// silence is how long a peer can go unheard before that is reported.
	silence = 500 * time.Millisecond
	// sendEvery is how often a packet is sent when there is no new input for it.
	sendEvery = 15 * time.Millisecond
	// endCopies is how often the last packet is sent, since nothing acknowledges it.
	endCopies = 5
)

// Config describes one peer. Package rollback's Options explain the choices.
type Config struct {
	// Conn is closed when the group ends.
	Conn net.PacketConn
	// Host is the host's address, or nil for the host itself.
	Host     net.Addr
	Identity wire.Identity
	Timeout  time.Duration
	Warn     func(error)
	// Clock times the packets that wait for a frame. On Windows, Go's own is too coarse.
	Clock listen.Clock

	// These are the host's. State is a save for the match to start from, or nil.
	Terms                  wire.Terms
	State                  []byte
	MinPlayers, Spectators int
	Open, NeedAll          bool

	// These are a guest's.
	Request wire.Request
	PlayOn  bool
}

// A Group is one peer's view of a match. In each frame, call Receive, then
// whatever the steps need, and then Send.
type Group struct {
	// Terms and Local, this peer's player, are settled once Started is set. A
	// spectator's Local is 0.
	Terms wire.Terms
	Local int
	// Started is set when the countdown is nearly over.
	Started bool
	// Alone is set once a guest plays on without its host.
	Alone bool
	// Outcome is set when the group has ended.
	Outcome *Outcome
	// Grace is how long the host lets the match wait for a silent player.
	Grace time.Duration

	config    Config
	socket    *socket
	handshake handshake
	// links has the host's link to each guest, or a guest's one link, which is host.
	links []*link
	host  *link
	now   time.Duration
	clock gameClock

	start *Start // until it is taken
	seats
	sender
	pursuit

	inputs [gate.MaxPlayers][]gate.Player // rings of History ticks
	known  [gate.MaxPlayers]timing.Tick
	hashes [History]tickHashes
	// confirmed is the first tick that does not have its final hashes.
	confirmed timing.Tick

	finishing  bool
	finishedAt time.Duration
	// hostLeft is set while a spectator plays out the input that the host has left it.
	hostLeft bool

	in, out wire.Packet
	buffer  []byte
}

// A Start is where a peer enters the match: after a tick, in a state. With no
// state, the tick is 0 and the match's scene starts afresh.
type Start struct {
	Tick  timing.Tick
	State []byte
}

// An Outcome is how a group ended. If it has neither an Err nor a Reason, this
// peer finished or left.
type Outcome struct {
	wire.End
	// Err is what the connection or this peer has to add.
	Err error
}

// New starts to host or to join.
func New(c Config, now time.Duration) *Group {
	c.Identity.Game, c.Identity.Build = wire.Clip(c.Identity.Game), wire.Clip(c.Identity.Build)
	g := &Group{Terms: c.Terms, Grace: DefaultGrace, config: c, socket: newSocket(c.Conn, c.Clock), handshake: newHandshake(), now: now}
	g.clock.nominal = c.Identity.StepRate.Float()
	for p := range g.inputs {
		g.inputs[p] = make([]gate.Player, History)
	}
	if !g.hosting() {
		g.host = &link{addr: c.Host, token: g.handshake.sum("token"), heard: now}
		g.links = []*link{g.host}
		return g
	}
	g.Terms.Match, g.from, g.start = g.handshake.sum("match"), 1, &Start{State: c.State}
	var err error
	if g.firstState, err = Pack(c.State); err != nil {
		g.Fail(err)
	}
	return g
}

func (g *Group) hosting() bool { return g.config.Host == nil }

// TakeStart returns a Start once, when it is time to begin from it. A guest that the
// host has dropped gets another when it is back. All that it knew is then void.
func (g *Group) TakeStart() (start *Start) {
	if g.Started {
		start, g.start = g.start, nil
	}
	return start
}

var errClosed = fmt.Errorf("the connection was closed during the session: %w", net.ErrClosed)

// Receive takes in the packets that have arrived, and acts on the time.
func (g *Group) Receive(now time.Duration) {
	if stall := now - g.now - helloAfter; stall > 0 && g.hosting() {
		for _, l := range g.links {
			l.heard += stall // The guests may have stalled too, loading the same level.
		}
	}
	g.now = now
	// The count is bounded, so that a flood cannot hold up the frame.
	for n := 0; n < backlog && g.Outcome == nil && !g.Alone; n++ {
		d, age := g.socket.receive()
		if d == nil {
			break
		}
		g.dispatch(d, now-age)
	}
	switch closed := (Outcome{Err: errClosed}); {
	case !g.socket.closed || g.Alone || g.hostLeft:
	case !g.hosting():
		g.lose(g.host, closed)
	case g.finishing: // A connection to one guest is closed when that guest has finished.
		g.Leave()
	default:
		g.end(closed)
	}
	for _, l := range slices.Backward(g.links) { // so that losing one does not move the rest
		switch {
		case g.hostLeft && (g.finishing || g.confirmed > g.AllKnown()):
			g.lose(l, Outcome{End: wire.End{Reason: wire.Left}})
		case now-l.heard > g.patience(l):
			g.lose(l, Outcome{End: wire.End{Reason: wire.TimedOut, Player: g.peer(l)}, Err: g.socket.sendErr})
		}
	}
	g.countDown()
	if g.finishing && !slices.ContainsFunc(g.links, g.stillNeeds) {
		g.Leave()
	}
}

func (g *Group) dispatch(d *datagram, arrived time.Duration) {
	p := &g.in
	err := p.Decode(d.data[:d.size])
	// The token alone says whose a packet is. The address may be another than
	// before, and nothing is sent there until a Hello has proved it.
	switch l := g.findLink(func(l *link) bool { return l.owns(p) }); {
	case errors.Is(err, wire.ErrDamaged):
	case p.Kind == wire.KindHello && g.hosting():
		g.answerHello(l, p, d.sender())
	case l == nil:
	case p.Kind == wire.KindOffer && !g.hosting():
		g.takeOffer(p)
	case err != nil:
	case p.Kind == wire.KindWelcome && !g.hosting():
		g.takeWelcome(&p.Welcome)
	case p.Kind == wire.KindPlay:
		g.takePlay(l, &p.Play, arrived)
	case p.Kind == wire.KindEnd && p.End.Reason == wire.Left && g.from == 0 && g.Started:
		g.hostLeft = true
	case p.Kind == wire.KindEnd:
		g.lose(l, Outcome{End: p.End})
	}
}

// Send sends what the other peers do not yet have.
func (g *Group) Send(now time.Duration) {
	g.now = now
	for _, l := range slices.Backward(g.links) {
		switch {
		case g.Outcome != nil:
		case g.hosting() && g.outrun(l):
			g.dismiss(l, wire.End{Reason: wire.Outrun}, !l.caughtUp)
		case g.hosting() && !l.open:
			g.sendState(l)
		case l.open && (now >= l.sendAt || g.hasNews(l)):
			g.sendPlay(l)
		}
	}
	if !g.hosting() && g.Outcome == nil && !g.Alone {
		g.sayHello()
	}
}

func (g *Group) send(kind wire.Kind, token uint64, to net.Addr) {
	g.out.Kind, g.out.Token = kind, token
	g.buffer = g.out.Encode(g.buffer)
	g.socket.send(g.buffer, to)
}

// Finish ends the group once the other peers need no more from it. Until then it
// goes on sending, since they may still lack this peer's input.
func (g *Group) Finish() {
	if !g.finishing {
		g.finishing, g.finishedAt = true, g.now
	}
}

// stillNeeds reports whether a finishing group must go on for the sake of a link. A
// player has to agree with every hash. A spectator gets a second to take the input.
func (g *Group) stillNeeds(l *link) bool {
	if g.hosting() && l.from == 0 {
		return slices.Min(l.known[:g.Terms.Players])+1 < g.confirmed && g.now-g.finishedAt < time.Second
	}
	return l.open && l.bothAgreed() < g.confirmed
}

// Leave ends the group at once.
func (g *Group) Leave() { g.Fail(nil) }

// Fail is Leave for a reason of this peer's own.
func (g *Group) Fail(err error) { g.end(Outcome{Err: err}) }

func (g *Group) end(o Outcome) {
	if g.Outcome != nil {
		return
	}
	g.Outcome = &o
	end := o.End
	if o.Reason == 0 {
		end = wire.End{Reason: wire.Left, Player: g.Local}
	}
	for _, l := range g.links {
		g.sendEnd(l, end)
	}
	g.socket.close()
}

func (g *Group) sendEnd(l *link, end wire.End) {
	g.out.End = end
	for n := 0; n < endCopies && (g.hosting() || g.handshake.ticket != 0); n++ {
		g.send(wire.KindEnd, l.token, l.addr)
	}
}

// Silent reports whether a player has not been heard from for a while, by this
// peer or by the host. An absent one is not silent.
func (g *Group) Silent(player int) bool {
	for _, l := range g.links {
		if g.peer(l) == player && g.counts(l) {
			return g.now-l.heard > silence
		}
	}
	return !g.hosting() && !g.Alone && player != g.Local && g.host.silent>>player&1 != 0
}

// RoundTrip returns the longest round trip to the host, or to a player.
func (g *Group) RoundTrip() (longest time.Duration) {
	for _, l := range g.links {
		if g.counts(l) {
			longest = max(longest, l.roundTrip)
		}
	}
	return longest
}
