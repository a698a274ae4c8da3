// Package headless is a window with no screen: a virtual display on a virtual
// clock. Time passes only when a frame costs some, or when a swap or a sleep
// waits for it, so an hour runs in milliseconds and always in the same way.
//
// Unlike a real window it knows when each frame was shown, which makes it the
// place to test anything about time. With [Config.RealTime] it follows the real
// clock instead, which makes it the window of a dedicated server.
package headless

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// Config describes the window, its display and the machine that drives it. The
// zero value is a 1280×720 window on a perfect 60 Hz display.
type Config struct {
	Window platform.Config
	// RealTime puts the display on the real clock, so that swaps and sleeps
	// really wait. Set Refresh to the game's step rate, for one step a frame.
	RealTime bool

	// Refresh is the display's true rate. Zero means 60 Hz.
	Refresh timing.Rate
	// Reported is the rate that the display claims. Zero means Refresh rounded
	// to a whole number, as GLFW reports it.
	Reported timing.Rate
	// Unreported makes the display claim no rate at all.
	Unreported bool
	// Sync is how the display takes frames when the window asks for vsync.
	Sync Sync
	// Queue is how many frames may be waiting to be shown when a swap returns.
	Queue int
	// WaitsInRender makes Swap return at once, as it does with Mesa and others. The wait for
	// room in the queue then comes in the next [GPU.Submit] or [GPU.AwaitBackBuffer].
	WaitsInRender bool
	// Deadline is how long before a refresh a compositor takes the frame that it
	// will show. It applies to SyncFixed and SyncMailbox.
	Deadline time.Duration
	// Reports makes [Window.Presented] tell when frames were shown.
	Reports bool

	// Noise is the mean lateness of waking from a swap that blocked. Lateness
	// is exponentially distributed, and never negative.
	Noise time.Duration
	// Seed seeds the noise.
	Seed uint64
	// Cost, if set, gives the time that each frame's work takes, counting
	// frames from 0. It passes at the end of the frame's Poll, or at the start
	// of its Swap if there was no Poll.
	Cost func(frame int) time.Duration
	// GPUCost, if set, gives the time that the [GPU] takes for each frame. A
	// frame is not shown until the GPU has finished it.
	GPUCost func(frame int) time.Duration
}

// maxQueue is well beyond the three or four frames that drivers allow.
const maxQueue = 16

// Window is a [platform.Window] on a virtual display. Its clock counts
// nanoseconds from 0.
type Window struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	display  display
	gpu      GPU
	noise    time.Duration
	random   *rand.Rand
	cost     func(frame int) time.Duration
	virtual  atomic.Int64 // the virtual clock
	started  *time.Time   // when the real clock read 0, or nil if the clock is virtual
	paid     bool         // whether this frame's cost has passed
	state    platform.State
	settings platform.Settings
	waiting  []platform.Event
	polled   []platform.Event

	waitsInRender bool
	roomAt        time.Duration // when the queue has room for the next frame

	reports  bool
	reported int // the frames that Presented has told of
	news     []platform.Presentation

	monitors  []platform.Monitor
	clipboard string
}

// New returns a virtual window, or an error that names the field at fault.
func New(c Config) (*Window, error) {
	size, err := c.Window.Size()
	switch {
	case err != nil:
		return nil, err
	case c.Queue < 0 || c.Queue > maxQueue:
		return nil, fmt.Errorf("headless: Queue is %d: it must be from 0 to %d", c.Queue, maxQueue)
	case c.Noise < 0:
		return nil, fmt.Errorf("headless: Noise is %v: it must not be negative", c.Noise)
	}
	if c.Refresh == (timing.Rate{}) {
		c.Refresh = timing.Hz(60)
	}
	w := &Window{
		display:       display{queue: c.Queue},
		reports:       c.Reports,
		waitsInRender: c.WaitsInRender,
		noise:         c.Noise,
		random:        rand.New(rand.NewPCG(c.Seed, 0)),
		cost:          c.Cost,
		state:         platform.State{Size: size, Framebuffer: size, Refresh: c.Reported, Focused: true},
		settings:      c.Window.Settings,
	}
	if c.RealTime {
		w.started = new(time.Now())
	}
	w.gpu = GPU{window: w, cost: c.GPUCost}
	if err := w.SetSync(c.Sync, c.Deadline); err != nil {
		return nil, err
	}
	if err := w.SetRefresh(c.Refresh); err != nil {
		return nil, err
	}
	if c.Unreported {
		w.state.Refresh = timing.Rate{}
	} else if c.Reported.IsZero() {
		w.state.Refresh = timing.Hz(int(math.Round(c.Refresh.Float())))
	}
	screen := image.Rect(0, 0, 1920, 1080)
	w.SetMonitors(platform.Monitor{Name: "Virtual", Bounds: screen, WorkArea: screen, Scale: 1, Refresh: w.state.Refresh})
	return w, nil
}

