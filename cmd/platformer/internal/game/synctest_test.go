package game

import (
	"fmt"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

// A saboteur plants one fault in the game, once it is told to.
type saboteur struct {
	game  *Game
	fault string
	gusts int
}

func (s *saboteur) State(*engine.State) {}

func (s *saboteur) Step(*engine.Tick) {
	switch s.fault {
	case "state left out":
		s.gusts++
		s.game.level.player.vel[0] += float32(s.gusts)
	case "map order":
		for wind := range map[float32]bool{1: true, 2: true, 3: true, 4: true} {
			s.game.level.player.vel[0] = wind
		}
	}
}

func (s *saboteur) Draw(*render.Frame) {
	if s.fault == "a write in Draw" {
		s.game.level.player.stride++
	}
}

func TestTheSyncTestNamesAPlantedFault(t *testing.T) {
	for fault, wants := range map[string][]string{
		"state left out":  {`system "player"`, "field vel[0]", "saboteur.gusts"},
		"map order":       {`system "player"`, "field vel[0]", "the order of a map"},
		"a write in Draw": {`system "player"`, "field stride", "Update or Draw has changed"},
	} {
		s, c := &saboteur{game: &Game{}}, Config()
		c.SyncTest, c.Global = 8, append(c.Global, s)
		b := botFor(noCleanup{t}, c, s.game)
		b.tap(c.Bindings.Actions["choose"][0])
		b.wait(30)
		s.fault = fault
		for n := 0; n < 60 && b.Loop.Advance(1); n++ {
			continue
		}
		err := b.Loop.Close()
		for _, want := range wants {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s gives %v, want an error with %q", fault, err, want)
			}
		}
	}
}
