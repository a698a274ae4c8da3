package engine_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// arena is a game whose round lasts for some ticks, or for ever.
type arena struct{ round timing.Tick }

func (a *arena) Step(t *engine.Tick) {
	if t.N == a.round {
		fmt.Println("the round ended at tick", t.N)
		t.Quit()
	}
}

func serve(game ...engine.System) error {
	config := engine.Config{Name: "arena", StepRate: timing.Hz(30)}
	window, err := headless.New(headless.Config{RealTime: true, Refresh: config.StepRate})
	if err != nil {
		return err
	}
	loop, err := engine.New(window, nil, config, game...)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return loop.Run(ctx)
}

// A dedicated server steps on the real clock, with no window and no cgo.
func Example_server() {
	if err := serve(&arena{round: 3}); err != nil {
		log.Fatal(err)
	}
	// Output: the round ended at tick 3
}

// terminal is a host's own window: one line of text, with keys from a channel.
type terminal struct {
	opened time.Time
	keys   <-chan platform.Control
	events []platform.Event
	line   string
	shown  string
}

func (w *terminal) Counter() timing.Counter       { return timing.Counter{} } // nanoseconds
func (w *terminal) Now() timing.Reading           { return timing.Reading(time.Since(w.opened)) }
func (w *terminal) Sleep(d time.Duration)         { time.Sleep(d) }
func (w *terminal) Apply(platform.Settings) error { return nil }
func (w *terminal) Close() error                  { return nil }

func (w *terminal) State() platform.State {
	size := image.Pt(80, 1)
	return platform.State{Size: size, Framebuffer: size, Focused: true}
}

func (w *terminal) Poll(p platform.Poll) []platform.Event {
	time.Sleep(p.Wait)
	w.events = w.events[:0]
	for range len(w.keys) {
		key := <-w.keys
		w.events = append(w.events,
			platform.Event{Kind: platform.EventControl, Control: key, Value: 1},
			platform.Event{Kind: platform.EventControl, Control: key, Value: 0})
	}
	return w.events
}

func (w *terminal) Swap() {
	if w.line != w.shown {
		fmt.Println(w.line)
		w.shown = w.line
	}
}

// spaceCounter counts presses of the space bar, and draws with the host's renderer.
type spaceCounter struct {
	screen  *terminal
	presses int
}

func (c *spaceCounter) Step(t *engine.Tick) {
	c.presses += t.Input.Control(platform.KeySpace).Presses
	if c.presses >= 2 {
		t.Quit()
	}
}

func (c *spaceCounter) Draw(*render.Frame) { c.screen.line = fmt.Sprint(c.presses, " presses") }

// A program with a window and a renderer of its own implements platform.Window.
func Example_ownWindow() {
	keys := make(chan platform.Control, 16)
	keys <- platform.KeySpace
	keys <- platform.KeySpace

	window := &terminal{opened: time.Now(), keys: keys}
	config := engine.Config{Settings: engine.Settings{NoVsync: true, FrameCap: timing.Hz(30)}}
	loop, err := engine.New(window, nil, config, &spaceCounter{screen: window})
	if err != nil {
		log.Fatal(err)
	}
	if err := loop.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 presses
	// 2 presses
}
