package engine_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing/trace"
)

// ending runs a game to its end, with Space tapped now and then, and returns the
// first line of its error or panic.
func ending(t *testing.T, c engine.Config, game engine.System) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text, _, _ = strings.Cut(fmt.Sprint("panic: ", cause), "\n")
		}
	}()
	window := newWindow(t, headless.Config{})
	loop, err := engine.New(window, nil, c, game)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = loop.Close() }() // for a panic
	for n := 0; n < 100_000 && loop.Frame(); n++ {
		if n%7 == 0 && c.Replay == nil {
			window.Send(down(space), up(space))
		}
		runtime.Gosched() // A job must have its turn, although no real time passes.
	}
	return fmt.Sprint(loop.Close())
}

// onFifthJump returns a game that calls crash with a number from its random source.
func onFifthJump(crash func(t *engine.Tick, secret string)) engine.System {
	jumps := 0
	return &hooks{name: "fragile", step: func(t *engine.Tick) {
		jumps += t.Input.Action("jump").Presses
		if secret := t.Rand.IntN(1e9); jumps == 5 {
			jumps++
			crash(t, fmt.Sprint("secret ", secret, " at tick ", t.N))
		}
	}}
}

func onlyReport(t *testing.T, folder string) (path string, file []byte) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*"))
	if err != nil || len(paths) != 1 {
		t.Fatalf("the folder has %v (%v), want one report", paths, err)
	}
	if file, err = os.ReadFile(paths[0]); err != nil {
		t.Fatal(err)
	}
	return paths[0], file
}

func entry(t *testing.T, report []byte, name string) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(report), int64(len(report)))
	if err != nil {
		t.Fatal(err)
	}
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestACrashReportReplaysToTheSameCrash(t *testing.T) {
	for name, game := range map[string]func() engine.System{
		"a panic in a step": func() engine.System { return onFifthJump(func(_ *engine.Tick, s string) { panic(s) }) },
		"an error":          func() engine.System { return onFifthJump(func(t *engine.Tick, s string) { t.Fail(errors.New(s)) }) },
		"a panic in a job": func() engine.System {
			return onFifthJump(func(t *engine.Tick, s string) { t.Go(func(context.Context) error { panic(s) }) })
		},
		"a panic in the first Start": func() engine.System {
			return &hooks{start: func(t *engine.Tick) error { panic(fmt.Sprint("secret ", t.Rand.Int())) }}
		},
	} {
		t.Run(name, func(t *testing.T) {
			var warnings []error
			c := engine.Config{Name: "vase", Seed: 9, Bindings: bindings, CrashReports: true, SaveFolder: t.TempDir()}
			c.Warn = func(err error) { warnings = append(warnings, err) }
			crash := ending(t, c, game())
			path, report := onlyReport(t, c.SaveFolder)
			if !strings.Contains(crash, "secret") || !strings.Contains(fmt.Sprint(warnings), path) {
				t.Errorf("the game ended with %q, and warned %v", crash, warnings)
			}
			text := entry(t, report, "report.txt")
			hasStack := strings.Contains(text, "report_test.go")
			if !strings.Contains(text, crash) || !strings.Contains(text, runtime.Version()) || hasStack != strings.HasPrefix(crash, "panic") {
				t.Errorf("the report says:\n%s", text)
			}

			c.Seed, c.Replay = 0, bytes.NewReader(report)
			if again := ending(t, c, game()); again != crash {
				t.Errorf("the game ended with %q, and its replay with %q", crash, again)
			}
			onlyReport(t, c.SaveFolder)
		})
	}
}

func TestAnErrorBeforeTheFirstStepIsReportedToo(t *testing.T) {
	c := engine.Config{Name: "vase", CrashReports: true, SaveFolder: t.TempDir(), Warn: func(error) {}}
	c.Messages = []engine.Message{{Name: "level", Data: make([]byte, 2<<20)}}
	crash := ending(t, c, &hooks{})
	if _, report := onlyReport(t, c.SaveFolder); !strings.Contains(entry(t, report, "report.txt"), crash) || !strings.Contains(crash, "does not fit") {
		t.Errorf("the game ended with %q, which its report should say", crash)
	}
}

