package engine

import (
	"math"
	"math/bits"
	"time"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Timer counts down in steps, for delays and cooldowns, once or again and
// again. It needs no updating, stops with its scene, and replays exactly. The zero
// Timer is not running.
type Timer struct {
	// TimerState is exported only so that JSON and gob keep the timer. Were their
	// methods the Timer's own, a struct that embeds one would inherit them, and lose
	// its other fields. It counts in steps on its scene's clock, so it is right again
	// only on the same clock, which a save or a snapshot brings back.
	TimerState timerState `json:"timer"`
}

type timerState struct {
	start, end timing.Tick
	period     fineSteps // 0 unless it repeats, and then end is not used
}

// fineSteps is a length of time in 2³²nds of a step.
type fineSteps uint64

const (
	fineStep  fineSteps = 1 << 32
	minPeriod           = fineStep >> 16
	maxPeriod           = fineStep << 31
)

// Start sets the timer to run out after d, rounded to whole steps, and at least one.
func (m *Timer) Start(t *Tick, d time.Duration) {
	m.TimerState = timerState{start: t.N, end: t.N + timing.Tick(max(t.Steps(d), 1))}
}

// Repeat sets the timer to fire after every d, until it is stopped or started
// again. It fires in the step that is nearest to each multiple of d, so it keeps
// time even when d is not a whole number of steps.
func (m *Timer) Repeat(t *Tick, d time.Duration) {
	period := d.Seconds() * t.loop.config.StepRate.Float() * float64(fineStep)
	m.TimerState = timerState{start: t.N, period: fineSteps(math.Round(min(max(period, float64(minPeriod)), float64(maxPeriod))))}
}

// Stop makes it the zero Timer, which never fires.
func (m *Timer) Stop() { *m = Timer{} }

func (m *timerState) repeats() bool { return m.period != 0 }

// Running reports whether the timer repeats, or was started and has not yet run out.
func (m *Timer) Running(t *Tick) bool { return m.TimerState.repeats() || t.N < m.TimerState.end }

// Fired reports whether it runs out in this very step.
func (m *Timer) Fired(t *Tick) bool { return m.Firings(t) > 0 }

// Firings returns how often it runs out in this very step. That is more than once
// only if it repeats faster than steps do.
func (m *Timer) Firings(t *Tick) int {
	s := &m.TimerState
	switch {
	case s.repeats() && t.N > s.start:
		return int(s.firedBy(t.N) - s.firedBy(t.N-1))
	case s.end != 0 && t.N == s.end:
		return 1
	}
	return 0
}

// firedBy returns how often a repeating timer has fired, up to and including step n.
func (m *timerState) firedBy(n timing.Tick) uint64 {
	if n <= m.start {
		return 0
	}
	// A firing belongs to step n until half a step after it.
	high, low := bits.Mul64(uint64(n-m.start), uint64(fineStep))
	count, _ := bits.Div64(high%uint64(m.period), low+uint64(fineStep/2-1), uint64(m.period))
	return count
}

// firing returns the step in which a repeating timer fires for the given time.
func (m *timerState) firing(count uint64) timing.Tick {
	high, low := bits.Mul64(count, uint64(m.period))
	low, carry := bits.Add64(low, uint64(fineStep/2), 0)
	return m.start + timing.Tick((high+carry)<<32|low>>32)
}

// lap returns the steps between which the timer counts down, after step n.
func (m *timerState) lap(n timing.Tick) (start, end timing.Tick) {
	if !m.repeats() {
		return m.start, m.end
	}
	count := m.firedBy(n)
	start = m.firing(count)
	return start, max(m.firing(count+1), start+1)
}

// Progress goes from 0 when it starts, or last fired if it repeats, to 1 whenever
// it is not running.
func (m *Timer) Progress(t *Tick) float32 {
	if !m.Running(t) {
		return 1
	}
	start, end := m.TimerState.lap(t.N)
	return float32(max(t.N, start)-start) / float32(end-start)
}

// At is Progress for drawing: between steps, at the moment that f shows.
func (m *Timer) At(f *render.Frame) float32 {
	start, end := m.TimerState.lap(max(f.Tick, 1) - 1)
	if end == 0 || f.Tick > end {
		return 1
	}
	if f.Tick <= start {
		return 0
	}
	return (float32(f.Tick-start-1) + f.Alpha) / float32(end-start)
}

// Remaining returns the game time until it runs out, or 0 if it is not running.
func (m *Timer) Remaining(t *Tick) time.Duration {
	if !m.Running(t) {
		return 0
	}
	_, end := m.TimerState.lap(t.N)
	return time.Duration(math.Round(float64(end-t.N) * float64(time.Second) / t.loop.config.StepRate.Float()))
}
