package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

var recoverySeeds = flag.Int("recovery-seeds", 150, "how many sequences of upsets to recover from")

// An ordeal is a light game on a random machine, to which things can be done.
type ordeal struct {
	*rig
	liar           *liar
	random         *rand.Rand
	rate           timing.Rate
	cpu, gpu, step *load
	history        []string
}

var ordealRates = []timing.Rate{
	timing.Hz(30), timing.Hz(50), ntsc, timing.Hz(60), timing.Hz(75), timing.Hz(90), timing.Hz(100), timing.Hz(120), {Num: 14386, Den: 100}, timing.Hz(240),
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func newOrdeal(t *testing.T, seed uint64) *ordeal {
	random := rand.New(rand.NewPCG(seed, 0))
	o := &ordeal{random: random, rate: pick(random, ordealRates), cpu: newLoad(seed, 0, 0), gpu: newLoad(seed+1, 0, 0), step: newLoad(seed+2, 0, 0)}
	display := headless.Config{
		Refresh: o.rate, Queue: random.IntN(4), Deadline: time.Duration(random.IntN(2)) * ms, Reports: random.IntN(3) > 0,
		Noise: noise, Seed: seed, Cost: o.cpu.cost, GPUCost: o.gpu.cost,
		Sync: pick(random, []headless.Sync{headless.SyncFixed, headless.SyncFixed, headless.SyncFixed, headless.SyncVariable, headless.SyncMailbox, headless.SyncOff}),
	}
	o.history = append(o.history, fmt.Sprintf("%v Hz, sync %d, queue %d, reports %v", o.rate, display.Sync, display.Queue, display.Reports))
	o.lighten()
	o.rig, o.liar = newMachine(t, display, engine.Config{}, &hooks{step: func(*engine.Tick) { o.window.Sleep(o.step.cost(0)) }})
	if display.Sync == headless.SyncMailbox || display.Sync == headless.SyncOff {
		o.rate = timing.Rate{} // Swaps cannot show the rate of these, so changes are announced.
	}
	return o
}

func (o *ordeal) lighten() {
	o.cpu.low, o.cpu.high, o.gpu.low, o.gpu.high, o.step.low, o.step.high = ms/2, ms, ms/4, ms/2, 0, ms/10
}

// upset does one random thing, which lasts until it is undone.
func (o *ordeal) upset() (name string) {
	random := o.random
	upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	switch random.IntN(9) {
	case 0:
		l := pick(random, []*load{o.cpu, o.gpu, o.step})
		l.low = upTo(40 * ms)
		l.high = l.low + upTo(15*ms)
		return fmt.Sprint("load ", l.low, l.high)
	case 1:
		o.lighten()
		return "no load"
	case 2:
		o.window.Sleep(upTo(time.Second))
		return "stall"
	case 3:
		o.setState(func(s *platform.State) { s.Minimized = !s.Minimized })
		return "minimize"
	case 4:
		rate, announced := pick(random, ordealRates), o.rate.IsZero() || random.IntN(2) == 0
		if err := o.window.SetRefresh(rate); err != nil {
			o.t.Fatal(err)
		}
		if announced {
			o.setState(func(s *platform.State) { s.Refresh = rate })
		}
		if !o.rate.IsZero() {
			o.rate = rate
		}
		return fmt.Sprint("monitor ", rate, " announced ", announced)
	case 5, 6:
		name = pick(random, slices.Sorted(maps.Keys(lies)))
		o.liar.lie = lies[name]
		return name
	}
	coin := func() bool { return random.IntN(3) == 0 }
	settings := engine.Settings{
		LowLatency: coin(), NoVsync: coin(), NoReports: coin(), Paused: coin(), Fullscreen: coin(),
		Away: engine.Away(random.IntN(3)), Cadence: pick(random, []int{0, 0, 1, 2, 3, 16}),
		FrameCap: pick(random, []timing.Rate{{}, {}, timing.Hz(24), timing.Hz(100)}),
		Speed:    pick(random, []timing.Speed{{}, {Num: 1, Den: 3}, {Num: 4, Den: 1}}),
	}
	o.do(func(u *engine.Update) { *u.Settings = settings })
	return fmt.Sprintf("%+v", settings)
}

func TestALightGameRecoversFromAnything(t *testing.T) {
	seeds := []uint64{
		3538, // Aiming begins halfway through an experiment on vsync.
		5920, // The top rate is tested on a display that has none.
	}
	for seed := range uint64(*recoverySeeds) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		o := newOrdeal(t, seed)
		for range 1 + o.random.IntN(8) {
			o.history = append(o.history, o.upset())
			o.play(time.Duration(1+o.random.IntN(3000)) * ms)
			if b := o.Stats().Timing; (o.now()-b.Elapsed).Abs() > 2*time.Second || b.Owed.Abs() > 2*time.Second {
				t.Fatalf("seed %d: the books are %+v after %q", seed, b, o.history)
			}
		}
		o.lighten()
		o.liar.lie = nil
		o.setState(func(s *platform.State) { s.Minimized = false })
		o.do(func(u *engine.Update) { *u.Settings = engine.Settings{LowLatency: seed%2 == 0} })
		o.play(10 * time.Second)

		if o.rate.IsZero() {
			o.rate = o.window.State().Refresh
		}
		if s := o.play(4 * time.Second); s.fps() < 0.95*o.rate.Float() || s.speed() < 0.98 || s.speed() > 1.02 {
			t.Errorf("seed %d: %.1f fps of %v at speed %.3f, after %q", seed, s.fps(), o.rate, s.speed(), o.history)
		}
	}
}
