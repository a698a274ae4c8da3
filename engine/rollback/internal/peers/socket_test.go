package peers

import (
	"errors"
	"net"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

func loopback(t *testing.T) net.PacketConn {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// foreign hides that a connection is UDP, as any other transport would.
type foreign struct{ net.PacketConn }

type goClock struct{ began time.Time }

func (c goClock) Now() timing.Reading   { return timing.Reading(time.Since(c.began)) }
func (goClock) Counter() timing.Counter { return timing.Counter{} }

func TestInputCrossesRealSocketsAmongJunk(t *testing.T) {
	hostConn, stranger, began := loopback(t), loopback(t), time.Now()
	c := Config{Clock: goClock{began}, Conn: hostConn, Identity: identity, Terms: wire.Terms{Players: 2}, MinPlayers: 2, Timeout: time.Minute, Warn: func(err error) { t.Error(err) }}
	host := New(c, 0)
	c.Conn, c.Host = foreign{loopback(t)}, hostConn.LocalAddr()
	guest := New(c, 0)
	defer guest.Leave()
	until := func(done func() bool) {
		t.Helper()
		for ; !done(); time.Sleep(5 * time.Millisecond) {
			if time.Since(began) > 30*time.Second {
				t.Fatalf("gave up, with the outcomes %+v and %+v", host.Outcome, guest.Outcome)
			}
			for _, g := range []*Group{host, guest} {
				g.Receive(time.Since(began))
				g.Send(time.Since(began))
			}
		}
	}
	for _, size := range []int{0, 1, wire.MaxSize, 9000} {
		write(t, stranger, make([]byte, size), c.Host)
	}
	until(func() bool { return guest.Seated() })
	guest.Add(level(0.5))
	until(func() bool { return host.Known(1) == 1 })
	if *host.Input(1, 1) != *level(0.5) {
		t.Errorf("the host got %v", host.Input(1, 1).Values[0])
	}

	if err := hostConn.Close(); err != nil {
		t.Fatal(err)
	}
	until(func() bool { return host.Outcome != nil })
	if !errors.Is(host.Outcome.Err, net.ErrClosed) {
		t.Errorf("with its connection closed, the host ends with %+v", host.Outcome)
	}
}

// FuzzPlay gives a host packets that have passed for its guest's, however odd they are.
func FuzzPlay(f *testing.F) {
	f.Add(uint8(0), uint16(1), uint8(3), uint16(0), uint16(0), uint8(2), uint16(0), uint8(0), uint8(0))
	f.Add(uint8(1), uint16(1), uint8(128), uint16(0), uint16(3), uint8(9), uint16(2), uint8(1), uint8(5))
	f.Fuzz(func(t *testing.T, player uint8, first uint16, inputs uint8, known, agreed uint16, sums uint8, tick uint16, firstSystem, systems uint8) {
		b := newTable(2)
		host, guest := b.groups[0], b.join(identity)
		b.run(200 * time.Millisecond)
		for range 5 {
			host.Add(&gate.Player{})
			host.Confirm(sim.Hashes{Names: []string{"a", "b"}, Sums: []uint64{1, 2}}, uint64(tick%2))
		}
		l := guest.host
		p := wire.Packet{Kind: wire.KindPlay, Token: l.key(), Play: wire.Play{
			Sequence: l.sent, Agreed: timing.Tick(agreed), Ticks: wire.Hashes{Sums: make([]uint32, sums%65)},
			Systems: wire.Hashes{First: uint64(firstSystem), Sums: make([]uint32, systems%65)},
		}}
		p.Play.Known[0] = timing.Tick(known)
		for i := range timing.Tick(6) {
			p.Play.Sequence++
			p.Play.Runs[player%4] = wire.Run{First: timing.Tick(first) + i*timing.Tick(inputs), Inputs: make([]gate.Player, inputs)}
			write(t, guest.config.Conn, p.Encode(nil), b.hostAddr())
			host.Receive(b.now)
			host.Send(b.now + time.Duration(i)*sendEvery)
		}
		if host.Known(0) != 5 || host.Known(1) >= History+5 || host.Known(2)+host.Known(3) != 0 {
			t.Errorf("the host holds input up to the ticks %v", host.known)
		}
	})
}
