package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

func typed(r rune) platform.Event { return platform.Event{Kind: platform.EventText, Rune: r} }

func repeat(key platform.Control) platform.Event {
	return platform.Event{Kind: platform.EventRepeat, Control: key}
}

func (w *watcher[T]) consume(controls ...platform.Control) {
	w.do(func(u *engine.Update) { u.Consume(controls...) })
}

func TestAConsumedPressNeverReachesAStep(t *testing.T) {
	for _, c := range []platform.Control{space, platform.PadA} {
		w := watch(t, engine.Config{}, jump)
		w.consume(c)
		w.frame(0, down(c))
		w.frame(1)
		w.frame(1, up(c), down(c))
		if got := fmt.Sprint(w.frames); got != "[1/0held 0/0held 1/1held]" {
			t.Errorf("the frames saw %s", got)
		}
		w.expect("[0/0- 1/0held]")

		// The steps know of this hold, so they must see it end. The tap after it is consumed.
		w.consume(c)
		w.frame(1)
		w.consume(c)
		w.frame(1, up(c), down(c), up(c))
		w.expect("[0/0held 0/1-]")

		// A press from an earlier frame is not this frame's to consume.
		w.frame(0, down(c), up(c))
		w.consume(c)
		w.frame(1, down(c), up(c))
		w.expect("[1/1-]")
	}
}

func TestStepsGetExactlyThePressesThatWereNotConsumed(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := watch(t, engine.Config{}, func(s *input.State) input.Button { return s.Control(space) })
		held, want := false, 0
		for range 200 {
			consumed := random.IntN(3) == 0
			if consumed {
				w.consume(space)
			}
			for range random.IntN(4) {
				e := up(space)
				if held = !held; held {
					e = down(space)
				}
				if held && !consumed {
					want++
				}
				w.window.Sleep(time.Duration(random.IntN(20)) * ms)
				e.At = w.window.Now() * timing.Reading(random.IntN(2)) // Half have no time.
				w.window.Send(e)
			}
			w.frame(random.IntN(4))
		}
		w.frame(1, up(space))
		presses, releases := 0, 0
		for _, b := range w.steps {
			presses, releases = presses+b.Presses, releases+b.Releases
			if b.Held != (presses > releases) {
				t.Fatalf("seed %d: Held is %v after %d presses and %d releases", seed, b.Held, presses, releases)
			}
		}
		if presses != want || releases != want {
			t.Errorf("seed %d: %d presses and %d releases, want %d", seed, presses, releases, want)
		}
	}
}

func TestAConsumedStickDoesNotMoveThePlayer(t *testing.T) {
	const right = platform.PadLeftStickRight
	w := watch(t, engine.Config{}, func(s *input.State) bool { return s.Control(right).Value > 0 })
	// On its way to a menu's next row and back, the stick passes tilts that are not a press.
	for _, tilt := range []float32{0.4, 1, 0.45, 0.3} {
		w.do(func(u *engine.Update) { u.ConsumeDevice(platform.DeviceGamepad) })
		w.frame(1, platform.Event{Kind: platform.EventControl, Control: right, Value: tilt})
	}
	w.frame(1, platform.Event{Kind: platform.EventControl, Control: right, Value: 0.35})
	w.expect("[false false false false true]")
}

func TestAPressConsumedInAPauseIsNotHeldAfterIt(t *testing.T) {
	w := watch(t, engine.Config{Settings: engine.Settings{Paused: true}}, jump)
	w.do(func(u *engine.Update) {
		u.Consume(space)
		u.Settings.Paused = false
	})
	w.frame(1, down(space))
	w.frame(1)
	w.frame(1, up(space))
	w.frame(1, down(space))
	w.expect("[0/0- 0/0- 1/0held]")
}

func TestConsumingTextAndTheWheel(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) string {
		return fmt.Sprint(s.Edit("x"), s.Wheel()[1], s.Control(platform.KeyA).Repeats)
	})
	w.consume(platform.KeyA, platform.KeyBackspace, platform.WheelUp)
	w.frame(1, down(platform.KeyB), typed('b'), down(platform.KeyBackspace), down(platform.KeyA), typed('a'), wheel(2))
	w.frame(1, repeat(platform.KeyA), typed('a'), repeat(platform.KeyBackspace), wheel(1))
	w.do(func(u *engine.Update) { u.ConsumeDevice(platform.DeviceKeyboard) })
	w.frame(1, typed('é'), wheel(3))
	w.do(func(u *engine.Update) { u.ConsumeDevice(platform.DeviceMouse) })
	w.frame(1, typed('é'), wheel(3))
	w.expect("[xb0 0 x1 0 x3 0 xé0 0]")
}

