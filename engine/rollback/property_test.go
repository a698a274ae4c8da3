package rollback_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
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
	var before [4]played
	for tick := range from.game.ticks {
		now := from.game.log[tick+1].input
		for i, p := range now {
			pad, held := platform.Pad(i+1), before[i].jump.Held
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

func TestEveryPeerEndsAsOneLocalRunDoes(t *testing.T) {
	const last, cases = 240, 60
	var rollbacks, waits int
	for n := range uint64(cases) {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			random := rand.New(rand.NewPCG(n, 0))
			link := netsim.Conditions{
				Lag: time.Duration(min(random.IntN(240), 200)) * time.Millisecond, Jitter: time.Duration(random.IntN(60)) * time.Millisecond,
				Loss: min(random.Float64()*0.24, 0.2), Duplicates: random.Float64() * 0.2,
			}
			setups, rate := make([]setup, 2+random.IntN(3)), timing.Hz(pick(random, 30, 60, 60, 120))
			for i := range setups {
				setups[i] = setup{
					options: rollback.Options{Delay: random.IntN(5), Window: pick(random, 0, 1, 4, 8, 8, 20, 60)},
					display: headless.Config{Refresh: pick(random, refreshRates...), Queue: random.IntN(3), Noise: 200 * time.Microsecond, Seed: n},
					rate:    rate, skew: 0.001 * float64(i%2), record: true,
					extra: func(g *game, t *engine.Tick) { openCovers(g, t); quitAt(last)(g, t) },
				}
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
