package netsim

import (
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"time"
)

// Spoil returns a connection that delays, loses and repeats what is sent through
// it, on the real clock. Spoil both ends to make both directions bad. Its Close
// waits for the packets that are still delayed.
func Spoil(c net.PacketConn, conditions Conditions) net.PacketConn {
	return &spoiled{PacketConn: c, conditions: conditions, random: rand.New(rand.NewPCG(rand.Uint64(), 0))}
}

type spoiled struct {
	net.PacketConn
	conditions Conditions
	delayed    sync.WaitGroup

	mutex  sync.Mutex // guards what follows
	random *rand.Rand
	closed bool
	err    error // from a delayed write, for the next WriteTo to return
}

func (s *spoiled) WriteTo(b []byte, to net.Addr) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return 0, net.ErrClosed
	}
	data := slices.Clone(b)
	s.conditions.send(s.random, func(delay time.Duration) {
		s.delayed.Add(1)
		time.AfterFunc(delay, func() { s.deliver(data, to) })
	})
	err := s.err
	s.err = nil
	return len(b), err
}

func (s *spoiled) deliver(b []byte, to net.Addr) {
	defer s.delayed.Done()
	if _, err := s.PacketConn.WriteTo(b, to); err != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.err = err
	}
}

func (s *spoiled) Close() error {
	s.mutex.Lock()
	s.closed = true
	s.mutex.Unlock()
	s.delayed.Wait()
	return s.PacketConn.Close()
}
