package rollback_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing/testdata/allocs"
)

func TestFramesThatRollBackAllocateNothing(t *testing.T) {
	s := usual
	s.options.Window = 20
	r := newRig(t, netsim.Conditions{Lag: 135 * time.Millisecond}, 1, s, s).start()
	r.peers[0].set(platform.KeyF3, 1) // the overlay
	var held [2]float32
	deepest := 0
	frames := func() {
		for i, p := range r.peers {
			held[i] = 1 - held[i]
			p.set(platform.PadA, held[i])
		}
		for range 10 {
			deepest = max(deepest, r.frame().status().Rollback)
		}
	}
	for range 30 {
		frames()
	}
	many := func() {
		for range 200 {
			frames()
		}
	}
	if n := allocs.Count(many); n != 0 || deepest < 8 {
		t.Errorf("2,000 frames with rollbacks of up to %d ticks allocate %v times", deepest, n)
	}
}

// A crowd is entities whose step is about the cheapest that a game could have.
type crowd struct{ entities []entity }

type entity struct {
	pos      render.Smooth[mgl32.Vec2]
	velocity mgl32.Vec2
}

func (c *crowd) State(s *engine.State) { s.Keep("entities", &c.entities) }

func (c *crowd) Step(t *engine.Tick) {
	for i := range c.entities {
		e := &c.entities[i]
		e.pos.Set(t.N, e.pos.Get().Add(e.velocity.Mul(t.DT)))
	}
}

// BenchmarkRollback times a rollback of 8 ticks, in turn with 8 steps and their
// snapshots alone, and with the same and their hashes.
func BenchmarkRollback(b *testing.B) {
	for _, count := range []int{10, 1000, 10000} {
		b.Run(fmt.Sprint(count, " entities"), func(b *testing.B) {
			s := usual
			s.more = func() []engine.System { return []engine.System{&crowd{make([]entity, count)}} }
			r := newRig(b, lagging, 1, needingAll(s), s).start()
			r.network.Conditions.Loss = 1
			r.run(time.Second)
			session, snapshots := r.peers[0].session, make([]runner.Mark, 8)
			if s := session.Status(); s.Tick != s.Confirmed+8 || session.PlainSteps(snapshots, true) != nil {
				b.Fatalf("there are not 8 steps to roll back: %+v", s)
			}
			var took [3]time.Duration
			b.ReportAllocs()
			for b.Loop() {
				for i := range took {
					began := time.Now()
					if i == 0 && !session.RollBack() || i > 0 && session.PlainSteps(snapshots, i == 2) != nil {
						b.Fatal("a step failed")
					}
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(float64(took[0].Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(took[0])/float64(took[1]), "×steps+snapshots")
			b.ReportMetric(float64(took[0])/float64(took[2]), "×steps+snapshots+hashes")
		})
	}
}
