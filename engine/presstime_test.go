package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// typist is a window that gives each event of a script to the first poll after its time.
type typist struct {
	*headless.Window
	script  []platform.Event
	untimed bool
}

func (w *typist) Poll(p platform.Poll) []platform.Event {
	for ; len(w.script) > 0 && w.script[0].At <= w.Now(); w.script = w.script[1:] {
		e := w.script[0]
		if w.untimed {
			e.At = 0
		}
		w.Send(e)
	}
	return w.Window.Poll(p)
}

func happening(e platform.Event, at time.Duration) platform.Event {
	e.At = timing.Reading(at)
	return e
}

// A seenPress is a press as a step saw it.
type seenPress struct {
	frame uint64
	tick  timing.Tick
	input.Button
}

// tapAt plays a game in which the space bar is tapped at the given times.
func tapAt(t *testing.T, times []time.Duration, untimed bool, display headless.Config, s engine.Settings) (seen []seenPress) {
	r := &rig{t: t, window: newWindow(t, display)}
	w := &typist{Window: r.window, untimed: untimed}
	for _, at := range times {
		w.script = append(w.script, happening(down(space), at), happening(up(space), at+3*ms))
	}
	releases := 0
	r.start(w, nil, engine.Config{Settings: s}, &hooks{step: func(tick *engine.Tick) {
		b := tick.Input.Control(space)
		releases += b.Releases
		for range b.Presses {
			seen = append(seen, seenPress{r.Stats().Frames, tick.N, b})
		}
	}})
	r.play(times[len(times)-1] + time.Second)
	if len(seen) != len(times) || releases != len(times) {
		t.Fatalf("%d taps came as %d presses and %d releases", len(times), len(seen), releases)
	}
	return seen
}

func spread(values []float64) float64 { return slices.Max(values) - slices.Min(values) }

func TestPressesKeepTheirTimesAndComeNoLater(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	times := []time.Duration{4 * time.Second}
	for len(times) < 40 {
		times = append(times, times[len(times)-1]+60*ms+time.Duration(random.Int64N(int64(50*ms))))
	}
	for _, refresh := range []timing.Rate{timing.Hz(20), timing.Hz(30), timing.Hz(50), ntsc, timing.Hz(60), timing.Hz(144), timing.Hz(240)} {
		for _, s := range []engine.Settings{{}, {LowLatency: true}, {Speed: timing.Speed{Num: 3, Den: 1}}, {Speed: timing.Speed{Num: 1, Den: 2}}} {
			queue := random.IntN(3)
			t.Run(fmt.Sprint(refresh, " queue ", queue, " low ", s.LowLatency, " speed ", s.Speed), func(t *testing.T) {
				display := headless.Config{Refresh: refresh, Queue: queue, Cost: constant(ms), Noise: 50 * time.Microsecond}
				timed, untimed := tapAt(t, times, false, display, s), tapAt(t, times, true, display, s)
				var byAge, byPhase []float64 // the game's time of each press less its real time, in seconds
				for i, p := range timed {
					if u := untimed[i]; p.frame != u.frame || u.Phase != 0 || u.Age != 0 {
						t.Errorf("press %d is %+v with its time, and %+v without", i, p, u)
					}
					byAge = append(byAge, (float64(p.tick)/60-p.Age.Seconds())/s.Speed.Float()-times[i].Seconds())
					byPhase = append(byPhase, (float64(p.tick)+float64(p.Phase))/60/s.Speed.Float()-times[i].Seconds())
				}
				near(t, "the spread of the times by Age", spread(byAge), 0, 0.0005)
				if s.LowLatency {
					return // The loop moves its polls as it learns the display, and the shares with them.
				}
				// A step's share of time ends at a poll, which can be this far from its own end.
				slack := min(1/refresh.Float(), 1.0/60/s.Speed.Float())
				near(t, "the spread of the times by Phase", spread(byPhase), 0, slack+0.001)
			})
		}
	}
}

func TestAgeTellsWhatWasOnTheScreen(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		for queue := range 3 {
			const at = 5*time.Second + 7*ms
			r := &rig{t: t, window: newWindow(t, headless.Config{Refresh: timing.Hz(hz), Queue: queue, Reports: true, Cost: constant(ms)})}
			var byAge, drawn time.Duration
			r.start(&typist{Window: r.window, script: []platform.Event{happening(down(space), at)}}, nil, engine.Config{}, &hooks{
				step: func(t *engine.Tick) {
					if b := t.Input.Control(space); b.Pressed() {
						byAge = time.Duration(t.N-1)*time.Second/60 - b.Age
					}
				},
				draw: func(f *render.Frame) { drawn = f.Time() },
			})
			r.play(at + 100*ms)
			onScreen := drawn - (time.Duration(r.window.Shown()) - at)
			near(t, fmt.Sprintf("at %d Hz with a queue of %d, the press's game time", hz, queue), byAge.Seconds(), onScreen.Seconds(), 0.001)
		}
	}
}

