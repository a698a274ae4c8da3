package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A listener sums up all the input that its steps see.
type listener struct{ seen engine.Hash }

func (l *listener) State(s *engine.State) { s.Keep("seen", &l.seen) }

func (l *listener) Step(t *engine.Tick) {
	jump := t.Input.Action("jump")
	l.seen.Bool(jump.Held, t.Input.Connected(3))
	l.seen.Int(jump.Presses, jump.Releases, len(t.Messages))
	l.seen.Float32(t.Input.Axis("move"))
	l.seen.Vec2(t.Size, t.Input.Cursor())
}

// recordColony returns a recording with random input, and the hash after each tick.
func recordColony(t testing.TB, seed uint64, ticks int) (file []byte, hashes []uint64) {
	var buffer bytes.Buffer
	loop, window := newColonyLoop(t, engine.Config{Seed: seed, Record: &buffer})
	hashes = append(hashes, loop.Hash())
	for random := rand.New(rand.NewPCG(seed, 4)); len(hashes) <= ticks; hashes = append(hashes, loop.Hash()) {
		if random.IntN(30) == 0 {
			keys := []platform.Control{space, platform.KeyA, platform.KeyD, platform.PadLeftStickRight}
			window.Send(tilt(keys[random.IntN(len(keys))], float32(random.IntN(2))))
		}
		loop.Advance(1)
	}
	if err := loop.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes(), hashes
}

func newColonyLoop(t testing.TB, c engine.Config, extra ...engine.System) (*engine.Loop, *headless.Window) {
	t.Helper()
	window := newWindow(t, headless.Config{})
	c.Bindings, c.Global, c.Warn = bindings, append(extra, &listener{}), func(error) {}
	loop, err := engine.New(window, nil, c, &colony{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = loop.Close() })
	return loop, window
}

func TestSeekingAnywhereInAnyOrderGivesThatTicksState(t *testing.T) {
	const length = 3000
	seeds := uint64(4) // Each is also the depth of a sync test, which makes the later ones slow.
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		file, hashes := recordColony(t, seed, length)
		// The recording need not be at the start of its file.
		reader := bytes.NewReader(append([]byte("prefix"), file...))
		if _, err := reader.Seek(6, io.SeekStart); err != nil {
			t.Fatal(err)
		}
		loop, _ := newColonyLoop(t, engine.Config{Replay: reader, SyncTest: int(seed)})
		random := rand.New(rand.NewPCG(seed, 5))
		for i := range 40 {
			to := timing.Tick(random.IntN(length-5) * min(i%10, 1))
			err := loop.Seek(t.Context(), replay.Position{Tick: to})
			if at := loop.Stats().Ticks; err != nil || at != to || loop.Hash() != hashes[to] {
				t.Fatalf("seed %d: seeking tick %d reached %d, with the error %v, or another hash", seed, to, at, err)
			}
			loop.Advance(random.IntN(5))
		}
		if err := loop.Run(t.Context()); err != nil || !loop.Stats().ReplayDone || loop.Hash() != hashes[length] {
			t.Errorf("seed %d: the replay ends with %v, or does not match", seed, err)
		}
	}
}

func TestASeekChecksHashesOnTheWay(t *testing.T) {
	file, _ := recordColony(t, 1, 600)
	loop, _ := newColonyLoop(t, engine.Config{Replay: bytes.NewReader(file)}, &hooks{step: func(t *engine.Tick) {
		if t.N == 200 {
			t.Add(&runner{})
		}
	}})
	err := loop.Seek(t.Context(), replay.Position{Time: 5 * time.Second})
	if d, ok := errors.AsType[*replay.DivergenceError](err); !ok || d.Tick != 200 {
		t.Errorf("the error is %v", err)
	}
}

func TestASeekThatCannotBeMadeSaysWhy(t *testing.T) {
	file, _ := recordColony(t, 1, 300)
	for want, c := range map[string]struct {
		config engine.Config
		extra  []engine.System
		to     timing.Tick
		goesOn bool
	}{
		"only a replay":                      {goesOn: true},
		"can be read only once":              {engine.Config{Replay: bytes.NewBuffer(file)}, nil, 10, true},
		`"hookless" steps, and has no State`: {engine.Config{Replay: bytes.NewReader(file)}, []engine.System{&hookless{}}, 10, true},
		"ends at tick 300, after 5s":         {engine.Config{Replay: bytes.NewReader(file)}, nil, 301, false},
	} {
		loop, _ := newColonyLoop(t, c.config, c.extra...)
		loop.Advance(100)
		err := loop.Seek(t.Context(), replay.Position{Tick: c.to})
		if goesOn := loop.Advance(1); !strings.Contains(fmt.Sprint(err), want) || goesOn != c.goesOn {
			t.Errorf("the error is %v, want one with %q, and the run goes on: %v", err, want, goesOn)
		}
	}

	loop, _ := newColonyLoop(t, engine.Config{Replay: bytes.NewReader(file)})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := loop.Seek(cancelled, replay.Position{Tick: 200}); err != nil || loop.Stats().Ticks != 0 {
		t.Errorf("a cancelled seek gave %v, and reached tick %d", err, loop.Stats().Ticks)
	}
}

func TestTheViewersKeysStepAndJumpBothWays(t *testing.T) {
	file, hashes := recordColony(t, 2, 2000)
	loop, window := newColonyLoop(t, engine.Config{Replay: bytes.NewReader(file)})
	loop.Advance(101)
	for _, c := range []struct {
		key  platform.Control
		want timing.Tick
	}{
		{platform.KeyF5, 100}, {platform.KeyF5, 99}, {platform.KeyF10, 699}, {platform.KeyF7, 700}, {platform.KeyF9, 100},
		{platform.KeyF9, 0}, {platform.KeyF5, 0}, {platform.KeyF10, 600}, {platform.KeyF10, 1200}, {platform.KeyF10, 1800},
		{platform.KeyF10, 1999}, {platform.KeyF5, 1998},
	} {
		window.Send(down(c.key), up(c.key))
		for range 3 {
			loop.Frame()
		}
		if at := loop.Stats().Ticks; at != c.want || loop.Hash() != hashes[at] {
			t.Fatalf("%v reached tick %d, want %d, or another hash", c.key, at, c.want)
		}
	}
	window.Send(down(platform.KeyF6))
	if err := loop.Run(t.Context()); err != nil || !loop.Stats().ReplayDone {
		t.Errorf("the replay ends with %v, or does not match", err)
	}
}

// The fixture was made by recordColony(t, 1, 1000). It must play in every release.
func TestVersion2StillPlays(t *testing.T) {
	file, err := os.ReadFile("testdata/version2.replay")
	if err != nil {
		t.Fatal(err)
	}
	loop, _ := newColonyLoop(t, engine.Config{Replay: bytes.NewReader(file)})
	if err := loop.Run(t.Context()); err != nil || !loop.Stats().ReplayDone || loop.Stats().Ticks != 1000 {
		t.Errorf("the replay ends at tick %d with %v", loop.Stats().Ticks, err)
	}
}
