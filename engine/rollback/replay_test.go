package rollback_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/timing"
)

// testdata/match.replay is a guest's recording: a title, a match of three players
// that the guest leaves, and the title again.
func storedMatch(t *testing.T, syncTest int) (*peer, *enginetest.Game) {
	file, err := os.ReadFile("testdata/match.replay")
	if err != nil {
		t.Fatal(err)
	}
	p, c := &peer{setup: setup{extra: openCovers}}, config()
	c.Replay, c.SyncTest, c.Global = bytes.NewReader(file), syncTest, []engine.System{rollback.New(p.scene)}
	return p, enginetest.New(t, c, &p.title)
}

func TestAStoredMatchReplaysAlone(t *testing.T) {
	p, g := storedMatch(t, 1)
	g.RunUntil(10_000, g.Ended)
	if !g.Loop.Stats().ReplayDone || p.game.players != 3 || min(p.game.presses[0], p.game.presses[1], p.game.presses[2]) < 10 {
		t.Errorf("the replay ends with %+v", p.game)
	}
}

func TestAReplayCanSeekInAndOutOfAMatch(t *testing.T) {
	_, g := storedMatch(t, 0)
	for _, tick := range []timing.Tick{1450, 700, 5, 1300, 90, 1430} {
		if err := g.Loop.Seek(t.Context(), replay.Position{Tick: tick}); err != nil {
			t.Fatal(err)
		}
		g.Run(10)
	}
	if g.RunUntil(10_000, g.Ended); !g.Loop.Stats().ReplayDone {
		t.Error("the replay did not reach its end")
	}
}
