package rollback_test

import (
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// These tests are of peers that go, come back, come late and watch.

const secret = "a secret of enough bytes"

var lossy = netsim.Conditions{Lag: 50 * time.Millisecond, Loss: 0.05}

// choosing returns a recorded peer that never waits on a lossy link, with further options.
func choosing(choose func(*rollback.Options)) setup {
	s := setup{options: rollback.Options{Delay: 2, Window: 14}, record: true}
	if choose != nil {
		choose(&s.options)
	}
	return s
}

var (
	plain      = choosing(nil)
	withSecret = choosing(func(o *rollback.Options) { o.Secret = secret })
	welcoming  = choosing(func(o *rollback.Options) { o.Spectators = 2 })
)

// neverWait fails the test if a frame of some peers waits for input.
func neverWait(t *testing.T, peers ...*peer) func(*peer) {
	return func(p *peer) {
		if s := p.status(); s.Waiting && slices.Contains(peers, p) {
			t.Fatalf("a player waits: %+v", s)
		}
	}
}

// absentFrom returns the first tick at which a peer has a player absent.
func absentFrom(p *peer, player int) (tick timing.Tick) {
	for tick = 1; tick <= p.status().Confirmed && !p.log[tick].input[player-1].absent; {
		tick++
	}
	return tick
}

func TestTheOthersPlayOnWithinASecondOfAGuestsDeath(t *testing.T) {
	var longest time.Duration
	for n := range uint64(20) {
		r := newRig(t, lossy, n, plain, plain, plain).start()
		host, other, victim := r.peers[0], r.peers[1], r.peers[2]
		victim.set(platform.PadA, 1)
		r.run(time.Second)
		victim.kill()
		killed, player := r.now(), victim.status().Player
		r.run(3*time.Second, func(p *peer) {
			if p.status().Waiting {
				longest = max(longest, p.now()-killed)
			}
		})
		gone := absentFrom(host, player)
		if s := other.status(); s.Phase != rollback.Playing || s.Present[player-1] || s.Silent != 0 || s.Confirmed < gone+100 || absentFrom(other, player) != gone {
			t.Fatalf("the host has the player gone at tick %d, and the other guest at %d, with %+v", gone, absentFrom(other, player), s)
		}
		if jump := other.log[gone].input[player-1].jump; jump.Held || jump.Releases != 1 {
			t.Errorf("the button that the dead guest held is %+v", jump)
		}
	}
	if t.Logf("the last frame that waited was %v after the death", longest); longest >= time.Second {
		t.Error("that is too long")
	}
}

func TestTheGraceCanBeSet(t *testing.T) {
	for _, grace := range []time.Duration{200 * time.Millisecond, 4 * time.Second} {
		r := newRig(t, lagging, 1, choosing(func(o *rollback.Options) { o.Grace = grace }), plain).start()
		r.run(time.Second)
		r.peers[1].kill()
		if took := r.until(func() bool { return !r.peers[0].status().Present[1] }); took < grace || took > grace+100*time.Millisecond {
			t.Errorf("with a grace of %v, the guest is dropped after %v", grace, took)
		}
	}
}

func TestAGuestThatLeavesIsGoneAtOnceAndAStepCanEndTheMatch(t *testing.T) {
	s := plain
	s.extra = func(_ *game, t *engine.Tick) {
		if !t.Input.Player(2).Present() || !t.Input.Player(3).Present() {
			t.Pop()
		}
	}
	r := newRig(t, lagging, 1, s, s, s).start()
	r.run(time.Second)
	r.peers[2].session.Leave()
	r.run(500 * time.Millisecond)
	if a, b := r.peers[0].status(), r.peers[1].status(); a.Phase != rollback.Idle || b.Phase != rollback.Idle || a.Err != nil || b.Err != nil || a.Hash != b.Hash {
		t.Errorf("the host has %+v, and the other guest %+v", a, b)
	}
}

func TestOnlyItsSecretGetsASeatBack(t *testing.T) {
	for _, pause := range []time.Duration{0, 20 * time.Second} { // before the host has missed the guest, and long after
		r := newRig(t, lossy, 1, plain, plain, withSecret).start()
		host, other, victim := r.peers[0], r.peers[1], r.peers[2]
		r.run(time.Second, newHands(1, 1000).play)
		victim.kill()
		r.run(pause)
		stranger, back := r.join(r.add(plain)), r.join(r.add(withSecret))
		r.until(func() bool { return back.status().Phase == rollback.Playing })
		took := r.until(back.live, neverWait(t, host, other))
		back.set(platform.PadA, 1)
		r.run(3*time.Second, neverWait(t, host, other, back))
		player := victim.status().Player
		if s := back.status(); took > time.Second || s.Player != player || !other.log[s.Confirmed-20].input[player-1].jump.Held {
			t.Errorf("after %v more the guest is back, with %+v", took, s)
		}
		if err := stranger.status().Err; !errors.Is(err, rollback.ErrRefused) {
			t.Errorf("a stranger ends with %v", err)
		}
	}
}

func TestOfTwoGuestsWithOneSecretTheLaterPlays(t *testing.T) {
	r := newRig(t, lagging, 1, plain, withSecret).start()
	r.run(time.Second)
	later := r.join(r.add(withSecret))
	r.run(3 * time.Second)
	if err := r.peers[1].status().Err; !later.live() || !errors.Is(err, rollback.ErrRefused) || !strings.Contains(err.Error(), "same secret") {
		t.Errorf("the earlier ends with %v, and the later has %+v", err, later.status())
	}
}

func TestAGuestThatStalledComesBackByItself(t *testing.T) {
	r := newRig(t, lossy, 1, plain, plain).start()
	host, guest := r.peers[0], r.peers[1]
	r.run(time.Second)
	guest.window.Sleep(20 * time.Second)
	r.run(22 * time.Second)
	if s := guest.status(); !guest.live() || !host.status().Present[1] || s.Confirmed < 1300 || guest.log[s.Confirmed-20] != host.log[s.Confirmed-20] {
		t.Errorf("the guest has %+v, and the host %+v", s, host.status())
	}
}

func TestAGuestThatCouldNotComeBackIsWaitedFor(t *testing.T) {
	s := plain
	s.extra = func(g *game, t *engine.Tick) {
		if g.ticks == 30 {
			t.Add(&counter{})
		}
	}
	r := newRig(t, lagging, 1, s, s).start()
	host := r.peers[0]
	host.session.NewSystems = nil
	r.run(time.Second)
	r.peers[1].kill()
	if took := r.until(func() bool { return !host.status().Present[1] }); took < 10*time.Second || !host.live() {
		t.Errorf("the host waited for %v, and has %+v", took, host.status())
	}
}

func TestAGuestThatDoesNotHearTheHostIsDropped(t *testing.T) {
	r := newRig(t, lagging, 1, plain, plain).start()
	r.run(time.Second)
	r.network.Listen(r.peers[1].conn.LocalAddr().String()) // which takes its packets
	if took := r.until(func() bool { return !r.peers[0].status().Present[1] }); took > 1500*time.Millisecond {
		t.Errorf("the host waited for %v", took)
	}
}

func TestAGuestIsNeverToldThatATickIsConfirmedWhichTheHostPlaysWithoutIt(t *testing.T) {
	r := newRig(t, netsim.Conditions{Lag: 100 * time.Millisecond}, 1, plain, plain).start()
	host, guest := r.peers[0], r.peers[1]
	r.run(time.Second)
	r.network.Listen("host") // The host's own packets still arrive.
	r.run(2 * time.Second)
	if gone := absentFrom(host, 2); guest.status().Confirmed < gone || guest.session.Confirmed(gone) || !guest.session.Confirmed(gone-2) {
		t.Errorf("the guest was dropped at tick %d, and has %+v", gone, guest.status())
	}
}

func TestAGuestsAddressCanChange(t *testing.T) {
	for n := range uint64(10) {
		r := newRig(t, lossy, n, plain, plain).start()
		r.run(time.Second)
		r.move(r.peers[1])
		r.run(3 * time.Second)
		if s := r.peers[0].status(); absentFrom(r.peers[0], 2) <= s.Confirmed || s.Confirmed < 200 {
			t.Errorf("the guest is absent from tick %d, and the host has %+v", absentFrom(r.peers[0], 2), s)
		}
	}
}

func TestAMatchCanStartWithEmptySeats(t *testing.T) {
	for _, window := range []int{0, 14} {
		r := newRig(t, lossy, 1, setup{options: rollback.Options{Window: window, Players: 3, MinPlayers: 1, Open: true}}).start()
		r.run(time.Second)
		late := r.join(r.add(setup{options: rollback.Options{Window: window, Player: 3}}))
		r.until(late.live)
		r.run(time.Second)
		before := late.status().Tick
		r.run(2 * time.Second)
		if s := late.status(); s.Player != 3 || s.Present != [4]bool{true, false, true} || s.Tick < before+115 {
			t.Errorf("with a window of %d the newcomer has %+v, two seconds after tick %d", window, s, before)
		}
	}
}

func TestSpectatorsSeeOnlyConfirmedTicksAndSlowNobody(t *testing.T) {
	runs := map[timing.Tick]int{}
	counting := plain
	counting.extra = func(g *game, _ *engine.Tick) { runs[g.ticks]++ }
	r := newRig(t, lossy, 1, welcoming, plain)
	host, guest, early := r.peers[0], r.peers[1], r.watch(r.add(counting))
	hands, calm := newHands(1, math.MaxUint32), neverWait(t, host, guest)
	r.until(func() bool { return host.status().Tick > 120 })
	late := r.watch(r.add(plain))
	r.until(late.live, hands.play, calm)
	r.run(time.Second, hands.play, calm)

	// One stalls for longer than the host keeps input, and then dies.
	late.window.Sleep(20 * time.Second)
	frames, waits := 0, 0
	r.run(23*time.Second, hands.play, calm, func(p *peer) {
		if s := p.status(); p == early {
			if frames++; s.Waiting {
				waits++
			}
			if behind := host.status().Tick - s.Tick; s.Tick != s.Confirmed || s.Phase != rollback.Watching || s.Player != 0 || behind > 20 {
				t.Fatalf("the spectator has %+v, %d ticks behind", s, behind)
			}
		}
	})
	if !late.live() || host.status().Tick-late.status().Tick > 20 || waits*100 > frames {
		t.Errorf("the one that stalled has %+v; %d of the other's %d frames waited", late.status(), waits, frames)
	}
	late.kill()
	r.run(20*time.Second, hands.play, calm)
	for tick := timing.Tick(1); tick <= early.status().Tick; tick++ {
		if runs[tick] != 1 || early.log[tick] != host.log[tick] {
			t.Fatalf("the spectator ran tick %d %d times, or not as the host did", tick, runs[tick])
		}
	}

	host.session.Leave()
	r.run(time.Second)
	if s := early.status(); !errors.Is(s.Err, rollback.ErrLeft) || s.Confirmed+3 < host.status().Confirmed {
		t.Errorf("the host left at tick %d, and the spectator ends with %+v", host.status().Confirmed, s)
	}
}

func TestNobodyWatchesByDefault(t *testing.T) {
	r := newRig(t, lagging, 1, plain, plain).start()
	spectator := r.watch(r.add(plain))
	r.run(3 * time.Second)
	if err := spectator.status().Err; !errors.Is(err, rollback.ErrRefused) || !strings.Contains(err.Error(), "no room for a spectator") {
		t.Errorf("the spectator ends with %v", err)
	}
}

func TestALatecomerThatDesyncsEndsOnlyItsOwnMatch(t *testing.T) {
	host := choosing(func(o *rollback.Options) { o.Players, o.MinPlayers, o.Open, o.Spectators = 3, 2, true, 1 })
	faulty := plain
	faulty.extra = func(g *game, _ *engine.Tick) { g.sum += uint64(g.ticks / 150) }
	r := newRig(t, lossy, 1, host, plain).start()
	late := []*peer{r.watch(r.add(faulty)), r.join(r.add(faulty))}
	r.until(late[1].live)
	r.run(3 * time.Second)
	for _, p := range late {
		if desync, _ := errors.AsType[*rollback.DesyncError](p.status().Err); desync == nil || desync.System != "game" || desync.Tick != 150 {
			t.Errorf("a latecomer ends with %v", p.status().Err)
		}
	}
	if s := r.peers[1].status(); s.Present != [4]bool{true, true} || len(r.peers[0].warnings) == 0 {
		t.Errorf("the first guest has %+v, and the host warns %v", s, r.peers[0].warnings)
	}
}

// distant gives another lag to the packets to and from an address that starts with "far".
type distant struct {
	polled
	network *netsim.Network
	lag     time.Duration
}

func (d distant) WriteTo(b []byte, to net.Addr) (int, error) {
	defer func(was netsim.Conditions) { d.network.Conditions = was }(d.network.Conditions)
	if strings.HasPrefix(d.LocalAddr().String(), "far") || strings.HasPrefix(to.String(), "far") {
		d.network.Conditions.Lag = d.lag
	}
	return d.polled.WriteTo(b, to)
}

func TestThreePeersCanAskForARematchAtOnce(t *testing.T) {
	for n := range uint64(24) {
		s := usual
		s.extra = func(g *game, t *engine.Tick) {
			if g.ticks == timing.Tick(20+n) && n%2 == 0 {
				t.Pop()
			}
		}
		r := newRig(t, netsim.Conditions{Lag: 10 * time.Millisecond, Jitter: 5 * time.Millisecond}, n, s, s, s)
		for _, p := range r.peers {
			p.session.Leave() // They connect below, each as soon as it is idle.
		}
		matches, was := map[*peer]int{}, map[*peer]rollback.Phase{}
		r.until(func() bool { return min(matches[r.peers[0]], matches[r.peers[1]], matches[r.peers[2]]) == 3 }, func(p *peer) {
			s, i := p.status(), slices.Index(r.peers, p)
			if errors.Is(s.Err, rollback.ErrRefused) || errors.Is(s.Err, rollback.ErrTimeout) {
				t.Fatalf("case %d: peer %d ends with %v", n, i, s.Err)
			}
			if s.Phase == rollback.Playing && was[p] != s.Phase {
				matches[p]++
			}
			// In the odd cases no step ends the match, and the host is the last to leave it.
			if was[p] = s.Phase; s.Phase == rollback.Playing && s.Tick > timing.Tick(60-10*i) {
				p.session.Leave()
			}
			if s.Phase != rollback.Idle {
				return
			}
			name := [...]string{"host", fmt.Sprint("near ", matches[p]), fmt.Sprint("far ", matches[p])}[i]
			conn, options := distant{r.network.Listen(name).(polled), r.network, 100 * time.Millisecond}, rollback.Options{Window: 8, Players: 3}
			if i == 0 {
				r.must(p.session.Host(conn, options))
			} else {
				r.must(p.session.Join(conn, r.peers[0].conn.LocalAddr(), options))
			}
		})
	}
}

func TestALockstepMatchWithNoHooksSaysThatNothingIsChecked(t *testing.T) {
	bare := setup{only: func() []engine.System { return []engine.System{&forgetful{}} }}
	r := newRig(t, lagging, 1, bare, bare).start()
	r.run(time.Second)
	for _, p := range r.peers {
		if len(p.warnings) != 1 || !strings.Contains(p.warnings[0].Error(), "nothing in this match is checked") || !p.live() {
			t.Errorf("a peer has %+v, and the warnings %v", p.status(), p.warnings)
		}
	}
}
