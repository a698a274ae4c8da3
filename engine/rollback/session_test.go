package rollback_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

func with(s setup, extra func(*game, *engine.Tick)) setup {
	s.extra, s.record = extra, true
	return s
}

// counter is a system whose state a test can spoil.
type counter struct{ n int }

func (c *counter) State(s *engine.State) { s.Keep("n", &c.n) }

func TestADesyncNamesTheTickAndTheSystem(t *testing.T) {
	for system, fault := range map[string]func(*counter, *engine.Tick){
		"counter": func(c *counter, _ *engine.Tick) { c.n++ },
		"t.Rand":  func(_ *counter, t *engine.Tick) { t.Rand.Uint64() },
	} {
		var sound, faulty counter
		a, b := usual, with(usual, func(_ *game, t *engine.Tick) {
			if t.N == 100 {
				fault(&faulty, t)
			}
		})
		a.more = func() []engine.System { return []engine.System{&sound} }
		b.more = func() []engine.System { return []engine.System{&faulty} }
		r := newRig(t, netsim.Conditions{Lag: 60 * time.Millisecond, Loss: 0.2}, 1, a, b).start()
		r.run(4*time.Second, newHands(1, 1000).play)
		for i, p := range r.peers {
			got, _ := errors.AsType[*rollback.DesyncError](p.status().Err)
			if want := (rollback.DesyncError{Tick: 100, System: system, Player: 2 - i}); got == nil || *got != want {
				t.Errorf("peer %d ends with %v, not %v", i, p.status().Err, &want)
			}
		}
	}
}

// needingAll returns a host's setup with NeedAll.
func needingAll(s setup) setup {
	s.options.NeedAll = true
	return s
}

func TestAMatchThatNeedsAllWaitsForASilentPeer(t *testing.T) {
	r := newRig(t, lagging, 1, needingAll(usual), usual).start()
	r.run(time.Second)
	r.network.Conditions.Loss = 1
	hands := newHands(1, math.MaxUint32)
	r.run(5*time.Second, hands.play)
	for i, p := range r.peers {
		if s := p.status(); s.Silent != 2-i || !s.Waiting || s.Tick != s.Confirmed+8 {
			t.Errorf("in the silence, peer %d has %+v", i, s)
		}
	}
	r.network.Conditions.Loss = 0
	r.run(2 * time.Second)
	_, apart := track(r)
	r.run(time.Second)
	for i, p := range r.peers {
		if s := p.status(); s.Silent != 0 || s.Waiting || s.Tick < 220 || *apart >= 1 || r.peers[0].game.presses[i] != hands.presses[p] {
			t.Errorf("afterwards peer %d has %+v, %.1f ticks apart, with %v of %d presses", i, s, *apart, p.game.presses, hands.presses[p])
		}
	}

	r.network.Conditions.Loss = 1
	r.run(11 * time.Second)
	for i, p := range r.peers {
		if s := p.status(); s.Phase != rollback.Idle || !errors.Is(s.Err, rollback.ErrTimeout) || p.game.ticks != s.Confirmed {
			t.Errorf("after the timeout peer %d has %+v, and its game is at tick %d", i, s, p.game.ticks)
		}
	}
}

func TestGuestsHearOfAnotherGuestsSilence(t *testing.T) {
	r := newRig(t, lagging, 1, usual, usual, usual).start()
	gone := r.peers[2]
	gone.ended = true
	for r.peers[1].now() < gone.now()+700*time.Millisecond {
		r.frame()
	}
	if s := r.peers[1].status(); s.Silent != gone.status().Player {
		t.Errorf("the other guest has %+v", s)
	}
}

func TestAPeerThatStalledCatchesUp(t *testing.T) {
	for _, stalled := range []int{0, 1} {
		r := newRig(t, lagging, 1, usual, usual).start()
		r.run(time.Second)
		r.peers[stalled].window.Sleep(2 * time.Second)
		r.run(4500 * time.Millisecond)
		trackers, apart := track(r)
		if r.run(2 * time.Second); *apart >= 1 || trackers[0].waits+trackers[1].waits > 0 {
			t.Errorf("peer %d stalled: they are %.1f ticks apart, with %+v", stalled, *apart, trackers)
		}
	}
}

