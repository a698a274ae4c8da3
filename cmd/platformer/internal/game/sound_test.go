package game

import (
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/platform"
)

func TestWhatHappensIsHeardOnce(t *testing.T) {
	heard, c := map[string]int{}, Config()
	c.Global = []engine.System{&audio.Mixer{OnPlay: func(name string) { heard[name]++ }}}
	b := playing(t, c)
	b.playUntil(t, b.won)
	b.tap(platform.KeyDown)
	for name, want := range map[string]int{"music": 1, "choose": 1, "move": 1, "ember": b.game.level.items.collected, "beacon": 1, "fall": 0} {
		if heard[name] != want {
			t.Errorf("%s was heard %d times, not %d", name, heard[name], want)
		}
	}
	if min(heard["jump"], heard["land"], heard["bounce"], heard["lantern"]) == 0 {
		t.Errorf("some sounds were never heard: %v", heard)
	}
}
