package peers

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/timing"
)

var identity = wire.Identity{Game: "test", Build: "one", StepRate: timing.Hz(60), Names: 1}

// A table is some groups on one network, whose frames are 10 ms long.
type table struct {
	now      time.Duration
	network  *netsim.Network
	groups   []*Group
	warnings []string
	// dead are the groups that run no more frames.
	dead []*Group
}

func newTable(players int, change ...func(*Config)) *table {
	b, c := &table{}, Config{Identity: identity, Terms: wire.Terms{Players: players, Seed: 42}, MinPlayers: players}
	for _, f := range change {
		f(&c)
	}
	b.network = netsim.New(func() time.Duration { return b.now }, 1)
	b.add(c)
	return b
}

func (b *table) add(c Config) *Group {
	if c.Timeout = 3 * time.Second; c.Conn == nil {
		c.Conn = b.network.Listen(fmt.Sprint("peer ", len(b.groups)))
	}
	if c.Request.Secret == [16]byte{} {
		c.Request.Secret[0] = byte(1 + len(b.groups))
	}
	c.Warn = func(err error) { b.warnings = append(b.warnings, err.Error()) }
	b.groups = append(b.groups, New(c, b.now))
	return b.groups[len(b.groups)-1]
}

func (b *table) hostAddr() net.Addr { return b.groups[0].config.Conn.LocalAddr() }

func (b *table) join(id wire.Identity) *Group { return b.add(Config{Host: b.hostAddr(), Identity: id}) }

func (b *table) run(d time.Duration) {
	for end := b.now + d; b.now < end; b.now += 10 * time.Millisecond {
		for _, g := range b.groups {
			if !slices.Contains(b.dead, g) {
				g.Receive(b.now)
				g.Send(b.now)
			}
		}
	}
}

// level returns an input whose first value has a level.
func level(x float32) *gate.Player {
	var p gate.Player
	p.Values[0].Level = x
	return &p
}

// drain returns what has arrived on a connection.
func drain(conn net.PacketConn) (packets [][]byte) {
	for {
		b := make([]byte, 2*wire.MaxSize)
		size, _, err := conn.ReadFrom(b)
		if err != nil {
			return packets
		}
		packets = append(packets, b[:size])
	}
}

func write(t *testing.T, conn net.PacketConn, b []byte, to net.Addr) {
	t.Helper()
	if _, err := conn.WriteTo(b, to); err != nil {
		t.Fatal(err)
	}
}

// ofVersion returns a packet as a program with another protocol might send it.
func ofVersion(version byte, p wire.Packet) []byte {
	b := p.Encode(nil)
	b = b[:len(b)-4]
	b[4] = version
	clear(b[14:])
	return sealed(b)
}

// sealed adds a packet's checksum.
func sealed(b []byte) []byte { return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b)) }

func TestBothEndsAreToldWhyAGuestIsRefused(t *testing.T) {
	for want, change := range map[string]func(*wire.Identity){
		`"chess"`:          func(id *wire.Identity) { id.Game = "chess" },
		"step rate is":     func(id *wire.Identity) { id.StepRate = timing.Hz(120) },
		"actions and axes": func(id *wire.Identity) { id.Names++ },
	} {
		b, other := newTable(2), identity
		change(&other)
		guest := b.join(other)
		b.run(time.Second)
		if o := guest.Outcome; o == nil || o.Reason != wire.Refused || !strings.Contains(o.Detail, want) {
			t.Errorf("%s: the guest ends with %+v", want, o)
		}
		if len(b.warnings) != 1 || !strings.Contains(b.warnings[0], want) {
			t.Errorf("%s: the host warns %q", want, b.warnings)
		}
		guest = b.join(identity)
		if b.run(time.Second); !guest.Started || !b.groups[0].Started {
			t.Errorf("%s: the host does not take the next guest", want)
		}
	}
}

func TestAnotherVersionIsRefusedEitherWay(t *testing.T) {
	b := newTable(2)
	older := b.network.Listen("older")
	write(t, older, ofVersion(1, wire.Packet{Kind: wire.KindHello, Token: 5}), b.hostAddr())
	guest := b.add(Config{Host: older.LocalAddr(), Identity: identity})
	b.run(10 * time.Millisecond)

	var offer, hello wire.Packet
	got := drain(older)
	if len(got) != 2 || offer.Decode(got[0]) != nil || hello.Decode(got[1]) != nil {
		t.Fatalf("the other version got %d packets, and should get an offer and a hello", len(got))
	}
	if offer.Token != 5 || offer.Greeting.Ticket != 0 || !strings.Contains(b.warnings[0], "version 1 of the protocol") {
		t.Errorf("the host answers %+v, and warns %q", offer.Greeting, b.warnings)
	}
	write(t, older, ofVersion(1, wire.Packet{Kind: wire.KindOffer, Token: hello.Token}), guest.config.Conn.LocalAddr())
	b.run(10 * time.Millisecond)
	if o := guest.Outcome; o == nil || o.Reason != wire.Refused || !strings.Contains(o.Detail, "version 1 of the protocol") {
		t.Errorf("the guest ends with %+v", o)
	}
}

func TestAnotherBuildPlaysAfterAWarningAtEachEnd(t *testing.T) {
	b, other := newTable(2), identity
	b.network.Conditions = netsim.Conditions{Lag: 150 * time.Millisecond, Duplicates: 0.5}
	other.Build = "two"
	guest := b.join(other)
	b.run(3 * time.Second)
	if !guest.Started || guest.Terms.Seed != 42 || guest.Local != 1 || len(b.warnings) != 2 || !strings.Contains(b.warnings[1], "another build") {
		t.Errorf("started %v as player %d on %+v, with warnings %q", guest.Started, guest.Local, guest.Terms, b.warnings)
	}
}

