package netsim

import (
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"time"
)

// A Network carries packets in memory. It starts no goroutine and reads no clock
// but its own, so a run on the virtual clock always goes the same way. Use it and
// its connections from one goroutine.
type Network struct {
	_ struct{} `state:"resource"`

	// Conditions may be changed at any time, and apply to what is sent next.
	Conditions Conditions

	now    func() time.Duration
	random *rand.Rand
	conns  map[address]*conn
	spare  [][]byte
}

// maxWaiting bounds the packets on their way to a connection that nobody reads.
const maxWaiting = 4096

// New returns a perfect network, whose time is what now returns. The seed
// decides what becomes of each packet, once there are Conditions.
func New(now func() time.Duration, seed uint64) *Network {
	return &Network{now: now, random: rand.New(rand.NewPCG(seed, 0)), conns: map[address]*conn{}}
}

// Listen returns a connection whose address is name, and which takes the place
// of any other with that name. Its reads do not wait, since only the caller can
// move the clock: with nothing to read, they return [os.ErrDeadlineExceeded].
func (n *Network) Listen(name string) net.PacketConn {
	c := &conn{network: n, address: address(name)}
	n.conns[address(name)] = c
	return c
}

type address string

func (address) Network() string  { return "netsim" }
func (a address) String() string { return string(a) }

type packet struct {
	data []byte
	from net.Addr
	due  time.Duration
}

type conn struct {
	network *Network
	address net.Addr
	waiting []packet // in order of arrival
	closed  bool
}

func (c *conn) WriteTo(b []byte, to net.Addr) (int, error) {
	if c.closed {
		return 0, net.ErrClosed
	}
	n := c.network
	if receiver := n.conns[address(to.String())]; receiver != nil {
		n.Conditions.send(n.random, func(delay time.Duration) { receiver.expect(b, c.address, n.now()+delay) })
	}
	return len(b), nil
}

func (c *conn) expect(b []byte, from net.Addr, due time.Duration) {
	if c.closed || len(c.waiting) == maxWaiting {
		return
	}
	var data []byte
	if spare := c.network.spare; len(spare) > 0 {
		data, c.network.spare = spare[len(spare)-1], spare[:len(spare)-1]
	}
	i := len(c.waiting)
	for i > 0 && c.waiting[i-1].due > due {
		i--
	}
	c.waiting = slices.Insert(c.waiting, i, packet{append(data[:0], b...), from, due})
}

// Poll is ReadFrom that also tells how long ago the packet arrived. Package
// rollback calls it in each frame, in place of a goroutine that waits in ReadFrom.
func (c *conn) Poll(b []byte) (size int, from net.Addr, age time.Duration, err error) {
	if c.closed {
		return 0, nil, 0, net.ErrClosed
	}
	now := c.network.now()
	if len(c.waiting) == 0 || c.waiting[0].due > now {
		return 0, nil, 0, os.ErrDeadlineExceeded
	}
	p := c.waiting[0]
	c.waiting, c.network.spare = slices.Delete(c.waiting, 0, 1), append(c.network.spare, p.data)
	return copy(b, p.data), p.from, now - p.due, nil
}

func (c *conn) ReadFrom(b []byte) (int, net.Addr, error) {
	size, from, _, err := c.Poll(b)
	return size, from, err
}

func (c *conn) Close() error {
	c.closed, c.waiting = true, nil
	return nil
}

func (c *conn) LocalAddr() net.Addr            { return c.address }
func (*conn) SetDeadline(time.Time) error      { return nil }
func (*conn) SetReadDeadline(time.Time) error  { return nil }
func (*conn) SetWriteDeadline(time.Time) error { return nil }
