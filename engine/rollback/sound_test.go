package rollback_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gopxl/beep/v2/generators"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
)

func TestEachPeerHearsEachSoundOnce(t *testing.T) {
	var sounds [3]*audio.Sound // a metronome's, and each player's
	for i := range sounds {
		var err error
		if sounds[i], err = audio.LoadSource(fmt.Sprint(i), 48000, generators.Silence(100)); err != nil {
			t.Fatal(err)
		}
	}
	// The voices go into the state, so peers that named them differently would desync.
	play := func(g *game, t *engine.Tick) {
		if g.ticks%10 == 0 {
			g.sum += uint64(sounds[0].Play(t))
		}
		for player := 1; player <= 2; player++ {
			if t.Input.Player(player).Action("jump").Pressed() {
				g.sum += uint64(sounds[player].Play(t))
			}
		}
	}
	heard := [2]map[string]int{{}, {}}
	listener := func(i int) setup {
		return setup{extra: play, global: []engine.System{&audio.Mixer{OnPlay: func(name string) { heard[i][name]++ }}}}
	}
	r := newRig(t, netsim.Conditions{Lag: 80 * time.Millisecond, Loss: 0.1}, 1, listener(0), listener(1)).start()
	for i := range 20 {
		r.peers[i%2].set(platform.PadA, float32(1-i/2%2))
		r.run(150 * time.Millisecond)
	}
	r.run(time.Second)
	for i, p := range r.peers {
		if got := heard[i]; p.ended || p.status().Err != nil || got["0"] != int(p.game.ticks/10) || got["1"] != 5 || got["2"] != 5 {
			t.Errorf("in %d ticks, peer %d heard %v: %+v", p.game.ticks, i, got, p.status())
		}
	}
}

// A band plays a loop from its Start.
type band struct{ music *audio.Sound }

func (b *band) Start(t *engine.Tick) error {
	b.music.Play(t, audio.Loop())
	return nil
}

func TestALatecomerHearsTheMusicButNotWhatItCatchesUpOn(t *testing.T) {
	sounds := map[string]*audio.Sound{}
	for _, name := range []string{"music", "tick"} {
		var err error
		if sounds[name], err = audio.LoadSource(name, 48000, generators.Silence(100)); err != nil {
			t.Fatal(err)
		}
	}
	s, heard := welcoming, map[string]int{}
	s.extra = func(_ *game, t *engine.Tick) { sounds["tick"].Play(t) }
	s.more = func() []engine.System { return []engine.System{&band{sounds["music"]}} }
	r := newRig(t, netsim.Conditions{Lag: 200 * time.Millisecond}, 1, s, s).start()
	r.run(time.Second)
	s.global = []engine.System{&audio.Mixer{OnPlay: func(name string) { heard[name]++ }}}
	late := r.watch(r.add(s))
	r.until(func() bool { return late.game != nil })
	first, took := late.status().Tick, r.until(late.live)
	r.run(time.Second)
	ran, realTime := int(late.status().Tick-first), int((took+time.Second).Seconds()*60)
	if heard["music"] == 0 || heard["tick"] < 55 || heard["tick"] > realTime+3 || ran < realTime+10 {
		t.Errorf("in the time of %d ticks the latecomer ran %d, and heard %v", realTime, ran, heard)
	}
}
