package timing

import (
	"fmt"
	"math"
	"time"
)

// A Pacer decides, for each frame, how many fixed steps to run and where
// between the last two to draw. Make one with [NewPacer]. Its methods do not
// allocate, except to report an error.
type Pacer struct {
	config       Config
	clock        Stopwatch
	quantizer    quantizer
	accumulator  accumulator
	books        Stats // all but Mode and Measured
	misses       MissCounter
	reports      reports
	frames       uint64 // calls of Frame
	skip         bool
	lastDeclared int // the cadence that was declared at the last frame
	ahead        int // the refreshes issued in advance, for a declared cadence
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
	p := &Pacer{config: config, clock: *clock, accumulator: accumulator{steps: *steps}, skip: true}
	if config.NoQuantize {
		p.quantizer.mode = Raw
	}
	p.accumulator.setSpeed(Speed{Num: 1, Den: 1})
	p.SetRefresh(config.Refresh)
	return p, nil
}

// Frame starts a frame at the given reading of the clock. Call it once a frame,
// as soon as possible after the swap returns. The first call only starts the
// clock, and gives no steps.
func (p *Pacer) Frame(now Reading) Frame {
	b := &p.books
	raw, forward := p.clock.Lap(now)
	raw = min(raw, math.MaxInt64-b.Elapsed)
	f := Frame{Raw: raw}
	p.frames++

	switch limit := p.config.StallLimit; {
	case !forward:
		b.BackJumps++
		p.interrupt(&f, 0)
	case p.skip:
		p.interrupt(&f, 0)
	case raw > limit:
		b.Stalls++
		p.interrupt(&f, limit)
	case p.quantizer.mode == Raw:
		p.play(&f, raw)
	default:
		p.quantize(&f)
	}
	p.skip, p.lastDeclared = false, p.quantizer.hints.cadence

	b.Elapsed += raw
	b.Issued += f.Delta
	b.Owed = b.Elapsed - b.Issued - b.Dropped
	f.Mode, f.Alpha = p.quantizer.mode, p.accumulator.steps.Alpha()
	return f
}

// interrupt plays part of a frame whose length says nothing of the display, and
// drops the rest.
func (p *Pacer) interrupt(f *Frame, played time.Duration) {
	p.quantizer.interrupt()
	p.reports.following = false
	p.books.Dropped += f.Raw - played
	if p.quantizer.mode == Locked {
		f.Refreshes = int(math.Round(float64(played) / p.quantizer.lock.grid.period))
	}
	p.play(f, played)
}

// quantize plays an ordinary frame.
func (p *Pacer) quantize(f *Frame) {
	q, a := &p.quantizer, &p.accumulator
	due := float64(p.books.Owed+f.Raw) + float64(p.ahead)*q.lock.grid.period
	delta, k := p.measure(f.Raw, due)
	missed, _ := p.misses.Add(k, max(q.hints.cadence, p.lastDeclared))
	p.books.Missed += missed
	if more := p.anticipate(k); more != 0 {
		extra := float64(more) * q.lock.grid.period
		due, delta, k = due+extra, delta+extra, k+more
	}
	delta = math.Ceil(delta) // Rounding down would put off a step that is due exactly now.
	limit := float64(p.config.StallLimit)
	f.Refreshes = k

	if g := &q.lock.grid; k > 0 && !a.paused {
		pattern, found := findPattern(a.step, g.period)
		if found && p.config.LockSpeed && delta <= limit {
			f.Delta, f.Steps = time.Duration(max(delta, 0)), a.addRefreshes(pattern, k)
			return
		}
		if found {
			nudge := pattern.nudge(g, a, delta, k)
			if math.Abs(q.lag(due, delta+nudge)) <= leeway*g.period {
				delta += nudge
			}
		}
	}
	p.play(f, time.Duration(clamp(delta, 0, limit)))
}

// measure returns the time and the refreshes for an ordinary frame: by the reports
// if they are believed, and otherwise by the clock.
func (p *Pacer) measure(raw time.Duration, due float64) (delta float64, refreshes int) {
	q, r := &p.quantizer, &p.reports
	wasFollowing := r.following
	refreshes = r.frame(p.frames, p.books.Elapsed+raw, due, max(q.hints.cadence, 1))
	if r.following {
		return q.followReports(due, r.period, r.late, refreshes), refreshes
	}
	if wasFollowing {
		q.interrupt()
	}
	return q.frame(raw, due)
}

