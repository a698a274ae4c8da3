package peers

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/isotick/isotick/engine/rollback/internal/wire"
)

// backlog is how many packets can wait for a frame. Further ones wait in the
// system's buffer, which drops them when it is full.
const backlog = 256

// An address is a net.Addr in a form that can be compared without allocating.
type address struct {
	udp   netip.AddrPort
	other string
}

func udpAddress(a netip.AddrPort) address {
	return address{udp: netip.AddrPortFrom(a.Addr().Unmap(), a.Port())}
}

func addressOf(a net.Addr) address {
	switch a := a.(type) {
	case nil:
		return address{}
	case *net.UDPAddr:
		return udpAddress(a.AddrPort())
	default:
		return address{other: a.String()}
	}
}

// A datagram is a packet as it arrived.
type datagram struct {
	// data has a byte to spare, by which a packet that is too long shows.
	data    [wire.MaxSize + 1]byte
	size    int
	from    address
	addr    net.Addr // nil if it came straight from UDP
	arrived time.Time
}

// sender returns where to send a reply.
func (d *datagram) sender() net.Addr {
	if d.addr == nil {
		return net.UDPAddrFromAddrPort(d.from.udp)
	}
	return d.addr
}

// A poller is a connection that can be read without waiting, as netsim's can.
type poller interface {
	Poll(b []byte) (size int, from net.Addr, age time.Duration, err error)
}

// A socket lets a frame read a connection without waiting. Unless that is a
// poller, a goroutine waits on it, and notes when each packet arrives.
type socket struct {
	conn    net.PacketConn
	poller  poller
	arrived chan datagram // closed once the connection is
	stop    chan struct{}
	last    datagram
	closed  bool // by somebody else
	sendErr error
}

func newSocket(conn net.PacketConn) *socket {
	s := &socket{conn: conn, stop: make(chan struct{})}
	s.poller, _ = conn.(poller)
	if s.poller == nil {
		s.arrived = make(chan datagram, backlog)
		go s.listen()
	}
	return s
}

func (s *socket) listen() {
	defer close(s.arrived)
	var d datagram
	for {
		err := d.read(s.conn)
		if errors.Is(err, net.ErrClosed) || errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			// Some systems report an oversized packet or an unreachable peer so.
			// It is passed on as an empty packet, so that an error which repeats
			// fills the backlog and then waits for frames, instead of spinning.
			d.size = 0
		}
		select {
		case s.arrived <- d:
		case <-s.stop:
			return
		}
	}
}

func (d *datagram) read(conn net.PacketConn) (err error) {
	if udp, ok := conn.(*net.UDPConn); ok { // whose ReadFrom would allocate
		var from netip.AddrPort
		d.size, from, err = udp.ReadFromUDPAddrPort(d.data[:])
		d.from = udpAddress(from)
	} else {
		d.size, d.addr, err = conn.ReadFrom(d.data[:])
		d.from = addressOf(d.addr)
	}
	d.arrived = time.Now()
	return err
}

// receive returns the next packet and how long ago it arrived, or nil if there
// is none. The packet is valid until the next call.
func (s *socket) receive() (d *datagram, age time.Duration) {
	d = &s.last
	if s.poller != nil {
		var err error
		d.size, d.addr, age, err = s.poller.Poll(d.data[:])
		if err != nil {
			s.closed = !errors.Is(err, os.ErrDeadlineExceeded)
			return nil, 0
		}
		d.from = addressOf(d.addr)
		return d, age
	}
	select {
	case next, open := <-s.arrived:
		if open {
			*d = next
			return d, time.Since(d.arrived)
		}
		s.closed = true
	default:
	}
	return nil, 0
}

// send takes a failure for a lost packet, since a network can come back. It
// keeps the error, to explain a timeout with.
func (s *socket) send(b []byte, to net.Addr) { _, s.sendErr = s.conn.WriteTo(b, to) }

func (s *socket) close() {
	close(s.stop)
	_ = s.conn.Close() // nothing is left to lose
}
