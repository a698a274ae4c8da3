package engine

import (
	"math"
	"time"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Timer counts down in steps, for delays and cooldowns. It needs no updating,
// stops with its scene, and replays exactly. The zero Timer is not running.
type Timer struct{ start, end timing.Tick }

// Start sets the timer to run out after d, rounded to whole steps, and at least one.
func (m *Timer) Start(t *Tick, d time.Duration) {
	m.start, m.end = t.N, t.N+timing.Tick(max(t.Steps(d), 1))
}

// Stop makes it the zero Timer, which never fires.
func (m *Timer) Stop() { *m = Timer{} }

// Running reports whether the timer was started and has not yet run out.
func (m *Timer) Running(t *Tick) bool { return t.N < m.end }

// Fired reports whether it runs out in this very step. Start it again then, and
// it repeats with no drift.
func (m *Timer) Fired(t *Tick) bool { return m.end != 0 && t.N == m.end }

// Progress goes from 0 when it starts to 1 whenever it is not running.
func (m *Timer) Progress(t *Tick) float32 {
	if !m.Running(t) {
		return 1
	}
	return float32(max(t.N, m.start)-m.start) / float32(m.end-m.start)
}

// At is Progress for drawing: between steps, at the moment that f shows.
func (m *Timer) At(f *render.Frame) float32 {
	if m.end == 0 || f.Tick > m.end {
		return 1
	}
	if f.Tick <= m.start {
		return 0
	}
	return (float32(f.Tick-m.start-1) + f.Alpha) / float32(m.end-m.start)
}

// Remaining returns the game time until it runs out, or 0 if it is not running.
func (m *Timer) Remaining(t *Tick) time.Duration {
	if !m.Running(t) {
		return 0
	}
	return time.Duration(math.Round(float64(m.end-t.N) * float64(time.Second) / t.loop.config.StepRate.Float()))
}
