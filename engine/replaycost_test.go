package engine_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing/testdata/allocs"
)

// A walker is hashed from its state, and allocates nothing itself.
type walker struct {
	x     float32
	jumps int
}

func (w *walker) State(s *engine.State) { s.Keep("walker", w) }

func (w *walker) Step(t *engine.Tick) {
	w.x += t.Input.Axis("move")
	w.jumps += t.Input.Action("jump").Presses
}

// A replay that can seek also takes keyframes, which need memory.
func TestAnHoursReplayAllocatesNothing(t *testing.T) {
	const halfHour = 30 * 60 * 60
	var file bytes.Buffer
	game := enginetest.New(t, engine.Config{Bindings: bindings, Record: &file}, &walker{})
	for range 2*halfHour/40 + 1 {
		game.Window.Send(down(platform.KeyD), down(platform.KeySpace), up(platform.KeySpace))
		game.Loop.Advance(20)
		game.Window.Send(up(platform.KeyD))
		game.Loop.Advance(20)
	}
	if err := game.Loop.Close(); err != nil {
		t.Fatal(err)
	}

	replayed := &walker{}
	loop := enginetest.New(t, engine.Config{Replay: struct{ io.Reader }{&file}}, replayed).Loop
	count := allocs.Count(func() {
		for range halfHour / 1000 {
			loop.Advance(1000)
		}
	})
	if count != 0 || replayed.jumps != 2*halfHour/40 {
		t.Errorf("the second half hour allocates %d times, and the hour has %d jumps", count, replayed.jumps)
	}
}
