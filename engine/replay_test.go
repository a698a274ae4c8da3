package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// world folds everything that a step can see into its state. It does no float
// arithmetic, so its hashes are the same on any machine.
type world struct {
	seen  engine.Hash
	bugAt timing.Tick
	spawn *spawn
}

func (w *world) Start(t *engine.Tick) error {
	w.seen.Vec2(t.Size)
	w.seen.Uint64(t.Rand.Uint64())
	return nil
}

func (w *world) Step(t *engine.Tick) {
	h, in := &w.seen, t.Input
	h.Uint64(t.Rand.Uint64())
	h.Float32(t.DT, in.Axis("move"), in.Control(platform.PadLeftTrigger.On(3)).Value)
	h.Vec2(t.Size, in.Cursor(), in.Motion(), in.Wheel())
	jump := in.Action("jump")
	pressed, _ := in.AnyPressed()
	h.Int(jump.Presses, jump.Releases, jump.Repeats, int(pressed))
	h.Bool(jump.Held, in.Connected(3))
	for _, r := range in.Text() {
		h.Int(int(r))
	}
	for _, m := range t.Messages {
		h.Text(m.Name, string(m.Data))
	}
	if in.Control(platform.KeyE).Pressed() && w.spawn == nil {
		w.spawn = &spawn{bugAt: w.bugAt}
		t.Add(w.spawn)
	} else if in.Control(platform.KeyQ).Pressed() && w.spawn != nil {
		t.Remove(w.spawn)
		w.spawn = nil
	}
}

func (w *world) Hash(h *engine.Hash) { *h = w.seen }

type spawn struct {
	age   int
	bugAt timing.Tick
}

func (s *spawn) Step(t *engine.Tick) {
	if s.age++; t.N == s.bugAt {
		s.age++
	}
}

func (s *spawn) Hash(h *engine.Hash) { h.Int(s.age) }

var worldConfig = engine.Config{Name: "world", Bindings: bindings, StepRate: ntsc, Seed: 42}

// meddle does one random thing to a running game.
func meddle(r *rig, random *rand.Rand) {
	keys := []platform.Control{space, platform.KeyA, platform.KeyD, platform.KeyE, platform.KeyQ, platform.PadA.On(3)}
	vec := mgl32.Vec2{float32(random.IntN(900)) / 4, float32(random.IntN(64)-32) / 8}
	switch random.IntN(24) {
	case 0:
		r.window.Send(platform.Event{Kind: platform.EventCursor, Vec: vec}, platform.Event{Kind: platform.EventMotion, Vec: vec})
	case 1:
		r.window.Send(wheel(vec.Y()), platform.Event{Kind: platform.EventText, Rune: '語'}, platform.Event{Kind: platform.EventRepeat, Control: space})
	case 2, 3:
		r.window.Send(tilt(platform.PadLeftStickRight, random.Float32()), tilt(platform.PadLeftTrigger.On(3), random.Float32()))
	case 4:
		r.window.Send(platform.Event{Kind: platform.EventConnect + platform.EventKind(random.IntN(3)), Pad: 3})
	case 5:
		r.setState(func(s *platform.State) { s.Size.X = 300 + random.IntN(900); s.Framebuffer = s.Size })
	case 6:
		r.do(func(u *engine.Update) { u.Fail(errors.Join(u.Send("a", fmt.Append(nil, vec)), u.Send("b", nil))) })
	case 7:
		r.do(func(u *engine.Update) { u.Settings.Paused = random.IntN(4) == 0; u.StepOnce() })
	case 8:
		r.do(func(u *engine.Update) {
			b := u.Bindings()
			b.Actions["jump"][1], b.DeadZone = keys[random.IntN(len(keys))], random.Float32()/2
			u.Fail(u.Rebind(b))
		})
	case 9, 10, 11, 12, 13, 14:
		r.window.Send(tilt(keys[random.IntN(len(keys))], float32(random.IntN(2))))
	}
}

// recordWorld plays at random on a noisy 144 Hz display.
func recordWorld(t testing.TB, seed uint64, frames int) (file []byte, ticks timing.Tick, hash uint64) {
	var buffer bytes.Buffer
	c := worldConfig
	c.Record = &buffer
	r := newRig(t, headless.Config{Refresh: timing.Hz(144), Noise: ms / 4, Cost: newLoad(seed, ms, 8*ms).cost}, c, &world{})
	random := rand.New(rand.NewPCG(seed, 2))
	for range frames {
		meddle(r, random)
		r.frames(1)
	}
	hash = r.Hash()
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes(), r.Stats().Ticks, hash
}

// playBack returns the loop, if it got as far as starting, and the run's error.
func playBack(t testing.TB, file []byte, systems ...engine.System) (*engine.Loop, []error, error) {
	var warnings []error
	c := engine.Config{Name: "world", Replay: bytes.NewReader(file), Warn: func(err error) { warnings = append(warnings, err) }}
	loop, err := engine.New(newWindow(t, headless.Config{}), nil, c, systems...)
	if err != nil {
		return nil, warnings, err
	}
	for loop.Advance(1000) {
		continue
	}
	err = loop.Close()
	return loop, warnings, err
}

