// Package schedule owns real time. It gives a plan for each frame, hands out the
// frame's steps, and presents it. Pause, speed, loading, overload and every sleep
// are decided here. It knows nothing of systems, scenes or input.
//
// A frame calls, in this order: [Schedule.Begin], [Schedule.Polled],
// [Schedule.NextStep] and [Schedule.StepDone] for each step, and [Schedule.Present].
package schedule

import (
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// hiddenFrame is how long a hidden window's frames last: short enough that a
// game which keeps running stays well inside the stall limit.
const hiddenFrame = 50 * time.Millisecond

// Config is what stays the same for a whole run.
type Config struct {
	Window platform.Window
	// Finish waits until the GPU has done all that it was given.
	Finish func()
	Timing timing.Config
	// LongestFrame is the longest frame that the game plays in full.
	LongestFrame time.Duration
	Warn         func(error)
}

// Options are what the game and the player ask for, and may change at any frame.
type Options struct {
	// Paused stops the steps. The other two stop them only while the window is
	// hidden, or has no focus.
	Paused, PauseHidden, PauseUnfocused bool

	Vsync      bool
	Cadence    int // refreshes to a frame, or AutoCadence
	LowLatency bool
	Cap        timing.Rate
}

// A Plan says what a frame is to do.
type Plan struct {
	// Frame has the steps that are due, and where between steps to draw.
	timing.Frame
	// Paused is whether game time stands still in this frame.
	Paused bool
	// Hidden is whether nothing could be seen when the frame began.
	Hidden bool
	// Wait is how long the poll should wait for events.
	Wait time.Duration
}

// A Schedule times the frames of one window.
type Schedule struct {
	config   Config
	counter  timing.Counter
	pacer    *timing.Pacer
	governor *governor

	state  platform.State
	pacing pacing
	paused bool
	speed  timing.Speed

	plan   Plan           // of the frame in progress
	began  timing.Reading // when it began
	polled timing.Reading // when its poll returned
	busy   time.Duration  // from then until its steps began
	loaded bool           // it loaded something, so its length may not be the game's
	steps  steps

	frames     uint64
	last       timing.Frame // the last whole frame
	swap, wait time.Duration
}

// New returns a schedule, or an error that names the field of c.Timing at fault.
func New(c Config) (*Schedule, error) {
	pacer, err := timing.NewPacer(c.Timing)
	if err != nil {
		return nil, err
	}
	return &Schedule{config: c, counter: c.Window.Counter(), pacer: pacer, governor: newGovernor(c.Window, pacer, c.Finish)}, nil
}

// Observe takes in the window's state.
func (s *Schedule) Observe(state platform.State) {
	if state.Refresh != s.state.Refresh {
		s.pacer.SetRefresh(state.Refresh)
	}
	if state != s.state {
		s.governor.Recheck()
	}
	s.state = state
}

// Configure takes the options in force. They hold from the next frame.
func (s *Schedule) Configure(o Options) {
	s.paused = o.Paused || o.PauseHidden && s.state.Hidden() || o.PauseUnfocused && !s.state.Focused
	s.pacer.SetPaused(s.paused)
	p := pacing{
		Vsync: o.Vsync, Cadence: o.Cadence, LowLatency: o.LowLatency, Cap: o.Cap,
		Reported: s.state.Refresh, Longest: s.config.LongestFrame,
	}
	if p != s.pacing {
		s.pacing = p
		s.governor.Reset(p)
	}
}

// SetSpeed sets the ratio of game time to real time.
func (s *Schedule) SetSpeed(speed timing.Speed) error {
	if speed == s.speed {
		return nil
	}
	s.speed = speed
	return s.pacer.SetSpeed(speed)
}

// Loaded says that this frame has done slow work which is not the game's, such
// as changing the video mode. If that makes the frame late, its time is not played.
func (s *Schedule) Loaded() { s.loaded = true }

// Begin starts a frame. In low-latency mode it returns only when the frame's
// work must begin.
func (s *Schedule) Begin() Plan {
	s.plan = Plan{Paused: s.paused, Hidden: s.state.Hidden()}
	if s.frames > 0 {
		s.plan.Frame = s.readClock()
	}
	if s.plan.Hidden {
		s.plan.Wait = max(s.frameLength()-s.steps.took-s.busy, 0)
	}
	s.steps.begin(s.plan.Steps, true)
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
	s.plan = Plan{Frame: timing.Frame{Steps: steps, Alpha: 1, Mode: timing.Raw, Raw: delta, Delta: delta}, Paused: s.paused}
	s.steps.begin(steps, false)
	return s.plan
}

// Polled says that the frame's poll has returned.
func (s *Schedule) Polled() { s.polled = s.config.Window.Now() }

// Present ends the frame. If a picture was drawn it swaps at the right time,
// and returns when the next frame may start.
func (s *Schedule) Present(drawn bool) {
	frame := s.plan.Frame
	frame.Steps = s.steps.done
	if s.frames == 0 {
		// The first picture compiles shaders and uploads textures, so the clock
		// starts only once that is done.
		s.config.Finish()
		frame = s.readClock()
		s.loaded = true
	}
	s.swap, s.wait = 0, s.plan.Wait
	if drawn {
		s.governor.Present(Work{Steps: frame.Steps, StepTime: s.steps.took})
		s.swap, s.wait = s.governor.Swap, s.governor.Wait
	}
	s.frames, s.last = s.frames+1, frame
}

// EndUntimed ends a frame that is not presented.
func (s *Schedule) EndUntimed() {
	s.frames, s.last = s.frames+1, s.plan.Frame
	s.last.Steps = s.steps.done
}

// readClock tells the pacer and the governor that a frame starts now.
func (s *Schedule) readClock() timing.Frame {
	now, hidden := s.config.Window.Now(), s.plan.Hidden
	// A load that fitted in its frame has cost nothing, and to skip that frame
	// would be a hitch.
	if hidden && s.paused || s.loaded && s.overran(now) {
		s.pacer.Skip()
	}
	if s.frames > 0 && !hidden {
		s.governor.End(now)
	}
	s.began, s.loaded = now, false
	f := s.pacer.Frame(now)
	if !hidden {
		s.governor.Begin(now, f)
	}
	return f
}

// overran reports whether the frame that ends now took a refresh longer than it should.
func (s *Schedule) overran(now timing.Reading) bool {
	length := s.frameLength()
	if _, _, locked := s.pacer.NextRefresh(now); !locked {
		length = max(length, s.last.Delta)
	}
	return s.counter.Duration(s.began, now) > length+length/time.Duration(2*s.governor.Divisor())
}

// frameLength returns how long frames are meant to last.
func (s *Schedule) frameLength() time.Duration {
	if s.state.Hidden() {
		return min(hiddenFrame, s.config.LongestFrame/2)
	}
	_, period, locked := s.pacer.NextRefresh(s.began)
	if !locked {
		period = time.Second / 60
	}
	return max(time.Duration(s.governor.Divisor())*period, s.governor.Cap().Period())
}

func (s *Schedule) since(t timing.Reading) time.Duration {
	return max(s.counter.Duration(t, s.config.Window.Now()), 0)
}
