package engine_test

import (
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
)

// load is a frame cost that is uniform in a range, which a test can change.
type load struct {
	low, high time.Duration
	random    *rand.Rand
}

func newLoad(seed uint64, low, high time.Duration) *load {
	return &load{low, high, rand.New(rand.NewPCG(seed, 1))}
}

func (l *load) cost(int) time.Duration {
	return l.low + time.Duration(l.random.Int64N(int64(l.high-l.low)+1))
}

const noise = 100 * time.Microsecond

// slowSwap has a cost that the loop cannot measure.
type slowSwap struct {
	*headless.Window
	cost func(int) time.Duration
}

func (w slowSwap) Swap() {
	w.Sleep(w.cost(0))
	w.Window.Swap()
}

func TestLowLatencyLearnsAndForgetsACostInsideTheSwap(t *testing.T) {
	for _, reports := range []bool{false, true} {
		hidden := newLoad(1, 4*ms, 9*ms)
		r := &rig{t: t, window: newWindow(t, headless.Config{Cost: constant(10 * ms), Reports: reports})}
		r.start(slowSwap{r.window, hidden.cost}, nil, engine.Config{Settings: engine.Settings{LowLatency: true}})
		r.play(5 * time.Second)
		if s := r.play(time.Minute); s.animationError > 2*ms { // A plain loop has about 8 ms.
			t.Errorf("reports %v: the animation error is %v", reports, s.animationError)
		}
		hidden.low, hidden.high = 0, 0
		r.play(7 * time.Second)
		near(t, "the frame rate after the cost has gone", r.play(time.Second).fps(), 60, 0.5)
	}
}

func TestFixedCadence(t *testing.T) {
	for _, display := range []headless.Config{{}, {Queue: 1}, {Queue: 3}, {Sync: headless.SyncOff}} {
		for _, k := range []int{2, 3} {
			display.Cost, display.Noise = newLoad(1, 2*ms, 12*ms).cost, noise
			r := newRig(t, display, engine.Config{Settings: engine.Settings{Cadence: k}})
			r.play(5 * time.Second) // It first measures the display.
			s := r.play(time.Minute)
			what := fmt.Sprintf("1/%d with queue %d and sync %d: ", k, display.Queue, display.Sync)
			near(t, what+"the frame rate", s.fps(), 60/float64(k), 0.2) // Testing the grid shows a few more.
			near(t, what+"the speed", s.speed(), 1, 0.002)
			if missed := r.Stats().Timing.Missed; display.Sync == headless.SyncFixed && (s.animationError > 20*time.Microsecond || missed > k) {
				t.Errorf("%sanimation error %v, %d missed", what, s.animationError, missed)
			}
		}
	}
}

// gpu is a renderer whose Finish waits for queued frames, as a driver's does.
type gpu struct{ window *headless.Window }

func (gpu) Render(*render.Frame) error { return nil }
func (g gpu) Finish()                  { g.window.Sleep(time.Duration(g.window.Shown() - g.window.Now())) }

// latency returns the median time from polling to presentation, and the share of
// refreshes that were missed.
func latency(t *testing.T, queue int, low bool, compositor time.Duration) (time.Duration, float64) {
	l := newLoad(1, 1800*time.Microsecond, 2200*time.Microsecond)
	r := &rig{t: t, window: newWindow(t, headless.Config{Queue: queue, Noise: noise})}
	var polled time.Duration
	work := &hooks{update: func(*engine.Update) { polled = r.now(); r.window.Sleep(l.cost(0)) }}
	r.start(slowSwap{r.window, constant(compositor)}, gpu{r.window}, engine.Config{Settings: engine.Settings{LowLatency: low}}, work)
	var all []time.Duration
	for r.now() < time.Minute {
		r.frames(1)
		all = append(all, time.Duration(r.window.Shown())-polled)
	}
	slices.Sort(all)
	return all[len(all)/2], 1 - float64(len(all))/3600
}

func TestLowLatency(t *testing.T) {
	for _, queue := range []int{0, 2} {
		usual, _ := latency(t, queue, false, 0)
		if low, missed := latency(t, queue, true, 0); low > usual/4 || missed > 0.001 {
			t.Errorf("queue %d: latency %v against %v, with %.2f%% missed", queue, low, usual, missed*100)
		}
	}
	if low, missed := latency(t, 0, true, 4*ms); low > 8*ms || missed > 0.01 {
		t.Errorf("behind a compositor that needs 4 ms: latency %v, with %.2f%% missed", low, missed*100)
	}
}

