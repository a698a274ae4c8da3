// Package dtlstest plays a match over pion's DTLS, to show that a session's connection can be
// swapped. It is a module of its own so that games do not depend on pion. `make dtls` runs it.
package dtlstest

import (
	"bytes"
	"crypto/rand"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/dtls/v3"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/platform"
)

// onePeer makes a connection to one peer into a net.PacketConn.
type onePeer struct{ net.Conn }

func (c onePeer) ReadFrom(b []byte) (int, net.Addr, error) {
	n, err := c.Read(b)
	return n, c.RemoteAddr(), err
}

func (c onePeer) WriteTo(b []byte, _ net.Addr) (int, error) { return c.Write(b) }

// A tap counts the datagrams that are sent, and those of them that show a match's packet in the clear.
type tap struct {
	net.PacketConn
	sent, readable atomic.Int64
}

func (t *tap) WriteTo(b []byte, to net.Addr) (int, error) {
	if t.sent.Add(1); bytes.Contains(b, []byte("itrb\x02")) {
		t.readable.Add(1)
	}
	return t.PacketConn.WriteTo(b, to)
}

const lastTick = 120

type counter struct{ presses [2]int }

func (c *counter) State(s *engine.State) { s.Keep("", c) }

func (c *counter) Step(t *engine.Tick) {
	for i := range c.presses {
		c.presses[i] += t.Input.Player(i + 1).Action("jump").Presses
	}
	if t.N == lastTick {
		t.Pop()
	}
}

type title struct{}

func (title) Step(*engine.Tick) {}

func TestAMatchOverDTLS(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	var taps [2]tap
	for i := range taps {
		var err error
		taps[i].PacketConn, err = net.ListenPacket("udp", "127.0.0.1:0")
		must(err)
	}
	key := []byte(rand.Text())
	shared, suite := dtls.WithPSK(func([]byte) ([]byte, error) { return key, nil }), dtls.WithCipherSuites(dtls.TLS_PSK_WITH_AES_128_GCM_SHA256)
	server, err := dtls.ServerWithOptions(&taps[0], taps[1].LocalAddr(), shared, suite)
	must(err)
	client, err := dtls.ClientWithOptions(&taps[1], taps[0].LocalAddr(), shared, suite, dtls.WithPSKIdentityHint([]byte("guest")))
	must(err)
	// The handshake comes first, since a write that waited for it would hold up a frame.
	accepted := make(chan error, 1)
	go func() { accepted <- server.HandshakeContext(t.Context()) }()
	must(client.HandshakeContext(t.Context()))
	must(<-accepted)

	var (
		counters [2]counter
		sessions [2]*rollback.Session
		games    [2]*enginetest.Game
	)
	for i := range games {
		sessions[i] = rollback.New(func(int) []engine.System { return []engine.System{&counters[i]} })
		bindings := input.Bindings{Actions: map[string][]platform.Control{"jump": {platform.KeySpace}}}
		games[i] = enginetest.New(t, engine.Config{Name: "dtls", Bindings: bindings, Global: []engine.System{sessions[i]}}, title{})
	}
	options := rollback.Options{Delay: 1, Window: 8, NeedAll: true}
	must(sessions[0].Host(onePeer{server}, options))
	must(sessions[1].Join(onePeer{client}, client.RemoteAddr(), options))

	var pressed [2]int
	for frame := 0; sessions[0].Status().Phase != rollback.Idle || sessions[1].Status().Phase != rollback.Idle; frame++ {
		for i, g := range games {
			if s := sessions[i].Status(); s.Tick > 0 && s.Tick < lastTick/2 && frame%(5+i) == 0 {
				g.Tap(platform.KeySpace)
				pressed[i]++
			}
			g.Run(1)
		}
		time.Sleep(5 * time.Millisecond)
	}
	for i, session := range sessions {
		if s := session.Status(); s.Err != nil || s.Confirmed != lastTick || s.Hash != sessions[0].Status().Hash || counters[i].presses != pressed {
			t.Errorf("peer %d ends with %+v, and has seen %v of %v presses", i, s, counters[i].presses, pressed)
		}
		if sent, readable := taps[i].sent.Load(), taps[i].readable.Load(); sent < lastTick || readable > 0 {
			t.Errorf("peer %d sent %d datagrams, and %d of them were in the clear", i, sent, readable)
		}
	}
}
