// Package enginetest runs a game in a test, with scripted input. It needs no
// window and no cgo, and takes no real time.
package enginetest

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A Game is a run under a test's control. Input is seen by the next tick. An
// error from the game fails the test at once.
type Game struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	// Loop and Window are there for what the methods do not cover, such as
	// Loop.Hash and Window.SetState.
	Loop   *engine.Loop
	Window *headless.Window

	t         testing.TB
	screen    render.Screen
	step      time.Duration
	cursor    mgl32.Vec2
	ended     bool
	temporary string // a folder of saves to remove at the end, or ""
}

// New starts a game, and closes it when the test ends. Warnings go to the test's
// log, unless c has a Warn of its own, and saves to a new temporary folder, unless
// it has a SaveFolder. With c.SyncTest, every tick is also rolled back and checked.
func New(t testing.TB, c engine.Config, systems ...engine.System) *Game {
	t.Helper()
	return start(t, headless.Config{Window: c.Window()}, c, systems)
}

func start(t testing.TB, display headless.Config, c engine.Config, systems []engine.System) *Game {
	t.Helper()
	if c.Warn == nil {
		c.Warn = func(err error) { t.Log("warning:", err) }
	}
	c.FailOnBadDraw = true
	var temporary string
	if c.SaveFolder == "" {
		// The engine makes the folder, and only if the game saves.
		temporary = filepath.Join(os.TempDir(), "enginetest-"+rand.Text())
		c.SaveFolder = temporary
	}
	window, err := headless.New(display)
	if err != nil {
		t.Fatal(err)
	}
	loop, err := engine.New(window, nil, c, systems...)
	if err != nil {
		t.Fatal(err)
	}
	g := &Game{Loop: loop, Window: window, t: t, temporary: temporary, screen: c.Screen, step: cmp.Or(c.StepRate, timing.Hz(60)).Period()}
	t.Cleanup(g.Close)
	return g
}

// Run runs n frames of one step each, with Update and Draw, or fewer if the game
// quits. While the game is paused, the frames have no step.
func (g *Game) Run(n int) {
	g.t.Helper()
	for range n {
		g.frame()
	}
}

// RunUntil runs frames as Run does until done reports true. It fails the test if
// that takes more than limit of them.
func (g *Game) RunUntil(limit int, done func() bool) {
	g.t.Helper()
	for n := 0; !done(); n++ {
		if n == limit || g.ended {
			g.t.Fatalf("the condition is still false after %d frames (game ended: %v)", n, g.ended)
		}
		g.frame()
	}
}

func (g *Game) frame() {
	if !g.ended && !g.Loop.Advance(1) {
		g.t.Helper()
		g.Close()
	}
}

// Ended reports whether the game has quit or been closed.
func (g *Game) Ended() bool { return g.ended }

// Close ends the run, which completes its recording, if it is making one.
func (g *Game) Close() {
	g.t.Helper()
	if g.ended {
		return
	}
	g.ended = true
	if err := errors.Join(g.Loop.Close(), os.RemoveAll(g.temporary)); err != nil {
		g.t.Fatal(err)
	}
}

// Press holds keys or buttons down, until they are released.
func (g *Game) Press(controls ...platform.Control) {
	for _, c := range controls {
		g.Tilt(c, 1)
	}
}

// PressAt is Press at a time within the next tick, from 0 at its start to 1 at its
// end. The step sees that as the press's Phase, and the rest of the tick as its Age.
func (g *Game) PressAt(phase float32, controls ...platform.Control) {
	g.t.Helper()
	if !(phase >= 0 && phase <= 1) {
		g.t.Fatalf("PressAt's phase is %v: it must be from 0 to 1", phase)
	}
	// The tick ends at the next poll. The clock counts nanoseconds, and may wrap.
	at := max(g.Window.Now()-timing.Reading(float64(1-phase)*float64(g.step)), 1)
	for _, c := range controls {
		g.tilt(c, 1, at)
	}
}

// Release lets keys or buttons go.
func (g *Game) Release(controls ...platform.Control) {
	for _, c := range controls {
		g.Tilt(c, 0)
	}
}

// Tap presses and releases, within one tick.
func (g *Game) Tap(controls ...platform.Control) {
	g.Press(controls...)
	g.Release(controls...)
}

// Tilt sets a trigger, or one direction of a stick, to a value from 0 to 1. The
// dead zone applies. A gamepad control that names no pad is on pad 1, which this
// plugs in.
func (g *Game) Tilt(c platform.Control, value float32) { g.tilt(c, value, 0) }

func (g *Game) tilt(c platform.Control, value float32, at timing.Reading) {
	if c >= platform.PadA {
		g.Window.Send(platform.Event{Kind: platform.EventConnect, Pad: max(c.Pad(), 1)})
	}
	g.Window.Send(platform.Event{Kind: platform.EventControl, Control: c, Value: value, At: at})
}

// MoveCursor moves the mouse to a point in screen units.
func (g *Game) MoveCursor(to mgl32.Vec2) {
	state := g.Window.State()
	view := g.screen.Fit(state.Size, state.Framebuffer)
	origin := view.FromWindow(mgl32.Vec2{})
	span := view.FromWindow(mgl32.Vec2{float32(state.Size.X), float32(state.Size.Y)}).Sub(origin)
	at := mgl32.Vec2{(to[0] - origin[0]) * (float32(state.Size.X) / span[0]), (to[1] - origin[1]) * (float32(state.Size.Y) / span[1])}
	g.Window.Send(platform.Event{Kind: platform.EventCursor, Vec: at}, platform.Event{Kind: platform.EventMotion, Vec: at.Sub(g.cursor)})
	g.cursor = at
}

// Scroll turns the wheel by some notches, with y away from the user.
func (g *Game) Scroll(notches mgl32.Vec2) {
	g.Window.Send(platform.Event{Kind: platform.EventWheel, Vec: notches})
}

// Type enters text. It presses no keys.
func (g *Game) Type(text string) {
	for _, r := range text {
		g.Window.Send(platform.Event{Kind: platform.EventText, Rune: r})
	}
}

// Drop drops files on the window.
func (g *Game) Drop(paths ...string) {
	for _, path := range paths {
		g.Window.Send(platform.Event{Kind: platform.EventDrop, Path: path})
	}
}

// Replay plays a recording through fresh systems, to its end, and returns the
// final hash. As in Run, each tick is a frame. It fails the test, naming the tick
// and the system, if they diverge.
func Replay(t testing.TB, recording io.Reader, c engine.Config, systems ...engine.System) uint64 {
	t.Helper()
	c.Replay = recording
	g := New(t, c, systems...)
	for g.Loop.Advance(1) {
		continue
	}
	return g.endReplay()
}

func (g *Game) endReplay() uint64 {
	g.t.Helper()
	hash, done := g.Loop.Hash(), g.Loop.Stats().ReplayDone
	g.Close()
	if !done {
		g.t.Fatal("per-frame code quit before the recording's end")
	}
	return hash
}
