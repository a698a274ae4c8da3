package engine_test

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
)

func TestWindowSettingsReachTheWindowAndF11StillWorks(t *testing.T) {
	icon := &platform.Icon{Image: image.NewRGBA(image.Rect(0, 0, 4, 4))}
	r := newRig(t, headless.Config{}, engine.Config{Title: "t", Settings: engine.Settings{Icon: icon, GamepadMappings: "pads"}}, &hooks{})
	r.do(func(u *engine.Update) {
		s := u.Settings
		s.Fullscreen, s.Borderless, s.Monitor, s.MinSize = true, true, 1, image.Pt(3, 2)
		s.CursorShape, s.CursorIcon = platform.ShapeHand, icon
	})
	r.frames(1)
	want := platform.Settings{
		Title: "t", Fullscreen: true, Borderless: true, Monitor: 1, MinSize: image.Pt(3, 2),
		Icon: icon, CursorShape: platform.ShapeHand, CursorIcon: icon, GamepadMappings: "pads",
	}
	for range 3 {
		if got := r.window.Settings(); got != want {
			t.Errorf("the window has %+v, want %+v", got, want)
		}
		r.tap(platform.KeyF11)
		r.frames(1)
		want.Fullscreen = !want.Fullscreen
	}
}

func TestABadWindowSettingIsNamed(t *testing.T) {
	for name, s := range map[string]engine.Settings{
		"Monitor": {Monitor: -1}, "MinSize": {MinSize: image.Pt(-1, 0)}, "CursorShape": {CursorShape: 99},
		"Icon": {Icon: new(platform.Icon)}, "CursorIcon": {CursorIcon: &platform.Icon{Image: new(image.RGBA)}},
	} {
		r := newRig(t, headless.Config{}, engine.Config{}, &hooks{update: func(u *engine.Update) { *u.Settings = s }})
		r.Frame()
		for _, err := range []error{engine.Config{Settings: s}.Validate(), r.Close()} {
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("a bad %s gave %v", name, err)
			}
		}
	}
}

// plainWindow has none of the optional methods.
type plainWindow struct{ platform.Window }

func TestAnOptionsScreenRunsOnAnyWindow(t *testing.T) {
	for plain, want := range map[bool]string{
		false: `(640,400) (5,6) 1 monitors "copied" [640 400]`,
		true:  `(1280,720) (0,0) 0 monitors "" [1280 720]`,
	} {
		r := &rig{t: t, window: newWindow(t, headless.Config{})}
		var w platform.Window = r.window
		if plain {
			w = plainWindow{w}
		}
		var stepsSize, got string
		r.start(w, nil, engine.Config{Settings: engine.Settings{MinSize: image.Pt(100, 400)}}, &hooks{step: func(t *engine.Tick) { stepsSize = fmt.Sprint(t.Size) }})
		r.do(func(u *engine.Update) {
			u.Fail(u.SetWindowSize(image.Pt(640, 360)))
			u.SetWindowPosition(image.Pt(5, 6))
			u.SetClipboard("copied")
			u.Settings.Monitor = 7
			if u.SetWindowSize(image.Pt(-1, 1e6)) == nil || u.SetWindowSize(image.Point{}) == nil {
				t.Error("a size out of range was taken")
			}
		})
		r.Advance(1)
		r.do(func(u *engine.Update) {
			got = fmt.Sprintf("%v %v %d monitors %q ", u.Window().Size, u.Window().Position, len(u.Monitors()), u.Clipboard())
		})
		if r.Advance(1); got+stepsSize != want {
			t.Errorf("got %s, want %s", got+stepsSize, want)
		}
	}
}

type complainingWindow struct {
	platform.Window
	complaints []platform.Warning
}

func (w *complainingWindow) Warnings() (news []platform.Warning) {
	news, w.complaints = w.complaints, nil
	return news
}

func TestTheWindowsWarningsReachTheGameOnce(t *testing.T) {
	r := &rig{t: t, window: newWindow(t, headless.Config{})}
	r.start(&complainingWindow{r.window, []platform.Warning{"an unmapped pad", "100% odd"}}, nil, engine.Config{}, &hooks{})
	if r.frames(3); fmt.Sprint(r.warnings) != "[an unmapped pad 100% odd]" {
		t.Errorf("the warnings are %v", r.warnings)
	}
}

// limitedWindow holds to the MinSize that it was last given, as a real window does.
type limitedWindow struct{ *headless.Window }

func (w limitedWindow) SetSize(size image.Point) error {
	least := w.Settings().MinSize
	return w.Window.SetSize(image.Pt(max(size.X, least.X), max(size.Y, least.Y)))
}

func TestSavedOptionsCanBeRestoredInOneUpdate(t *testing.T) {
	for want, restore := range map[string]func(*engine.Update){
		"(1280,720) (0,0) 1":    func(*engine.Update) {},
		"(1280,720) (30,40) 1":  func(u *engine.Update) { u.Settings.Monitor = 1; u.SetWindowPosition(image.Pt(30, 40)) },
		"(920,680) (500,200) 1": func(u *engine.Update) { u.Settings.Monitor = 1; u.Fail(u.SetWindowSize(image.Pt(920, 680))) },
		"(200,100) (0,0) 1": func(u *engine.Update) {
			u.Fail(u.SetWindowSize(image.Pt(200, 100)))
			u.Settings.MinSize = image.Point{}
		},
	} {
		r := &rig{t: t, window: newWindow(t, headless.Config{})}
		r.start(limitedWindow{r.window}, nil, engine.Config{Settings: engine.Settings{MinSize: image.Pt(640, 360)}}, &hooks{})
		r.do(restore)
		r.frames(1)
		r.do(func(u *engine.Update) {
			if w := u.Window(); fmt.Sprint(w.Size, w.Position, w.Monitor) != want {
				t.Errorf("the window is %v at %v on monitor %d, want %s", w.Size, w.Position, w.Monitor, want)
			}
		})
		r.frames(1)
	}
}

func TestAGameDoesNotSeeTheViewersKeysInAReplay(t *testing.T) {
	var recording bytes.Buffer
	recorded := newRig(t, headless.Config{}, engine.Config{Record: &recording}, &hooks{})
	recorded.frames(30)
	if err := recorded.Close(); err != nil {
		t.Fatal(err)
	}
	var seen []platform.Control
	keys := []platform.Control{platform.KeyF5, platform.KeyF9, platform.KeyF10, platform.KeyF8, platform.KeyF12}
	r := newRig(t, headless.Config{}, engine.Config{Replay: bytes.NewReader(recording.Bytes())}, &hooks{update: func(u *engine.Update) {
		for _, key := range keys {
			if u.Input.Control(key).Pressed() {
				seen = append(seen, key)
			}
		}
	}})
	for _, key := range keys {
		r.tap(key)
		r.frames(1)
	}
	if !slices.Equal(seen, keys[4:]) {
		t.Errorf("Update saw %v, want %v", seen, keys[4:])
	}
}