func TestAReportThatWasAskedForHasTheLatestFramesAndPlays(t *testing.T) {
	c := engine.Config{Name: "vase", Bindings: bindings, CrashReports: true, SaveFolder: t.TempDir()}
	game := &jumper{speed: 1}
	r := newRig(t, headless.Config{}, c, game)
	r.window.Send(down(space))
	r.frames(3000)
	height, ticks := game.height, r.Stats().Ticks
	r.do(func(u *engine.Update) {
		_, err := u.Report("it stutters")
		u.Fail(err)
	})
	r.frames(2)
	_, report := onlyReport(t, c.SaveFolder)
	traces, err := trace.Read(strings.NewReader(entry(t, report, "frames.csv")))
	if err != nil || traces[0].Len() != 2048 || !strings.HasPrefix(entry(t, report, "report.txt"), "it stutters") {
		t.Fatalf("the trace gives %v, or is short, or the reason is missing", err)
	}
	if info, err := replay.Inspect(bytes.NewReader(report)); err != nil || info.Ticks != ticks {
		t.Errorf("the recording is %+v, %v, want %d ticks", info, err, ticks)
	}
	game = &jumper{speed: 1}
	if enginetest.Replay(t, bytes.NewReader(report), c, game); game.height != height {
		t.Errorf("the replay ends at the height %d, want %d", game.height, height)
	}
	for _, length := range []int{4, len(report) / 2} {
		if _, err := replay.Inspect(bytes.NewReader(report[:length])); !errors.Is(err, replay.ErrDamaged) {
			t.Errorf("a report that was cut to %d bytes gives %v", length, err)
		}
	}
}

func TestKeptInputStopsAtItsBound(t *testing.T) {
	c := engine.Config{Name: "vase", CrashReports: true, SaveFolder: t.TempDir()}
	message := make([]byte, 1<<20-100)
	g := enginetest.New(t, c, &hooks{update: func(u *engine.Update) {
		u.Fail(u.Send("ballast", message))
		if u.Stats().Ticks == 80 {
			_, err := u.Report("")
			u.Fail(err)
		}
	}})
	g.Run(81)
	_, report := onlyReport(t, c.SaveFolder)
	if text := entry(t, report, "report.txt"); !strings.Contains(text, "tick: 80\ninput: up to tick 65\n") {
		t.Errorf("the report says:\n%s", text)
	}
}

// busyHands moves the mouse and a stick at every tick, and a key at every eighth.
func busyHands(window *headless.Window, random *rand.Rand) {
	at := mgl32.Vec2{random.Float32() * 1280, random.Float32() * 720}
	window.Send(platform.Event{Kind: platform.EventCursor, Vec: at}, platform.Event{Kind: platform.EventMotion, Vec: at},
		tilt(platform.PadLeftStickRight, random.Float32()), tilt(platform.PadLeftStickUp, random.Float32()))
	if random.IntN(8) == 0 {
		window.Send(tilt(space, float32(random.IntN(2))))
	}
}

// BenchmarkKeepingInput plays an hour with busy hands, with and without CrashReports in turn.
func BenchmarkKeepingInput(b *testing.B) {
	const hour, turn = 60 * 60 * 60, 1000
	for b.Loop() {
		games := [...]*enginetest.Game{enginetest.New(b, engine.Config{}, &hooks{}), enginetest.New(b, engine.Config{CrashReports: true}, &hooks{})}
		var took [2]time.Duration
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 2 * hour / turn {
			began := time.Now()
			for range turn {
				busyHands(games[i%2].Window, random)
				games[i%2].Run(1)
			}
			took[i%2] += time.Since(began)
		}
		runtime.GC()
		runtime.ReadMemStats(&after)
		b.ReportMetric(float64(took[1]-took[0])/hour, "ns/step-more")
		b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)/1e6, "MB/hour")
	}
}
