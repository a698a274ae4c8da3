package game

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing/testdata/allocs"
)

func TestKeyboardPlaysToTheEnd(t *testing.T) {
	b := playing(t, Config())
	b.playUntil(t, b.won)
	if l := b.game.level; l.falls != 0 || l.items.collected < l.items.embers/2 {
		t.Errorf("won with %d falls and %s embers, want none and at least half", l.falls, l.appendScore(nil))
	}
	b.tap(platform.KeyEnter)
	if l := b.game.level; b.won() || l.won || l.items.collected != 0 || !b.showing("hud") {
		t.Error("PLAY AGAIN did not start a fresh level")
	}
}

func TestGamepadPlaysToTheEnd(t *testing.T) {
	b := newBot(t, Config())
	b.takeGamepad(1)
	b.tap(platform.PadStart)
	b.playUntil(t, b.won)
	b.tap(platform.PadDown, platform.PadA)
	if !b.showing("title") || b.showing("hud") {
		t.Error("TITLE did not replace the level with the title")
	}
	if b.tap(platform.PadUp, platform.PadA); !b.Ended() {
		t.Error("QUIT did not end the run")
	}
}

func TestPauseFreezesTheLevel(t *testing.T) {
	b := playing(t, Config())
	b.Press(b.jump)
	b.wait(5)
	b.tap(platform.KeyEscape)
	l := b.game.level
	pos, lift, seconds := b.pos(), l.lifts.all[0].pos.Get(), l.seconds
	for range 100 {
		b.tick(1)
	}
	if !b.showing("pause") || b.pos() != pos || l.lifts.all[0].pos.Get() != lift {
		t.Fatal("the level moved while it was paused")
	}
	b.tap(platform.KeyEscape)
	b.wait(1)
	if b.showing("pause") || b.pos()[1] >= pos[1] {
		t.Error("the jump did not go on after the pause")
	}
	if played := l.seconds - seconds; played <= 0 || played > 0.02 {
		t.Errorf("the clock gained %v s, want one step", played)
	}
	b.tap(platform.KeyEscape, platform.KeyDown, platform.KeyEnter)
	if b.game.level == l || b.showing("pause") || !b.showing("hud") {
		t.Error("RESTART did not start a fresh level")
	}
}

// watcher notes what the last frame would show in the middle of its step.
type watcher struct {
	game           *Game
	player, camera mgl32.Vec2
}

func (w *watcher) Draw(f *render.Frame) {
	halfway := render.Frame{Moment: render.Moment{Tick: f.Tick, Alpha: 0.5}}
	w.player, w.camera = w.game.level.player.pos.At(&halfway), w.game.level.camera.center.At(&halfway)
}

func TestRespawnTeleportsToTheLastLantern(t *testing.T) {
	for hazard, run := range map[string]struct{ lantern, into float32 }{"water": {37.5, 47}, "thorns": {84.5, 87.5}} {
		t.Run(hazard, func(t *testing.T) {
			c, w := Config(), &watcher{game: &Game{}}
			c.Global = []engine.System{w}
			b := botFor(t, c, w.game)
			b.tap(platform.KeyEnter)
			l, lantern := b.game.level, run.lantern*tileSize
			b.playUntil(t, func() bool { return b.pos()[0] > lantern-2*tileSize })
			b.runTo(run.lantern)
			if hazard == "water" {
				b.await(51, 11) // the lift is far away
			}
			b.runTo(run.into)
			if !l.player.gone || l.falls != 1 {
				t.Fatalf("the player is unharmed at %v", b.pos())
			}
			b.Release(b.left, b.right)
			b.RunUntil(60, func() bool { return !l.player.gone })
			if w.player[0] != lantern || w.camera != l.camera.goal() {
				t.Errorf("drawn at %v, seen from %v; want x = %v, from %v", w.player, w.camera, lantern, l.camera.goal())
			}
		})
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	b := newBot(t, Config())
	check := func(scene string, play func()) {
		t.Helper()
		if n := allocs.Count(play); n != 0 {
			t.Errorf("the %s allocated %v times", scene, n)
		}
	}
	check("title", func() { b.wait(60) })
	b.tap(platform.KeyEnter)
	b.playUntil(t, func() bool { return b.pos()[0] > 35*tileSize })
	check("level", func() {
		b.leap(38, 36)
		b.runTo(42.5) // into the water, or on to the lift
		b.wait(120)
	})
	b.tap(platform.KeyEscape)
	check("pause", func() { b.wait(60) })
}

// record returns a recording of varied play with a gamepad, and its final hash.
func record(t testing.TB, ticks int) (recording []byte, hash uint64) {
	var file bytes.Buffer
	c := Config()
	c.Record, c.Seed = &file, 7
	b := newBot(t, c)
	b.limit = ticks
	b.takeGamepad(3)
	b.tap(platform.PadA)
	wins, falls := b.fool()
	if ran := b.Loop.Stats().Ticks; int(ran) != ticks || wins < ticks/10_000 || falls == 0 {
		t.Fatalf("%d ticks, %d wins and %d falls are too dull a game", ran, wins, falls)
	}
	t.Logf("recorded %d ticks, with %d wins and %d falls", ticks, wins, falls)
	hash = b.Loop.Hash()
	b.Close()
	return file.Bytes(), hash
}

func TestRecordingReplays(t *testing.T) {
	recording, want := record(t, 10_000)
	if got := enginetest.Replay(t, bytes.NewReader(recording), Config(), &Game{}); got != want {
		t.Errorf("the replay ends in hash %x, want %x", got, want)
	}
}

// BenchmarkReplayHour replays an hour of play, loading included, and checks the
// hashes of every tick.
func BenchmarkReplayHour(b *testing.B) {
	recording, want := record(b, 60*60*60)
	for b.Loop() {
		// As -headless does, it draws only now and then.
		config := Config()
		config.Replay = bytes.NewReader(recording)
		loop := enginetest.New(b, config, &Game{}).Loop
		for loop.Advance(1024) {
			continue
		}
		if got := loop.Hash(); got != want || !loop.Stats().ReplayDone {
			b.Fatalf("the replay ends in hash %x, want %x", got, want)
		}
	}
	b.ReportMetric(float64(len(recording))/1e6, "MB/file")
}

func TestTileMapNamesItsMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":         "one start",
		"@B\n#":    "row 2 is not as long",
		"@B\n#?":   "row 2, column 2",
		"@@B\n###": "one start",
	} {
		if _, err := parseTileMap(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
