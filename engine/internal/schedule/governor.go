package schedule

import (
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// AutoCadence lets the governor choose the divisor.
const AutoCadence = 0

// pacing is what the game asks for.
type pacing struct {
	Vsync      bool
	Cadence    int // refreshes to a frame, or AutoCadence
	LowLatency bool
	Cap        timing.Rate
	Reported   timing.Rate   // the display's own claim
	Longest    time.Duration // the longest frame that the game would play in full
}

// Work is the part of a frame's cost that grows when frames are longer.
type Work struct {
	Steps    int
	StepTime time.Duration
}

// A governor decides when a frame starts its work and when it is presented.
// The quantizer can only account for a late frame afterwards; this is what makes
// late frames rare. It combines five parts:
//
//	cadence  holds a whole fraction of the refresh rate while frames are costly
//	survey   lets go of it when the pacer must see the display again
//	latency  starts the work just in time for the refresh
//	vsync    finds out whether swaps really wait for the display
//	the cap  sleeps to absolute deadlines
//
// Every time in it is a duration from the start of the current frame.
type governor struct {
	window  platform.Window
	counter timing.Counter
	pacer   *timing.Pacer
	finish  func() // waits for the GPU
	options pacing
	nominal time.Duration // the reported period, or that of 60 Hz

	cadence cadence
	survey  survey
	latency latency
	vsync   vsyncProbe

	start    timing.Reading
	divisor  int           // refreshes to this frame
	period   time.Duration // of the display; 0 when this frame aims at no refresh
	target   time.Duration // the refresh that it aims at
	woke     time.Duration // when its work was to begin
	submit   time.Duration // when it was handed to the driver
	cost     frameCost
	queued   bool          // the swap returned before target, so the wait for that was ours
	deadline time.Duration // the cap's last
	swap     time.Duration // the swap itself

	// Swap and Wait are how long the last frame spent in the driver, waiting for
	// the GPU included, and asleep.
	Swap, Wait time.Duration
}

// newGovernor returns a governor. finish waits until the GPU has done all it was given.
func newGovernor(w platform.Window, pacer *timing.Pacer, finish func()) *governor {
	g := &governor{window: w, counter: w.Counter(), pacer: pacer, finish: finish, divisor: 1}
	g.Reset(pacing{})
	return g
}

// Reset takes new options, and forgets what was learned of the display.
func (g *governor) Reset(o pacing) {
	g.options = o
	g.nominal = g.nominalRate().Period()
	if o.Cadence > 1 {
		g.options.Cadence = max(min(o.Cadence, int(o.Longest/g.nominal)), 1)
	}
	g.survey, g.latency, g.vsync = survey{}, latency{}, vsyncProbe{}
	g.letGo()
}

// letGo stops aiming at refreshes, and falls back on the game's own cadence.
func (g *governor) letGo() {
	g.period, g.queued, g.cadence = 0, false, cadence{}
	if g.survey.left > 0 {
		g.setDivisor(1)
	} else {
		g.setDivisor(max(g.options.Cadence, 1))
	}
}

// Recheck looks again at whether swaps block, as after a change to the window.
func (g *governor) Recheck() { g.vsync = vsyncProbe{} }

// nominalRate believes the same range of reports as the pacer does.
func (g *governor) nominalRate() timing.Rate {
	if hz := g.options.Reported.Float(); hz >= 5 && hz <= 800 {
		return g.options.Reported
	}
	return timing.Hz(60)
}

// Divisor returns the number of refreshes that each frame is held for.
func (g *governor) Divisor() int { return g.divisor }

func (g *governor) setDivisor(k int) {
	if k == g.divisor {
		return
	}
	if g.divisor = k; k == 1 {
		k = 0
	}
	g.pacer.SetCadence(k)
}

// Cap returns the frame cap in force, or zero. With no refresh to aim at, a cap
// stands in for vsync and for a fixed cadence.
func (g *governor) Cap() timing.Rate {
	asked, standIn := g.options.Cap, g.nominalRate()
	standIn.Den *= int64(g.divisor)
	needed := g.vsync.stage == absent || g.divisor > 1 && g.period == 0
	if needed && (asked.IsZero() || standIn.Float() < asked.Float()) {
		return standIn
	}
	return asked
}

// End judges the frame that ends now, and chooses the next one's cadence. Call
// it before the pacer is given the same reading: a frame must be issued the time
// that it will be shown after, not the time that the last one took.
func (g *governor) End(now timing.Reading) {
	took := max(g.counter.Duration(g.start, now), 0)
	held := g.period != 0 && g.divisor > 1
	if g.options.Vsync && g.options.Cap.IsZero() && !held {
		g.vsync.observe(took, g.swap, g.nominal)
	}
	if g.vsync.stage == absent {
		g.survey = survey{unheld: surveyFrames} // there is no display to see
	} else if g.divisor == 1 || held {
		g.survey.observe(held, g.queued)
	}
	if g.period == 0 {
		return
	}
	// A frame that was started late on purpose says nothing of the cadence.
	gambled := g.woke > 0 && took > g.target+g.period/2
	if g.options.LowLatency {
		g.latency.observe(g.cost.cpu+g.cost.gpu, gambled && g.submit < g.target, g.period)
	}
	switch {
	case g.survey.left > 0:
		g.cadence = cadence{}
		g.setDivisor(1)
	case g.options.Cadence != AutoCadence:
		g.setDivisor(g.options.Cadence)
	case !gambled:
		g.cadence.observe(took, g.period, g.cost, g.queued)
		g.setDivisor(g.cadence.divisor)
	}
}

// Begin starts a frame that the pacer has just been told of. In low-latency
// mode it returns only when the work must begin.
func (g *governor) Begin(start timing.Reading, f timing.Frame) {
	g.start = start
	g.deadline = min(g.deadline-f.Raw, 0)
	g.aim(f.Raw)
	g.Wait, g.woke = 0, 0
	if g.options.LowLatency && g.period != 0 {
		g.woke = max(g.target-g.latency.lead(), 0)
		g.sleepUntil(g.woke)
	}
}

// aim picks the refresh for this frame, if the display has a grid of them.
func (g *governor) aim(took time.Duration) {
	next, period, locked := g.pacer.NextRefresh(g.start)
	capped := g.options.Cap.Period() > period+period/50
	if !locked || capped || !g.options.Vsync || g.vsync.stage != watching {
		g.letGo()
		return
	}
	if g.queued && g.divisor > 1 && took < g.target+g.period/2 {
		// The pacer is seeing our own sleeps. Steering by its estimate would
		// feed their lateness back, so the grid goes on as it was.
		g.target += time.Duration(g.divisor)*g.period - took
		return
	}
	if next < period/4 {
		next += period // that is the refresh which woke this frame, predicted a little late
	}
	g.period, g.target = period, next+time.Duration(g.divisor-1)*period
}

// Present swaps at the right time, and returns when the next frame may start.
func (g *governor) Present(work Work) {
	aimed := g.period != 0
	held, prompt := aimed && g.divisor > 1, aimed && g.options.LowLatency
	g.cost = frameCost{cpu: g.now() - g.woke, Work: work}
	if prompt || held && g.options.Cadence == AutoCadence && g.cost.needs(g.divisor, g.period, false) < g.divisor {
		// The GPU's share decides the matter, and there is time to wait for it.
		g.finish()
		g.cost.gpu = g.now() - g.woke - g.cost.cpu
	}
	if held {
		// Swap interval 2 is not honoured everywhere, so the frame is kept back
		// until the refresh before its own has safely passed.
		g.sleepUntil(g.target - g.period*3/4)
	}
	if g.vsync.stage == delaying {
		g.sleepUntil(g.now() + g.vsync.delay)
	}

	g.submit = g.now()
	g.window.Swap()
	if g.options.LowLatency || held {
		g.finish() // so that the driver queues no frames
	}
	now := g.now()
	g.swap = now - g.submit
	g.Swap = g.cost.gpu + g.swap

	if g.queued = held && now < g.target-g.period/4; g.queued {
		g.sleepUntil(g.target)
	}
	if period := g.Cap().Period(); period != 0 {
		// Deadlines are absolute, so a late wake shortens the next sleep. A
		// whole frame lost is not made up.
		if g.deadline += period; g.deadline < now-period/2 {
			g.deadline = now
		}
		g.sleepUntil(g.deadline)
	} else {
		g.deadline = now
	}
}

func (g *governor) now() time.Duration { return max(g.counter.Duration(g.start, g.window.Now()), 0) }

func (g *governor) sleepUntil(t time.Duration) {
	if d := t - g.now(); d > 0 {
		g.window.Sleep(d)
		g.Wait += d
	}
}
