package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// timedGPU is a renderer on the virtual GPU, with its timer.
type timedGPU struct{ *headless.GPU }

func (g timedGPU) Render(*render.Frame) error {
	g.Submit()
	return nil
}

// untimedGPU has no timer, or one that always says the same.
type untimedGPU struct {
	timedGPU
	claim time.Duration
}

func (g untimedGPU) GPUTime() time.Duration { return g.claim }

// A lie changes a report, and says whether it is delivered.
type lie func(p *platform.Presentation, random *rand.Rand) bool

var lies = map[string]lie{
	"none come":        func(*platform.Presentation, *rand.Rand) bool { return false },
	"most are missing": func(_ *platform.Presentation, r *rand.Rand) bool { return r.IntN(20) == 0 },
	"a clock ahead":    func(p *platform.Presentation, _ *rand.Rand) bool { p.At += 180e6; return true },
	"a clock behind":   func(p *platform.Presentation, _ *rand.Rand) bool { p.At -= 180e6; return true },
	"the wall clock":   func(p *platform.Presentation, _ *rand.Rand) bool { p.At += 1.7e18; return true },
	"a stopped clock":  func(p *platform.Presentation, _ *rand.Rand) bool { p.At = 5; return true },
	"a tiny period":    func(p *platform.Presentation, _ *rand.Rand) bool { p.Period = 29000; return true },
	"no period":        func(p *platform.Presentation, _ *rand.Rand) bool { p.Period = 0; return true },
	"twice the period": func(p *platform.Presentation, _ *rand.Rand) bool { p.Period *= 2; return true },
	"half the period":  func(p *platform.Presentation, _ *rand.Rand) bool { p.Period /= 2; return true },
	"another period":   func(p *platform.Presentation, _ *rand.Rand) bool { p.Period = p.Period * 6 / 5; return true },
	"a later swap":     func(p *platform.Presentation, _ *rand.Rand) bool { p.Swap += 1000; return true },
	"no swap":          func(p *platform.Presentation, _ *rand.Rand) bool { p.Swap = 0; return true },
	"all discarded":    func(p *platform.Presentation, _ *rand.Rand) bool { p.Discarded = true; return true },
	"noise": func(p *platform.Presentation, r *rand.Rand) bool {
		*p = platform.Presentation{Swap: r.Uint64() >> r.IntN(64), At: timing.Reading(r.Uint64() >> r.IntN(64)), Period: time.Duration(r.Uint64()) >> r.IntN(64)}
		return true
	},
}

// liar is a window whose reports pass through a lie, if it has one.
type liar struct {
	*headless.Window
	lie    lie
	random *rand.Rand
}

func (w *liar) Presented() []platform.Presentation {
	news, kept := w.Window.Presented(), 0
	for _, p := range news {
		if w.lie == nil || w.lie(&p, w.random) {
			news[kept] = p
			kept++
		}
	}
	return news[:kept]
}

// newMachine is a rig with a GPU that has a timer, and a window that can be made to lie.
func newMachine(t testing.TB, display headless.Config, c engine.Config, systems ...engine.System) (*rig, *liar) {
	t.Helper()
	r := &rig{t: t, window: newWindow(t, display)}
	w := &liar{Window: r.window, random: rand.New(rand.NewPCG(display.Seed, 3))}
	r.start(w, timedGPU{r.window.GPU()}, c, systems...)
	return r, w
}

func TestLowLatencyFramesShowTheirInstantUnderAnySteadyLoad(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		rate := timing.Rate{Num: 4800 + random.Int64N(20000), Den: 100}
		share := func(x float64) time.Duration { return time.Duration(x * float64(rate.Period())) }
		cpu, gpu := 0.1+1.6*random.Float64(), 0.1+1.4*random.Float64()
		display := headless.Config{
			Refresh: rate, Queue: random.IntN(4), Reports: true, Noise: noise / 2, Seed: seed,
			Cost: newLoad(seed, share(cpu*0.8), share(cpu)).cost, GPUCost: newLoad(seed+1, share(gpu*0.8), share(gpu)).cost,
		}
		settings := engine.Settings{LowLatency: true}
		r, _ := newMachine(t, display, engine.Config{Settings: settings})
		r.play(2 * time.Second)
		s := r.play(5 * time.Second)
		slowest := rate.Float() / float64(1+int(1.02*(cpu+gpu)+0.1))
		if s.animationError > share(0.01) || s.fps() < 0.98*slowest || !r.Stats().Aimed {
			t.Errorf("seed %d: %v Hz, queue %d, CPU %.2f, GPU %.2f: error %v at %.1f fps", seed, rate, display.Queue, cpu, gpu, s.animationError, s.fps())
		}
		near(t, "the speed", s.speed(), 1, 0.01)
	}
}

