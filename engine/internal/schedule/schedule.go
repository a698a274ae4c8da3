package schedule

import (
	"cmp"
	"fmt"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

const (
	// hiddenFrame is how long a hidden window's frames last: short enough that a
	// game which keeps running stays well inside the stall limit.
	hiddenFrame = 50 * time.Millisecond
	// searchTime is how long frames may run at the full rate, against the cadence
	// that was asked for, to find the refreshes.
	searchTime = 3 * time.Second
)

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
	Cadence    int // refreshes to a frame; 0 lets costs choose, and 1 never holds one back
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
	// Wait is how long the poll should wait for events.
	Wait time.Duration
}

// A Schedule times the frames of one window.
type Schedule struct {
	config    Config
	presenter platform.Presenter // may be nil
	options   Options
	state     platform.State
	paused    bool

	clock     clock
	display   display
	cpu, step cost // of all the CPU's work but the steps, and of one step
	gpu       gpuModel
	follower  follower
	limiter   limiter
	timeline  timeline
	steps     steps

	books  timing.Stats
	misses timing.MissCounter
	// offset is how far the instant that a frame shows is ahead of the time played.
	// It is fixed by the first aimed frame, so that aiming begins without a jump.
	offset    time.Duration
	everAimed bool
	load      float64 // by how many refreshes recent frames exceeded one, on average
	strained  bool    // that load is reason to aim frames even without reports
	searchEnd time.Duration

	// The frame in progress, or else the last.
	plan       Plan
	frame      timing.Frame
	aim        aim
	wasAimed   bool
	woke       time.Duration // when its work was to begin
	polled     time.Duration
	loaded     bool // it loaded something, so its length may not be the game's
	untimed    bool
	swap, wait time.Duration

	started bool // the clock runs
	frames  uint64
	last    lastFrame
}

// New returns a schedule, or an error that names the field of c.Timing at fault.
func New(c Config) (*Schedule, error) {
	if _, err := timing.NewPacer(c.Timing); err != nil {
		return nil, err
	}
	c.Timing.StallLimit = cmp.Or(c.Timing.StallLimit, timing.DefaultStallLimit)
	// The pacer only measures frames. Steps and stalls are the schedule's business.
	pacer, err := timing.NewPacer(timing.Config{Counter: c.Timing.Counter, StallLimit: time.Minute, NoQuantize: c.Timing.NoQuantize})
	if err != nil {
		return nil, err
	}
	pacer.SetPaused(true)
	watch, err := timing.NewStopwatch(c.Timing.Counter)
	if err != nil {
		return nil, err
	}
	s := &Schedule{
		config: c, gpu: gpuModel{GPU: c.GPU}, follower: follower{pacer: pacer},
		clock:   clock{window: c.Window, counter: c.Timing.Counter, watch: *watch, reading: c.Window.Now()},
		display: display{nominal: timing.Hz(60)},
	}
	s.presenter, _ = c.Window.(platform.Presenter)
	s.timeline, err = newTimeline(c.Timing.StepRate)
	return s, err
}

// Observe takes in the window's state.
func (s *Schedule) Observe(state platform.State) {
	d, old := &s.display, s.state
	s.state = state
	if state.Refresh != old.Refresh {
		s.follower.pacer.SetRefresh(state.Refresh)
		s.books.Reported, d.nominal, d.blind = state.Refresh, timing.Hz(60), blind{}
		if isRefreshPeriod(state.Refresh.Period()) {
			d.nominal = state.Refresh
		}
	}
	if state.Refresh != old.Refresh || state.Framebuffer != old.Framebuffer || state.Minimized != old.Minimized {
		s.reconsider()
	}
}

// reconsider follows a change after which frames may take another way to the screen.
func (s *Schedule) reconsider() {
	d := &s.display
	d.replaces, d.vsync.expires, d.deadline.patience = false, 0, 0
	s.searchEnd = s.clock.began + searchTime
}

// Configure takes the options in force. They hold from the next frame.
func (s *Schedule) Configure(o Options) {
	s.paused = o.Paused || o.PauseHidden && s.state.Hidden() || o.PauseUnfocused && !s.state.Focused
	if o.Vsync != s.options.Vsync {
		s.display.blind, s.display.vsync = blind{}, vsync{}
	}
	if o.Vsync != s.options.Vsync || o.Cadence != s.options.Cadence {
		s.reconsider()
	}
	s.options = o
}

// SetSpeed sets the ratio of game time to real time. Called after a step, it holds
// from exactly that step on.
func (s *Schedule) SetSpeed(speed timing.Speed) error {
	speed = cmp.Or(speed, timing.Speed{Num: 1, Den: 1})
	if speed.Num < 1 || speed.Den < 1 || speed.Float() > timing.MaxSpeed {
		return fmt.Errorf("the speed is %d/%d: it must be above 0 and at most %d", speed.Num, speed.Den, timing.MaxSpeed)
	}
	s.timeline.setSpeed(speed)
	return nil
}

// Loaded says that this frame has done slow work which is not the game's, such
// as changing the video mode. If that makes the frame late, its time is not played.
func (s *Schedule) Loaded() { s.loaded = true }

// Begin starts a frame. In low-latency mode it returns only when the frame's
// work must begin.
func (s *Schedule) Begin() Plan {
	wasHidden := s.plan.Hidden
	s.plan = Plan{Paused: s.paused, Hidden: s.state.Hidden()}
	s.wasAimed, s.aim, s.wait = s.aim.target != 0, aim{}, 0
	if s.started {
		s.frame = s.timeFrame(wasHidden)
		s.wait = s.clock.sleepUntil(s.aim.start)
		s.woke = max(s.clock.began, s.aim.start)
	} else {
		s.frame = timing.Frame{}
	}
	s.plan.Delta, s.loaded, s.untimed = s.frame.Delta, false, false
	if s.plan.Hidden {
		s.plan.Wait = max(s.frameLength()-s.steps.took-s.steps.before, 0)
	}
	s.beginSteps(0)
	return s.plan
}

// BeginUntimed starts a frame of the given number of steps, whatever the clock
// and the speed say. A pause holds the steps back, unless despitePause is set.
// The frame ends with [Schedule.EndUntimed].
func (s *Schedule) BeginUntimed(steps int, despitePause bool) Plan {
	delta := time.Duration(steps) * s.config.Timing.StepRate.Period()
	if s.paused && !despitePause {
		steps = 0
	}
	s.plan, s.untimed = Plan{Delta: delta, Paused: s.paused}, true
	s.frame = timing.Frame{Mode: timing.Raw, Raw: delta, Delta: delta}
	s.beginSteps(steps)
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
