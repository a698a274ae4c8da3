package timing

import (
	"fmt"
	"math"
	"time"
)

// A Pacer decides, for each frame, how many fixed steps to run and where
// between the last two to draw. Its methods do not allocate, except to report
// an error. The same calls always give the same results on one machine.
type Pacer struct {
	config      Config
	clock       Stopwatch
	accumulator accumulator
	books       Stats
	period      float64
	cadence     int
	skip        bool
}

// NewPacer returns a pacer, or an error that names the field at fault.
func NewPacer(config Config) (*Pacer, error) {
	config, err := config.resolve()
	if err != nil {
		return nil, err
	}
	clock, err := NewStopwatch(config.Counter)
	if err != nil {
		return nil, err
	}
	steps, err := NewResampler(Counter{}, config.StepRate)
	if err != nil {
		return nil, err
	}
	p := &Pacer{config: config, clock: *clock, skip: true}
	p.accumulator = accumulator{game: Resampler{gain: 1, cost: 1}, steps: *steps}
	p.SetRefresh(config.Refresh)
	return p, nil
}

// Frame starts a frame at the given reading of the clock. Call it once a frame,
// as soon as possible after the swap returns. The first call only starts the
// clock, and gives no steps.
func (p *Pacer) Frame(now Reading) Frame {
	raw, ok := p.clock.Lap(now)
	b := &p.books
	f := Frame{Raw: raw, Mode: b.Mode}
	b.Elapsed += raw
	switch {
	case !ok:
		b.BackJumps++
	case p.skip:
		b.Dropped += raw
	case raw > p.config.StallLimit:
		b.Stalls++
		f.Delta = p.config.StallLimit
		b.Dropped += raw - f.Delta
	case b.Mode == Locked:
		due := float64(b.Owed + raw)
		f.Refreshes = int(max(0, due/p.period+0.4))
		b.Missed += max(0, f.Refreshes-max(p.cadence, 1))
		whole := float64(f.Refreshes) * p.period
		f.Delta = time.Duration(max(0, whole+(due-whole)/64))
	default:
		f.Delta = raw
	}
	p.skip = false
	b.Issued += f.Delta
	b.Owed = b.Elapsed - b.Issued - b.Dropped
	f.Steps = p.accumulator.add(f.Delta)
	f.Alpha = p.accumulator.steps.Alpha()
	return f
}

// SetRefresh tells the pacer the rate that the display now reports.
func (p *Pacer) SetRefresh(reported Rate) {
	p.books.Reported, p.period = reported, refreshPeriod(reported)
	switch {
	case p.config.NoQuantize:
		p.books.Mode, p.books.Measured = Raw, 0
	case p.period == 0:
		p.books.Mode, p.books.Measured = Free, 0
	default:
		p.books.Mode, p.books.Measured = Locked, reported.Float()
	}
}

// SetSpeed sets the ratio of game time to real time, above 0 and at most 256.
// It changes how many steps run, never their length.
func (p *Pacer) SetSpeed(speed Speed) error {
	if speed == (Speed{}) {
		speed = Speed{Num: 1, Den: 1}
	}
	if !Rate(speed).positive() || speed.Float() > maxSpeed {
		return fmt.Errorf("timing: Speed is %d/%d; want a ratio above 0 and at most %d", speed.Num, speed.Den, maxSpeed)
	}
	p.accumulator.game = Resampler{gain: uint64(speed.Num), cost: uint64(speed.Den)}
	return nil
}

// SetPaused stops or restarts game time. While paused, frames have no steps and
// keep their alpha.
func (p *Pacer) SetPaused(paused bool) { p.accumulator.paused = paused }

// Skip declares the time up to the next Frame to be loading: it is dropped, and
// none of it is played.
func (p *Pacer) Skip() { p.skip = true }

// SetCadence tells the pacer that the loop now holds one frame per k refreshes,
// or with 0 that it no longer does.
func (p *Pacer) SetCadence(k int) { p.cadence = k }

// NextRefresh predicts the first refresh after now: the time until it, and the
// refresh period. It reports false unless the pacer is Locked.
func (p *Pacer) NextRefresh(now Reading) (wait, period time.Duration, ok bool) {
	if p.books.Mode != Locked {
		return 0, 0, false
	}
	since := float64(p.config.Counter.Duration(p.clock.last, now) + p.books.Owed)
	return time.Duration((math.Floor(since/p.period)+1)*p.period - since), time.Duration(p.period), true
}

// Stats returns the pacer's state and totals.
func (p *Pacer) Stats() Stats { return p.books }
