package timing

import (
	"math"
	"time"
)

// A Pacer decides, for each frame, how many fixed steps to run and where
// between the last two to draw. Make one with [NewPacer]. Its methods do not
// allocate, except to report an error.
type Pacer struct {
	config           Config
	clock            Stopwatch
	quantizer        quantizer
	accumulator      accumulator
	books            Stats // all but Mode, Measured and Owed
	misses           MissCounter
	reports          reports
	frames           uint64 // calls of Frame
	paused           bool
	skip, coast      bool // what has been declared of the time until the next frame
	lastDeclared     int  // the cadence that was declared at the last frame
	ahead, lastAhead int  // the refreshes issued in advance for a declared cadence, as of this frame and the last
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
	p.quantizer.backlog.slack = firstSlack
	if config.NoQuantize {
		p.quantizer.mode = Raw
	}
	p.SetRefresh(config.Refresh)
	return p, p.SetSpeed(Speed{})
}

// Frame starts a frame at the given reading of the clock. Call it once a frame,
// as soon as possible after the swap returns. The first call only starts the
// clock, and gives no steps.
func (p *Pacer) Frame(now Reading) Frame {
	f, dropped := p.Measure(now)
	f.Steps = p.Play(p.Issue(&f, dropped))
	f.Alpha = p.Alpha()
	return f
}

// owed returns the time that has passed and has been neither issued nor dropped.
func (p *Pacer) owed() time.Duration { return p.books.Elapsed - p.books.Issued - p.books.Dropped }

// interrupt gives part of its time to a frame whose length says nothing of the
// display, and returns the rest.
func (p *Pacer) interrupt(f *Frame, played time.Duration) (dropped time.Duration) {
	if p.coast {
		p.quantizer.coast(f.Raw, 0)
	} else {
		p.quantizer.interrupt()
	}
	p.reports.following = false
	if p.quantizer.mode == Locked {
		f.Refreshes = int(math.Round(float64(played) / p.quantizer.lock.grid.period))
	}
	f.Delta = played
	return f.Raw - played
}

// quantize finds the time for an ordinary frame.
func (p *Pacer) quantize(f *Frame) {
	q := &p.quantizer
	delta, k := p.count(f.Raw, float64(p.owed())+float64(p.ahead)*q.lock.grid.period)
	more := p.anticipate(k)
	delta = math.Ceil(delta + float64(more)*q.lock.grid.period) // Rounding down would put off a step that is due exactly now.
	f.Delta, f.Refreshes = time.Duration(clamp(delta, 0, float64(p.config.StallLimit))), k+more
}

// count returns the time and the refreshes for an ordinary frame: by the reports
// if they are believed, and otherwise by the clock.
func (p *Pacer) count(raw time.Duration, due float64) (delta float64, refreshes int) {
	q, r := &p.quantizer, &p.reports
	if r.following && !r.showGrid() {
		r.following = false
		q.interrupt()
	}
	if p.coast && !r.showGrid() {
		return q.coast(raw, due)
	}
	if q.filter.observe(float64(raw)); r.showGrid() {
		refreshes = r.count(p.frames, p.books.Elapsed, max(q.hints.cadence, 1))
		delta = q.followReports(due, refreshes, &r.grid)
	} else {
		delta, refreshes = q.frame(raw, due)
	}
	return q.filter.choose(delta, due, q.hints.reported, refreshes, r.following), refreshes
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

// SetRefresh tells the pacer the rate that the display now reports, as
// [Config.Refresh] does at the start. It saves the pacer about half a second of
// finding a new rate by itself. Repeating the same rate does nothing.
func (p *Pacer) SetRefresh(reported Rate) {
	p.quantizer.setReported(refreshPeriod(reported))
	p.books.Reported = reported
}

// SetPaused stops or restarts game time. While paused, frames have no steps and
// keep their alpha. Go on calling Frame, which keeps measuring the display.
func (p *Pacer) SetPaused(paused bool) { p.paused = paused }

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
	g, since := &p.quantizer.lock.grid, float64(p.config.Counter.Duration(p.clock.last, now))
	switch r := &p.reports; {
	case p.quantizer.mode != Locked || !p.clock.started:
		return 0, 0, false
	case r.showGrid():
		g, since = &r.grid, since+float64(p.books.Elapsed)-r.line()
	default:
		since += g.late
	}
	// The last frame was woken by its refresh, even if noise put it just before.
	next := max(math.Floor(since/g.period), 0) + 1
	return time.Duration(math.Ceil(next*g.period - since)), time.Duration(math.Round(g.period)), true
}

// Stats returns the pacer's state and totals.
func (p *Pacer) Stats() Stats {
	s := p.books
	s.Mode, s.Owed = p.quantizer.mode, p.owed()
	if s.Mode == Locked {
		s.Measured = nanosPerSecond / p.quantizer.lock.grid.period
	}
	return s
}
