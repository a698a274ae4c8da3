package enginetest_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

type walker struct{ x, stride int }

func (w *walker) Step(t *engine.Tick) {
	if t.Input.Control(platform.KeyRight).Held {
		w.x += w.stride
	}
	if t.Input.Control(platform.KeyX).Pressed() {
		t.Fail(errors.New("tripped"))
	}
}

func (w *walker) Hash(h *engine.Hash) { h.Int(w.x) }

func TestWalksAndReplays(t *testing.T) {
	var recording bytes.Buffer
	player := &walker{stride: 2}
	game := enginetest.New(t, engine.Config{Record: &recording}, player)
	game.Press(platform.KeyRight)
	game.Run(30)
	if player.x != 60 {
		t.Errorf("x is %d after half a second", player.x)
	}
	game.Close()
	enginetest.Replay(t, &recording, engine.Config{}, &walker{stride: 2})
}

// In a test, t is the test's own.
func Example() {
	t := new(standIn)
	player := &walker{stride: 2}
	game := enginetest.New(t, engine.Config{}, player)
	game.Press(platform.KeyRight)
	game.RunUntil(600, func() bool { return player.x >= 100 })
	fmt.Println(player.x, "after", game.Loop.Stats().Ticks, "ticks")
	// Output: 100 after 50 ticks
}

// standIn takes the place of a test, which an example does not have.
type standIn struct{ testing.TB }

func (*standIn) Helper()        {}
func (*standIn) Cleanup(func()) {}

type echo struct{ seen string }

func (e *echo) Step(t *engine.Tick) {
	in := t.Input
	e.seen = fmt.Sprintf("%v %v %s %v %.1f", in.Cursor(), in.Wheel(), string(in.Text()), in.Connected(1), in.Control(platform.PadLeftTrigger).Value)
}

func TestEveryKindOfInputArrives(t *testing.T) {
	e := new(echo)
	game := enginetest.New(t, engine.Config{Screen: render.Screen{Width: 180, Height: 180}}, e)
	game.MoveCursor(mgl32.Vec2{30, 150})
	game.Scroll(mgl32.Vec2{0, -2})
	game.Type("hé")
	game.Tilt(platform.PadLeftTrigger, 0.6)
	if game.Run(1); e.seen != "[30 150] [0 -2] hé true 0.5" {
		t.Errorf("the step saw %s", e.seen)
	}
}

// doomed catches the failure of a test.
type doomed struct {
	testing.TB
	message string
}

func (d *doomed) Fatal(args ...any)                 { d.message = fmt.Sprint(args...); runtime.Goexit() }
func (d *doomed) Fatalf(format string, args ...any) { d.Fatal(fmt.Sprintf(format, args...)) }

// aimless draws in the direction of a vector that has none.
type aimless struct{}

func (aimless) Draw(f *render.Frame) { f.Circle(mgl32.Vec2{}.Normalize(), 5, render.White) }

func TestFailuresFailTheTest(t *testing.T) {
	for want, test := range map[string]func(testing.TB){
		`"walker" at tick 1: tripped`: func(t testing.TB) {
			game := enginetest.New(t, engine.Config{}, &walker{})
			game.Tap(platform.KeyX)
			game.Run(5)
		},
		"Frame.Circle: a number is NaN": func(t testing.TB) {
			enginetest.New(t, engine.Config{}, aimless{}).Run(1)
		},
		"still false after 9 frames": func(t testing.TB) {
			enginetest.New(t, engine.Config{}, &walker{}).RunUntil(9, func() bool { return false })
		},
		"diverged at tick 1": func(t testing.TB) {
			var recording bytes.Buffer
			game := enginetest.New(t, engine.Config{Record: &recording}, &walker{stride: 1})
			game.Press(platform.KeyRight)
			game.Run(5)
			game.Close()
			enginetest.Replay(t, &recording, engine.Config{}, &walker{stride: 2})
		},
	} {
		d, done := &doomed{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			test(d)
		}()
		if <-done; !strings.Contains(d.message, want) {
			t.Errorf("the test failed with %q, want %q", d.message, want)
		}
	}
}
