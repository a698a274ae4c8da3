package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

var plainSeeds = flag.Int("plain-seeds", 300, "how many machines to compare with a plain loop on")

// A contest is a driver and a game, on which the engine is compared with a plain loop.
type contest struct {
	display  headless.Config
	cpu, gpu float64 // the usual costs, in refreshes
	step     time.Duration
	spread   float64 // of the costs' logarithm
	burst    float64 // how many times dearer the second second is
	lie      string  // how reports are false, if they are
	timer    time.Duration
}

func newContest(seed uint64) contest {
	random := rand.New(rand.NewPCG(seed, 9))
	rate := pick(random, ordealRates)
	c := contest{
		cpu: 0.05 + 1.5*random.Float64()*random.Float64(), gpu: 0.05 + 1.5*random.Float64()*random.Float64(),
		spread: pick(random, []float64{0.02, 0.1, 0.4}), burst: pick(random, []float64{1, 3}),
		step:  pick(random, []time.Duration{0, 0, time.Duration(random.Int64N(int64(12 * ms)))}),
		timer: pick(random, []time.Duration{-1, -1, 0, 40 * ms}),
		display: headless.Config{
			Refresh: rate, Queue: random.IntN(4), Deadline: time.Duration(random.IntN(3)) * ms, WaitsInRender: random.IntN(2) == 0,
			Reports: random.IntN(3) > 0, Noise: 2 * noise, Seed: seed,
			Sync: pick(random, []headless.Sync{headless.SyncFixed, headless.SyncFixed, headless.SyncFixed, headless.SyncVariable, headless.SyncMailbox}),
		},
	}
	if random.IntN(4) == 0 && c.display.Sync != headless.SyncMailbox { // Nothing at all shows the rate of a mailbox.
		c.display.Reported = pick(random, ordealRates)
	}
	if random.IntN(2) == 0 {
		c.lie = pick(random, slices.Sorted(maps.Keys(lies)))
	}
	return c
}

// A contestant is one run of a contest. It counts the frames that reach the screen.
type contestant struct {
	contest
	window    *headless.Window
	random    *rand.Rand
	shown     int
	lastShown timing.Reading
}

const contestWarmUp, contestLength = 3 * time.Second, 13 * time.Second

// contestStepHz is in no simple ratio to a display. Otherwise the phase that a run happens to
// start in would decide which refreshes a costly step makes a frame miss.
const contestStepHz = 53

func (c contest) enter(t *testing.T) *contestant {
	r := &contestant{contest: c, random: rand.New(rand.NewPCG(c.display.Seed, 10))}
	c.display.Cost = func(int) time.Duration { return r.cost(c.cpu) }
	c.display.GPUCost = func(int) time.Duration { return r.cost(c.gpu) }
	r.window = newWindow(t, c.display)
	return r
}

func (r *contestant) now() time.Duration { return time.Duration(r.window.Now()) }

func (r *contestant) cost(usual float64) time.Duration {
	if r.now()/time.Second == 1 {
		usual *= r.burst
	}
	return time.Duration(usual * math.Exp(r.spread*r.random.NormFloat64()) * float64(r.display.Refresh.Period()))
}

func (r *contestant) Step(*engine.Tick) { r.window.Sleep(r.step) }

// swapped reports whether the run goes on.
func (r *contestant) swapped() bool {
	if r.window.Shown() != r.lastShown && r.now() > contestWarmUp {
		r.shown++
	}
	r.lastShown = r.window.Shown()
	return r.now() < contestLength
}

func (r *contestant) runPlain() {
	for steps, goesOn := time.Duration(0), true; goesOn; goesOn = r.swapped() {
		due := r.now() * contestStepHz / time.Second
		r.window.Poll(platform.Poll{})
		r.window.Sleep((due - steps) * r.step)
		steps = due
		r.window.Swap()
	}
}

func (r *contestant) runEngine(t *testing.T) {
	var renderer render.Renderer = timedGPU{r.window.GPU()}
	if r.timer >= 0 {
		renderer = untimedGPU{timedGPU{r.window.GPU()}, r.timer}
	}
	window := &liar{Window: r.window, lie: lies[r.lie], random: rand.New(rand.NewPCG(1, 1))}
	loop, err := engine.New(window, renderer, engine.Config{StepRate: timing.Hz(contestStepHz), Warn: func(error) {}}, r)
	if err != nil {
		t.Fatal(err)
	}
	for loop.Frame() && r.swapped() {
		continue
	}
	if err := loop.Close(); err != nil {
		t.Fatal(err)
	}
}

