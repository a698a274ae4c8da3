package schedule

import (
	"cmp"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// hiddenFrame is how long a hidden window's frames last: short enough that a
// game which keeps running stays well inside the stall limit.
const hiddenFrame = 50 * time.Millisecond

// Config is what stays the same for a whole run.
type Config struct {
	Window platform.Window
	GPU    GPU
	// Timing must have a StepRate.
	Timing timing.Config
	Warn   func(error)
}

// Options are what the game and the player ask for, and may change at any frame.
type Options struct {
	// Paused stops the steps. The other two stop them only while the window is
	// hidden, or has no focus.
	Paused, PauseHidden, PauseUnfocused bool
	// KeepLoadTime plays the time that loading takes, like any other.
	KeepLoadTime bool

	Vsync      bool
	Cadence    int // refreshes to a frame; 0 and 1 hold none back
	LowLatency bool
	Cap        timing.Rate
	NoReports  bool // the system is not asked when frames were shown
}

// A Plan says what a frame is to do.
type Plan struct {
	// Delta is the real time that the frame is given.
	Delta time.Duration
	// Paused is whether game time stands still in this frame.
	Paused bool
	// Hidden is whether nothing could be seen when the frame began.
	Hidden bool
	// Overrun is how much too long the last frame took, if that was over half a refresh.
	Overrun time.Duration
	// Wait is how long the poll should wait for events.
	Wait time.Duration
}

// A Schedule times the frames of one window.
type Schedule struct {
	config    Config
	presenter platform.Presenter // may be nil
	options   Options
	state     platform.State
	hidden    bool

	pacer    *timing.Pacer
	paced    uint64 // the frames that it has measured
	clock    clock
	display  display
	sight    sight
	vsync    vsync
	costs    costs
	timer    gpuTimer
	limiter  limiter
	trap     trap
	timeline timeline
	steps    steps

	played time.Duration // all that frames have been given or denied
	// offset is how far the instant that a frame shows is ahead of the time played.
	// It is fixed by the first aimed frame, so that aiming begins without a jump.
	offset     time.Duration
	everAimed  bool
	searchEnd  time.Duration // until then, a cadence waits for the refreshes to be found
	slowFrames uint64        // a bit for each recent frame, set if it was slow
	behindFor  int           // frames

	// The frame in progress, or else the last.
	plan       Plan
	frame      timing.Frame
	aim        aim
	woke       time.Duration // when its work was to begin
	polled     time.Duration
	drawnAt    time.Duration
	loaded     bool // it loaded something, so its length may not be the game's
	untimed    bool
	swap, wait time.Duration

	started bool // the clock runs
	last    listen.Figures
}

// New returns a schedule, or an error that names the field of c.Timing at fault.
func New(c Config) (*Schedule, error) {
	pacer, err := timing.NewPacer(c.Timing)
	if err != nil {
		return nil, err
	}
	c.Timing.StallLimit = cmp.Or(c.Timing.StallLimit, timing.DefaultStallLimit)
	s := &Schedule{
		config: c, pacer: pacer, timeline: timeline{pacer: pacer}, searchEnd: searchTime,
		clock:   clock{window: c.Window, counter: c.Timing.Counter, reading: c.Window.Now()},
		display: display{nominal: timing.Hz(60), period: timing.Hz(60).Period()},
	}
	s.presenter, _ = c.Window.(platform.Presenter)
	return s, s.SetSpeed(timing.Speed{Num: 1, Den: 1})
}

// Observe takes in the window's state.
func (s *Schedule) Observe(state platform.State) {
	d, old := &s.display, s.state
	s.state, s.hidden = state, state.Hidden()
	if state.Refresh != old.Refresh {
		s.pacer.SetRefresh(state.Refresh)
		if d.nominal = timing.Hz(60); isRefreshPeriod(state.Refresh.Period()) {
			d.nominal = state.Refresh
		}
		if !d.onGrid {
			d.period = d.nominal.Period()
		}
	}
	if state.Refresh != old.Refresh || state.Minimized != old.Minimized {
		s.sight = sight{}
		s.searchAgain()
	}
}

// searchAgain gives a cadence time to find the refreshes.
func (s *Schedule) searchAgain() { s.searchEnd = s.clock.began + searchTime }

// Configure takes the options in force. They hold from the next frame.
func (s *Schedule) Configure(o Options) {
	if o.Vsync != s.options.Vsync {
		s.vsync = vsync{}
	}
	if o.Vsync != s.options.Vsync || o.Cadence != s.options.Cadence {
		s.searchAgain()
	}
	s.options = o
}

// SetSpeed sets the ratio of game time to real time. Called after a step, it holds
// from exactly that step on.
func (s *Schedule) SetSpeed(speed timing.Speed) error {
	if t := &s.timeline; speed != t.speed {
		if err := s.pacer.SetSpeed(speed); err != nil {
			return err
		}
		t.speed, t.stepLength = speed, float64(time.Second)/s.config.Timing.StepRate.Float()/speed.Float()
	}
	return nil
}

// Loaded says that this frame has done slow work which is not the game's, such
// as changing the video mode. If that makes the frame late, its time is not played.
func (s *Schedule) Loaded() { s.loaded = true }

// Begin starts a frame. In low-latency mode it returns only when the frame's
// work must begin.
func (s *Schedule) Begin() Plan {
	wasHidden := s.plan.Hidden
	s.plan = Plan{Paused: s.Paused(), Hidden: s.hidden}
	s.aim, s.wait, s.display.news = aim{}, 0, s.display.news[:0]
	if s.started {
		s.pacer.SetPaused(s.plan.Paused)
		s.timeFrame(wasHidden)
		s.wait = s.clock.sleepUntil(s.aim.start)
		s.woke = max(s.clock.began, s.aim.start)
	} else {
		s.frame = timing.Frame{}
	}
	s.plan.Delta, s.loaded, s.untimed = s.frame.Delta, false, false
	if s.plan.Hidden {
		s.plan.Wait = max(s.frameLength()-s.steps.took-max(s.steps.began-s.polled, 0), 0)
	}
	s.steps.forced, s.steps.done, s.steps.started = 0, 0, false
	return s.plan
}

// BeginUntimed starts a frame of the given number of steps, whatever the clock
// and the speed say. A pause holds the steps back, unless despitePause is set.
// The frame ends with [Schedule.EndUntimed].
func (s *Schedule) BeginUntimed(steps int, despitePause bool) Plan {
	delta := time.Duration(steps) * s.config.Timing.StepRate.Period()
	if s.Paused() && !despitePause {
		steps = 0
	}
	s.plan, s.untimed = Plan{Delta: delta, Paused: s.Paused()}, true
	s.frame = timing.Frame{Mode: timing.Raw, Raw: delta, Delta: delta}
	s.steps.forced, s.steps.done, s.steps.started = steps, 0, false
	return s.plan
}

// EndUntimed ends a frame that is not presented. The next timed frame goes on
// from the end of the last step.
func (s *Schedule) EndUntimed() {
	s.timeline.finishStep()
	s.endFrame()
}

// Polled says that the frame's poll has returned.
func (s *Schedule) Polled() { s.polled = s.clock.now() }
