package timing_test

import (
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/testdata/allocs"
)

// A load is a pacer, and deltas that keep it in one mode.
type load struct {
	name   string
	mode   timing.Mode
	feed   *feed
	deltas []time.Duration
}

func loads() []load {
	const n = 4096
	r := seeded(1)
	vsynced, steady, wild := make([]time.Duration, n), make([]time.Duration, n), make([]time.Duration, n)
	for i := range n {
		late := time.Duration(r.ExpFloat64() * 300e3)
		vsynced[i] += ntsc.Period() + late
		vsynced[(i+1)%n] -= late
		steady[i], wild[i] = between(r, ms, 3, 4), between(r, ms, 7, 25)
	}
	return []load{
		{"locked", timing.Locked, newFeed(timing.Config{Refresh: timing.Hz(60)}), vsynced},
		{"lockspeed", timing.Locked, newFeed(timing.Config{Refresh: timing.Hz(60), LockSpeed: true}), vsynced},
		{"vsyncoff", timing.Free, newFeed(timing.Config{Refresh: timing.Hz(360)}), steady},
		{"variable", timing.Free, newFeed(timing.Config{Refresh: timing.Hz(144)}), wild},
		{"raw", timing.Raw, newFeed(timing.Config{NoQuantize: true}), vsynced},
	}
}

func TestPacerDoesNotAllocate(t *testing.T) {
	for _, l := range loads() {
		frames := func() {
			l.feed.SetRefresh(timing.Hz(75))
			l.feed.Skip()
			for _, d := range l.deltas {
				l.feed.after(d)
				l.feed.NextRefresh(l.feed.now)
			}
		}
		count := allocs.Count(frames)
		if mode := l.feed.Stats().Mode; count != 0 || mode != l.mode {
			t.Errorf("%s: %v allocations, in mode %v", l.name, count, mode)
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, l := range loads() {
		b.Run(l.name, func(b *testing.B) {
			b.ReportAllocs()
			inMode := 0
			for i := 0; b.Loop(); i++ {
				if l.feed.after(l.deltas[i%len(l.deltas)]).Mode == l.mode {
					inMode++
				}
			}
			b.ReportMetric(100*float64(inMode)/float64(b.N), "%in-mode")
		})
	}
}

func BenchmarkResampler(b *testing.B) {
	r := must(timing.NewResampler(timing.Counter{Frequency: oddHz}, ntsc))
	for b.Loop() {
		r.Add(53_946)
	}
}
