package game

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
)

var travel = flag.String("travel", "", "the `folder` through which make travel passes recordings from one build to another")

func travelPath(t *testing.T, name string) string {
	if *travel == "" {
		t.Skip("make travel runs this")
	}
	return filepath.Join(*travel, name+".replay")
}

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }

// fuses reports whether this build rounds a*b + c only once.
func fuses() bool { return multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0 }

// dice draws 1,000 numbers in each step, evenly or from the curved distributions.
type dice struct {
	curved bool
	last   [1000]uint64
}

func (d *dice) State(s *engine.State) { s.Keep("last", &d.last) }

func (d *dice) Step(t *engine.Tick) {
	for i := range d.last {
		if r := t.Rand; d.curved {
			d.last[i] = math.Float64bits(r.NormFloat64()) ^ math.Float64bits(r.ExpFloat64())
		} else {
			d.last[i] = math.Float64bits(r.Float64()) ^ uint64(math.Float32bits(r.Float32())) ^ uint64(r.IntN(1000)) ^ r.Uint64()
		}
	}
}

// travellers are the games that are recorded, by name.
func travellers() map[string]engine.System {
	return map[string]engine.System{"platformer": &Game{}, "even": &dice{}, "curved": &dice{curved: true}}
}

func TestTravelRecord(t *testing.T) {
	for name, system := range travellers() {
		var file bytes.Buffer
		path, c := travelPath(t, name), Config()
		c.Record, c.Seed = &file, 7
		if game, ok := system.(*Game); ok {
			playEverything(t, botFor(t, c, game), 10_000)
		} else {
			g := enginetest.New(t, c, system)
			g.Run(300)
			g.Close()
		}
		if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// playEverything wins, continues from the save, and then fools about.
func playEverything(t *testing.T, b *bot, ticks int) {
	b.takeGamepad(3)
	b.tap(platform.PadA)
	b.playUntil(t, b.won)
	b.tap(platform.PadDown, platform.PadA)
	b.wait(2)
	b.tap(platform.PadA)
	b.limit = ticks
	b.fool()
	b.Close()
}

// TestTravelReplay runs in another build than the recordings'. If it does not
// fuse, every tick must match. If it does, only the even numbers may, which shows
// that the check can fail.
func TestTravelReplay(t *testing.T) {
	for name, system := range travellers() {
		file, err := os.ReadFile(travelPath(t, name))
		if err != nil {
			t.Fatal(err)
		}
		var warning error
		c := Config()
		c.Replay, c.Warn = bytes.NewReader(file), func(err error) { warning = err }
		window, err := headless.New(headless.Config{})
		if err != nil {
			t.Fatal(err)
		}
		loop, err := engine.New(window, nil, c, system)
		if err != nil {
			t.Fatal(err)
		}
		for loop.Advance(1024) {
			continue
		}
		stats, err := loop.Stats(), loop.Close()
		_, diverged := errors.AsType[*replay.DivergenceError](err)
		t.Logf("%s: %d ticks, error %v", name, stats.Ticks, err)
		if mustDiverge := fuses() && name != "even"; diverged != mustDiverge || !diverged && !stats.ReplayDone {
			t.Errorf("%s: it should diverge: %v", name, mustDiverge)
		}
		if warning == nil || strings.Contains(warning.Error(), "fuse a*b + c") != fuses() {
			t.Errorf("%s: the warning is %v", name, warning)
		}
	}
}