// anticipate returns how many refreshes to add to the k that have passed. A frame
// held for n refreshes is shown n-1 later than others are, so it must show a
// later time. Otherwise each change of cadence would itself be a hitch.
func (p *Pacer) anticipate(k int) (more int) {
	if p.quantizer.mode != Locked {
		p.ahead = 0 // The filter takes back what was issued in advance.
	} else if k > 0 {
		fits := int(float64(p.config.StallLimit) / p.quantizer.lock.grid.period)
		ahead := max(min(p.quantizer.hints.cadence, fits)-1, 0)
		more, p.ahead = max(ahead-p.ahead, 1-k), ahead // What cannot be taken back now is steered away.
	}
	return more
}

func (p *Pacer) play(f *Frame, delta time.Duration) {
	f.Delta = delta
	if !p.accumulator.paused {
		f.Steps = p.accumulator.add(delta)
	}
}

// SetRefresh tells the pacer the rate that the display now reports, as
// [Config.Refresh] does at the start. It saves the pacer about half a second of
// finding a new rate by itself. Repeating the same rate does nothing.
func (p *Pacer) SetRefresh(reported Rate) {
	p.quantizer.setReported(refreshPeriod(reported))
	p.books.Reported = reported
}

// SetSpeed sets the ratio of game time to real time, above 0 and at most 256.
// It changes how many steps run, never their length. To stop, use
// [Pacer.SetPaused].
func (p *Pacer) SetSpeed(speed Speed) error {
	if speed == (Speed{}) {
		speed = Speed{Num: 1, Den: 1}
	}
	if !Rate(speed).positive() || speed.Float() > MaxSpeed {
		return fmt.Errorf("timing: Speed is %d/%d; want a ratio above 0 and at most %d", speed.Num, speed.Den, MaxSpeed)
	}
	p.accumulator.setSpeed(speed)
	return nil
}

// SetPaused stops or restarts game time. While paused, frames have no steps and
// keep their alpha. Go on calling Frame, which keeps measuring the display.
func (p *Pacer) SetPaused(paused bool) { p.accumulator.paused = paused }

// Skip declares the time from the last Frame to the next to be loading: it is
// dropped, none of it is played, and it is not counted as a stall.
func (p *Pacer) Skip() { p.skip = true }

// SetCadence tells the pacer that the loop now holds one frame per k refreshes,
// or with 0 that it no longer does. The pacer then expects such frames, and
// counts no misses in them. The very next frame gets the new cadence's time, so
// while it holds, the game is k-1 refreshes ahead of the clock and no more.
func (p *Pacer) SetCadence(k int) { p.quantizer.hints.cadence = max(k, 0) }

// NextRefresh predicts the first refresh after now: the time until it, and the
// refresh period. A refresh is when a swap that waits for it returns at the
// earliest. The result is false unless the pacer is Locked and has had a frame.
func (p *Pacer) NextRefresh(now Reading) (wait, period time.Duration, ok bool) {
	if p.quantizer.mode != Locked || !p.clock.started {
		return 0, 0, false
	}
	g := &p.quantizer.lock.grid
	if r := &p.reports; r.following {
		since := float64(p.books.Elapsed - r.shown + p.config.Counter.Duration(p.clock.last, now))
		return time.Duration(math.Ceil((math.Floor(since/r.period)+1)*r.period - since)), time.Duration(r.period), true
	}
	// The last frame was woken by its refresh, even if noise put it just before.
	since := float64(p.config.Counter.Duration(p.clock.last, now)) + g.late
	next := max(math.Floor(since/g.period), 0) + 1
	return time.Duration(math.Ceil(next*g.period - since)), time.Duration(math.Round(g.period)), true
}

// Stats returns the pacer's state and totals.
func (p *Pacer) Stats() Stats {
	s := p.books
	s.Mode = p.quantizer.mode
	if s.Mode == Locked {
		s.Measured = nanosPerSecond / p.quantizer.lock.grid.period
	}
	return s
}
