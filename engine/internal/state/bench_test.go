package state_test

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"testing"
	"time"
	"unsafe"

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

// An actor is an entity as an object-oriented game has it: behind a pointer, with
// a name, a target and a behaviour in an interface.
type actor struct {
	entity
	id     int
	name   string
	target *actor
	mind   mind
}

// copyActors is the deep copy that a game would write for itself.
func copyActors(actors []*actor) []*actor {
	copies := make([]*actor, len(actors))
	for i, a := range actors {
		c, mind := *a, *a.mind.(*hunter)
		c.mind, copies[i] = &mind, &c
	}
	for _, c := range copies {
		c.target = copies[c.target.id]
	}
	return copies
}

// BenchmarkPointers gives the cost of each operation over that of a hand-written copy. They
// take turns, and the fastest turn of each counts, so that a busy machine affects all alike.
func BenchmarkPointers(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			actors, random := make([]*actor, count), rand.New(rand.NewPCG(1, 2))
			for i := range actors {
				actors[i] = &actor{id: i, name: "goblin", mind: &hunter{i}}
			}
			for _, a := range actors {
				a.target = actors[random.IntN(count)]
			}
			systems := map[unsafe.Pointer]bool{unsafe.Pointer(random): true}
			w := state.Walker{Foreign: func(at unsafe.Pointer, _ reflect.Type) bool { return systems[at] }}
			roots := rootsOf(b, &w, &actors)
			c, fastest := capture(b, &w, roots), map[string]time.Duration{}
			for b.Loop() {
				for name, work := range map[string]func(){
					"copy":     func() { runtime.KeepAlive(copyActors(actors)) },
					"snapshot": func() { _ = w.Capture(c, roots) },
					"restore":  func() { restore(b, c) },
					"hash":     func() { hashOf(b, &w, roots) },
				} {
					began := time.Now()
					work()
					fastest[name] = min(time.Since(began), cmp.Or(fastest[name], time.Hour))
				}
			}
			for _, name := range []string{"snapshot", "restore", "hash"} {
				b.ReportMetric(float64(fastest[name])/float64(fastest["copy"]), name+"/copy")
				b.ReportMetric(float64(fastest[name])/float64(count), name+"-ns/entity")
			}
		})
	}
}
