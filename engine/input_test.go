package engine_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

var bindings = input.Bindings{
	Actions: map[string][]platform.Control{"jump": {platform.KeySpace, platform.PadA, platform.WheelUp}},
	Axes: map[string]input.Axis{"move": {
		Negative: []platform.Control{platform.KeyA, platform.PadLeftStickLeft},
		Positive: []platform.Control{platform.KeyD, platform.PadLeftStickRight},
	}},
}

// watcher notes what one reading gives in each step and each frame.
type watcher[T comparable] struct {
	*rig
	steps, frames []T
}

func watch[T comparable](t *testing.T, c engine.Config, read func(*input.State) T) *watcher[T] {
	w := new(watcher[T])
	c.Bindings = bindings
	w.rig = newRig(t, headless.Config{}, c,
		&hooks{
			step:   func(t *engine.Tick) { w.steps = append(w.steps, read(t.Input)) },
			update: func(u *engine.Update) { w.frames = append(w.frames, read(u.Input)) },
		},
		&hooks{step: func(tick *engine.Tick) {
			if again := read(tick.Input); again != w.steps[len(w.steps)-1] {
				t.Errorf("a second read in a step gave %v", again)
			}
		}})
	return w
}

// frame delivers events in a frame that runs the given number of steps.
func (w *watcher[T]) frame(steps int, events ...platform.Event) {
	w.window.Send(events...)
	w.Advance(steps)
}

func (w *watcher[T]) expect(steps string) {
	w.t.Helper()
	if got := fmt.Sprint(w.steps); got != steps {
		w.t.Errorf("the steps saw %s, want %s", got, steps)
	}
	w.steps, w.frames = nil, nil
}

// edges shows a button as its presses, its releases, and "held" or "-".
func edges(b input.Button) string {
	return fmt.Sprint(b.Presses, "/", b.Releases, map[bool]string{true: "held", false: "-"}[b.Held])
}

func jump(s *input.State) string { return edges(s.Action("jump")) }

func tilt(c platform.Control, value float32) platform.Event {
	return platform.Event{Kind: platform.EventControl, Control: c, Value: value}
}

func wheel(y float32) platform.Event {
	return platform.Event{Kind: platform.EventWheel, Vec: mgl32.Vec2{0, y}}
}

const space = platform.KeySpace

func TestEachEdgeReachesOneStep(t *testing.T) {
	w := watch(t, engine.Config{}, jump)
	w.frame(0, down(space))
	w.frame(1)
	w.frame(1, up(space))
	w.expect("[1/0held 0/1-]")

	w.frame(3, down(space))
	w.expect("[1/0held 0/0held 0/0held]")

	w.frame(1, platform.Event{Kind: platform.EventRepeat, Control: space}, down(space))
	w.frame(1, up(space))
	w.expect("[0/0held 0/1-]")

	w.frame(2, down(space), up(space), down(space), up(space))
	w.expect("[2/2- 0/0-]")

	w.frame(1, wheel(0.6))
	w.frame(1, wheel(0.6))
	w.expect("[0/0- 1/1-]")
}

func TestWheelGathersOverSteplessFrames(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) float32 { return s.Wheel().Y() })
	for range 3 {
		w.frame(0, wheel(1))
	}
	w.frame(2)
	if got := fmt.Sprint(w.frames); got != "[1 1 1 0]" {
		t.Errorf("the frames saw %s", got)
	}
	w.expect("[3 0]")
}

func TestLosingFocusOrAPadReleases(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) string { return fmt.Sprint(jump(s), ",", s.Connected(2)) })
	w.frame(1, down(space))
	w.setState(func(s *platform.State) { s.Focused = false })
	w.frame(2, up(space)) // GLFW sends its own release too
	w.expect("[1/0held,false 0/1-,false 0/0-,false]")

	w.frame(1, platform.Event{Kind: platform.EventConnect, Pad: 2}, down(platform.PadA.On(2)))
	w.frame(1, platform.Event{Kind: platform.EventDisconnect, Pad: 1})
	w.frame(1, platform.Event{Kind: platform.EventDisconnect, Pad: 2})
	w.expect("[1/0held,true 0/0held,true 0/1-,false]")
}

