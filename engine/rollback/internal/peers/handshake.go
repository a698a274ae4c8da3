package peers

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/rollback/internal/wire"
)

const (
	// helloEvery is how often a guest asks again.
	helloEvery = 100 * time.Millisecond
	// refusalEvery spaces a host's warnings, which strangers can cause at will.
	refusalEvery = 5 * time.Second
)

// handshake is all that a peer keeps for seating. A host keeps nothing about a
// stranger: it can work out again the ticket that it gave.
type handshake struct {
	secret     [32]byte
	quietUntil time.Duration
}

func newHandshake() (h handshake) {
	_, _ = rand.Read(h.secret[:]) // it never fails
	return h
}

// token is a guest's random number, by which it knows the host's answer.
func (h *handshake) token() uint64 { return binary.LittleEndian.Uint64(h.secret[:]) }

// ticket is what a host gives to the guest with an address and a token. It is never 0.
func (h *handshake) ticket(from address, token uint64) uint64 {
	mac := hmac.New(sha256.New, h.secret[:])
	fmt.Fprint(mac, token, " ", from.udp.String(), " ", from.other)
	return binary.LittleEndian.Uint64(mac.Sum(nil)) | 1
}

// mismatch returns why the sender of a Hello or an Offer cannot play with this peer, or nil.
func (g *Group) mismatch(p *wire.Packet) error {
	switch ours, theirs := g.config.Identity, p.Greeting.Identity; {
	case p.Version != wire.Version:
		return fmt.Errorf("it speaks version %d of the protocol, and this program version %d", p.Version, wire.Version)
	case theirs.Game != ours.Game:
		return fmt.Errorf("its game is %q, and this is %q", theirs.Game, ours.Game)
	case theirs.StepRate.Float() != ours.StepRate.Float():
		return fmt.Errorf("its step rate is %v, and this game's is %v", theirs.StepRate, ours.StepRate)
	case theirs.Names != ours.Names:
		return errors.New("its actions and axes do not have the same names as this game's")
	}
	return nil
}

func (g *Group) warnOfBuild(peer string, p *wire.Packet) {
	if ours, theirs := g.config.Identity.Build, p.Greeting.Identity.Build; theirs != ours {
		g.config.Warn(fmt.Errorf("%s runs another build (%q, not %q), so the match may desync", peer, theirs, ours))
	}
}

var errFull = errors.New("the match is full")

// answerHello gives a guest a ticket, and a seat when it comes back with that.
// The answer is the host's identity in any case, so that a guest who is refused
// can say why.
func (g *Group) answerHello(hello *wire.Packet, d *datagram) {
	ticket := g.handshake.ticket(d.from, hello.Token)
	for _, l := range g.eachLink {
		if l.ticket == ticket {
			return // it has a seat, and will learn so from the next Play
		}
	}
	seat, err := g.freeSeat(), g.mismatch(hello)
	if err == nil && seat == 0 {
		err = errFull
	}
	if err == nil && hello.Greeting.Ticket == ticket {
		g.links[seat] = newLink(d.sender(), ticket, g.now)
		g.warnOfBuild(fmt.Sprint("player ", seat+1), hello)
		return
	}
	if err != nil {
		ticket = 0
	}
	if err != nil && g.now >= g.handshake.quietUntil {
		g.handshake.quietUntil = g.now + refusalEvery
		g.config.Warn(fmt.Errorf("refused the peer at %v: %w", d.sender(), err))
	}
	g.out.Greeting = wire.Greeting{Identity: g.config.Identity, Ticket: ticket, Terms: g.Terms}
	g.send(wire.KindOffer, hello.Token, d.sender())
}

// freeSeat returns the first player whose seat is free, or 0 if there is none.
func (g *Group) freeSeat() int {
	for player := 1; player < g.Terms.Players && !g.clock.counting; player++ {
		if g.links[player] == nil {
			return player
		}
	}
	return 0
}

func (g *Group) sayHello(host *link) {
	if g.now >= host.sendAt {
		host.sendAt = g.now + helloEvery
		g.out.Greeting = wire.Greeting{Identity: g.config.Identity, Ticket: host.ticket}
		g.send(wire.KindHello, g.handshake.token(), host.addr)
	}
}

func (g *Group) takeOffer(offer *wire.Packet, d *datagram) {
	host := g.links[0]
	if g.Local != 0 || d.from != host.from || offer.Token != g.handshake.token() {
		return
	}
	err := g.mismatch(offer)
	if err == nil && offer.Greeting.Ticket == 0 {
		err = errFull
	}
	if err != nil {
		g.end(Outcome{Refused: true, Err: err})
	} else if host.ticket != offer.Greeting.Ticket {
		host.ticket, host.heard, host.sendAt = offer.Greeting.Ticket, g.now, g.now
		g.Terms = offer.Greeting.Terms
		g.warnOfBuild("the host", offer)
	}
}
