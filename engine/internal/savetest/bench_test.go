package savetest

import (
	"cmp"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
)

// BenchmarkSave gives the time of a frame that saves, over that of one that takes a snapshot.
// They take turns, and the fastest turn of each counts.
func BenchmarkSave(b *testing.B) {
	type actor struct {
		place  [4]float32
		name   string
		target *actor
		mind   any
	}
	actors := func(count int) engine.System {
		all := make([]*actor, count)
		for i := range all {
			all[i] = &actor{place: [4]float32{1, 2}, name: "goblin", mind: &levelData{i}}
			all[i].target = all[i/2]
		}
		return boxOf(all, &levelData{})
	}
	for _, c := range []struct {
		name   string
		system engine.System
	}{{"10000", actors(10_000)}, {"100000", actors(100_000)}, {"8MiB", boxOf(make([]byte, 8<<20))}} {
		b.Run(c.name, func(b *testing.B) {
			p := launch(b, none, c.system)
			var snapshot *engine.Snapshot
			var fastest [2]time.Duration
			for b.Loop() {
				for i, do := range [...]func(*engine.Tick){
					func(t *engine.Tick) { snapshot.Release(); snapshot = t.Snapshot() },
					func(t *engine.Tick) { t.Save("slot") },
				} {
					began := time.Now()
					p.step(do)
					fastest[i] = min(time.Since(began), cmp.Or(fastest[i], time.Hour))
					p.Run(1) // This waits for the file.
				}
			}
			if len(p.warnings) > 0 {
				b.Fatal(p.warnings)
			}
			b.ReportMetric(float64(fastest[1])/float64(fastest[0]), "save/snapshot")
			b.ReportMetric(fastest[1].Seconds()*1e3, "ms/save")
		})
	}
}