func TestAFramesStepsShareItsEvents(t *testing.T) {
	w := watch(t, engine.Config{}, func(s *input.State) string {
		b := s.Action("jump")
		return fmt.Sprintf("%s,%.2f,%v,%s,%v", edges(b), b.Phase, b.Age.Round(100*time.Microsecond), string(s.Text()), s.Cursor()[0])
	})
	w.window.Sleep(time.Second)
	inStep := func(steps float64, e platform.Event) platform.Event {
		return happening(e, time.Second-time.Duration((3-steps)*float64(time.Second)/60))
	}
	cursor := func(x float32) platform.Event {
		return platform.Event{Kind: platform.EventCursor, Vec: mgl32.Vec2{x, 0}}
	}
	w.frame(3, inStep(0.5, cursor(10)), inStep(1.25, down(space)), typed(' '), inStep(2.5, cursor(20)), inStep(2.9, up(space)))
	w.expect("[0/0-,0.00,0s,,10 1/0held,0.25,12.5ms, ,10 0/1-,0.00,0s,,20]")

	// A gamepad has no times, and does not wait for the keyboard. An action takes its first press.
	w.frame(3, inStep(2.5, down(space)), inStep(2.6, up(space)), inStep(2.75, wheel(1)), down(platform.PadA), up(platform.PadA))
	w.expect("[1/1-,0.00,0s,,20 0/0-,0.00,0s,,20 2/2-,0.50,8.3ms,,20]")

	// A release with no time does not overtake its press.
	w.frame(3, inStep(2.5, down(space)), platform.Event{Kind: platform.EventBlur})
	w.expect("[0/0-,0.00,0s,,20 0/0-,0.00,0s,,20 1/1-,0.50,8.3ms,,20]")

	// Times that make no sense lose nothing.
	w.frame(2, happening(down(space), -time.Hour), happening(up(space), time.Hour), happening(down(space), ms))
	w.expect("[1/0held,0.00,1m0s,,20 1/1held,0.00,999ms,,20]")
}

func TestAHitStopLosesNoPress(t *testing.T) {
	r := &rig{t: t, window: newWindow(t, headless.Config{Refresh: timing.Hz(20)})}
	w := &typist{Window: r.window}
	for at := 100 * ms; at < 2*time.Second; at += 7 * ms {
		w.script = append(w.script, happening(down(space), at), happening(up(space), at+ms))
	}
	taps, presses := len(w.script)/2, 0
	r.start(w, nil, engine.Config{}, &hooks{step: func(t *engine.Tick) {
		presses += t.Input.Control(space).Presses
		t.SetSpeed(timing.Speed{Num: 1, Den: 1 + 9*int64(t.N%5/4)})
		if t.N%7 == 0 {
			t.Freeze(100 * ms)
		}
	}})
	if r.play(3 * time.Second); presses != taps {
		t.Errorf("%d taps came as %d presses", taps, presses)
	}
}

// pressLog notes, and hashes, all that is new about presses in recording 2.
type pressLog struct{ lines []string }

func (l *pressLog) Step(t *engine.Tick) {
	if b := t.Input.Control(space); b.Pressed() || len(t.Input.Dropped()) > 0 {
		l.lines = append(l.lines, fmt.Sprintf("%d: %.3f %v %d %q", t.N, b.Phase, b.Age, b.Modifiers, t.Input.Dropped()))
	}
}

func (l *pressLog) Hash(h *engine.Hash) { h.Text(fmt.Sprint(l.lines)) }

func TestTimesModifiersAndDropsAreRecorded(t *testing.T) {
	var recording bytes.Buffer
	live, replayed := new(pressLog), new(pressLog)
	c := engine.Config{StepRate: timing.Hz(50), Record: &recording}
	g := enginetest.New(t, c, live)
	for _, phase := range []float32{0, 0.25, 1} {
		g.PressAt(phase, space)
		g.Release(space)
		g.Run(1)
	}
	g.Tap(platform.KeyLeftAlt, space)
	g.Drop("/levels/één.txt", `C:\a b`)
	g.Run(2)
	g.Close()
	want := []string{`1: 0.000 20ms 0 []`, `2: 0.250 15ms 0 []`, `3: 1.000 0s 0 []`, `4: 0.000 0s 4 ["/levels/één.txt" "C:\\a b"]`}
	c.Record = nil
	// The fixture is this same run, and its hashes hold the format to what it was.
	fixture, err := os.ReadFile("testdata/presses2.replay")
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Replay(t, bytes.NewReader(fixture), c, new(pressLog))
	enginetest.Replay(t, &recording, c, replayed)
	if !slices.Equal(live.lines, want) || !slices.Equal(replayed.lines, want) {
		t.Errorf("the steps saw %q, and in the replay %q, want %q", live.lines, replayed.lines, want)
	}
}