func TestSeatsAreFreedUntilTheMatchIsFull(t *testing.T) {
	b := newTable(3)
	first := b.join(identity)
	b.run(time.Second)
	first.Leave()
	second, third := b.join(identity), b.join(identity)
	b.run(time.Second)
	late := b.join(identity)
	b.run(3 * time.Second)
	if !second.Started || !third.Started || second.Local+third.Local != 3 || late.Outcome.Detail != full {
		t.Errorf("the guests are players %d and %d, and the late one ends with %+v", second.Local, third.Local, late.Outcome)
	}
}

func TestAStrangerGetsNoMoreThanItSent(t *testing.T) {
	b := newTable(2)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		p := wire.Packet{Kind: wire.Kind(1 + i%5), Token: random.Uint64(), End: wire.End{Reason: wire.Left}, Play: wire.Play{Sequence: 1}}
		p.Greeting = wire.Greeting{Identity: identity, Ticket: random.Uint64(), Terms: wire.Terms{Players: 2}}
		request := p.Encode(nil)
		if i%6 == 0 {
			request = ofVersion(9, p)
		}
		stranger := b.network.Listen(fmt.Sprint("stranger ", i))
		write(t, stranger, request, b.hostAddr())
		b.run(50 * time.Millisecond)
		reply := slices.Concat(drain(stranger)...)
		if len(reply) > len(request) || (len(reply) > 0) != (p.Kind == wire.KindHello) || len(b.groups[0].links) > 0 {
			t.Fatalf("a packet of kind %d and %d bytes got %d back, or a seat", p.Kind, len(request), len(reply))
		}
	}
	if len(b.warnings) > 6 {
		t.Errorf("25 s of strangers made %d warnings", len(b.warnings))
	}
}

func TestOnlyACrediblePacketFromTheGuestIsTaken(t *testing.T) {
	inputs := make([]gate.Player, 2)
	for name, spoil := range map[string]func(p *wire.Packet){
		"":                         func(*wire.Packet) {},
		"another token":            func(p *wire.Packet) { p.Token++ },
		"repeated":                 func(p *wire.Packet) { p.Play.Sequence-- },
		"a wild sequence number":   func(p *wire.Packet) { p.Play.Sequence += 1 << 30 },
		"input far in the future":  func(p *wire.Packet) { p.Play.Runs[1].First = 1 << 30 },
		"a time far in the future": func(p *wire.Packet) { p.Play.Position = 1e9 },
		"the host's own input":     func(p *wire.Packet) { p.Play.Runs[0] = p.Play.Runs[1] },
		"another seat's input":     func(p *wire.Packet) { p.Play.Runs[2] = p.Play.Runs[1] },
		"acknowledges too much":    func(p *wire.Packet) { p.Play.Known[0] = 1 },
		"agrees with too much":     func(p *wire.Packet) { p.Play.Agreed = 1 },
		"skips a hash":             func(p *wire.Packet) { p.Play.Ticks.First = 1 },
	} {
		b := newTable(2)
		host, guest := b.groups[0], b.join(identity)
		b.run(time.Second)
		l := guest.host
		p := wire.Packet{Kind: wire.KindPlay, Token: l.key(), Play: wire.Play{Sequence: l.sent + 1}}
		p.Play.Runs[1] = wire.Run{First: 1, Inputs: inputs}
		spoil(&p)
		write(t, guest.config.Conn, p.Encode(nil), b.hostAddr())
		host.Receive(b.now)
		if taken := host.Known(1) > 0; taken != (name == "") || host.Known(0) > 0 {
			t.Errorf("%q: taken is %v", name, taken)
		}
	}
}

func TestAGuestCannotRunOverTheHistory(t *testing.T) {
	b := newTable(2)
	host, guest := b.groups[0], b.join(identity)
	b.run(time.Second)
	for range 3 * History / 10 {
		for range 10 {
			guest.Add(level(float32(guest.Known(1) + 1)))
		}
		b.run(10 * time.Millisecond)
	}
	if known := host.Known(1); known < History/2 || known >= History || host.Input(1, 1).Values[0].Level != 1 {
		t.Errorf("the host, which has run no step, holds input up to tick %d, and %v for tick 1", known, host.Input(1, 1).Values[0])
	}
}

func TestADesyncIsTracedAmongManySystems(t *testing.T) {
	const systems, fault, at = 1000, 777, 40
	b := newTable(3)
	b.network.Conditions = netsim.Conditions{Lag: 20 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2}
	b.join(identity)
	odd := b.join(identity)
	b.run(3 * time.Second)
	names := make([]string, systems)
	for i := range names {
		names[i] = fmt.Sprint("system ", i)
	}
	for tick := range 100 {
		for _, g := range b.groups {
			sums := make([]uint64, systems)
			if g == odd && tick >= at {
				sums[fault], sums[fault+1] = 1, 1
			}
			g.Confirm(sim.Hashes{Names: names, Sums: sums}, uint64(tick))
		}
		b.run(10 * time.Millisecond)
	}
	b.run(3 * time.Second)
	for _, g := range b.groups {
		want := wire.End{Reason: wire.Desynced, Player: odd.Local, Tick: at, Detail: names[fault]}
		if g == odd {
			want.Player = 0
		}
		if g.Outcome == nil || g.Outcome.End != want {
			t.Errorf("player %d ends with %+v, not %+v", g.Local, g.Outcome, want)
		}
	}
}
