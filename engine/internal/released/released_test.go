package released_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

var record = flag.Bool("record", false, "make the recordings that are missing; use it only in a checkout of the release")

func TestReleasedRecordingsMatch(t *testing.T) {
	for name, systems := range games {
		t.Run(name, func(t *testing.T) {
			path := "testdata/" + name + ".replay"
			if _, err := os.Stat(path); *record && err != nil {
				play(t, name, path)
			}
			file, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			info, err := replay.Inspect(bytes.NewReader(file))
			if err != nil || !info.Complete || info.Ticks < 500 {
				t.Fatalf("the recording is %+v, %v", info, err)
			}
			// The second round plays a recording that was made of the first.
			for round := range 2 {
				var again bytes.Buffer
				c := config(name)
				c.Record = &again
				if hash := enginetest.Replay(t, bytes.NewReader(file), c, systems()...); hash != info.Hash {
					t.Fatalf("round %d ends on %016x, and the recording on %016x", round, hash, info.Hash)
				}
				file = again.Bytes()
			}
		})
	}
}

// play records a game while keys go down, repeat and come up at random.
func play(t *testing.T, name, path string) {
	window, err := headless.New(headless.Config{Refresh: timing.Hz(144)})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	c := config(name)
	c.Record = &file
	loop, err := engine.New(window, nil, c, games[name]()...)
	if err != nil {
		t.Fatal(err)
	}
	keys := []platform.Control{platform.KeySpace, platform.KeyEscape, platform.KeyEnter, platform.KeyEnter, platform.KeyA, platform.KeyD, platform.KeyBackspace}
	for random := rand.New(rand.NewPCG(1, 2)); loop.Stats().Ticks < 900 && loop.Frame(); {
		key := keys[random.IntN(len(keys))]
		switch random.IntN(8) {
		case 0, 1:
			window.Send(platform.Event{Kind: platform.EventControl, Control: key, Value: float32(random.IntN(2))})
		case 2, 3, 4:
			window.Send(platform.Event{Kind: platform.EventRepeat, Control: key})
		}
	}
	if err := loop.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}