// Counter describes the virtual clock.
func (w *Window) Counter() timing.Counter { return timing.Counter{} }

// Now reads the clock. Any goroutine may call it.
func (w *Window) Now() timing.Reading { return timing.Reading(w.now()) }

func (w *Window) now() time.Duration {
	if w.started == nil {
		return time.Duration(w.virtual.Load())
	}
	return time.Since(*w.started)
}

// Sleep moves the virtual clock on by exactly d, or waits for d on the real one.
// A test also calls it to make a piece of work take time.
func (w *Window) Sleep(d time.Duration) {
	switch {
	case d <= 0:
	case w.started == nil:
		w.virtual.Add(int64(d))
	default:
		time.Sleep(d)
	}
}

// Poll returns the events given to Send since the last call.
func (w *Window) Poll(p platform.Poll) []platform.Event {
	w.polled, w.waiting = w.waiting, w.polled[:0]
	if len(w.polled) == 0 {
		w.Sleep(p.Wait)
	}
	w.pay()
	return w.polled
}

func (w *Window) pay() {
	if w.cost != nil && !w.paid {
		w.Sleep(w.cost(w.display.frames))
	}
	w.paid = true
}

// Swap hands a frame to the display, and waits as a driver would.
func (w *Window) Swap() {
	w.pay()
	w.gpu.Submit()
	w.paid, w.gpu.submitted = false, false
	w.roomAt = w.display.submit(frame{gpu: w.gpu.work, finished: max(w.gpu.free, w.now())}, !w.settings.NoVsync && !w.state.Hidden())
	if !w.waitsInRender {
		w.awaitRoom()
	}
}

func (w *Window) awaitRoom() {
	if wait := w.roomAt - w.now(); wait > 0 {
		if w.noise > 0 {
			wait += time.Duration(w.random.ExpFloat64() * float64(w.noise))
		}
		w.Sleep(wait)
	}
}

// Shown returns the time at which the last frame swapped appears on the
// display. Behind a queue, that is still to come. In a mailbox, a later frame
// that is to appear at the same time takes its place.
func (w *Window) Shown() timing.Reading { return timing.Reading(w.display.back(0).shown) }

// State describes the window.
func (w *Window) State() platform.State { return w.state }

// SetState does to the window what a user or the system might: resize it,
// minimize it, take its focus, close it, or report another rate.
func (w *Window) SetState(s platform.State) {
	if w.state.Focused && !s.Focused {
		w.Send(platform.Event{Kind: platform.EventBlur})
	}
	w.state = s
}

// SetRefresh changes the display's true rate, from the last frame shown. What
// the display reports changes only through SetState.
func (w *Window) SetRefresh(r timing.Rate) error {
	if r.Den == 0 || r.Float() < 1 || r.Float() > 1e6 {
		return fmt.Errorf("headless: Refresh is %d/%d: it must be from 1 Hz to 1 MHz", r.Num, r.Den)
	}
	w.display.setRate(r)
	return nil
}

// SetSync changes [Config.Sync] and [Config.Deadline] from the next swap, as a
// compositor may when it starts or stops handling a window. Nothing announces it.
func (w *Window) SetSync(sync Sync, deadline time.Duration) error {
	switch {
	case deadline < 0:
		return fmt.Errorf("headless: Deadline is %v: it must not be negative", deadline)
	case sync > SyncMailbox:
		return fmt.Errorf("headless: Sync is %d: it must be SyncFixed, SyncVariable, SyncOff or SyncMailbox", sync)
	}
	w.display.sync, w.display.deadline = sync, deadline
	return nil
}

// Send queues events for the next Poll.
func (w *Window) Send(events ...platform.Event) { w.waiting = append(w.waiting, events...) }

// Apply changes the settings. Only NoVsync affects the display, and only Monitor
// the window's state.
func (w *Window) Apply(s platform.Settings) error {
	if s.Monitor != w.settings.Monitor {
		w.moveTo(s.Monitor)
	}
	w.settings = s
	return nil
}

// Settings returns the settings last applied.
func (w *Window) Settings() platform.Settings { return w.settings }

// Close does nothing: there is nothing to free.
func (w *Window) Close() error { return nil }
