package game

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

func TestTheWholeLevelPassesTheSyncTest(t *testing.T) {
	if testing.Short() {
		t.Skip("make long runs this")
	}
	c := Config()
	c.SyncTest = 8
	b := playing(t, c)
	b.playUntil(t, func() bool { return b.pos()[0] > 40*tileSize })
	b.runTo(47) // into the water
	b.tap(platform.KeyEscape, platform.KeyEscape)
	b.playUntil(t, b.won)
	b.tap(platform.KeyDown, platform.KeyEnter)
	b.wait(2)
	if b.tap(platform.KeyEnter); b.showing("hud") {
		t.Fatal("the title was passed over")
	}
	if b.wait(10); b.game.level.falls != 1 || !b.showing("hud") {
		t.Error("CONTINUE did not load the last lantern")
	}
}

func TestContinueGoesOnFromTheLastLantern(t *testing.T) {
	c := Config()
	c.SaveFolder = t.TempDir()
	first := playing(t, c)
	start := first.game.level.items.checkpoint
	first.playUntil(t, func() bool { return first.pos()[0] > 35*tileSize })
	for first.game.level.items.checkpoint == start {
		first.tick(1)
	}
	// Both runs go on with the same input, which for the second includes the step that loads.
	goOn := func(b *bot) uint64 {
		for range 90 {
			b.tick(1)
		}
		return b.Loop.Hash()
	}
	want := goOn(first)
	first.Close()

	c.Seed++
	second := newBot(t, c)
	second.wait(1)
	second.tap(platform.KeyEnter)
	if got := goOn(second); got != want || second.game.level.items.collected == 0 {
		t.Errorf("the continued game has the hash %x, and the unbroken one %x", got, want)
	}
	second.playUntil(t, second.won)
}

func TestADamagedSaveIsNotOffered(t *testing.T) {
	c := Config()
	c.SaveFolder = t.TempDir()
	if err := os.WriteFile(filepath.Join(c.SaveFolder, saveName+".save"), []byte("junk"), 0o666); err != nil {
		t.Fatal(err)
	}
	b := newBot(t, c)
	b.wait(1)
	if b.tap(platform.KeyEnter); !b.showing("hud") {
		t.Error("the first option is not PLAY")
	}
}

// The recording is from before the game had State hooks, saves or sound.
func TestARecordingOfVersion1StillMatches(t *testing.T) {
	if fuses() {
		t.Skip("the recording is from a build that does not fuse multiplications with additions")
	}
	file, err := os.ReadFile("testdata/version1.replay")
	if err != nil {
		t.Fatal(err)
	}
	if hash := enginetest.Replay(t, bytes.NewReader(file), Config(), &Game{}); hash != 0x8195e2644a661ce7 {
		t.Errorf("the final hash is %#x", hash)
	}
}

// BenchmarkJumpInAnHour jumps about at random in an hour of play, after a first
// pass through it. It reports the slowest jump, and the most memory that the process
// had from the system after any jump, the recording's included.
func BenchmarkJumpInAnHour(b *testing.B) {
	const hour = 60 * 60 * 60
	recording, _ := record(noCleanup{b}, hour)
	debug.FreeOSMemory()
	var mostMemory uint64
	c := Config()
	c.Replay = bytes.NewReader(recording)
	loop := enginetest.New(b, c, &Game{}).Loop
	jump := func(to timing.Tick) time.Duration {
		began := time.Now()
		if err := loop.Seek(b.Context(), replay.Position{Tick: to}); err != nil {
			b.Fatal(err)
		}
		took := time.Since(began)
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		mostMemory = max(mostMemory, memory.Sys-memory.HeapReleased)
		return took
	}
	var firstPass time.Duration
	for to := timing.Tick(999); to < hour; to += 1000 {
		firstPass += jump(to)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var slowest time.Duration
	for b.Loop() {
		slowest = max(slowest, jump(timing.Tick(random.IntN(hour))))
	}
	b.ReportMetric(firstPass.Seconds(), "s/first-pass")
	b.ReportMetric(slowest.Seconds()*1e3, "ms/slowest")
	b.ReportMetric(float64(mostMemory)/1e6, "MB/process")
}

// noCleanup lets go of a game that has been closed, so that its memory is not counted.
type noCleanup struct{ testing.TB }

func (noCleanup) Cleanup(func()) {}

// Saves and a load are all in the recording, and each jump checks the
// hashes on its way.
func TestAReplayCanBeSoughtAnywhere(t *testing.T) {
	var file bytes.Buffer
	c := Config()
	c.Record = &file
	b := newBot(t, c)
	playEverything(t, b, 4000)
	c = Config()
	c.Replay = bytes.NewReader(file.Bytes())
	g := enginetest.New(t, c, &Game{})
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		// The first jumps reach only part of the way, so later ones pass new ground.
		to := timing.Tick(random.IntN(min(2000+40*i, 4000)))
		if err := g.Loop.Seek(t.Context(), replay.Position{Tick: to}); err != nil {
			t.Fatal(err)
		}
	}
}
