package peers

import (
	"bytes"
	"compress/zlib"
	"errors"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/engine/rollback/netsim"
)

func (b *table) ask(r wire.Request) *Group {
	return b.add(Config{Host: b.hostAddr(), Identity: identity, Request: r})
}

func TestAGuestThatDiesInTheLobbyAndRejoinsHasOneSeat(t *testing.T) {
	for pause := time.Duration(0); pause < time.Second; pause += 70 * time.Millisecond {
		for _, keptSecret := range []bool{false, true} {
			b := newTable(3)
			b.network.Conditions = netsim.Conditions{Lag: pause / 10}
			host, first := b.groups[0], b.join(identity)
			b.run(time.Second)
			b.dead = append(b.dead, first)
			b.run(pause)
			var request wire.Request
			if keptSecret {
				request = first.config.Request
			}
			again := b.ask(request)
			if b.run(300 * time.Millisecond); host.clock.counting {
				t.Fatalf("after %v, the countdown has begun with a dead guest", pause)
			}
			third := b.join(identity)
			if b.run(2500 * time.Millisecond); !host.Started || !again.Started || !third.Started || again.Local+third.Local != 3 {
				t.Errorf("after %v, the guests are players %d and %d, with %+v and %+v", pause, again.Local, third.Local, again.Outcome, third.Outcome)
			}
		}
	}
}

// twoFaced receives at one address, and sends from another.
type twoFaced struct {
	polled
	out net.PacketConn
}

type polled interface {
	net.PacketConn
	poller
}

func (c twoFaced) WriteTo(b []byte, to net.Addr) (int, error) { return c.out.WriteTo(b, to) }

func TestAHostMayAnswerFromAnotherAddress(t *testing.T) {
	b := &table{}
	b.network = netsim.New(func() time.Duration { return b.now }, 1)
	conn := twoFaced{b.network.Listen("127.0.0.2:7000").(polled), b.network.Listen("127.0.0.1:7000")}
	b.add(Config{Conn: conn, Identity: identity, Terms: wire.Terms{Players: 2}, MinPlayers: 2})
	guest := b.join(identity)
	if b.run(time.Second); !guest.Started {
		t.Errorf("the guest has not started: %+v", guest.Outcome)
	}
}

func TestNothingIsSentToAnAddressThatIsNotProved(t *testing.T) {
	b := newTable(2)
	host, guest := b.groups[0], b.join(identity)
	b.run(time.Second)
	elsewhere, l := b.network.Listen("elsewhere"), guest.host
	play := wire.Packet{Kind: wire.KindPlay, Token: l.key(), Play: wire.Play{Sequence: l.sent + 1}}
	hello := wire.Packet{Kind: wire.KindHello, Token: l.token, Greeting: wire.Greeting{Identity: identity, Ticket: guest.handshake.ticket}}
	write(t, elsewhere, play.Encode(nil), b.hostAddr())
	write(t, elsewhere, hello.Encode(nil), b.hostAddr())
	b.run(time.Second)
	if got := drain(elsewhere); len(got) != 1 || len(got[0]) > wire.HelloSize || host.Silent(1) || guest.Silent(0) {
		t.Errorf("a guest's token and ticket, from another address, got %d packets", len(got))
	}

	guest.socket = newSocket(b.network.Listen("moved"), nil)
	if b.run(time.Second); guest.host.number != 1 || host.links[0].addr.String() != "moved" || guest.Silent(0) {
		t.Errorf("the guest has link %d, and the host sends to %v", guest.host.number, host.links[0].addr)
	}
}

func TestWhoMayTakeWhichSeat(t *testing.T) {
	b := newTable(4, func(c *Config) { c.MinPlayers, c.Spectators = 3, 1 })
	host, third, second := b.groups[0], b.ask(wire.Request{Seat: 2}), b.join(identity)
	if b.run(time.Second); !host.Started || third.Local != 2 || second.Local != 1 || !second.Input(3, 0).Absent || second.Input(2, 0).Absent {
		t.Fatalf("the guests are players %d and %d", third.Local, second.Local)
	}
	second.Leave()
	b.run(100 * time.Millisecond)
	for _, c := range []struct {
		open    bool
		request wire.Request
		seat    int
		refusal string
	}{
		{false, wire.Request{}, 0, seatKept},
		{false, second.config.Request, 1, ""},
		{false, third.config.Request, 2, ""},
		{false, wire.Request{Watch: true, Secret: third.config.Request.Secret}, 0, ""},
		{true, wire.Request{}, 3, ""}, // the seat that nobody may come back to
		{true, wire.Request{Seat: 1}, 1, ""},
		{true, wire.Request{Seat: 2}, 0, full},
	} {
		host.config.Open = c.open
		if seat, refusal := host.seatFor(c.request); seat != c.seat || refusal != c.refusal {
			t.Errorf("%+v gets seat %d and refusal %q", c, seat, refusal)
		}
	}
}

