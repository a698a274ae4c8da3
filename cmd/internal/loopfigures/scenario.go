package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A scenario is a display under a load.
type scenario struct {
	display  display
	load     load
	settings engine.Settings
}

type display struct {
	name string
	headless.Config
}

// A load gives the CPU's and the GPU's time for a frame that starts now, in refreshes.
type load struct {
	name string
	cost func(now time.Duration, random *rand.Rand) (cpu, gpu float64)
}

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

func uniform(name string, cpuLow, cpuHigh, gpuLow, gpuHigh float64) load {
	return load{name, func(_ time.Duration, random *rand.Rand) (cpu, gpu float64) {
		return between(random, cpuLow, cpuHigh), between(random, gpuLow, gpuHigh)
	}}
}

var (
	hz60  = timing.Rate{Num: 60000, Den: 1001}
	hz144 = timing.Rate{Num: 14386, Den: 100}

	noQueue  = display{"60 Hz, no queue", headless.Config{Refresh: hz60}}
	queued   = display{"60 Hz, queue of 1", headless.Config{Refresh: hz60, Queue: 1}}
	fast     = display{"144 Hz, queue of 2", headless.Config{Refresh: hz144, Queue: 2}}
	mesa     = display{"60 Hz, waits in rendering", headless.Config{Refresh: hz60, Queue: 1, WaitsInRender: true}}
	mailbox  = display{"60 Hz, mailbox", headless.Config{Refresh: hz60, Sync: headless.SyncMailbox, Deadline: 2 * time.Millisecond}}
	variable = display{"variable, to 144 Hz", headless.Config{Refresh: hz144, Sync: headless.SyncVariable, Queue: 1}}

	light    = uniform("0.1–0.2", 0.1, 0.2, 0.1, 0.2)
	cpuHover = uniform("CPU 0.85–1.2", 0.85, 1.2, 0.05, 0.05)
	gpuHeavy = uniform("GPU 1.2–1.4", 0.1, 0.2, 1.2, 1.4)
	spikes   = load{"0.25; 2% at 1.4", func(_ time.Duration, random *rand.Rand) (cpu, gpu float64) {
		if random.Float64() < 0.02 {
			return 1.4, 0.2
		}
		return between(random, 0.2, 0.3), 0.2
	}}
)

// wandering is like a busy game: the scene's cost drifts round a mean, and each frame's varies by a fifth about that.
func wandering(mean float64) load {
	return load{fmt.Sprint("wanders round ", mean), func(now time.Duration, random *rand.Rand) (cpu, gpu float64) {
		scene := mean * (1 + 0.25*math.Sin(now.Seconds()))
		return scene * math.Exp(0.2*random.NormFloat64()), 0.6 * scene
	}}
}

var scenarios = []scenario{
	{display: queued, load: light},
	{display: queued, load: spikes},
	{display: queued, load: wandering(0.6)},
	{display: fast, load: wandering(0.8)},
	{display: queued, load: wandering(1.1)},
	{display: queued, load: gpuHeavy},
	{display: noQueue, load: cpuHover},
	{display: variable, load: gpuHeavy},
	{display: mesa, load: light},
	{display: mailbox, load: light},
	{display: noQueue, load: load{cpuHover.name + "; `Cadence: 2`", cpuHover.cost}, settings: engine.Settings{Cadence: 2}},
	{display: queued, load: load{light.name + "; `LowLatency`", light.cost}, settings: engine.Settings{LowLatency: true}},
}
