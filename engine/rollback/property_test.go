package rollback_test

import (
	crand "crypto/rand"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

var refreshRates = []timing.Rate{timing.Hz(30), {Num: 60000, Den: 1001}, timing.Hz(60), timing.Hz(75), timing.Hz(144), timing.Hz(240)}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// hands press and tilt at random, and count their presses.
type hands struct {
	random  *rand.Rand
	held    map[*peer]bool
	presses map[*peer]int
	// until is the tick from which they press no more.
	until timing.Tick
}

func newHands(seed uint64, until timing.Tick) *hands {
	return &hands{rand.New(rand.NewPCG(seed, 1)), map[*peer]bool{}, map[*peer]int{}, until}
}

func (h *hands) play(p *peer) {
	if s := p.status(); s.Phase != rollback.Playing || s.Tick >= h.until {
		return
	}
	for h.random.IntN(6) == 0 { // at times, several edges in one frame
		h.held[p] = !h.held[p]
		if p.set(platform.PadA, 0); h.held[p] {
			p.set(platform.PadA, 1)
			h.presses[p]++
		}
	}
	if h.random.IntN(8) == 0 {
		p.set(platform.PadLeftTrigger, 0)
		p.set(platform.PadRightTrigger, 0)
		p.set(pick(h.random, platform.PadLeftTrigger, platform.PadRightTrigger), h.random.Float32())
	}
}

// playLocally gives a log's input to one game, from a gamepad for each player.
func playLocally(t *testing.T, from *peer) (*game, uint64) {
	local := &game{players: from.game.players, extra: from.extra, log: map[timing.Tick]logged{}}
	c := config()
	c.StepRate = from.rate
	g := enginetest.New(t, c, local)
	before := [4]played{{absent: true}, {absent: true}, {absent: true}, {absent: true}}
	for tick := range from.game.ticks {
		now := from.game.log[tick+1].input
		for i, p := range now[:local.players] {
			pad, held := platform.Pad(i+1), before[i].jump.Held
			if p.absent {
				if !before[i].absent {
					g.Window.Send(platform.Event{Kind: platform.EventDisconnect, Pad: pad})
				}
				continue
			}
			if before[i].absent {
				g.Window.Send(platform.Event{Kind: platform.EventConnect, Pad: pad})
			}
			for range p.jump.Presses + p.jump.Releases {
				if held = !held; held {
					g.Press(platform.PadA.On(pad))
				} else {
					g.Release(platform.PadA.On(pad))
				}
			}
			g.Tilt(platform.PadLeftTrigger.On(pad), max(-p.move, 0))
			g.Tilt(platform.PadRightTrigger.On(pad), max(p.move, 0))
		}
		before = now
		g.Loop.Advance(1)
	}
	return local, g.Loop.Hash()
}

func anyLink(random *rand.Rand) netsim.Conditions {
	return netsim.Conditions{
		Lag: time.Duration(min(random.IntN(240), 200)) * time.Millisecond, Jitter: time.Duration(random.IntN(60)) * time.Millisecond,
		Loss: min(random.Float64()*0.24, 0.2), Duplicates: random.Float64() * 0.2,
	}
}

// anySetup returns a peer whose game changes scenes, and quits at the last tick.
func anySetup(random *rand.Rand, rate timing.Rate, last timing.Tick) setup {
	return setup{
		options: rollback.Options{Delay: random.IntN(5), Window: pick(random, 0, 1, 4, 8, 8, 20, 60)},
		display: headless.Config{Refresh: pick(random, refreshRates...), Queue: random.IntN(3), Noise: 200 * time.Microsecond, Seed: random.Uint64()},
		rate:    rate, skew: pick(random, 0, 0.001), record: true,
		extra: func(g *game, t *engine.Tick) { openCovers(g, t); quitAt(last)(g, t) },
	}
}

func TestEveryPeerEndsAsOneLocalRunDoes(t *testing.T) {
	const last, cases = 240, 60
	var rollbacks, waits int
	for n := range uint64(cases) {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			random := rand.New(rand.NewPCG(n, 0))
			link, setups, rate := anyLink(random), make([]setup, 2+random.IntN(3)), timing.Hz(pick(random, 30, 60, 60, 120))
			for i := range setups {
				setups[i] = anySetup(random, rate, last)
			}
			r, hands := newRig(t, link, n, setups...), newHands(n, last-65)
			r.run(5*time.Minute, hands.play, func(p *peer) {
				rollbacks += min(p.status().Rollback, 1)
				if p.status().Waiting {
					waits++
				}
			})

			local, hash := playLocally(t, r.peers[0])
			for i, p := range r.peers {
				s := p.status()
				if !p.ended || s.Err != nil || s.Confirmed != last || s.Hash != hash || len(p.warnings) > 0 {
					t.Fatalf("peer %d ends with %+v and warnings %v; the local run's hash is %d", i, s, p.warnings, hash)
				}
				maps.DeleteFunc(p.game.log, func(tick timing.Tick, _ logged) bool { return tick > last })
				if !maps.Equal(p.game.log, local.log) {
					t.Errorf("peer %d did not go through the local run's states", i)
				}
				if seen := local.presses[s.Player-1]; seen != hands.presses[p] || seen == 0 {
					t.Errorf("peer %d pressed %d times, and steps saw %d", i, hands.presses[p], seen)
				}
				if final := p.loop.Hash(); r.replay(p) != final {
					t.Errorf("peer %d's recording ends on another hash", i)
				}
			}
		})
	}
	if rollbacks < 100*cases || waits < 100*cases {
		t.Errorf("the cases are too easy: %d rollbacks and %d waits", rollbacks, waits)
	}
}