func TestAReplayMatchesOnAnyDisplayWhateverTheViewerDoes(t *testing.T) {
	for seed, c := range []struct {
		display  headless.Config
		settings engine.Settings
	}{
		{display: headless.Config{Refresh: ntsc}},
		{display: headless.Config{Refresh: timing.Hz(24), Window: platform.Config{Width: 64, Height: 48}}},
		{headless.Config{Cost: constant(ms)}, engine.Settings{NoVsync: true}},
		{settings: engine.Settings{Speed: timing.Speed{Num: 13, Den: 3}}},
	} {
		file, ticks, hash := recordWorld(t, uint64(seed), 3000)
		var again bytes.Buffer
		r := newRig(t, c.display, engine.Config{Name: "world", Bindings: bindings, Replay: bytes.NewReader(file), Record: &again, Settings: c.settings}, &world{})
		for random := rand.New(rand.NewPCG(9, 9)); r.Frame(); {
			meddle(r, random)
		}
		s, got := r.Stats(), r.Hash()
		if err := r.Close(); err != nil || !s.ReplayDone || s.Ticks != ticks || got != hash || s.Seed != 42 || len(r.warnings) > 0 {
			t.Errorf("case %d: %d ticks of %d, hash %x for %x, error %v, warnings %v", seed, s.Ticks, ticks, got, hash, err, r.warnings)
		}
		if got := enginetest.Replay(t, &again, engine.Config{Name: "world"}, &world{}); got != hash {
			t.Errorf("case %d: a recording of the replay ends at %x, not %x", seed, got, hash)
		}
	}
}

func TestDivergenceNamesTheTickAndSystem(t *testing.T) {
	var file bytes.Buffer
	c := worldConfig
	c.Record = &file
	g := enginetest.New(t, c, &world{})
	g.Run(100)
	g.Tap(platform.KeyE)
	g.Run(900)
	g.Close()

	at := func(n timing.Tick, f func(*engine.Tick)) *hooks {
		return &hooks{step: func(t *engine.Tick) {
			if t.N == n {
				f(t)
			}
		}}
	}
	for _, c := range []struct {
		systems []engine.System
		tick    timing.Tick
		system  string
	}{
		{[]engine.System{&world{bugAt: 617}}, 617, "spawn"},
		{[]engine.System{&world{}, at(300, func(t *engine.Tick) { t.Rand.Uint64() })}, 301, "world"},
		{[]engine.System{&world{}, at(50, func(t *engine.Tick) { t.Add(&spawn{}) })}, 50, "spawn"},
		{[]engine.System{&world{}, at(999, (*engine.Tick).Quit)}, 999, ""},
		{[]engine.System{&hooks{}}, 0, "world"},
		{[]engine.System{&spawn{}}, 0, "spawn"},
	} {
		_, _, err := playBack(t, file.Bytes(), c.systems...)
		var d *replay.DivergenceError
		if !errors.As(err, &d) || d.Tick != c.tick || d.System != c.system {
			t.Errorf("the error is %v, want a divergence at tick %d in %q", err, c.tick, c.system)
		}
	}
	if loop, _, err := playBack(t, file.Bytes(), &world{}, at(1000, (*engine.Tick).Quit)); err != nil || !loop.Stats().ReplayDone {
		t.Errorf("quitting at the last tick gave %v", err)
	}
}

// The fixture was made by recordWorld(t, 1, 1500). It must play in every release.
func TestVersion1StillPlays(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.replay")
	if err != nil {
		t.Fatal(err)
	}
	const ticks, hash = 1038, 0x2368d48470c1000
	loop, warnings, err := playBack(t, file, &world{})
	if err != nil || loop.Stats().Ticks != ticks || loop.Hash() != hash {
		t.Fatalf("the error is %v, or the tick count or hash is wrong", err)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "another build") {
		t.Errorf("the warnings are %v", warnings)
	}
	info, err := replay.Inspect(bytes.NewReader(file))
	info.Build = ""
	if want := (replay.Info{Game: "world", Seed: 42, StepRate: ntsc, Ticks: ticks, Complete: true, Hash: hash}); err != nil || info != want {
		t.Errorf("Inspect gives %+v, %v", info, err)
	}
}

func TestAnotherGamesRecordingIsRefused(t *testing.T) {
	file, _, _ := recordWorld(t, 1, 10)
	_, err := engine.New(newWindow(t, headless.Config{}), nil, engine.Config{Title: "pong", Replay: bytes.NewReader(file)})
	if !errors.Is(err, replay.ErrForeign) || !strings.Contains(err.Error(), `"world"`) {
		t.Errorf("the error is %v", err)
	}
}

