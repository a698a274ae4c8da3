package state_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/render"
)

type entity struct {
	pos    render.Smooth[mgl32.Vec2]
	vel    mgl32.Vec2
	health int
	alive  bool
}

// BenchmarkEntities measures 10,000 plain entities, beside a copy of their bytes.
func BenchmarkEntities(b *testing.B) {
	entities, spare := make([]entity, 10_000), make([]entity, 10_000)
	for i := range entities {
		entities[i] = entity{vel: mgl32.Vec2{1, 2}, health: i, alive: true}
		entities[i].pos.Set(1, mgl32.Vec2{3, 4})
	}
	var w state.Walker
	roots := rootsOf(b, &w, &entities)
	c := capture(b, &w, roots)
	measure := func(name string, f func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := f(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("copy", func() error { copy(spare, entities); return nil })
	measure("snapshot", func() error { return w.Capture(c, roots) })
	measure("restore", c.Restore)
	measure("hash", func() error { _, err := w.Hash(roots); return err })
}