func TestLaterUpdatesMissAConsumedPress(t *testing.T) {
	var seen []string
	look := func(u *engine.Update) { seen = append(seen, edges(u.Input.Control(space))+string(u.Input.Text())) }
	dialog := &hooks{update: func(u *engine.Update) {
		u.ConsumeDevice(platform.DeviceKeyboard)
		look(u)
	}}
	r := newRig(t, headless.Config{}, engine.Config{}, dialog, &hooks{update: look})
	r.window.Send(down(space), typed('_'))
	r.Advance(1)
	if got := fmt.Sprint(seen); got != "[1/0held_ 0/0held]" {
		t.Errorf("the dialog and the menu under it saw %s", got)
	}
}

func TestAPressKnowsItsModifiers(t *testing.T) {
	const control, shift, v = platform.KeyLeftControl, platform.KeyRightShift, platform.KeyV
	w := watch(t, engine.Config{}, func(s *input.State) string {
		return fmt.Sprint(s.Control(v).Modifiers, s.Control(control).Modifiers, s.Action("jump").Modifiers)
	})
	w.frame(0, down(control), down(v), up(control), up(v))
	w.frame(2)
	w.expect("[2 0 0 0 0 0]")
	w.frame(1, down(v), down(control), up(v), up(control)) // Control came too late.
	w.frame(1, down(shift), wheel(0.5), up(shift))
	// The window knows of a modifier that the player has moved to another key.
	w.frame(1, platform.Event{Kind: platform.EventControl, Control: v, Value: 1, Modifiers: platform.ModSuper | 0x80})
	w.frame(1, down(shift), repeat(v))
	w.expect("[0 0 0 0 0 1 8 0 0 1 0 0]")
}

func TestTheISOKeyAnswersToBothNames(t *testing.T) {
	for _, bound := range []string{"World1", "World2", "World1 World2"} {
		for _, sent := range []platform.Control{platform.KeyWorld1, platform.KeyWorld2} {
			w := watch(t, engine.Config{}, func(s *input.State) string {
				return jump(s) + edges(s.Control(platform.KeyWorld1)) + edges(s.Control(platform.KeyWorld2))
			})
			var saved input.Bindings
			if err := saved.UnmarshalText([]byte("isotick bindings 1\naction jump = " + bound)); err != nil {
				t.Fatal(err)
			}
			w.do(func(u *engine.Update) { u.Fail(u.Rebind(saved)) })
			w.frame(1, down(sent), up(sent))
			w.consume(platform.KeyWorld2)
			w.frame(1, down(sent))
			w.expect("[1/1-1/1-1/1- 0/0-0/0-0/0-]")
		}
	}
}

func TestAKeyHeldIntoANewSceneTypesNothing(t *testing.T) {
	var recording bytes.Buffer
	var inSteps, inFrames string
	game := func() engine.System {
		inSteps, inFrames = "name", "name"
		field := &hooks{
			step:   func(t *engine.Tick) { inSteps = t.Input.Edit(inSteps) },
			update: func(u *engine.Update) { inFrames = u.Input.Edit(inFrames) },
		}
		return &hooks{step: func(t *engine.Tick) { t.Push(field) }}
	}
	const backspace, a = platform.KeyBackspace, platform.KeyA
	g := enginetest.New(t, engine.Config{Record: &recording}, game())
	for _, events := range [][]platform.Event{
		{down(backspace), down(a), typed('a')},
		{repeat(backspace), repeat(a), typed('a')},
		{up(backspace), down(backspace), repeat(backspace), up(a), down(a), typed('a')},
		{repeat(a), typed('a')},
	} {
		g.Window.Send(events...)
		g.Run(1)
	}
	if g.Close(); inSteps != "naaa" || inFrames != "naaa" {
		t.Errorf("the field holds %q in steps and %q in frames", inSteps, inFrames)
	}
	if enginetest.Replay(t, &recording, engine.Config{}, game()); inSteps != "naaa" {
		t.Errorf("the field holds %q in the replay", inSteps)
	}
}

func TestADropPastTheLimitIsRefusedWithAWarning(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) int { return len(s.Dropped()) })
	drop := platform.Event{Kind: platform.EventDrop, Path: strings.Repeat("x", 400<<10)}
	w.frame(2, drop, drop, drop)
	w.frame(1, drop)
	w.expect("[2 0 1]")
	if len(w.warnings) != 1 || !strings.Contains(w.warnings[0].Error(), "1 MiB") {
		t.Errorf("the warnings are %v", w.warnings)
	}
}
