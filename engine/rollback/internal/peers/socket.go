package peers

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// backlog is how many packets can wait for a frame. Further ones wait in the
// system's buffer, which drops them when it is full.
const backlog = 256

// A datagram is a packet as it arrived.
type datagram struct {
	// data has a byte to spare, by which a packet that is too long shows.
	data [wire.MaxSize + 1]byte
	size int
	// The sender is in udp if it came straight from UDP, and otherwise in addr.
	udp     netip.AddrPort
	addr    net.Addr
	arrived timing.Reading
}

// sender returns where to send a reply.
func (d *datagram) sender() net.Addr {
	if d.addr == nil {
		return net.UDPAddrFromAddrPort(d.udp)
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
	conn   net.PacketConn
	poller poller
	// clock is nil once the socket is closed, since the window may go next. The mutex guards that.
	clock   listen.Clock
	mutex   sync.Mutex
	arrived chan datagram // closed once the connection is
	stop    chan struct{}
	last    datagram
	closed  bool // by somebody else
	sendErr error
}

func newSocket(conn net.PacketConn, clock listen.Clock) *socket {
	s := &socket{conn: conn, clock: clock, stop: make(chan struct{})}
	s.poller, _ = conn.(poller)
	if s.poller == nil {
		s.arrived = make(chan datagram, backlog)
		go s.readAll()
	}
	return s
}

func (s *socket) readAll() {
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
		s.mutex.Lock()
		if s.clock != nil {
			d.arrived = s.clock.Now()
		}
		s.mutex.Unlock()
		select {
		case s.arrived <- d:
		case <-s.stop:
			return
		}
	}
}

func (d *datagram) read(conn net.PacketConn) (err error) {
	if udp, ok := conn.(*net.UDPConn); ok { // whose ReadFrom would allocate
		d.size, d.udp, err = udp.ReadFromUDPAddrPort(d.data[:])
	} else {
		d.size, d.addr, err = conn.ReadFrom(d.data[:])
	}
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
		return d, age
	}
	select {
	case next, open := <-s.arrived:
		if open {
			*d = next
			return d, max(s.clock.Counter().Duration(d.arrived, s.clock.Now()), 0)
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
	s.mutex.Lock()
	s.clock = nil
	s.mutex.Unlock()
	close(s.stop)
	_ = s.conn.Close() // nothing is left to lose
}