func TestPressesWhilePausedReachOnlyFrames(t *testing.T) {
	w := watch(t, engine.Config{}, jump)
	pause := func(on bool) { w.do(func(u *engine.Update) { u.Settings.Paused = on }) }
	pause(true)
	w.frame(1, down(space))
	w.frame(1, up(space), down(space), up(space))
	if got := fmt.Sprint(w.frames); got != "[1/0held 1/2-]" {
		t.Errorf("the frames saw %s", got)
	}
	pause(false)
	w.frame(1)
	w.frame(2)
	w.expect("[1/0held 0/1- 0/0-]")

	pause(true)
	w.frame(0)
	pause(false)
	w.frame(1, down(space)) // it chose "resume"
	w.frame(1)
	w.frame(1, up(space))
	w.expect("[0/0held 0/1-]")

	pause(true)
	w.frame(0)
	w.do((*engine.Update).StepOnce)
	w.frame(5, down(space))
	w.frame(5)
	w.expect("[1/0held]")
}

func TestSticks(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) string {
		right := s.Control(platform.PadLeftStickRight)
		return fmt.Sprintf("%.2f,%.2f,%s", s.Axis("move"), s.Control(platform.PadLeftStickUp.On(1)).Value, edges(right))
	})
	for _, value := range []float32{0.19, 0.64, 0.56, 0.64, 0.44, 1} {
		w.frame(1, tilt(platform.PadLeftStickRight, value))
	}
	w.expect("[0.00,0.00,0/0- 0.55,0.00,1/0held 0.45,0.00,0/0held 0.55,0.00,0/0held 0.30,0.00,0/1- 1.00,0.00,1/0held]")

	w.frame(1, tilt(platform.PadLeftStickUp, 0.1)) // inside a square dead zone, outside a round one
	w.frame(1, tilt(platform.PadLeftStickUp, 1))   // a square gate is no faster on the diagonal
	w.frame(1, down(platform.KeyA))
	w.expect("[1.00,0.10,0/0held 0.71,0.71,0/0held -0.29,0.71,0/0held]")
}

func TestCursorIsInScreenUnits(t *testing.T) {
	w := watch(t, engine.Config{Screen: render.Screen{Width: 320, Height: 180}}, (*input.State).Cursor)
	w.frame(1, platform.Event{Kind: platform.EventCursor, Vec: mgl32.Vec2{640, 180}})
	w.setState(func(s *platform.State) { s.Size, s.Framebuffer = image.Pt(640, 560), image.Pt(1280, 1120) })
	w.frame(1)
	w.expect("[[160 45] [320 40]]")
}

func TestRebindToWhateverIsPressed(t *testing.T) {
	w := watch(t, engine.Config{}, jump)
	w.do(func(u *engine.Update) {
		control, _ := u.Input.AnyPressed()
		b := u.Bindings()
		b.Actions["jump"] = []platform.Control{control}
		u.Fail(u.Rebind(b))
		b.Actions["jump"][0] = 0
		if u.Rebind(b) == nil {
			t.Error("a binding to no control was accepted")
		}
	})
	w.frame(0, down(platform.MouseRight), up(platform.MouseRight))
	w.frame(1)
	w.frame(1, down(space))
	w.frame(1, down(platform.MouseRight))
	w.expect("[1/1- 0/0- 1/0held]")
	if len(bindings.Actions["jump"]) != 3 {
		t.Error("the game's own bindings were changed")
	}
}

func TestNonsenseFromAWindowIsIgnored(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) string {
		_, pressed := s.AnyPressed()
		return fmt.Sprint(pressed, s.Wheel(), s.Control(60000).Held, s.Connected(0), s.Connected(200))
	})
	nan := float32(math.NaN())
	w.frame(1, down(0), down(150), down(60000), tilt(space, nan), wheel(nan), platform.Event{}, platform.Event{Kind: 99},
		platform.Event{Kind: platform.EventConnect, Pad: 200}, platform.Event{Kind: platform.EventRepeat, Control: 60000})
	w.expect("[false [0 0] false false false]")
}