var churnCases = flag.Uint64("churn", 15, "how many cases of peers coming and going to run")

// A churn makes peers go, come back, arrive late, move and watch, at random.
type churn struct {
	*rig
	random *rand.Rand
	make   func() setup
	// seats has the machine that has each guest's seat, or had it last, or nil.
	seats []*peer
	// gone are the peers that were killed or have left.
	gone  map[*peer]bool
	tally map[string]int
}

func (c *churn) guest(seat int, secret string) *peer {
	s := c.make()
	s.options.Player, s.options.Secret = seat+2, secret
	c.seats[seat] = c.add(s)
	return c.seats[seat]
}

func (c *churn) happen() {
	seat := c.random.IntN(len(c.seats))
	p, what := c.seats[seat], pick(c.random, "kill", "leave", "restart", "stall", "move", "outage", "watch")
	switch {
	case what == "watch":
		c.watch(c.add(c.make()))
	// The host keeps a seat for the Timeout, for a guest that may be starting the scene.
	case p == nil || c.gone[p] && p.live() && p.status().Confirmed > 60 && c.random.IntN(2) == 0:
		what = "newcomer"
		c.join(c.guest(seat, crand.Text()))
	case c.gone[p] || what == "restart":
		what, c.gone[p] = "return", true
		p.kill()
		c.join(c.guest(seat, p.options.Secret))
	case what == "kill":
		c.gone[p] = true
		p.kill()
	case what == "leave":
		c.gone[p] = true
		p.session.Leave()
	case what == "stall":
		pick(c.random, c.peers...).window.Sleep(time.Duration(c.random.IntN(2000)) * time.Millisecond)
	case what == "move":
		c.move(pick(c.random, c.peers[1:]...))
	case what == "outage":
		was := c.network.Conditions
		c.network.Conditions.Loss = 1
		c.run(time.Duration(c.random.IntN(1500)) * time.Millisecond)
		c.network.Conditions = was
	}
	c.tally[what]++
}

