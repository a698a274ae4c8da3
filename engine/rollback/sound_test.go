package rollback_test

import (
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/rollback/netsim"
)

// silence is a source of a tenth of a second.
type silence struct{ done int }

func (s *silence) Stream(samples [][2]float64) (n int, ok bool) {
	n = min(len(samples), 4800-s.done)
	clear(samples[:n])
	s.done += n
	return n, n > 0
}

func (*silence) Err() error { return nil }

func TestEachSoundIsPlayedOnce(t *testing.T) {
	sounds := map[string]*audio.Sound{}
	for _, name := range []string{"beat", "jump"} {
		sound, err := audio.LoadSource(name, 48000, &silence{})
		if err != nil {
			t.Fatal(err)
		}
		sounds[name] = sound
	}
	guest := with(usual, func(g *game, t *engine.Tick) {
		if t.N%10 == 0 {
			sounds["beat"].Play(t)
		}
		if t.Input.Player(2).Action("jump").Pressed() { // which the host never predicts
			sounds["jump"].Play(t)
		}
		quitAt(305)(g, t)
	})
	host, plays := guest, map[string]int{}
	host.global = []engine.System{&audio.Mixer{OnPlay: func(name string) { plays[name]++ }}}
	r := newRig(t, netsim.Conditions{Lag: 80 * time.Millisecond, Loss: 0.1}, 1, host, guest).start()
	repeated := 0
	r.run(time.Minute, newHands(1, 280).play, func(*peer) { repeated += r.peers[0].status().Rollback })
	jumps := 0
	for _, tick := range r.peers[0].game.log {
		jumps += min(tick.input[1].jump.Presses, 1)
	}
	if plays["beat"] != 30 || plays["jump"] != jumps || jumps < 10 || repeated < 300 {
		t.Errorf("30 beats and %d jumps, with %d steps repeated, played %v", jumps, repeated, plays)
	}
}