// tally adds up input.
type tally struct {
	presses, releases [4]int
	held              [4]bool
	motion            mgl32.Vec2
	text              string
}

var tallied = [4]platform.Control{space, platform.MouseLeft, platform.PadB.On(1), platform.PadB.On(16)}

func (a *tally) add(s *input.State) {
	for i, c := range tallied {
		b := s.Control(c)
		a.presses[i], a.releases[i], a.held[i] = a.presses[i]+b.Presses, a.releases[i]+b.Releases, b.Held
	}
	a.motion, a.text = a.motion.Add(s.Motion()), a.text+string(s.Text())
}

func TestNoEdgeIsLostOrDoubledInAnyInterleaving(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var sent, steps, frames tally
		r := newRig(t, headless.Config{}, engine.Config{}, &hooks{
			step:   func(t *engine.Tick) { steps.add(t.Input) },
			update: func(u *engine.Update) { frames.add(u.Input) },
		})
		set := func(i int, held bool) {
			if held && !sent.held[i] {
				sent.presses[i]++
			} else if !held && sent.held[i] {
				sent.releases[i]++
			}
			sent.held[i] = held
		}
		for range 200 {
			switch i := random.IntN(len(tallied)); random.IntN(9) {
			case 0, 1, 2, 3:
				value := random.IntN(2)
				r.window.Send(tilt(tallied[i], float32(value)))
				set(i, value == 1)
			case 4:
				by := mgl32.Vec2{float32(random.IntN(21) - 10), float32(i)}
				r.window.Send(platform.Event{Kind: platform.EventMotion, Vec: by}, platform.Event{Kind: platform.EventText, Rune: 'α' + rune(i)})
				sent.motion, sent.text = sent.motion.Add(by), sent.text+string('α'+rune(i))
			case 5:
				r.window.Send(platform.Event{Kind: platform.EventBlur})
				for i := range tallied {
					set(i, false)
				}
			default:
				n := random.IntN(4)
				if r.Advance(n); frames != sent || n > 0 && steps != sent {
					t.Fatalf("seed %d: sent %+v\nframes saw %+v\nsteps saw %+v", seed, sent, frames, steps)
				}
			}
		}
	}
}

func TestBackspaceKeepsItsPlaceInTheText(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) string { return s.Edit("né") + "," + string(s.Text()) })
	text := func(r rune) platform.Event { return platform.Event{Kind: platform.EventText, Rune: r} }
	w.frame(2, text('a'), down(platform.KeyBackspace), platform.Event{Kind: platform.EventRepeat, Control: platform.KeyBackspace}, text('b'))
	w.expect("[nb,ab né,]")
}

func TestANewSceneGetsNoRepeatsFromAHeldKey(t *testing.T) {
	var steps, frames int
	menu := &hooks{
		step:   func(t *engine.Tick) { steps += t.Input.Control(space).Repeats },
		update: func(u *engine.Update) { frames += u.Input.Control(space).Repeats },
	}
	r := newRig(t, headless.Config{}, engine.Config{}, &hooks{step: func(t *engine.Tick) { t.Push(menu) }})
	repeat := platform.Event{Kind: platform.EventRepeat, Control: space}
	for _, e := range []platform.Event{down(space), repeat, repeat, up(space), down(space), repeat} {
		r.window.Send(e)
		r.Advance(1)
	}
	if steps != 1 || frames != 1 {
		t.Errorf("the menu's steps saw %d repeats and its frames %d, want only the last", steps, frames)
	}
}

func TestDebugKeysAreNotTheGames(t *testing.T) {
	for off, want := range map[bool]string{false: "[false]", true: "[true]"} {
		w := watch(t, engine.Config{NoDebugKeys: off}, func(s *input.State) bool { _, ok := s.AnyPressed(); return ok })
		w.frame(1, down(platform.KeyF3))
		w.expect(want)
	}
}
