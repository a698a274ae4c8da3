package engine_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// goBackEverywhere records a game that takes no input, under the sync test. It then
// seeks to and fro in the replay, which checks the hashes.
func goBackEverywhere(t *testing.T, newGame func() []engine.System) {
	t.Helper()
	const ticks = 400
	var file bytes.Buffer
	live, err := engine.New(newWindow(t, headless.Config{Refresh: timing.Hz(144)}), nil, engine.Config{Record: &file, SyncTest: 6}, newGame()...)
	if err != nil {
		t.Fatal(err)
	}
	for live.Stats().Ticks < ticks && live.Frame() {
		time.Sleep(time.Second / 144) // Work keeps to the test's clock.
	}
	if err := live.Close(); err != nil {
		t.Fatal(err)
	}
	again, err := engine.New(newWindow(t, headless.Config{}), nil, engine.Config{Replay: bytes.NewReader(file.Bytes())}, newGame()...)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		_ = again.Seek(t.Context(), replay.Position{Tick: timing.Tick(random.IntN(ticks))}) // Close has the error too.
	}
	if err := again.Close(); err != nil {
		t.Fatal(err)
	}
}

// A streamer is always fetching a part of its world, and uses each one up.
type streamer struct {
	job, watch engine.Job
	sum        int
	part       map[int]int
}

func (s *streamer) State(st *engine.State) {
	st.Keep("job", &s.job)
	st.Keep("watch", &s.watch)
	st.Keep("sum", &s.sum)
}

func (s *streamer) Step(t *engine.Tick) {
	if t.N == 100 { // This work ends only when it is cancelled.
		s.watch = t.Go(func(ctx context.Context) error { <-ctx.Done(); return nil })
	}
	if s.job.Done(t) {
		s.sum, s.part = 3*s.sum+s.part[0], nil
	} else if t.N > 1 {
		return
	}
	n := 1 + t.Rand.IntN(300)
	s.job = t.Go(func(context.Context) error {
		s.part = map[int]int{}
		time.Sleep(time.Duration(n) * ms)
		s.part[0] = n
		return nil
	})
}

func TestWorkIsDoneAgainWhenTheRunGoesBackToBeforeItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		goBackEverywhere(t, func() []engine.System { return []engine.System{&streamer{}} })
	})
}

// A dungeon is replaced by a grave when its hero dies, and the grave brings it back.
type dungeon struct {
	depth, deaths, stepsInAll int
	checkpoint                *engine.Snapshot
}

func (d *dungeon) Start(*engine.Tick) error { d.deaths = 0; return nil }
func (d *dungeon) Stop() error              { return nil }

func (d *dungeon) State(s *engine.State) {
	s.Keep("depth", &d.depth)
	s.KeepThroughRestore("deaths", &d.deaths)
	s.KeepThroughRestore("stepsInAll", &d.stepsInAll)
	s.KeepThroughRestore("checkpoint", &d.checkpoint)
}

func (d *dungeon) Step(t *engine.Tick) {
	d.depth, d.stepsInAll = d.depth+1, d.stepsInAll+1
	if d.depth == 5 {
		d.checkpoint = t.Snapshot()
	}
	if d.depth == 10 {
		d.deaths++
		t.Replace(&grave{checkpoint: d.checkpoint, wait: 30 + d.deaths})
	}
}

type grave struct {
	checkpoint *engine.Snapshot
	wait       int
}

func (g *grave) State(s *engine.State) { s.Keep("", g) }

func (g *grave) Step(t *engine.Tick) {
	if g.wait--; g.wait == 0 {
		t.Restore(g.checkpoint)
	}
}

func TestWhatOutlastsARestoreOutlastsItsSystemsStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var games []*dungeon
		goBackEverywhere(t, func() []engine.System {
			games = append(games, &dungeon{})
			return []engine.System{games[len(games)-1]}
		})
		if d := games[0]; d.deaths != 10 {
			t.Errorf("in %d steps the hero died %d times", d.stepsInAll, d.deaths)
		}
	})
}
