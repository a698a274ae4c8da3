package main

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

type run struct {
	*enginetest.Game
	gallery   *gallery
	panel     *panel
	warnings  []error
	recording bytes.Buffer
}

func start(t *testing.T, path string) *run {
	s := new(run)
	file, saved, err := openPrefs(path)
	s.panel = newPanel(file, saved, func(err error) { s.warnings = append(s.warnings, err) })
	s.panel.report(err)
	s.gallery = &gallery{player: &s.panel.prefs}
	config := newConfig(saved)
	config.Record = &s.recording
	s.Game = enginetest.New(t, config, s.gallery, s.panel)
	s.Run(1)
	return s
}

func (s *run) tap(controls ...platform.Control) {
	s.Tap(controls...)
	s.Run(1)
}

func (s *run) click(at mgl32.Vec2) {
	s.MoveCursor(at)
	s.tap(platform.MouseLeft)
}

// choose selects a row with the arrow keys, and waits for it to scroll into view.
func (s *run) choose(label string) rect {
	i := slices.IndexFunc(s.panel.rows, func(r row) bool { return r.label == label })
	for range cycle(i, -s.panel.selected, len(s.panel.rows)) {
		s.tap(platform.KeyDown)
	}
	s.Run(30)
	return s.panel.valueArea(i)
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestClicksOnTheOptionsDoNotFire(t *testing.T) {
	s := start(t, filepath.Join(t.TempDir(), "settings.json"))
	s.click(listArea.at(0.5, 0.5))
	s.click(menuButton.at(0.5, 0.5))
	s.click(s.choose("Vsync").at(0.5, 0.5))
	s.MoveCursor(s.choose("Colour").at(0.1, 0.5))
	s.Press(platform.MouseLeft)
	s.Run(1)
	s.MoveCursor(mgl32.Vec2{959, 10})
	s.Run(1)
	s.Release(platform.MouseLeft)
	s.Run(1)
	if s.gallery.shots != 1 || !s.Window.Settings().NoVsync || s.panel.prefs.Hue != 360 {
		t.Errorf("%d shots, with %+v", s.gallery.shots, s.panel.prefs)
	}
	s.click(mgl32.Vec2{100, 100})
	s.click(menuButton.at(0.5, 0.5))
	if s.Close(); s.gallery.shots != 2 {
		t.Errorf("%d shots, want the two that missed the panel", s.gallery.shots)
	}
	p := newPanel(prefsFile{}, defaults(), warn)
	enginetest.Replay(t, &s.recording, newConfig(p.prefs), &gallery{player: &p.prefs}, p)
}

func TestARowThatIsScrolledAwayTakesNoClick(t *testing.T) {
	s := start(t, filepath.Join(t.TempDir(), "settings.json"))
	s.tap(platform.KeyEscape)
	s.click(s.panel.valueArea(8).at(0.5, 0.5))
	if s.panel.prefs.LowLatency {
		t.Error("a hidden row took a click")
	}
	s.Scroll(mgl32.Vec2{0, -99})
	s.Run(30)
	if s.click(s.panel.valueArea(8).at(0.5, 0.5)); !s.panel.prefs.LowLatency {
		t.Error("the row took no click after scrolling")
	}
}

func TestChoicesComeBackInTheNextRun(t *testing.T) {
	folder := t.TempDir()
	path, pads := filepath.Join(folder, "new", "settings.json"), filepath.Join(folder, "pads.txt")
	const mapping = "03000000000000000000000000000000,Pad,a:b0,\n"
	write(t, pads, mapping)

	s := start(t, path)
	s.tap(platform.KeyEscape)
	s.Window.SetClipboard(" from\n the clipboard")
	s.tap(platform.KeyLeftControl, platform.KeyV)
	s.choose("Colour")
	s.tap(platform.KeyRight)
	s.tap(platform.KeyLeftShift, platform.KeyRight)
	s.click(s.choose("Monitor").at(0.9, 0.5))
	s.click(s.choose("Window size").at(0.1, 0.5))
	s.choose("Fire")
	s.tap(platform.KeyEnter)
	s.tap(platform.KeySpace)
	s.Drop(pads)
	s.tap(platform.KeyF11)
	if s.Close(); s.gallery.shots != 0 {
		t.Error("the key that was being bound fired")
	}

	s = start(t, path)
	want := defaults()
	want.Name, want.Hue, want.Monitor, want.Width, want.Height = "Player from the ", 186, 1, 960, 540
	want.Fire, want.Gamepads, want.Fullscreen = platform.KeySpace, pads, true
	if s.panel.prefs != want || len(s.warnings) > 0 {
		t.Errorf("got %+v with warnings %v, want %+v", s.panel.prefs, s.warnings, want)
	}
	s.tap(platform.KeySpace)
	if w := s.Window.Settings(); s.gallery.shots != 1 || !w.Fullscreen || w.GamepadMappings != mapping || s.Window.State().Size != image.Pt(960, 540) {
		t.Errorf("%d shots, in a window with %+v", s.gallery.shots, w)
	}
}

func TestABadFileIsNamedAndKept(t *testing.T) {
	for text, cause := range map[string]string{
		"":                            "line 1: unexpected end",
		"{\n\"Hue\": 3,\n}":           "line 3: invalid character",
		`{"Hue": 3} {}`:               "after top-level value",
		`{"Heu": 3}`:                  `unknown field "Heu"`,
		`{"Hue": "red"}`:              "Hue",
		`{"Hue": 999}`:                "from 0 to 360",
		`{"Fire": "Spcae"}`:           `unknown control "Spcae"`,
		`{"Width": -1, "Height": 10}`: "window size",
		`{"Monitor": -1}`:             "Monitor",
	} {
		path := filepath.Join(t.TempDir(), "settings.json")
		write(t, path, text)
		write(t, path+".bad", "older")
		s := start(t, path)
		if len(s.warnings) != 1 || !strings.Contains(s.panel.notice, cause) || !strings.Contains(s.panel.notice, path) {
			t.Errorf("%q gave the warnings %v, want one with %q", text, s.warnings, cause)
		}
		s.tap(platform.KeyF11)
		s.Close()
		kept, _ := os.ReadFile(path + ".bad.bad")
		older, _ := os.ReadFile(path + ".bad")
		if _, saved, err := openPrefs(path); err != nil || !saved.Fullscreen || string(kept) != text || string(older) != "older" {
			t.Errorf("%q was kept as %q beside %q, and replaced by %+v (%v)", text, kept, older, saved, err)
		}
	}
}

func TestAFileFromNotepadIsReadAndLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	const text = "\ufeff{\r\n  \"name\": \"Zoë\"\r\n}\r\n"
	write(t, path, text)
	s := start(t, path)
	s.Close()
	if after, _ := os.ReadFile(path); s.panel.prefs.Name != "Zoë" || string(after) != text {
		t.Errorf("the name is %q, and the file %q", s.panel.prefs.Name, after)
	}
}

func TestTroubleWithFilesIsAWarning(t *testing.T) {
	folder := t.TempDir()
	s := start(t, folder)
	s.Drop(folder, filepath.Join(folder, "missing"))
	s.tap(platform.KeyF11)
	if s.Close(); len(s.warnings) != 3 {
		t.Errorf("the warnings are %v", s.warnings)
	}

	s = start(t, filepath.Join(folder, "blocked", "settings.json"))
	write(t, filepath.Join(folder, "blocked"), "a file where the folder should be")
	s.tap(platform.KeyF11)
	s.tap(platform.KeyEscape)
	if s.Close(); len(s.warnings) != 1 || !strings.Contains(s.panel.notice, "not saved") {
		t.Errorf("the warnings are %v", s.warnings)
	}
}