func TestSpectatorsAreCounted(t *testing.T) {
	b := newTable(2, func(c *Config) { c.Spectators = 1 })
	first, second := b.ask(wire.Request{Watch: true}), b.ask(wire.Request{Watch: true})
	if b.run(3 * time.Second); first.Outcome != nil || second.Outcome == nil || second.Outcome.Detail != noWatching || b.groups[0].Started {
		t.Errorf("the spectators have %+v and %+v", first.Outcome, second.Outcome)
	}
}

func noise(size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}

// metered counts the bytes that are sent.
type metered struct {
	polled
	sent int
}

func (m *metered) WriteTo(b []byte, to net.Addr) (int, error) {
	m.sent += len(b)
	return m.polled.WriteTo(b, to)
}

func TestAStateIsPacedAndArrivesWhole(t *testing.T) {
	b, state := &table{}, noise(wire.MaxState/4)
	b.network = netsim.New(func() time.Duration { return b.now }, 1)
	b.network.Conditions = netsim.Conditions{Lag: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1, Duplicates: 0.1}
	conn := &metered{polled: b.network.Listen("host").(polled)}
	b.add(Config{Conn: conn, Identity: identity, Terms: wire.Terms{Players: 3}, MinPlayers: 3, State: state})
	guests := []*Group{b.join(identity), b.join(identity)}
	for range 28 {
		before := conn.sent
		if b.run(time.Second / 4); conn.sent-before > 80<<10 {
			t.Errorf("the host sent %d bytes in a quarter of a second", conn.sent-before)
		}
	}
	for _, g := range guests {
		if start := g.TakeStart(); start == nil || !bytes.Equal(start.State, state) || conn.sent > 3*len(state) {
			t.Errorf("player %d lacks the state, after %d bytes: %+v", g.Local, conn.sent, g.Outcome)
		}
	}
}

func TestAStateThatIsTooLargeIsRefusedAtOnce(t *testing.T) {
	b := newTable(2, func(c *Config) { c.State = noise(wire.MaxState + 1) })
	if o := b.groups[0].Outcome; o == nil || !strings.Contains(o.Err.Error(), "a match can send 2048") {
		t.Errorf("the host has %+v", o)
	}
}

func TestADamagedOrBloatedStateIsRefused(t *testing.T) {
	var bloated bytes.Buffer
	w, _ := zlib.NewWriterLevel(&bloated, zlib.BestSpeed)
	if _, err := w.Write(make([]byte, savefile.MaxPayload+1)); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	flipped, _ := Pack(noise(3000))
	flipped[2000] ^= 1
	for name, packed := range map[string][]byte{"checksum": flipped, "header": noise(10), "larger than 16 MiB": bloated.Bytes()} {
		b := newTable(2)
		b.groups[0].firstState = packed
		guest := b.join(identity)
		if b.run(time.Second); guest.Started || guest.Outcome == nil || !strings.Contains(guest.Outcome.Err.Error(), name) {
			t.Errorf("%s: the guest has %+v", name, guest.Outcome)
		}
	}
}

// FuzzGuest gives a guest, at any stage of coming in, two packets that pass for its host's.
func FuzzGuest(f *testing.F) {
	body := func(p wire.Packet) []byte { b := p.Encode(nil); return append(b[5:6:6], b[14:len(b)-4]...) }
	packed, _ := Pack([]byte("state"))
	welcome := body(wire.Packet{Kind: wire.KindWelcome, Welcome: wire.Welcome{Link: 2, Seat: 1, Start: 900, Size: len(packed), Data: packed}})
	play := body(wire.Packet{Kind: wire.KindPlay, Play: wire.Play{Sequence: 1, From: 905, Agreed: 900, Started: true, Position: 901}})
	f.Add(uint8(90), welcome, play)
	f.Add(uint8(2), body(wire.Packet{Kind: wire.KindOffer, Greeting: wire.Greeting{Identity: identity, Ticket: 1, Terms: wire.Terms{Players: 4}}}), welcome)
	f.Add(uint8(91), play, body(wire.Packet{Kind: wire.KindEnd, End: wire.End{Reason: wire.Left}}))
	f.Fuzz(func(t *testing.T, frames uint8, first, second []byte) {
		b := newTable(2)
		guest := b.add(Config{Host: b.hostAddr(), Identity: identity, PlayOn: frames%2 == 1})
		b.run(time.Duration(frames) * 10 * time.Millisecond)
		b.dead = b.groups[:1]
		for _, body := range [][]byte{first, second} {
			if len(body) == 0 {
				return
			}
			p := wire.Packet{Token: guest.host.key()}
			if kind := wire.Kind(body[0]); kind != wire.KindPlay {
				p.Token = guest.host.token
			}
			datagram := append(p.Encode(nil)[:14], body[1:]...)
			datagram[5] = body[0]
			write(t, b.groups[0].config.Conn, sealed(datagram), guest.config.Conn.LocalAddr())
			b.run(30 * time.Millisecond)
			if guest.Started && (guest.Local >= guest.Terms.Players || guest.AllKnown() >= guest.confirmed+History) {
				t.Errorf("the guest is player %d of %d, and holds input up to %v", guest.Local, guest.Terms.Players, guest.known)
			}
		}
	})
}
