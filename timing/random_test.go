package timing_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// A machine is a random display and computer.
type machine struct {
	random   *rand.Rand
	display  headless.Config
	period   time.Duration
	reported timing.Rate
	late     func() time.Duration
}

// eachMachine lets shape adjust many machines from 24 to 500 Hz, with honest,
// truncated, wrong and missing reports, and judges each one's frames after the
// first few seconds.
func eachMachine(t *testing.T, shape func(*machine), judge func(film) bool) {
	t.Helper()
	const machines, warm, frames = 80, 400, 2000
	for seed := range machines {
		random := seeded(seed)
		hz := 24 * math.Pow(500.0/24, random.Float64())
		wrong := hz * (0.3 + 1.5*random.Float64()) // twice the rate would be true, at half rate
		m := machine{random: random, reported: timing.Hz(int([]float64{hz + 0.5, hz, wrong, 0}[seed%4]))}
		m.display = headless.Config{Refresh: timing.Rate{Num: int64(hz * 1e4), Den: 1e4}, Seed: uint64(seed)}
		m.period = m.display.Refresh.Period()
		m.display.Noise = between(random, min(500*us, m.period/20), 0, 1)
		m.display.Cost = func(int) time.Duration { return between(random, m.period, 0.05, 0.15) }
		shape(&m)

		r := newRig(timing.Config{Refresh: m.reported}, m.display)
		r.late = m.late
		r.frames(warm)
		f := r.frames(frames)
		if s := r.Stats(); !judge(f) || s.Owed.Abs() > 5*m.period || s.Dropped != 0 {
			t.Errorf("seed %d, %.2f Hz, noise %v, queue %d: error %v (raw %v, unforeseeable %v), locked %.2f, %+v",
				seed, hz, m.display.Noise, m.display.Queue, f.jitter(), f.rawJitter(), f.unforeseeable(), f.locked(), s)
		}
	}
}

// perfect is the verdict where the screen is even, and nearBest where it is not.
func perfect(f film) bool  { return f.locked() == 1 && f.jitter() <= 2*us }
func nearBest(f film) bool { return f.locked() > 0.95 && f.jitter() <= f.unforeseeable()*11/10+10*us }

// spikes makes a frame cost from low to high periods now and then, never twice
// in quick succession.
func (m *machine) spikes(low, high float64) {
	usual, next := m.display.Cost, 20
	m.display.Cost = func(frame int) time.Duration {
		if frame < next {
			return usual(frame)
		}
		next = frame + 8 + m.random.IntN(100)
		return between(m.random, m.period, low, high)
	}
}

func TestRandomEvenScreens(t *testing.T) {
	for name, shape := range map[string]func(*machine){
		"plain": func(m *machine) { m.display.Queue = m.random.IntN(4) },
		"late wakes": func(m *machine) {
			m.display.Noise /= 4
			m.late = func() time.Duration {
				if m.random.Float64() < 0.04 {
					return between(m.random, m.period, 0.3, 0.75)
				}
				return 0
			}
		},
		"queue absorbs spikes": func(m *machine) {
			m.display.Queue = 1 + m.random.IntN(3)
			m.spikes(1, float64(m.display.Queue)+0.5)
		},
		"half and third rate": func(m *machine) {
			cost := m.period*time.Duration(1+m.random.IntN(2)) + m.period/5
			m.display.Cost = func(int) time.Duration { return cost }
		},
	} {
		t.Run(name, func(t *testing.T) { eachMachine(t, shape, perfect) })
	}
}

func TestRandomLoad(t *testing.T) {
	for name, shape := range map[string]func(*machine){
		"misses": func(m *machine) { m.spikes(1, 3) },
		"misses behind a queue": func(m *machine) {
			m.display.Queue = 1 + m.random.IntN(2)
			m.spikes(1, 4.5)
		},
		"cost hovers round the budget": func(m *machine) {
			m.display.Cost = func(int) time.Duration { return between(m.random, m.period, 0.84, 1.14) }
		},
		"load comes and goes": func(m *machine) {
			m.display.Cost = func(frame int) time.Duration { return m.period/4 + m.period*time.Duration(frame/150%2) }
		},
	} {
		t.Run(name, func(t *testing.T) { eachMachine(t, shape, nearBest) })
	}
}

func TestRandomWithNoGrid(t *testing.T) {
	for name, shape := range map[string]func(*machine){
		"variable refresh": func(m *machine) {
			m.display.Sync, m.display.Noise = headless.SyncVariable, 0
			swing, length := 0.4*m.random.Float64(), 30+100*m.random.Float64()
			m.display.Cost = func(frame int) time.Duration {
				cost := 1.6 + swing*math.Sin(float64(frame)/length)
				return between(m.random, m.period, cost-0.08, cost+0.08)
			}
		},
		"vsync off": func(m *machine) {
			m.display.Sync = headless.SyncOff
			cost := between(m.random, m.period, 0.1, 0.9)
			m.display.Cost = func(int) time.Duration { return between(m.random, cost, 0.85, 1.15) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachMachine(t, shape, func(f film) bool { return f.locked() < 0.1 && f.jitter() < f.rawJitter() })
		})
	}
}

// A compositor may wake every window on the refreshes of the fastest monitor.
func TestWokenByAnotherMonitor(t *testing.T) {
	for _, c := range []struct{ hz, other int }{{60, 144}, {60, 165}, {75, 144}, {50, 144}, {100, 144}, {75, 165}} {
		truth := timing.Rate{Num: int64(c.hz) * 1000, Den: 1001}
		r := newRig(timing.Config{Refresh: timing.Hz(c.hz)}, headless.Config{Refresh: truth})
		other := timing.Hz(c.other).Period()
		r.late = func() time.Duration { return other - time.Duration(r.window.Now())%other }
		r.frames(400)
		if f := r.frames(6000); !perfect(f) {
			t.Errorf("%+v: error %v, locked %v", c, f.jitter(), f.locked())
		}
	}
}
