package playback_test

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/playback"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// ballast has a state of any size, and a hash that costs nothing.
type ballast struct {
	cells []byte
	port  *plug.Port
}

func (b *ballast) State(s *engine.State) { s.Keep("cells", &b.cells) }
func (b *ballast) Step(t *engine.Tick) {
	b.port, b.cells[0] = plug.Of(t), b.cells[0]+byte(t.Rand.IntN(7))
}
func (b *ballast) Hash(h *engine.Hash) { h.Bytes(b.cells[:1]) }

func TestKeyframesStayWithinTheirLimits(t *testing.T) {
	for _, c := range []struct {
		bytes, ticks int
		spread       timing.Tick // 1 to seek through the recording, and otherwise it is played with no clock
	}{{1, 140_000, 1}, {2 << 20, 5000, 1}, {2 << 20, 40_000, playback.UntimedSpread}} {
		var game *ballast
		start := func(config engine.Config) *engine.Loop {
			window, err := headless.New(headless.Config{})
			if err != nil {
				t.Fatal(err)
			}
			game = &ballast{cells: make([]byte, c.bytes)}
			loop, err := engine.New(window, nil, config, game)
			if err != nil {
				t.Fatal(err)
			}
			return loop
		}
		var file bytes.Buffer
		run := start(engine.Config{Record: &file})
		run.Advance(c.ticks)
		if err := run.Close(); err != nil {
			t.Fatal(err)
		}

		run = start(engine.Config{Replay: bytes.NewReader(file.Bytes())})
		if c.spread > 1 {
			run.Advance(c.ticks - 1)
		} else if err := run.Seek(t.Context(), replay.Position{Tick: timing.Tick(c.ticks - 1)}); err != nil {
			t.Fatal(err)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		source := game.port.Source().(*playback.Replay)
		count, apart := source.Keyframes()
		if count > playback.MaxKeyframes || memory.HeapAlloc > playback.MaxKeyframeBytes || apart == playback.FirstKeyframeGap {
			t.Errorf("%d keyframes, %d ticks apart, leave %d bytes in use", count, apart, memory.HeapAlloc)
		}
		for _, to := range []int{c.ticks / 2, 0, c.ticks - 2} {
			if gap := timing.Tick(to) - source.KeyframeBefore(timing.Tick(to)); gap > c.spread*apart {
				t.Errorf("tick %d is %d after its keyframe", to, gap)
			}
			if err := run.Seek(t.Context(), replay.Position{Tick: timing.Tick(to)}); err != nil {
				t.Error(err)
			}
		}
		if err := run.Close(); err != nil {
			t.Error(err)
		}
	}
}