// forgetful changes in its steps, and has no State hook.
type forgetful struct{ steps int }

func (f *forgetful) Step(*engine.Tick) { f.steps++ }

func TestOnlyLockstepCanDoWithoutStateHooks(t *testing.T) {
	var last *forgetful
	lockstep := setup{more: func() []engine.System { last = &forgetful{}; return []engine.System{last} }}
	r := newRig(t, netsim.Conditions{Lag: 100 * time.Millisecond, Loss: 0.05}, 1, lockstep, lockstep).start()
	r.run(5*time.Second, newHands(1, 1000).play)
	if s := r.peers[1].status(); s.Tick < 285 || s.Tick != s.Confirmed || math.Abs(float64(last.steps)-float64(s.Tick)) > 2 {
		t.Errorf("lockstep ran %d steps, with %+v", last.steps, s)
	}
	// With no state to send, a guest that was dropped could not come back.
	r.peers[1].window.Sleep(3 * time.Second)
	r.run(5*time.Second, func(p *peer) {
		if s := p.status(); !s.Present[1] {
			t.Fatalf("a guest that stalled is dropped: %+v", s)
		}
	})

	predicting := lockstep
	predicting.options.Window = 8
	r = newRig(t, lagging, 1, predicting, lockstep).start()
	r.run(time.Second)
	if err := r.peers[0].loop.Close(); err == nil || !strings.Contains(err.Error(), `"forgetful" has a Step hook and no State hook`) {
		t.Errorf("with a window, the run ends with %v", err)
	}
}

func TestAnEndThatWasMispredictedIsUndone(t *testing.T) {
	for name, end := range map[string]func(*engine.Tick){"quit": (*engine.Tick).Quit, "pop": (*engine.Tick).Pop} {
		ends := 0
		s := with(usual, func(_ *game, t *engine.Tick) {
			if t.N == 62 && !t.Input.Player(2).Action("jump").Held || t.N == 120 {
				ends++
				end(t)
			}
		})
		r := newRig(t, netsim.Conditions{Lag: 100 * time.Millisecond}, 1, s, s).start()
		r.run(4*time.Second, func(p *peer) {
			if p.status().Tick == 59 {
				p.set(platform.PadA, 1)
			}
		})
		for i, p := range r.peers {
			if s := p.status(); ends < 3 || s.Confirmed != 120 || s.Err != nil || s.Phase != rollback.Idle || p.ended != (name == "quit") {
				t.Errorf("%s: after %d ends, peer %d has %+v; its run has ended: %v", name, ends, i, s, p.ended)
			}
		}
	}
}

func TestAGameGoesOnAfterAMatchAndPlaysAnother(t *testing.T) {
	s := with(usual, openCovers)
	r := newRig(t, lagging, 1, needingAll(s), s).start()
	host, guest := r.peers[0], r.peers[1]
	r.run(time.Second, newHands(1, 40).play)
	guest.set(platform.PadA, 1)
	guest.update = func(u *engine.Update) { r.must(u.Send("hello", nil)); guest.update = nil }
	r.run(time.Second)
	if guest.title.held+guest.title.messages != 0 || len(guest.warnings) != 1 {
		t.Errorf("during the match the title has %+v, and the warnings are %v", guest.title, guest.warnings)
	}
	first := host.game.log[1]

	guest.session.Leave()
	r.run(time.Second)
	if !errors.Is(host.status().Err, rollback.ErrLeft) || guest.status().Err != nil || guest.title.held < 50 || guest.title.messages != 1 {
		t.Fatalf("the host has %+v, the guest %+v, and its title %+v", host.status(), guest.status(), guest.title)
	}

	r.connect()
	r.start().run(time.Second, newHands(2, 1000).play)
	if s := host.status(); s.Phase != rollback.Playing || s.Confirmed < 50 || s.Tick == s.Confirmed || host.game.log[1].sum == first.sum {
		t.Errorf("the second match has %+v, or the seed of the first", s)
	}
	// The runs are closed with steps that are only predicted.
	for i, p := range r.peers {
		if confirmed := p.loop.Hash(); r.replay(p) != confirmed {
			t.Errorf("peer %d's recording ends on another hash", i)
		}
	}
}

