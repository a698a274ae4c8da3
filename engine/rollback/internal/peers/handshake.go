package peers

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net"
	"time"

	"github.com/isotick/isotick/engine/rollback/internal/wire"
)

const (
	// helloEvery is how often a guest asks again. It starts to when the host has been
	// silent for helloAfter, since its address may have changed or its link be gone.
	helloEvery, helloAfter = 100 * time.Millisecond, 200 * time.Millisecond
	// insistFor is how long a guest goes on asking when there is no place for it. A
	// seat may be held by a guest that has died, or the host be about to start anew.
	insistFor = 2 * time.Second
	// refusalEvery spaces a host's warnings, which strangers can cause at will.
	refusalEvery = 5 * time.Second
)

// handshake is all that a peer keeps for making links. A host keeps nothing about a
// stranger: it can work out again the ticket that it gave.
type handshake struct {
	key        [32]byte
	quietUntil time.Duration

	// The rest is a guest's. giveUpAt is 0 unless the last offer was a refusal.
	ticket            uint64
	helloAt, giveUpAt time.Duration
}

func newHandshake() (h handshake) {
	_, _ = rand.Read(h.key[:]) // it never fails
	return h
}

// sum returns a hash of some values that no other peer can work out. It is never 0.
func (h *handshake) sum(values ...any) uint64 {
	mac := hmac.New(sha256.New, h.key[:])
	fmt.Fprintln(mac, values...)
	return binary.LittleEndian.Uint64(mac.Sum(nil)) | 1
}

// mismatch returns why the sender of a Hello or an Offer cannot play with this peer, or "".
func (g *Group) mismatch(p *wire.Packet) string {
	switch ours, theirs := g.config.Identity, p.Greeting.Identity; {
	case p.Version != wire.Version:
		return fmt.Sprintf("it speaks version %d of the protocol, and this program version %d", p.Version, wire.Version)
	case theirs.Game != ours.Game:
		return fmt.Sprintf("its game is %q, and this is %q", theirs.Game, ours.Game)
	case theirs.StepRate.Float() != ours.StepRate.Float():
		return fmt.Sprintf("its step rate is %v, and this game's is %v", theirs.StepRate, ours.StepRate)
	case theirs.Names != ours.Names:
		return "its actions and axes do not have the same names as this game's"
	}
	return ""
}

func (g *Group) warnOfBuild(peer string, p *wire.Packet) {
	if ours, theirs := g.config.Identity.Build, p.Greeting.Identity.Build; theirs != ours {
		g.config.Warn(fmt.Errorf("%s runs another build (%q, not %q), so the match may desync", peer, theirs, ours))
	}
}

func (g *Group) warnOfRefusal(guest net.Addr, why string) {
	if g.now >= g.handshake.quietUntil {
		g.handshake.quietUntil = g.now + refusalEvery
		g.config.Warn(fmt.Errorf("refused the peer at %v: %s", guest, why))
	}
}

// answerHello gives a guest a ticket, and a link when it comes back with that, which
// proves its address. A guest that has a link moves it to a new address in the same
// way. The answer is the host's identity, so that a guest who is refused can say why.
func (g *Group) answerHello(l *link, hello *wire.Packet, from net.Addr) {
	offer := wire.Greeting{Identity: g.config.Identity, Ticket: g.handshake.sum(hello.Token, from), Terms: g.Terms}
	refusal, proved := g.mismatch(hello), hello.Greeting.Ticket == offer.Ticket
	switch {
	case refusal != "":
	case l != nil && proved:
		// A guest that goes on asking on an open link does not hear the host.
		if !l.open || l.addr.String() != from.String() {
			l.addr, l.heard = from, g.now
		}
		g.noteMissing(l, &hello.Greeting)
		return
	case l != nil:
	case g.finishing:
		return // This guest may be early for the next match.
	default:
		var seat int
		if seat, refusal = g.seatFor(hello.Greeting.Request); refusal == "" && proved {
			g.admit(hello, from, seat)
			return
		}
	}
	if refusal != "" {
		offer.Ticket, offer.Refusal = 0, refusal
		g.warnOfRefusal(from, refusal)
	}
	g.out.Greeting = offer
	g.send(wire.KindOffer, hello.Token, from)
}

func (g *Group) sayHello() {
	h, host := &g.handshake, g.host
	if g.now >= h.helloAt && !g.hostLeft && (!host.open || h.giveUpAt != 0 || g.now-host.heard > helloAfter) {
		h.helloAt = g.now + helloEvery
		g.out.Greeting = wire.Greeting{Identity: g.config.Identity, Ticket: h.ticket, Request: g.config.Request, Link: host.number, Missing: host.missing.Bytes()}
		g.send(wire.KindHello, host.token, host.addr)
	}
}

// takeOffer takes the host's answer from any address, since a host that has several
// may not answer from the one that was dialled.
func (g *Group) takeOffer(p *wire.Packet) {
	h, host, offer := &g.handshake, g.host, &p.Greeting
	switch mismatch := g.mismatch(p); {
	case mismatch != "":
		g.lose(host, Outcome{End: wire.End{Reason: wire.Refused, Detail: mismatch}})
	case offer.Terms != g.Terms && g.clock.counting: // The host has gone on to another match.
		g.lose(host, Outcome{End: wire.End{Reason: wire.Left}})
	case offer.Refusal != "":
		if h.giveUpAt, host.heard = cmp.Or(h.giveUpAt, g.now+insistFor), g.now; g.now >= h.giveUpAt {
			g.lose(host, Outcome{End: wire.End{Reason: wire.Refused, Detail: offer.Refusal}})
		}
	case offer.Ticket != h.ticket || h.giveUpAt != 0:
		if offer.Terms != g.Terms {
			g.Terms, *host = offer.Terms, link{addr: host.addr, token: host.token, heard: g.now}
			g.warnOfBuild("the host", p)
		}
		h.ticket, h.helloAt, h.giveUpAt = offer.Ticket, g.now, 0
	}
}
