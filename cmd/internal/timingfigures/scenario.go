package main

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

const (
	frames = 7200
	noise  = 300 * time.Microsecond
)

// A scenario is a display and a load. Its functions give milliseconds.
type scenario struct {
	name     string
	hz       float64
	reported int
	queue    int
	sync     headless.Sync
	movedHz  float64 // if set, the true rate in the second half
	cost     func(frame int, r *rand.Rand) float64
	late     func(r *rand.Rand) float64 // added to the usual noise of a wake-up
}

// sometimes returns a number from low to high with the given chance, else usual.
func sometimes(r *rand.Rand, chance, low, high, usual float64) float64 {
	if r.Float64() < chance {
		return low + (high-low)*r.Float64()
	}
	return usual
}

func queued() scenario {
	return scenario{name: "A swap queue absorbs slow frames", hz: 59.94, reported: 60, queue: 2, cost: func(frame int, r *rand.Rand) float64 {
		if frame%20 != 10 {
			return 4
		}
		return sometimes(r, 0.6, 20, 34, 4)
	}}
}

func moved() scenario {
	return scenario{name: "Moved from 59.94 to 144 Hz, with no notice", hz: 59.94, reported: 60, movedHz: 144}
}

func variable() scenario {
	return scenario{name: "Variable refresh, 70 to 125 fps", hz: 144, reported: 144, sync: headless.SyncVariable, cost: func(frame int, r *rand.Rand) float64 {
		return 11 + 3*math.Sin(float64(frame)/60) + 0.3*r.NormFloat64()
	}}
}

func scenarios() []scenario {
	return []scenario{
		{name: "59.94 Hz, reported as 60", hz: 59.94, reported: 60},
		{name: "59.94 Hz, reported as 59", hz: 59.94, reported: 59},
		{name: "143.86 Hz, reported as 60", hz: 143.86, reported: 60},
		{name: "74.97 Hz, not reported", hz: 74.97},
		{name: "5% of wake-ups 5 to 12 ms late", hz: 59.94, reported: 60, late: func(r *rand.Rand) float64 { return sometimes(r, 0.05, 5, 12, 0) }},
		queued(),
		{name: "Half rate", hz: 59.94, reported: 60, cost: func(int, *rand.Rand) float64 { return 22 }},
		moved(),
		{name: "1% of frames miss a refresh", hz: 59.94, reported: 60, cost: func(_ int, r *rand.Rand) float64 { return sometimes(r, 0.01, 18, 30, 4) }},
		variable(),
		{name: "Vsync forced off, 400 fps", hz: 60, reported: 60, sync: headless.SyncOff, cost: func(_ int, r *rand.Rand) float64 { return 2.2 + 0.6*r.Float64() }},
	}
}

// A sample is one frame, and the time from the appearance of the one before to
// its own.
type sample struct {
	timing.Frame
	shown time.Duration
}

func rate(hz float64) timing.Rate { return timing.Rate{Num: int64(math.Round(hz * 100)), Den: 100} }

func millis(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// play runs the scenario.
func (s scenario) play() ([]sample, error) {
	r := rand.New(rand.NewPCG(1, 1))
	display := headless.Config{Refresh: rate(s.hz), Sync: s.sync, Queue: s.queue, Noise: noise, Seed: 1}
	if s.cost != nil {
		display.Cost = func(frame int) time.Duration { return millis(s.cost(frame, r)) }
	}
	window, err := headless.New(display)
	if err != nil {
		return nil, err
	}
	pacer, err := timing.NewPacer(timing.Config{Refresh: timing.Hz(s.reported)})
	if err != nil {
		return nil, err
	}
	samples := make([]sample, frames)
	for i := range samples {
		if s.movedHz != 0 && i == frames/2 {
			if err := window.SetRefresh(rate(s.movedHz)); err != nil {
				return nil, err
			}
		}
		frame, before := pacer.Frame(window.Now()), window.Shown()
		window.Swap()
		if s.late != nil {
			window.Sleep(millis(s.late(r)))
		}
		samples[i] = sample{frame, window.Counter().Duration(before, window.Shown())}
	}
	return samples, nil
}