func TestLowLatencyMeasuresTheGPUWithoutAnHonestTimer(t *testing.T) {
	for _, claim := range []time.Duration{0, 50 * ms, time.Hour} {
		gpu := newLoad(1, 20*ms, 23*ms)
		r := &rig{t: t, window: newWindow(t, headless.Config{Queue: 1, Reports: true, Cost: constant(2 * ms), GPUCost: gpu.cost})}
		r.start(r.window, untimedGPU{timedGPU{r.window.GPU()}, claim}, engine.Config{Settings: engine.Settings{LowLatency: true}})
		r.play(2 * time.Second)
		if s := r.play(30 * time.Second); s.animationError > time.Millisecond || s.fps() < 29 {
			t.Errorf("a timer that says %v: error %v at %.1f fps", claim, s.animationError, s.fps())
		}
		gpu.low, gpu.high = 10*ms, 12*ms
		r.play(2 * time.Second)
		near(t, fmt.Sprint("the frame rate afterwards, with a timer that says ", claim), r.play(20*time.Second).fps(), 60, 1)
	}
}

func TestFalseReportsDoALightGameNoHarm(t *testing.T) {
	for name, lie := range lies {
		for queue, hz := range []int{60, 144} {
			r, w := newMachine(t, headless.Config{Refresh: timing.Hz(hz), Queue: queue, Reports: true, Noise: noise, Cost: constant(2 * ms)}, engine.Config{})
			r.play(time.Second)
			w.lie = lie
			r.play(2 * time.Second)
			s := r.play(10 * time.Second)
			if s.fps() < 0.99*float64(hz) || s.animationError > 200*time.Microsecond {
				t.Errorf("%s, at %d Hz: error %v at %.1f fps", name, hz, s.animationError, s.fps())
			}
			w.lie = nil
			if r.play(9 * time.Second); r.Stats().Source != engine.FromReports || !r.Stats().Aimed {
				t.Errorf("%s, at %d Hz: true reports are not believed again", name, hz)
			}
		}
	}
}

func TestReportsCanBeTurnedOff(t *testing.T) {
	r, w := newMachine(t, headless.Config{Reports: true, Queue: 1, Cost: constant(2 * ms)}, engine.Config{})
	r.play(time.Second)
	if s := r.Stats(); s.Source != engine.FromReports || (s.Shown.Latency-31*ms).Abs() > ms {
		t.Errorf("the source is %v, and the latency %v", s.Source, s.Shown.Latency)
	}
	r.do(func(u *engine.Update) { u.Settings.NoReports = true })
	r.frames(1)
	w.lie = func(*platform.Presentation, *rand.Rand) bool { t.Fatal("it asked for reports"); return false }
	if s := r.play(2 * time.Second); r.Stats().Source != engine.FromSwaps || r.Stats().Shown.Latency != 0 || s.animationError > 200*time.Microsecond {
		t.Errorf("the source is %v, and the animation error %v", r.Stats().Source, s.animationError)
	}
}

// reportsOnly hides the virtual window's own knowledge of when frames appear.
type reportsOnly struct {
	platform.Window
	platform.Presenter
}