// slowGPU is a renderer whose frames take 5 ms to finish.
type slowGPU struct {
	window *headless.Window
	left   time.Duration
}

func (g *slowGPU) Render(*render.Frame) error { g.left = 5 * ms; return nil }
func (g *slowGPU) Finish()                    { g.window.Sleep(g.left); g.left = 0 }

func TestCostsIncludeTheWaitForTheGPU(t *testing.T) {
	r := &rig{t: t, window: newWindow(t, headless.Config{})}
	r.start(r.window, &slowGPU{window: r.window}, engine.Config{Settings: engine.Settings{LowLatency: true}})
	r.play(2 * time.Second)
	s := r.Stats()
	near(t, "the frame's costs in all", (s.Swap + s.Wait).Seconds(), 1.0/60, 0.0001)
}

// lateSleeper wakes half a millisecond late.
type lateSleeper struct{ *headless.Window }

func (w lateSleeper) Sleep(d time.Duration) { w.Window.Sleep(d + ms/2) }

func TestFrameCapKeepsAbsoluteDeadlines(t *testing.T) {
	for _, settings := range []engine.Settings{
		{FrameCap: timing.Hz(90), NoVsync: true},
		{FrameCap: timing.Hz(90), NoVsync: true, LowLatency: true},
		{FrameCap: timing.Hz(40)},
	} {
		r := &rig{t: t, window: newWindow(t, headless.Config{Cost: newLoad(1, ms, 6*ms).cost})}
		r.start(lateSleeper{r.window}, nil, engine.Config{Settings: settings})
		r.play(time.Second)
		s := r.play(time.Minute)
		near(t, "the frame rate", s.fps(), settings.FrameCap.Float(), 0.05)
		near(t, "the speed", s.speed(), 1, 0.001)

		r.window.Sleep(200 * ms)
		near(t, "the frames in the 100 ms after a stall", float64(r.play(100*ms).frames), settings.FrameCap.Float()/10, 2)
	}
}

func TestCapStartsByItselfWhenVsyncDoesNotBlock(t *testing.T) {
	for _, c := range []struct {
		display  headless.Config
		swapCost time.Duration
		settings engine.Settings
		fps      float64
	}{
		{display: headless.Config{Unreported: true}, fps: 60},
		{display: headless.Config{Refresh: timing.Hz(144), Reports: true, Cost: constant(ms)}, fps: 144},
		{display: headless.Config{Refresh: timing.Hz(144), Cost: constant(ms)}, fps: 2 * 144},
		{display: headless.Config{Unreported: true, Cost: newLoad(1, ms, 2*ms).cost}, swapCost: 6 * ms, fps: 60},
		{display: headless.Config{Cost: constant(ms)}, swapCost: ms, settings: engine.Settings{LowLatency: true}, fps: 2 * 60},
		{display: headless.Config{Cost: constant(2 * ms)}, settings: engine.Settings{NoVsync: true}, fps: 500},
	} {
		c.display.Sync = headless.SyncOff
		r := &rig{t: t, window: newWindow(t, c.display)}
		r.start(slowSwap{r.window, constant(c.swapCost)}, nil, engine.Config{Settings: c.settings})
		r.play(time.Second)
		near(t, "the frame rate after a second", r.play(time.Second).fps(), c.fps, 0.2)
		s := r.play(5 * time.Minute) // with the few frames that try the verdict again
		near(t, "the frame rate", s.fps(), c.fps, c.fps/100)
		near(t, "the speed", s.speed(), 1, 0.002)
	}
}

// fickle ignores vsync until told otherwise.
type fickle struct {
	*headless.Window
	blocks *bool
}

func (w fickle) Swap() {
	if *w.blocks {
		w.Window.Swap()
	}
}

func TestAutomaticCapEndsWhenVsyncReturns(t *testing.T) {
	blocks := false
	r := &rig{t: t, window: newWindow(t, headless.Config{Refresh: timing.Hz(144), Unreported: true})}
	r.start(fickle{r.window, &blocks}, nil, engine.Config{})
	r.play(time.Second)
	near(t, "the capped frame rate", r.play(time.Second).fps(), 60, 0.1)
	blocks = true
	r.play(time.Second)
	near(t, "the frame rate with vsync", r.play(time.Second).fps(), 144, 0.1)
}

