package rollback_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/timing"
)

// A stored recording is a guest's: a title, a match of three players that the guest
// leaves, and the title again. In the one of version 3, the guest comes late, sees
// another die, and is itself dropped and comes back.
var storedMatches = map[string][]timing.Tick{ // with ticks to seek to
	"match.replay": {1450, 700, 5, 1300, 90, 1430},
	"late3.replay": {500, 100, 5, 400, 250, 480},
}

func storedMatch(t *testing.T, name string, syncTest int) (*peer, *enginetest.Game) {
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	p, c := &peer{setup: setup{extra: openCovers}}, config()
	c.Replay, c.SyncTest, c.Global = bytes.NewReader(file), syncTest, []engine.System{p.newSession()}
	return p, enginetest.New(t, c, &p.title)
}

func TestAStoredMatchReplaysAlone(t *testing.T) {
	for name := range storedMatches {
		p, g := storedMatch(t, name, 1)
		g.RunUntil(10_000, g.Ended)
		if !g.Loop.Stats().ReplayDone || p.game.players != 3 || min(p.game.presses[0], p.game.presses[1], p.game.presses[2]) < 10 {
			t.Errorf("%s ends with %+v", name, p.game)
		}
	}
}

func TestAReplayCanSeekInAndOutOfAMatch(t *testing.T) {
	for name, ticks := range storedMatches {
		_, g := storedMatch(t, name, 0)
		for _, tick := range ticks {
			if err := g.Loop.Seek(t.Context(), replay.Position{Tick: tick}); err != nil {
				t.Fatal(name, err)
			}
			g.Run(10)
		}
		if g.RunUntil(10_000, g.Ended); !g.Loop.Stats().ReplayDone {
			t.Errorf("%s did not reach its end", name)
		}
	}
}
