package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A courier saves, loads and starts jobs as keys are pressed, and sums up all that it sees.
type courier struct {
	seen engine.Hash
	jobs [3]engine.Job
}

func (c *courier) State(s *engine.State) { s.Keep("", c) }

func (c *courier) Step(t *engine.Tick) {
	jump := t.Input.Action("jump")
	c.seen.Bool(jump.Held)
	c.seen.Int(jump.Presses, jump.Releases, t.Rand.IntN(100))
	c.seen.Float32(t.Input.Axis("move"))
	for _, job := range c.jobs {
		c.seen.Bool(job.Done(t), job.Err(t) != nil)
	}
	if t.Input.Control(platform.KeyS).Pressed() {
		c.jobs[0] = t.Save("trip")
	}
	if t.Input.Control(platform.KeyL).Pressed() {
		c.jobs[1] = t.Load("trip", func(*engine.Tick, []string) []engine.System { return []engine.System{&courier{}} })
	}
	if t.Input.Control(platform.KeyJ).Pressed() {
		c.jobs[2] = t.Go(func(context.Context) error { return nil })
	}
}

// fidget plays some ticks with keys at random, and returns the hash after each.
func fidget(g *enginetest.Game, random *rand.Rand, ticks int) (hashes []uint64) {
	keys := []platform.Control{space, platform.KeyA, platform.PadLeftStickRight, platform.KeyS, platform.KeyL, platform.KeyJ}
	for range ticks {
		g.Tilt(keys[random.IntN(len(keys))], float32(random.IntN(2)))
		g.Run(1)
		hashes = append(hashes, g.Loop.Hash())
	}
	return hashes
}

func TestTakingControlAtAnyTickGivesARecordingThatMatches(t *testing.T) {
	const length, more = 150, 20
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 22))
		c := engine.Config{Seed: seed, Bindings: bindings, SaveFolder: t.TempDir()}
		var first bytes.Buffer
		c.Record = &first
		g := enginetest.New(t, c, &courier{})
		hashes := append([]uint64{g.Loop.Hash()}, fidget(g, random, length)...)
		g.Close()

		for at := int(seed); at <= length; at += 3 {
			var second bytes.Buffer
			c.Replay, c.Record, c.SyncTest = bytes.NewReader(first.Bytes()), &second, at%4
			g := enginetest.New(t, c, &courier{})
			for _, tick := range []int{random.IntN(length + 1), random.IntN(length + 1), at} {
				if err := g.Loop.Seek(t.Context(), replay.Position{Tick: timing.Tick(tick)}); err != nil {
					t.Fatal(err)
				}
			}
			if err := g.Loop.TakeControl(); err != nil {
				t.Fatalf("seed %d, tick %d: %v", seed, at, err)
			}
			want := append(hashes[1:at+1:at+1], fidget(g, random, more)...)
			g.Close()

			again := enginetest.New(t, engine.Config{Bindings: bindings, Replay: bytes.NewReader(second.Bytes())}, &courier{})
			for i, hash := range want {
				if again.Loop.Advance(1); again.Loop.Hash() != hash {
					t.Fatalf("seed %d, control at tick %d: tick %d differs (%v)", seed, at, i+1, again.Loop.Close())
				}
			}
			if !again.Loop.Stats().ReplayDone {
				t.Fatalf("seed %d, control at tick %d: the new recording goes on", seed, at)
			}
		}
	}
}

// recordTaps records a game for 30 ticks, with a key tapped at the tenth and Space held from then on.
func recordTaps(t *testing.T, key platform.Control, game engine.System) *bytes.Reader {
	var file bytes.Buffer
	g := enginetest.New(t, engine.Config{Bindings: bindings, Record: &file}, game)
	g.Run(9)
	g.Tap(key)
	g.Press(space)
	g.Run(21)
	g.Close()
	return bytes.NewReader(file.Bytes())
}

func TestTheViewersKeyTakesControlAndLetsGoOfWhatWasHeld(t *testing.T) {
	var seen []string
	watcher := &hooks{step: func(t *engine.Tick) {
		if jump := t.Input.Action("jump"); jump.Pressed() || jump.Released() {
			seen = append(seen, fmt.Sprint(t.N, jump.Held))
		}
	}}
	g := enginetest.New(t, engine.Config{Bindings: bindings, Replay: recordTaps(t, platform.KeyA, &hooks{})}, watcher)
	g.Run(15)
	g.Tap(platform.KeyF4)
	g.Run(30)
	g.Press(space)
	g.Run(1)
	if got, want := fmt.Sprint(seen), "[10 true 16 false 46 true]"; got != want || g.Loop.Stats().Replaying {
		t.Errorf("the steps saw %s, want %s", got, want)
	}
}

