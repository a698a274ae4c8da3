package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

// A run lasts runLength, of which the first warmUp is not measured.
const runLength, warmUp = time.Minute, 5 * time.Second

// A result is what a player would see.
type result struct {
	animationError time.Duration // the mean
	fps            float64
	latency        time.Duration // the median, from the poll to the screen
}

func (r result) String() string {
	return fmt.Sprintf("%d µs, %.0f fps, %.0f ms", r.animationError.Microseconds(), r.fps, r.latency.Seconds()*1000)
}

// A frame is the record of one picture.
type frame struct{ polled, game, shown time.Duration }

// A machine is a game that only takes time, and its renderer, in a virtual window.
type machine struct {
	*headless.GPU
	window *headless.Window
	load   load
	unit   float64 // the refresh period
	random *rand.Rand

	gpuCost time.Duration
	current frame
	frames  []frame // those that reach the screen
}

func (s scenario) newMachine(reports bool) (m *machine, err error) {
	m = &machine{load: s.load, unit: float64(s.display.Refresh.Period()), random: rand.New(rand.NewPCG(1, 1))}
	c := s.display.Config
	c.Reports, c.Noise, c.GPUCost = reports, 200*time.Microsecond, func(int) time.Duration { return m.gpuCost }
	if m.window, err = headless.New(c); err != nil {
		return nil, err
	}
	m.GPU = m.window.GPU()
	return m, nil
}

func (m *machine) now() time.Duration { return time.Duration(m.window.Now()) }

// work takes the time to draw a frame that shows the given game time.
func (m *machine) work(game time.Duration) {
	cpu, gpu := m.load.cost(m.now(), m.random)
	m.current, m.gpuCost = frame{polled: m.now(), game: game}, time.Duration(gpu*m.unit)
	m.window.Sleep(time.Duration(cpu * m.unit))
}

func (m *machine) Draw(f *render.Frame) { m.work(f.Time()) }

func (m *machine) Render(*render.Frame) error {
	m.Submit()
	return nil
}

// swapped records the frame that has just been swapped.
func (m *machine) swapped() {
	m.current.shown = time.Duration(m.window.Shown())
	if n := len(m.frames); n > 0 && m.frames[n-1].shown == m.current.shown {
		m.frames = m.frames[:n-1] // A mailbox has discarded it.
	}
	if m.current.shown > warmUp {
		m.frames = append(m.frames, m.current)
	}
}

func (m *machine) result() result {
	var errors time.Duration
	var latencies []time.Duration
	for i, b := range m.frames[1:] {
		a := m.frames[i]
		errors += (b.game - a.game - (b.shown - a.shown)).Abs()
		latencies = append(latencies, b.shown-b.polled)
	}
	slices.Sort(latencies)
	n := len(latencies)
	return result{errors / time.Duration(n), float64(n) / (m.frames[n].shown - m.frames[0].shown).Seconds(), latencies[n/2]}
}

// runPlain runs the usual loop, in which each frame shows the time at which it began.
func (s scenario) runPlain() (result, error) {
	m, err := s.newMachine(false)
	if err != nil {
		return result{}, err
	}
	for m.now() < runLength {
		m.window.Poll(platform.Poll{})
		m.work(m.now())
		m.window.Swap()
		m.swapped()
	}
	return m.result(), nil
}

func (s scenario) runEngine(reports bool) (result, error) {
	m, err := s.newMachine(reports)
	if err != nil {
		return result{}, err
	}
	loop, err := engine.New(m.window, m, engine.Config{Settings: s.settings}, m)
	if err != nil {
		return result{}, err
	}
	for m.now() < runLength && loop.Frame() {
		m.swapped()
	}
	if err := loop.Close(); err != nil {
		return result{}, err
	}
	return m.result(), nil
}