func TestABusyGameBehindAQueueIsNotLeftCapped(t *testing.T) {
	l := newLoad(1, 14*ms, 19*ms)
	r := newRig(t, headless.Config{Refresh: ntsc, Reported: timing.Hz(59), Queue: 2, Cost: l.cost}, engine.Config{})
	for r.now() < 5*time.Minute {
		if r.frames(1); !r.Stats().FrameCap.IsZero() {
			t.Fatalf("it was capped after %v", r.now())
		}
	}
	// Here swaps really do not block for a while, on a display faster than it says.
	for _, display := range []headless.Config{{Queue: 1}, {Sync: headless.SyncVariable}} {
		l = newLoad(1, 8*ms, 8*ms)
		display.Refresh, display.Reported, display.Cost = timing.Hz(144), timing.Hz(60), l.cost
		r = newRig(t, display, engine.Config{})
		r.play(3 * time.Second)
		l.low, l.high = 2*ms, 2*ms
		r.play(10 * time.Second)
		near(t, "the frame rate afterwards", r.play(time.Minute).fps(), 144, 0.1)
	}
}

func TestPacingOnADisplayThatMisreports(t *testing.T) {
	for name, c := range map[string]struct {
		display  headless.Config
		settings engine.Settings
		fps      float64
	}{
		"low latency, 144 as 60":        {headless.Config{Refresh: timing.Hz(144), Reported: timing.Hz(60)}, engine.Settings{LowLatency: true}, 144},
		"low latency, 144 unreported":   {headless.Config{Refresh: timing.Hz(144), Unreported: true}, engine.Settings{LowLatency: true}, 144},
		"half rate, 144 as 60":          {headless.Config{Refresh: timing.Hz(144), Reported: timing.Hz(60)}, engine.Settings{Cadence: 2}, 72},
		"half rate, 59.94 as 59, queue": {headless.Config{Refresh: ntsc, Reported: timing.Hz(59), Queue: 1}, engine.Settings{Cadence: 2}, 29.97},
		"half rate, 59.94 as 60, queue": {headless.Config{Refresh: ntsc, Queue: 2}, engine.Settings{Cadence: 2}, 29.97},
	} {
		c.display.Cost, c.display.Noise = constant(2*ms), noise
		r := newRig(t, c.display, engine.Config{Settings: c.settings})
		r.play(5 * time.Second)
		s := r.play(time.Minute)
		if near(t, name+": the frame rate", s.fps(), c.fps, c.fps/200); s.animationError > 20*time.Microsecond {
			t.Errorf("%s: the animation error is %v", name, s.animationError)
		}
	}
}

func TestAHeldCadenceFollowsAnUnannouncedChangeOfMonitor(t *testing.T) {
	for hz, fps := range map[int]float64{75: 37.5, 144: 48} {
		r := newRig(t, headless.Config{Cost: newLoad(1, 14*ms, 19*ms).cost, Noise: noise}, engine.Config{})
		r.play(5 * time.Second)
		if err := r.window.SetRefresh(timing.Hz(hz)); err != nil {
			t.Fatal(err)
		}
		near(t, "the speed through the change", r.play(10*time.Second).speed(), 1, 0.01)
		s := r.play(time.Minute)
		if near(t, "the frame rate", s.fps(), fps, 0.1); s.animationError > 100*time.Microsecond {
			t.Errorf("at %d Hz the animation error is %v", hz, s.animationError)
		}
	}
}

func TestLongFramesByChoiceKeepFullSpeed(t *testing.T) {
	for _, settings := range []engine.Settings{{FrameCap: timing.Hz(5)}, {Cadence: 16}, {Cadence: 3, NoVsync: true, FrameCap: timing.Hz(120)}, {Away: engine.KeepRunning}} {
		var r *rig
		r = newRig(t, headless.Config{}, engine.Config{Settings: settings}, &hooks{step: func(*engine.Tick) { r.window.Sleep(11 * ms) }})
		r.setState(func(s *platform.State) { s.Minimized = settings.Away == engine.KeepRunning })
		r.play(2 * time.Second)
		s := r.play(time.Minute)
		if settings.Cadence == 16 {
			near(t, "the frame rate at cadence 16", s.fps(), 60.0/16, 0.1)
		}
		if near(t, "the speed", s.speed(), 1, 0.005); s.fps() > 20.1 || len(r.warnings) > 0 {
			t.Errorf("%+v: %.1f frames a second, with the warnings %v", settings, s.fps(), r.warnings)
		}
	}
}