// judge runs a contest, and fails if the engine shows clearly fewer frames.
func (c contest) judge(t *testing.T) {
	t.Helper()
	plain, ours := c.enter(t), c.enter(t)
	plain.runPlain()
	ours.runEngine(t)
	if d := c.display; float64(ours.shown) < 0.95*float64(plain.shown) {
		t.Errorf("seed %d: %d frames, and a plain loop has %d: %v Hz as %v, sync %d, queue %d, reports %v, waits in render %v, CPU %.2f, GPU %.2f, step %v, lie %q",
			d.Seed, ours.shown, plain.shown, d.Refresh, d.Reported, d.Sync, d.Queue, d.Reports, d.WaitsInRender, c.cpu, c.gpu, c.step, c.lie)
	}
}

func TestTheDefaultShowsAPlainLoopsFrames(t *testing.T) {
	for seed := range uint64(*plainSeeds) {
		newContest(seed).judge(t)
	}
}

// Only a light game starts the automatic cap, which is the default's one way to sleep.
func TestTheAutomaticCapCostsAMailboxNoFrames(t *testing.T) {
	for seed := range uint64(*plainSeeds / 3) {
		c := newContest(seed)
		c.display.Sync, c.display.Reported = headless.SyncMailbox, timing.Rate{}
		c.cpu, c.gpu, c.step, c.spread = c.cpu/4, 0.1+c.gpu/4, 0, 0.4
		c.judge(t)
	}
}

func TestCostlyStepsKeepTheRateThatTheGPUAllows(t *testing.T) {
	for step := 9 * ms; step < 13*ms; step += ms / 2 {
		display := headless.Config{Refresh: timing.Hz(120), Deadline: ms, WaitsInRender: true, Reports: true, Noise: 2 * noise}
		contest{display: display, cpu: 0.3, gpu: 1, step: step, spread: 0.02, burst: 3, timer: 40 * ms}.judge(t)
	}
}

func TestAWaitOutsideTheSwapAddsNoLatency(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for i, hz := range []int{60, 60, 144, 144, 240, 75} {
			period := timing.Hz(hz).Period()
			latency := func(waitsInRender bool) time.Duration {
				display := headless.Config{Refresh: timing.Hz(hz), Queue: i % 3, Reports: reports, WaitsInRender: waitsInRender}
				p := newPlayer(t, display, engine.Settings{LowLatency: i%2 == 1}, period/8, period/4)
				p.play(3500 * ms)
				return p.latency()
			}
			near(t, fmt.Sprintf("the latency in ms at %d Hz, in case %d", hz, i), latency(true).Seconds()*1000, latency(false).Seconds()*1000, 0.1)
		}
	})
}

func TestAHitchIsPaidInTheNextFrame(t *testing.T) {
	toldAndBlind(t, func(t *testing.T, reports bool) {
		for queue := range 4 {
			r, _ := newMachine(t, headless.Config{Queue: queue, Reports: reports, Noise: noise, Cost: constant(2 * ms)}, engine.Config{})
			for hitch := range 6 {
				r.play(time.Second)
				behind := time.Duration(r.window.Shown()) - r.gameTime
				r.do(func(*engine.Update) { r.window.Sleep(time.Duration(72+17*hitch) * ms) })
				r.frames(2)
				// Without reports, the first hitches show how much the queue makes up.
				if unpaid := time.Duration(r.window.Shown()) - r.gameTime - behind; unpaid.Abs() > ms && (reports || hitch > 1) {
					t.Errorf("queue %d: the frame after hitch %d is out by %v", queue, hitch, unpaid)
				}
			}
		}
	})
}

func TestFramesThatAlternateGetEvenSteps(t *testing.T) {
	r := newRig(t, headless.Config{Queue: 1, Noise: noise, GPUCost: constant(25 * ms)}, engine.Config{})
	r.play(5 * time.Second)
	for range 100 {
		before := r.gameTime
		r.frames(1)
		near(t, "the refreshes that a frame moved on", (r.gameTime-before).Seconds()*60, 1.5, 0.15)
	}
}