func TestTheStepThatCrashedIsRecorded(t *testing.T) {
	fragile := func() *hooks {
		return &hooks{name: "fragile", step: func(t *engine.Tick) {
			if t.Input.Control(platform.KeyX).Pressed() {
				t.Fail(io.ErrNoProgress)
			}
		}}
	}
	var file bytes.Buffer
	c := worldConfig
	c.Record = &file
	r := newRig(t, headless.Config{}, c, &world{}, fragile())
	r.Advance(40)
	r.tap(platform.KeyX)
	original := r.Run(context.Background())
	if _, _, err := playBack(t, file.Bytes(), &world{}, fragile()); original == nil || fmt.Sprint(err) != original.Error() {
		t.Errorf("the run gave %v, and its replay %v", original, err)
	}
}

// disk is a file that can be slow or full, and read while it is being written.
type disk struct {
	mutex sync.Mutex
	data  []byte
	delay time.Duration
	room  int
}

func (d *disk) Write(p []byte) (int, error) {
	time.Sleep(d.delay)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	n := min(len(p), d.room-len(d.data))
	if d.data = append(d.data, p[:n]...); n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func (d *disk) content() []byte {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return bytes.Clone(d.data)
}

// recordTo runs a game for five seconds of the test's fake real time.
func recordTo(t *testing.T, d *disk) *rig {
	c := worldConfig
	c.Record = d
	r := newRig(t, headless.Config{}, c, &world{})
	for range 300 {
		time.Sleep(time.Second / 60)
		began := time.Now()
		if r.frames(1); time.Since(began) != 0 {
			t.Fatalf("a frame waited %v for the disk", time.Since(began))
		}
	}
	return r
}

func TestAKilledRecordingPlaysUpToItsLastSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{room: 1 << 20}
		r := recordTo(t, d)
		loop, warnings, err := playBack(t, d.content(), &world{})
		if err != nil || loop.Stats().Ticks+20 < r.Stats().Ticks || !strings.Contains(fmt.Sprint(warnings), "cut short") {
			t.Errorf("error %v, warnings %v, or too few of %d ticks", err, warnings, r.Stats().Ticks)
		}
	})
}

func TestASlowDiskStallsNoFrameAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{room: 1 << 20, delay: 3 * time.Second}
		r := recordTo(t, d)
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		if info, err := replay.Inspect(bytes.NewReader(d.content())); err != nil || !info.Complete || info.Ticks != r.Stats().Ticks {
			t.Errorf("the recording is %+v, %v", info, err)
		}
	})
}

func TestAFullDiskIsReportedAndTheGameGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{room: 1000}
		r := recordTo(t, d)
		if len(r.warnings) != 1 || !errors.Is(r.warnings[0], syscall.ENOSPC) || !errors.Is(r.Close(), syscall.ENOSPC) {
			t.Errorf("the warnings are %v, and the error is %v", r.warnings, r.Close())
		}
		if loop, _, err := playBack(t, d.content(), &world{}); err != nil || loop.Stats().Ticks < 60 {
			t.Errorf("what was written does not play: %v", err)
		}
	})
}

func TestSendRefusesWhatARecordingCouldNotHold(t *testing.T) {
	received := 0
	r := newRig(t, headless.Config{}, engine.Config{}, &hooks{step: func(t *engine.Tick) { received += len(t.Messages) }})
	r.do(func(u *engine.Update) {
		half := make([]byte, 600<<10)
		if u.Send("first", half) != nil || u.Send("second", half) == nil || u.Send(string(half[:2000]), nil) == nil {
			t.Error("want only the first message taken")
		}
	})
	if r.Advance(3); received != 1 {
		t.Errorf("the steps received %d messages", received)
	}
}

func FuzzPlayback(f *testing.F) {
	file, _, _ := recordWorld(f, 1, 100)
	f.Add(file)
	f.Fuzz(func(t *testing.T, file []byte) {
		info, damage := replay.Inspect(bytes.NewReader(file))
		if loop, _, err := playBack(t, file, &world{}); err == nil && (damage != nil || loop.Stats().Ticks != info.Ticks) {
			t.Errorf("it played %d ticks, and Inspect gives %+v, %v", loop.Stats().Ticks, info, damage)
		}
	})
}

func TestAReplayStartsFromItsOwnMessagesAndEndsOnItsLastTick(t *testing.T) {
	var (
		file bytes.Buffer
		seen []string
	)
	run := func(c engine.Config, level string) engine.Stats {
		c.Messages = []engine.Message{{Name: "level", Data: []byte(level)}}
		r := newRig(t, headless.Config{}, c, &hooks{
			start:  func(t *engine.Tick) error { seen = append(seen, string(t.Messages[0].Data)); return nil },
			update: func(u *engine.Update) { seen = append(seen, fmt.Sprint(u.Replaying)) },
			step:   func(t *engine.Tick) { seen = append(seen, fmt.Sprint(len(t.Messages))) },
		})
		r.Advance(1)
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		return r.Stats()
	}
	run(engine.Config{Record: &file}, "cave")
	if s := run(engine.Config{Replay: &file}, "forest"); !s.ReplayDone || fmt.Sprint(seen) != "[cave false 0 cave true 0]" {
		t.Errorf("the hooks saw %v, and the replay is done: %v", seen, s.ReplayDone)
	}
}
