package released_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/internal/score"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// secondGames are the first scenes of the games whose recordings are of version 2.
var secondGames = map[string]func() engine.System{
	"rewinds": func() engine.System { return &rewinder{} },
	"loads":   func() engine.System { return &quest{} },
	"jobs":    func() engine.System { return &digger{} },
	"match":   func() engine.System { return &digger{} },
}

// Each recording has a text file beside it, in which the release wrote down what it
// made of the recording: every tick's whole hash, and every sample of its sound.
func TestReleasedRecordingsGiveTheSameHashesAndSound(t *testing.T) {
	for name := range secondGames {
		t.Run(name, func(t *testing.T) {
			file := fixture(t, name+"2.replay", func() []byte { return recordSecond(t, name) })
			got := "plain\n" + digest(t, name, file, 0) + "after seeking on and back\n" + digest(t, name, file, 0, 500, 130) +
				"under the sync test\n" + digest(t, name, file, 6)
			want := string(fixture(t, name+"2.txt", func() []byte { return []byte(got) }))
			if got != want {
				t.Errorf("got\n%s\nand the release gave\n%s", got, want)
			}
		})
	}
}

func TestAReleasedSaveGivesTheSameGame(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "quest.save"), fixture(t, "quest.save", nil), 0o666); err != nil {
		t.Fatal(err)
	}
	c := config("loads")
	c.SaveFolder = folder
	g := enginetest.New(t, c, &quest{})
	g.Tap(platform.KeyEnter)
	g.Run(50)
	got := fmt.Sprintf("%016x\n", g.Loop.Hash())
	if want := string(fixture(t, "quest.txt", func() []byte { return []byte(got) })); got != want {
		t.Errorf("48 ticks after the load, the hash is %s, and the release's was %s", got, want)
	}
}

// fixture reads a file of testdata. With -record, one that is missing is made first.
func fixture(t *testing.T, name string, build func() []byte) []byte {
	t.Helper()
	path := filepath.Join("testdata", name)
	if _, err := os.Stat(path); *record && err != nil {
		if err := os.WriteFile(path, build(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// digest replays a recording, after some seeks, and gives a line for every 100 ticks.
func digest(t *testing.T, name string, file []byte, syncTest int, seeks ...timing.Tick) string {
	var capture score.Capture
	c := config(name)
	c.Replay, c.SyncTest, c.Global = bytes.NewReader(file), syncTest, []engine.System{&capture, newBouts()}
	g := enginetest.New(t, c, secondGames[name]())
	for _, tick := range seeks {
		if err := g.Loop.Seek(t.Context(), replay.Position{Tick: tick}); err != nil {
			t.Fatal(err)
		}
	}
	g.Run(1)
	capture.Begin()

	var lines strings.Builder
	var hashes, sound []byte
	var peak float32
	samples := make([][2]float32, score.Rate/60)
	for running := true; running; {
		running = g.Loop.Advance(1)
		hashes = binary.LittleEndian.AppendUint64(hashes, g.Loop.Hash())
		capture.Read(samples)
		for _, sample := range samples {
			for _, level := range sample {
				sound, peak = binary.LittleEndian.AppendUint16(sound, uint16(int16(math.Round(float64(level)*8192)))), max(peak, level)
			}
		}
		if tick := g.Loop.Stats().Ticks; tick%100 == 0 || !running {
			fmt.Fprintf(&lines, "to tick %d: hashes %.8x, sound %.8x, peak %.3f\n", tick, sha256.Sum256(hashes), sha256.Sum256(sound), peak)
			hashes, sound, peak = nil, nil, 0
		}
	}
	if !g.Loop.Stats().ReplayDone {
		t.Errorf("the replay did not reach its end: %v", g.Loop.Close())
	}
	return lines.String()
}

// recordSecond records a game with keys at random. The match has a guest, over a bad link.
func recordSecond(t *testing.T, name string) []byte {
	var now time.Duration
	var file bytes.Buffer
	c, session := config(name), newBouts()
	c.Record, c.SaveFolder, c.Global = &file, "testdata", []engine.System{session}
	players := []*enginetest.Game{enginetest.New(t, c, secondGames[name]())}
	if name == "match" {
		network, guest := netsim.New(func() time.Duration { return now }, 1), newBouts()
		network.Conditions = netsim.Conditions{Lag: 60 * time.Millisecond, Loss: 0.05}
		c.Record, c.Global = nil, []engine.System{guest}
		players = append(players, enginetest.New(t, c, secondGames[name]()))
		host, options := network.Listen("host"), rollback.Options{Delay: 1, Window: 8}
		if session.Host(host, options) != nil || guest.Join(network.Listen("guest"), host.LocalAddr(), options) != nil {
			t.Fatal("cannot connect")
		}
	}
	keys := []platform.Control{platform.KeySpace, platform.KeySpace, platform.KeyEscape, platform.KeyEnter, platform.KeyA, platform.KeyD}
	for random := rand.New(rand.NewPCG(3, 4)); now < 14*time.Second; now += time.Second / 60 {
		for _, g := range players {
			if random.IntN(3) == 0 {
				g.Tilt(keys[random.IntN(len(keys))], float32(random.IntN(2)))
			}
			g.Run(1)
		}
	}
	players[0].Close()
	return file.Bytes()
}