func TestOnePlayerCannotPauseOrSlowTheMatch(t *testing.T) {
	r := newRig(t, lagging, 1, usual, usual).start()
	guest := r.peers[1]
	guest.set(platform.PadA, 1)
	r.run(time.Second)
	guest.update = func(u *engine.Update) { u.Settings.Paused, u.Settings.Speed = true, timing.Speed{Num: 1, Den: 4} }
	guest.set(platform.KeyF6, 1)
	state := guest.window.State()
	state.Minimized = true
	guest.window.SetState(state)
	r.peers[0].game.log = map[timing.Tick]logged{}
	r.run(2 * time.Second)
	host := r.peers[0].status()
	if jump := r.peers[0].game.log[host.Confirmed].input[1]; host.Confirmed < 165 || jump.jump.Held {
		t.Errorf("the host has %+v, and sees the guest do %+v", host, jump)
	}
}

func TestConfirmedTicksNeverChange(t *testing.T) {
	s := with(usual, nil)
	r := newRig(t, netsim.Conditions{Lag: 80 * time.Millisecond, Loss: 0.1}, 1, s, s).start()
	host, seen, unsure := r.peers[0], map[timing.Tick]logged{}, 0
	host.game.draw = func(g *game, f *render.Frame) {
		for tick := f.Tick; tick > 0; tick-- {
			if _, old := seen[tick]; old {
				break
			} else if host.session.Confirmed(tick) {
				seen[tick] = g.log[tick]
			} else {
				unsure++
			}
		}
	}
	r.run(5*time.Second, newHands(1, 1000).play)
	for tick, was := range seen {
		if was != host.game.log[tick] {
			t.Fatalf("tick %d changed after it was confirmed", tick)
		}
	}
	if len(seen) != int(host.status().Confirmed) || unsure < 500 {
		t.Errorf("%d ticks were confirmed and %d not, with %+v", len(seen), unsure, host.status())
	}
}

func TestMistakesAreNamed(t *testing.T) {
	network := netsim.New(func() time.Duration { return 0 }, 1)
	for want, o := range map[string]rollback.Options{
		"Players is 5": {Players: 5}, "Window is 61": {Window: 61}, "Delay is -1": {Delay: -1}, "Timeout is 10ns": {Timeout: 10},
		"MinPlayers is 3": {MinPlayers: 3}, "Player is 1": {Player: 1}, "Spectators is 17": {Spectators: 17}, "Grace is 5ns": {Grace: 5},
		"Secret is short": {Secret: "swordfish"}, "cannot be Open": {NeedAll: true, Open: true},
	} {
		if err := rollback.New(nil).Host(network.Listen("host"), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", o, err)
		}
	}

	r := newRig(t, lagging, 1, usual, setup{rate: timing.Hz(30)})
	r.run(time.Second)
	if err := r.peers[1].status().Err; !errors.Is(err, rollback.ErrRefused) || !strings.Contains(err.Error(), "its step rate is 60") {
		t.Errorf("another step rate gives %v", err)
	}

	r = newRig(t, lagging, 1, usual, usual).start()
	r.peers[0].game.extra = func(*game, *engine.Tick) { r.peers[0].session.Status() }
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "differs between peers") {
			t.Errorf("a step that reads the status panics with %q", text)
		}
	}()
	r.run(time.Second)
}

func TestPeersAreLevelAfterHitStopAndSlowMotion(t *testing.T) {
	s := with(usual, func(_ *game, t *engine.Tick) {
		if t.Input.Player(2).Action("jump").Pressed() {
			t.Freeze(200 * time.Millisecond)
		}
		switch t.N {
		case 30:
			t.SetSpeed(timing.Speed{Num: 1, Den: 4})
		case 45:
			t.SetSpeed(timing.Speed{})
		}
	})
	r := newRig(t, lagging, 1, s, s).start()
	r.run(2 * time.Second)
	r.peers[1].set(platform.PadA, 1) // The host learns of the freeze only in a rollback.
	r.run(400 * time.Millisecond)
	_, apart := track(r)
	r.run(time.Second)
	// Of 3.4 s, slow motion took 0.75 s and the freeze 0.2 s.
	if tick := r.peers[0].status().Tick; *apart >= 1 || tick < 140 || tick > 148 {
		t.Errorf("at tick %d the peers are %.1f ticks apart", tick, *apart)
	}
}
