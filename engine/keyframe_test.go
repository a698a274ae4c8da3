package engine

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// ballast has a state of any size, and a hash that costs nothing.
type ballast struct{ cells []byte }

func (b *ballast) State(s *State) { s.Keep("cells", &b.cells) }
func (b *ballast) Step(t *Tick)   { b.cells[0] += byte(t.Rand.IntN(7)) }
func (b *ballast) Hash(h *Hash)   { h.Bytes(b.cells[:1]) }

func TestKeyframesStayWithinTheirLimits(t *testing.T) {
	for _, c := range []struct{ bytes, ticks int }{{1, 140_000}, {2 << 20, 5000}} {
		start := func(config Config) *Loop {
			window, err := headless.New(headless.Config{})
			if err != nil {
				t.Fatal(err)
			}
			loop, err := New(window, nil, config, &ballast{make([]byte, c.bytes)})
			if err != nil {
				t.Fatal(err)
			}
			return loop
		}
		var file bytes.Buffer
		run := start(Config{Record: &file})
		run.Advance(c.ticks)
		if err := run.Close(); err != nil {
			t.Fatal(err)
		}

		run = start(Config{Replay: bytes.NewReader(file.Bytes())})
		run.Advance(c.ticks - 1)
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		ks := &run.steps.keyframes
		if len(ks.list) > maxKeyframes || memory.HeapAlloc > maxKeyframeBytes || ks.gap == firstKeyframeGap {
			t.Errorf("%d keyframes, %d ticks apart, leave %d bytes in use", len(ks.list), ks.gap, memory.HeapAlloc)
		}
		for _, to := range []int{c.ticks / 2, 0, c.ticks - 2} {
			if gap := timing.Tick(to) - ks.before(timing.Tick(to)).snapshot.Ticks(); gap > ks.gap {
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
