package main

import (
	"cmp"
	"crypto/rand"
	"flag"
	"fmt"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform/headless"
)

var wholeHour = flag.Bool("whole-hour", false, "have two bots play the hour frame by frame, and not the host run through it alone")

// A machine plays duel on a virtual display, from the network's time at which it started.
type machine struct {
	*duel
	window *headless.Window
	loop   *engine.Loop
	born   time.Duration
}

func (m *machine) now() time.Duration { return m.born + time.Duration(m.window.Now()) }

func (m *machine) live() bool {
	s := m.session.Status()
	return s.Phase >= rollback.Playing && !s.CatchingUp
}

// A hall is some machines on a link with 50 ms of lag and 5% loss. The first is the host.
type hall struct {
	t        *testing.T
	network  *netsim.Network
	now      time.Duration
	machines []*machine
	started  int
}

func (h *hall) start(connect func(*rollback.Session, net.PacketConn, rollback.Options) error) *machine {
	m, c := &machine{duel: newDuel(0), born: h.now}, config()
	c.Global = []engine.System{m.session}
	var err error
	if m.window, err = headless.New(headless.Config{}); err == nil {
		m.loop, err = engine.New(m.window, nil, c, lobby{m.duel})
	}
	if err == nil {
		h.started++
		err = connect(m.session, h.network.Listen(fmt.Sprint(h.started)), rollback.Options{Delay: 2, Window: 12, Sample: m.botSample})
	}
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { _ = m.loop.Close() })
	h.machines = append(h.machines, m)
	return m
}

// until runs frames until done. It returns how long that took, and when a player last waited.
func (h *hall) until(done func() bool) (took, lastWait time.Duration) {
	for began := h.now; !done(); took = h.now - began {
		m := slices.MinFunc(h.machines, func(a, b *machine) int { return cmp.Compare(a.now(), b.now()) })
		h.now = m.now()
		running := m.loop.Frame()
		if s := m.session.Status(); !running || s.Err != nil || took > 2*time.Hour {
			h.t.Fatalf("a machine has %+v", s)
		} else if s.Waiting && s.Phase == rollback.Playing && !s.CatchingUp {
			lastWait = h.now - began
		}
	}
	return took, lastWait
}

func (h *hall) run(d time.Duration) (lastWait time.Duration) {
	end := h.now + d
	_, lastWait = h.until(func() bool { return h.now >= end })
	return lastWait
}

func TestAnHourIntoAMatchPeersComeAndGoQuickly(t *testing.T) {
	h, secret := &hall{t: t}, rand.Text()
	h.network = netsim.New(func() time.Duration { return h.now }, 1)
	h.network.Conditions = netsim.Conditions{Lag: 50 * time.Millisecond, Loss: 0.05}
	var address net.Addr
	host := h.start(func(s *rollback.Session, conn net.PacketConn, o rollback.Options) error {
		address, o.MinPlayers, o.Open, o.Spectators = conn.LocalAddr(), 1, true, 1
		return s.Host(conn, o)
	})
	join := func(s *rollback.Session, conn net.PacketConn, o rollback.Options) error {
		o.Secret = secret
		return s.Join(conn, address, o)
	}
	if h.until(host.live); !*wholeHour {
		host.loop.Advance(60 * 60 * 60)
	}
	h.until(h.start(join).live)
	h.until(func() bool { return host.session.Status().Confirmed > 60*60*60+120 })

	var frozen, back, watching time.Duration
	for range 5 {
		h.machines = h.machines[:1] // The guest is killed.
		frozen = max(frozen, h.run(2*time.Second))
		took, waitedForGuest := h.until(h.start(join).live)
		back = max(back, took)

		spectator := h.start(func(s *rollback.Session, conn net.PacketConn, o rollback.Options) error {
			return s.Watch(conn, address, o)
		})
		took, waitedForSpectator := h.until(spectator.live)
		watching = max(watching, took)
		spectator.session.Leave()
		if waited := max(waitedForGuest, waitedForSpectator, h.run(time.Second)); waited > 0 {
			t.Errorf("a player's frame waited for a peer that was coming in")
		}
	}
	t.Logf("at most: playing again %v after a kill; a guest back in %v; a spectator live in %v", frozen, back, watching)
	if frozen >= time.Second || max(back, watching) >= 3*time.Second {
		t.Error("that misses a target")
	}
}