func TestASaveThatAReplayBeganFailsAndWritesNothing(t *testing.T) {
	var warnings []error
	c := engine.Config{Bindings: bindings, Replay: recordTaps(t, platform.KeyS, &courier{}), SaveFolder: t.TempDir()}
	c.Warn = func(err error) { warnings = append(warnings, err) }
	g := enginetest.New(t, c, &courier{})
	g.Run(10)
	if err := g.Loop.TakeControl(); err != nil {
		t.Fatal(err)
	}
	g.Run(5)
	g.Close()
	if _, err := os.Stat(filepath.Join(c.SaveFolder, "trip.save")); err == nil || !strings.Contains(fmt.Sprint(warnings), "asked for in a replay") {
		t.Errorf("the save's file gives %v, and the warnings are %v", err, warnings)
	}
}

func TestADeletionThatAReplayBeganLeavesThePlayersSave(t *testing.T) {
	deleter := &hooks{step: func(t *engine.Tick) {
		if t.Input.Control(platform.KeyD).Pressed() {
			t.DeleteSave("trip")
		}
	}}
	var recording bytes.Buffer
	g := enginetest.New(t, engine.Config{Record: &recording}, deleter)
	g.Tap(platform.KeyD)
	g.Run(5)
	g.Close()

	c := engine.Config{Replay: bytes.NewReader(recording.Bytes()), SaveFolder: t.TempDir(), Warn: func(error) {}}
	own := filepath.Join(c.SaveFolder, "trip.save")
	g = enginetest.New(t, c, deleter)
	g.Run(1)
	if err := errors.Join(os.WriteFile(own, []byte("the player's"), 0o600), g.Loop.TakeControl()); err != nil {
		t.Fatal(err)
	}
	g.Run(5)
	g.Close()
	if _, err := os.Stat(own); err != nil {
		t.Error(err)
	}
}

func TestControlCannotBeTakenOfAGameThatHasQuit(t *testing.T) {
	quitter := &hooks{step: func(t *engine.Tick) {
		if t.N == 20 {
			t.Quit()
		}
	}}
	g := enginetest.New(t, engine.Config{Replay: recordTaps(t, platform.KeyA, quitter)}, quitter)
	if err := errors.Join(g.Loop.Seek(t.Context(), replay.End()), g.Loop.TakeControl()); !strings.Contains(fmt.Sprint(err), "has quit, at tick 20") {
		t.Errorf("the error is %v", err)
	}
}

// A jumper adds up its height, and may ask for an action that its recording lacks.
type jumper struct {
	height, speed int
	dashes        bool
}

func (j *jumper) State(s *engine.State) { s.Keep("height", &j.height) }

func (j *jumper) Step(t *engine.Tick) {
	if t.Input.Action("jump").Held {
		j.height += j.speed
	}
	if j.dashes && t.Input.Action("dash").Pressed() {
		j.height += 1000
	}
}

func TestChangedCodePlaysToTheEndAndSaysWhereItFirstDiffered(t *testing.T) {
	var warnings []error
	var again bytes.Buffer
	c := engine.Config{Replay: recordTaps(t, platform.KeyX, &jumper{speed: 1}), NoCheck: true, Record: &again}
	c.Warn = func(err error) { warnings = append(warnings, err) }
	// The jump has moved to another key, which must not change what the player did.
	c.Bindings.Actions = map[string][]platform.Control{"jump": {platform.KeyZ}, "dash": {platform.KeyX}}
	game := &jumper{speed: 2, dashes: true}
	g := enginetest.New(t, c, game)
	g.Run(100)
	if d, ok := errors.AsType[*replay.DivergenceError](errors.Join(warnings...)); len(warnings) != 1 || !ok || d.Tick != 10 || d.System != "jumper" {
		t.Errorf("the warnings are %v", warnings)
	}
	if game.height != 1000+21*2 {
		t.Errorf("the height is %d", game.height)
	}
	enginetest.Replay(t, &again, engine.Config{}, &jumper{speed: 2, dashes: true})
}

func TestAReplayOfAGameWithNoHooksSaysThatNothingWasChecked(t *testing.T) {
	for _, c := range []struct {
		game func() engine.System
		want error
	}{
		{func() engine.System { return &hooks{} }, replay.ErrUnchecked},
		{func() engine.System { return &jumper{} }, nil},
	} {
		var warning error
		enginetest.Replay(t, recordTaps(t, platform.KeyA, c.game()), engine.Config{Warn: func(err error) { warning = err }}, c.game())
		if !errors.Is(warning, c.want) {
			t.Errorf("%T: the warning is %v, want %v", c.game(), warning, c.want)
		}
	}
}
