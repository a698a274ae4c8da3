package main

import (
	"math/rand/v2"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A scenario is a display under a load.
type scenario struct {
	display    display
	load       load
	lowLatency bool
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

	noQueue    = display{"59.94 Hz, no queue", headless.Config{Refresh: hz60}}
	queued     = display{"59.94 Hz, queue of 1", headless.Config{Refresh: hz60, Queue: 1}}
	fast       = display{"143.86 Hz, queue of 2", headless.Config{Refresh: hz144, Queue: 2}}
	compositor = display{"59.94 Hz, compositor with a 4 ms deadline", headless.Config{Refresh: hz60, Queue: 1, Deadline: 4 * time.Millisecond}}
	mailbox    = display{"59.94 Hz, mailbox", headless.Config{Refresh: hz60, Sync: headless.SyncMailbox, Deadline: 2 * time.Millisecond}}
	variable   = display{"variable refresh, up to 143.86 Hz", headless.Config{Refresh: hz144, Sync: headless.SyncVariable, Queue: 1}}

	light    = uniform("CPU and GPU 0.1–0.2", 0.1, 0.2, 0.1, 0.2)
	cpuHover = uniform("CPU 0.85–1.2", 0.85, 1.2, 0.05, 0.05)
	gpuHover = uniform("GPU 0.85–1.2", 0.1, 0.2, 0.85, 1.2)
	gpuHeavy = uniform("GPU 1.2–1.4", 0.1, 0.2, 1.2, 1.4)
	bursts   = load{"CPU 1.1 for 0.15 s in every 3", func(now time.Duration, random *rand.Rand) (cpu, gpu float64) {
		if now%(3*time.Second) < 150*time.Millisecond {
			return 1.1, 0.05
		}
		return between(random, 0.2, 0.3), 0.05
	}}
)

var scenarios = []scenario{
	{display: noQueue, load: light},
	{display: noQueue, load: cpuHover},
	{display: noQueue, load: bursts},
	{display: queued, load: cpuHover},
	{display: queued, load: gpuHeavy},
	{display: fast, load: gpuHover},
	{display: compositor, load: cpuHover},
	{display: mailbox, load: light},
	{display: variable, load: gpuHeavy},
	{display: queued, load: load{light.name + "; `LowLatency`", light.cost}, lowLatency: true},
}