func TestPeersThatComeAndGoEndAsOneLocalRunDoes(t *testing.T) {
	tally := map[string]int{}
	for n := range *churnCases {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			random, over := rand.New(rand.NewPCG(n, 2)), timing.Tick(math.MaxUint32)
			c := &churn{random: random, seats: make([]*peer, 1+random.IntN(3)), gone: map[*peer]bool{}, tally: tally}
			rate := timing.Hz(pick(random, 30, 60, 60, 120))
			c.make = func() setup {
				s := anySetup(random, rate, 0)
				s.extra = func(g *game, t *engine.Tick) { openCovers(g, t); quitAt(over)(g, t) }
				return s
			}
			host, first := c.make(), random.IntN(len(c.seats)+1)
			host.options.Players, host.options.MinPlayers, host.options.Open, host.options.Spectators = 1+len(c.seats), 1+first, true, 16
			c.rig = newRig(t, anyLink(random), n, host)
			for seat := range first {
				c.join(c.guest(seat, crand.Text()))
			}
			hands := newHands(n, math.MaxUint32)
			c.until(func() bool { return c.peers[0].status().Confirmed > 0 }, hands.play)
			for range 8 {
				c.run(time.Duration(random.IntN(1500))*time.Millisecond, hands.play)
				c.happen()
			}
			c.run(2*time.Second, hands.play)
			c.until(func() bool {
				return !slices.ContainsFunc(c.peers, func(p *peer) bool { return !c.gone[p] && !p.live() })
			}, hands.play)
			over = c.peers[0].status().Tick + 130 // which no peer has run yet
			c.until(func() bool {
				return !slices.ContainsFunc(c.peers, func(p *peer) bool { return !c.gone[p] && p.runs() })
			}, hands.play)

			local, hash := playLocally(t, c.peers[0])
			for i, p := range c.peers {
				s := p.status()
				if !c.gone[p] && (s.Err != nil || s.Confirmed != over || s.Hash != hash || s.Player > 0 && local.log[over].input[s.Player-1].absent) {
					t.Errorf("peer %d ends with %+v and warnings %v; the local run's hash is %d at tick %d", i, s, p.warnings, hash, over)
				}
				if final := p.loop.Hash(); c.replay(p) != final {
					t.Errorf("peer %d's recording ends on another hash", i)
				}
			}
			for tick := timing.Tick(1); tick <= over; tick++ {
				if local.log[tick] != c.peers[0].log[tick] {
					t.Fatalf("at tick %d the host has %v, and the local run %v", tick, c.peers[0].log[tick], local.log[tick])
				}
			}
		})
	}
	t.Log(tally)
}

// A tracker follows a peer's game time, as its frames draw it.
type tracker struct {
	at       time.Duration // when the last frame drew
	position float64       // what it drew, in ticks

	frames, waits    int
	slowest, fastest float64 // over any half second
	markAt           time.Duration
	markPosition     float64
}

func (k *tracker) note(p *peer, f *render.Frame) {
	k.at, k.position = p.now(), float64(f.Tick)+float64(f.Alpha)
	if k.frames++; p.status().Waiting {
		k.waits++
	}
	if k.markAt == 0 {
		k.markAt, k.markPosition, k.slowest, k.fastest = k.at, k.position, 1, 1
	}
	if span := k.at - k.markAt; span >= time.Second/2 {
		speed := (k.position - k.markPosition) / 60 / span.Seconds()
		k.markAt, k.markPosition, k.slowest, k.fastest = k.at, k.position, min(k.slowest, speed), max(k.fastest, speed)
	}
}

// track follows two peers from their tick 1 on. It returns their trackers, and
// how many ticks apart they have been at most, at one instant.
func track(r *rig) (trackers *[2]tracker, apart *float64) {
	trackers, apart = new([2]tracker), new(float64)
	for i, p := range r.peers {
		p.game.draw = func(_ *game, f *render.Frame) {
			if f.Tick == 0 {
				return
			}
			own, other := &trackers[i], &trackers[1-i]
			if own.note(p, f); other.frames > 0 {
				*apart = max(*apart, math.Abs(own.position-other.position-(own.at-other.at).Seconds()*60))
			}
		}
	}
	return trackers, apart
}

func TestPeersKeepLevelForTenMinutes(t *testing.T) {
	if testing.Short() {
		t.Skip("make long runs this")
	}
	for _, c := range []struct {
		hz     [2]int
		window int
		jitter time.Duration
	}{
		{[2]int{60, 60}, 8, 0},
		{[2]int{60, 144}, 8, 20 * time.Millisecond},
		{[2]int{75, 30}, 12, 0}, // At 30 frames a second, each lost packet costs two ticks.
	} {
		a := setup{options: rollback.Options{Delay: 2, Window: c.window}}
		b := a
		a.display.Refresh, b.display.Refresh, b.skew = timing.Hz(c.hz[0]), timing.Hz(c.hz[1]), 0.001
		r := newRig(t, netsim.Conditions{Lag: 50*time.Millisecond - c.jitter/2, Jitter: c.jitter, Loss: 0.05}, 1, a, b).start()
		trackers, apart := track(r)
		r.run(10*time.Minute, newHands(1, math.MaxUint32).play)
		for i, k := range trackers {
			t.Logf("%v Hz, peer %d: %.2f ticks apart at most, %d of %d frames waited, speed %.4f to %.4f", c.hz, i, *apart, k.waits, k.frames, k.slowest, k.fastest)
			if *apart >= 1 || k.waits*1000 >= k.frames || k.slowest < 0.99 || k.fastest > 1.01 || r.peers[i].status().Confirmed < 35_900 {
				t.Errorf("that misses a target, with %+v", r.peers[i].status())
			}
		}
	}
}