func TestTraceHasTheReportedTimes(t *testing.T) {
	everyOther := func(p *platform.Presentation, _ *rand.Rand) bool { return p.Swap < 20 || p.Swap%2 == 0 }
	for _, lie := range []lie{nil, everyOther} {
		var file bytes.Buffer
		r := &rig{t: t, window: newWindow(t, headless.Config{Reports: true, Queue: 2, Cost: constant(ms)})}
		r.start(reportsOnly{r.window, &liar{Window: r.window, lie: lie}}, nil, engine.Config{Trace: &file})
		var shown []time.Duration
		for range 100 {
			r.frames(1)
			shown = append(shown, time.Duration(r.window.Shown())-ms) // The clock starts after the first frame's work.
		}
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		recordings, err := trace.Read(&file)
		if err != nil || recordings[0].Len() != 100 {
			t.Fatalf("the trace has not 100 rows: %v", err)
		}
		for i, want := range shown[:95] {
			if row := recordings[0].Row(i); !row.Shown || (row.Display-want).Abs() > time.Microsecond {
				t.Fatalf("row %d is %+v, and it was shown at %v", i, row, want)
			}
		}
	}
}

func TestLowLatencyEmptiesTheQueueAndFindsTheDeadline(t *testing.T) {
	for _, reports := range []bool{true, false} {
		for queue := range 4 {
			deadline, want := time.Duration(queue%2)*3*ms, 9*ms
			if reports {
				want = deadline + 5*ms
			}
			var (
				r         *rig
				polled    time.Duration
				latencies []time.Duration
			)
			work := &hooks{update: func(*engine.Update) { polled = r.now(); r.window.Sleep(2 * ms) }}
			display := headless.Config{Refresh: ntsc, Queue: queue, Deadline: deadline, Reports: reports, Noise: noise, GPUCost: constant(ms)}
			r, _ = newMachine(t, display, engine.Config{Settings: engine.Settings{LowLatency: true}}, work)
			r.play(3 * time.Second)
			for range 1800 {
				r.frames(1)
				latencies = append(latencies, time.Duration(r.window.Shown())-polled)
			}
			slices.Sort(latencies)
			if s := r.play(30 * time.Second); latencies[900] > want || s.fps() < 59.7 || s.animationError > 100*time.Microsecond {
				t.Errorf("queue %d, reports %v: latency %v, error %v at %.1f fps", queue, reports, latencies[900], s.animationError, s.fps())
			}
		}
	}
}

func TestABurstDoesNotCostTheFrameRate(t *testing.T) {
	for _, reports := range []bool{true, false} {
		var r *rig
		cost := func(int) time.Duration {
			if r.now()%(3*time.Second) < 150*ms {
				return 18 * ms
			}
			return 4 * ms
		}
		r = &rig{t: t, window: newWindow(t, headless.Config{Cost: cost, Reports: reports, Noise: noise})}
		r.start(r.window, nil, engine.Config{})
		near(t, "the frame rate", r.play(30*time.Second).fps(), 58, 0.5)
	}
}

func TestOwedStepsMakeNoSpiral(t *testing.T) {
	for _, c := range []struct {
		hz, queue int
		hitch     time.Duration
	}{{60, 0, 25 * ms}, {60, 1, 25 * ms}, {60, 2, 25 * ms}, {120, 0, 25 * ms}, {60, 0, 90 * ms}, {50, 0, 130 * ms}, {144, 0, 60 * ms}} {
		hz, hitch := c.hz, c.hitch
		for _, reports := range []bool{true, false} {
			var r *rig
			step := &hooks{step: func(*engine.Tick) { r.window.Sleep(timing.Hz(hz).Period() * 84 / 100) }}
			display := headless.Config{Refresh: timing.Hz(hz), Queue: c.queue, Reports: reports, Noise: noise / 2, Cost: constant(ms / 2)}
			r = newRig(t, display, engine.Config{StepRate: timing.Hz(hz)}, step)
			r.play(3 * time.Second)
			r.window.Sleep(hitch)
			r.play(2 * time.Second)
			near(t, "the frame rate after a hitch", r.play(2*time.Second).fps(), float64(hz), 1)
			if dropped := r.Stats().Timing.Dropped; dropped > 0 {
				t.Errorf("%d Hz, queue %d, reports %v: %v was dropped", hz, display.Queue, reports, dropped)
			}
		}
	}
}

func TestDisplaySourcesHaveTheirNames(t *testing.T) {
	for source, want := range map[engine.DisplaySource]string{engine.FromClock: "clock", engine.FromSwaps: "swaps", engine.FromReports: "reports"} {
		if source.String() != want {
			t.Errorf("source %d is called %q, want %q", source, source, want)
		}
	}
}
