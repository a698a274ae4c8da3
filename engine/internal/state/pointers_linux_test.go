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

	"golang.org/x/sys/unix"

	"github.com/isotick/isotick/engine/internal/state"
)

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
// take turns, and the fastest turn of each counts, so the copy pays for no garbage collection.
func BenchmarkPointers(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			actors, random := make([]*actor, count), rand.New(rand.NewPCG(1, 2))
			for i := range actors {
				actors[i] = &actor{entity: entity{health: 9}, id: i, name: "goblin", mind: &hunter{i}}
			}
			for _, a := range actors {
				a.target = actors[random.IntN(count)]
			}
			var w state.Walker
			w.SetRunning(unsafe.Pointer(random), reflect.TypeOf(random), true)
			roots := rootsOf(b, &w, &actors)
			c, fastest := capture(b, &w, roots), map[string]time.Duration{}
			for b.Loop() {
				for name, work := range map[string]func(){
					"copy":     func() { runtime.KeepAlive(copyActors(actors)) },
					"snapshot": func() { _ = w.Capture(c, roots) },
					"restore":  func() { restore(b, c) },
					"hash":     func() { hashOf(b, &w, roots) },
				} {
					began := threadTime()
					work()
					fastest[name] = min(threadTime()-began, cmp.Or(fastest[name], time.Hour))
				}
			}
			for _, name := range []string{"snapshot", "restore", "hash"} {
				b.ReportMetric(float64(fastest[name])/float64(fastest["copy"]), name+"/copy")
				b.ReportMetric(float64(fastest[name])/float64(count), name+"-ns/entity")
			}
		})
	}
}

// threadTime leaves out the time that a busy machine gives to others.
func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // Linux always has this clock.
	return time.Duration(now.Nano())
}
