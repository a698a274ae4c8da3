package app_test

import (
	"bytes"
	"image/png"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/replay"
)

func TestBadInputGetsOneLineAndLosesNothing(t *testing.T) {
	s := noServer(t)
	s.start(nil, "-headless -frames 50 -record good").finish()
	good := s.read("good")
	damaged := bytes.Clone(good)
	damaged[len(damaged)-20]++
	for name, data := range map[string][]byte{"damaged": damaged, "precious": []byte("keep me")} {
		if err := os.WriteFile(s.path(name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for args, want := range map[string]string{
		"-trace precious -record new":            "cannot reach a display",
		"-headless -screenshot new.png":          "screenshot needs OpenGL",
		"-nonsense":                              "not defined: -nonsense",
		"-vsync false":                           "-vsync=false",
		"-vsync=maybe":                           "true or false",
		"-size 640":                              "such as 1280x720",
		"-size 99999x1":                          "from 1 to 16384",
		"-rate 0":                                "-rate",
		"-rate NaN":                              "60000/1001",
		"-rate 1000000000":                       "100000",
		"-headless -frames 1 -gotrace /dev/full": "no space left",
		"-fps 2":                                 "StallLimit",
		"-speed 0":                               "above 0",
		"-cadence 17":                            "from 1 to 16",
		"-frames -1":                             "0 or more",
		"-seek soon":                             "such as 90s",
		"-seek -1s":                              "such as 90s",
		"-headless -seek 5":                      "give -replay",
		"-headless -replay good -seek 1h":        "the recording ends at tick",
		"-sync-test 601":                         "from 1 to 600",
		"-headless -sync-test 2":                 "has no State hook",
		"-seed x":                                "whole number",
		"-headless -trace no/such/folder":        "cannot write the trace",
		"-headless -trace .":                     "is a directory",
		"-headless -screenshot precious":         "end its name in .png",
		"-headless -record precious":             "never overwrites",
		"-headless -record new -trace ./new":     "a file of its own",
		"-headless -replay good -trace good":     "would overwrite the replay",
		"-headless -replay missing":              "no such file",
		"-headless -replay .":                    "is a directory",
		"-headless -replay precious -record new": "precious: not a recording",
		"-headless -replay damaged":              "damaged: after tick 0: the recording is damaged",
	} {
		g := s.start(nil, args)
		if status, message := g.wait(), g.stderr.String(); status == 0 || strings.Count(message, "\n") != 1 || !strings.Contains(message, want) {
			t.Errorf("%s: status %d and %q, want one line with %q", args, status, message, want)
		}
	}
	if files, _ := os.ReadDir(s.dir); len(files) != 3 || string(s.read("precious")) != "keep me" || !bytes.Equal(s.read("good"), good) {
		t.Errorf("a failed run changed a file, or left one: %v", files)
	}
}

func TestOldOpenGLGetsOneLine(t *testing.T) {
	g := newServer(t).start([]string{"MESA_GL_VERSION_OVERRIDE=3.3"}, "")
	if status, message := g.wait(), g.stderr.String(); status != 1 || strings.Count(message, "\n") != 1 || !strings.Contains(message, "OpenGL 4.1") {
		t.Errorf("status %d and %q", status, message)
	}
}

func TestAFullDiskDoesNotStopTheGame(t *testing.T) {
	g := noServer(t).start(nil, "-headless -frames 5000 -record /dev/full")
	if g.wait() != 1 || !g.last.Stopping || !strings.Contains(g.stderr.String(), "no space left") {
		t.Errorf("it ended with %q", &g.stderr)
	}
}

func TestAHookThatEndsItsGoroutineEndsTheRun(t *testing.T) {
	s := noServer(t)
	g := s.start(nil, "-headless -goexit -record run")
	if g.wait() != 1 || !g.last.Stopping || !strings.Contains(g.stderr.String(), "runtime.Goexit") {
		t.Errorf("it ended with %q, Stop hook run: %v", &g.stderr, g.last.Stopping)
	}
	if info, err := replay.Inspect(bytes.NewReader(s.read("run"))); err != nil || !info.Complete || info.Ticks < 20 {
		t.Errorf("the recording is %+v, %v", info, err)
	}
}

func TestFlagsCanBeLeftOutOrTakenOver(t *testing.T) {
	s, env := noServer(t), []string{probeVariable + "=few flags"}
	s.start(env, "-size large -frames 2").finish()
	if g := s.start(env, "-record file"); g.wait() != 2 {
		t.Error("an omitted flag was accepted")
	}
	if g := s.start(env, "-help"); g.wait() != 0 || !strings.Contains(g.stderr.String(), "-low-latency") {
		t.Errorf("-help printed %q", &g.stderr)
	}
}

func TestHeadlessRunsRepeatAndFollowTheSeed(t *testing.T) {
	s := noServer(t)
	var outcomes []string
	for _, args := range []string{"a -seed 5", "b -seed 5 -cpuprofile cpu -gotrace go", "c -seed 6"} {
		g := s.start(nil, "-headless -frames 301 -rate 59.94 -speed 1/3 -record "+args)
		g.finish()
		outcomes = append(outcomes, g.stdout.String())
	}
	if outcomes[0] != outcomes[1] || outcomes[0] == outcomes[2] || !strings.HasPrefix(outcomes[0], "recorded: 99 ticks") {
		t.Errorf("the outcomes are %q", outcomes)
	}
	if len(s.read("cpu")) == 0 || !bytes.Contains(s.read("go"), []byte("probe")) {
		t.Error("the profile is empty, or the execution trace does not name the system")
	}
}

func TestEveryWayOutLeavesCompleteFiles(t *testing.T) {
	s := newServer(t)
	s.manage()
	for name, end := range map[string]func(*game){
		"interrupt": func(g *game) { g.signal(syscall.SIGINT) },
		"terminate": func(g *game) { g.signal(syscall.SIGTERM) },
		"close":     func(g *game) { g.do("xdotool", "key alt+F4") },
	} {
		g := s.start(nil, strings.ReplaceAll("-trace X.csv -screenshot X.png -record X.replay", "X", name))
		g.do("xdotool", "windowactivate --sync "+g.window())
		end(g)
		g.finish()
		if info, err := replay.Inspect(bytes.NewReader(s.read(name + ".replay"))); err != nil || !info.Complete || s.trace(name+".csv").Len() < 3 {
			t.Errorf("%s: the recording is %+v, %v, or the trace is short", name, info, err)
		}
		picture, err := png.Decode(bytes.NewReader(s.read(name + ".png")))
		if err != nil {
			t.Fatal(err)
		}
		if r, g, b, _ := picture.At(319, 239).RGBA(); picture.Bounds().Dx() != 320 || [3]uint32{r >> 8, g >> 8, b >> 8} != [3]uint32{0x20, 0x40, 0x60} {
			t.Errorf("%s: the screenshot is %v, with %v in its corner", name, picture.Bounds(), picture.At(319, 239))
		}
	}
}

func TestAKilledOrCrashedRunReplays(t *testing.T) {
	s := newServer(t)
	g := s.start(nil, "-record killed")
	ticks := g.until("a second of play", func(r report) bool { return r.Stats.Ticks > 60 }).Stats.Ticks
	g.after(time.Second)
	g.signal(syscall.SIGKILL)
	g.wait()
	g = s.start(nil, "-headless -replay killed")
	info, err := replay.Inspect(bytes.NewReader(s.read("killed")))
	if g.wait() != 0 || !strings.Contains(g.stderr.String(), "cut short") || err != nil || info.Ticks < ticks {
		t.Errorf("the replay of %d ticks, from at least %d, gave %q", info.Ticks, ticks, &g.stderr)
	}

	g = s.start(nil, "-record crashed")
	g.do("xdotool", "windowfocus --sync "+g.window()+" key p")
	for _, g := range []func() *game{func() *game { return g }, func() *game { return s.start(nil, "-headless -replay crashed") }} {
		if g := g(); g.wait() != 2 || !g.last.Stopping || !strings.Contains(g.stderr.String(), "the probe was told to") {
			t.Errorf("it ended with %q, Stop hook run: %v", &g.stderr, g.last.Stopping)
		}
	}
}
