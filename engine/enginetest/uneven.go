package enginetest

import (
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
)

// ReplayUnevenly is [Replay] as a player's machine would play it. Frames run no
// step, one or several, and are drawn anywhere between two steps. So it also fails
// if a step depends on something that Update or Draw wrote, which Replay can miss.
// The frames are the same in every run.
func ReplayUnevenly(t testing.TB, recording io.Reader, c engine.Config, systems ...engine.System) uint64 {
	t.Helper()
	c.Replay, c.NoQuantize = recording, true
	c.Settings.NoVsync, c.Settings.Paused = true, false
	random := rand.New(rand.NewPCG(1, 1))
	// Half of the frames are short, as on a fast display, and a few are very long.
	cost := func(int) time.Duration {
		return time.Millisecond + time.Duration(random.ExpFloat64()*float64(12*time.Millisecond))
	}
	g := start(t, headless.Config{Window: c.Window(), Cost: cost}, c, systems)
	for g.Loop.Frame() {
		if g.Loop.Stats().Paused {
			g.Loop.Advance(1) // The viewer's pause holds no replay back.
		}
	}
	return g.endReplay()
}
