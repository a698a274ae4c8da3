package app_test

import (
	"bytes"
	"flag"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
)

var winePrefix = flag.String("wine", "", "run the Windows build in this Wine `prefix`, which scripts/wine-prefix makes")

// wineRefresh is the true rate. The monitor claims 60 Hz, and Wine invents its
// compositor's reports from that.
const wineRefresh = 75

func TestUnderWine(t *testing.T) {
	if *winePrefix == "" {
		t.Skip("make wine runs this")
	}
	need(t, "wine", "wineserver", "x86_64-w64-mingw32-gcc", "Xvfb", "xrandr", "xdotool", "gcc", "openbox")
	screenDir := t.TempDir()
	s := startServer(t, "Xvfb", "-screen", "0", "1280x720x24", "-fbdir", screenDir)
	s.env = append(s.env, "WINEPREFIX="+*winePrefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d", "ISOTICK_SOUND=off")
	s.manage()
	s.addMode("screen", 60, "")
	// Wine's DwmFlush does not wait, so swaps do only if the driver is given an interval.
	vsync := s.vblank(fmt.Sprint(wineRefresh))

	windows := []string{"CGO_ENABLED=1", "GOOS=windows", "GOARCH=amd64", "CC=x86_64-w64-mingw32-gcc"}
	goTool(t, windows, "build", "-o", s.path("winegame.exe"), "-ldflags=-s -H windowsgui", "./testdata/winegame")
	goTool(t, windows, "build", "-o", s.path("platformer.exe"), "-ldflags=-s", "../../cmd/platformer")
	goTool(t, windows, "test", "-c", "-o", s.path("desktop.exe"), "-ldflags=-s", "../../platform/desktop")
	goTool(t, nil, "build", "-o", s.path("platformer"), "../../cmd/platformer")

	// Wine's own processes would otherwise start anew for each program, and hold its output open.
	for _, args := range [][]string{{"wineserver", "--persistent"}, {"wine", "wineboot"}} {
		if err := s.command(args[0], args[1:]...).Run(); err != nil {
			t.Fatalf("%v: %v", args, err)
		}
	}
	t.Cleanup(func() { _ = s.command("wineserver", "--kill").Run() }) // It ends only this prefix's programs.

	for _, c := range []struct {
		name string
		test func(*server)
	}{
		{"the window's own tests", func(s *server) { s.t.Log(s.launch(nil, "wine desktop.exe -test.v").end(0)) }},
		{"pixels, keys and step rate", func(s *server) { testWinePlay(s, vsync, screenDir+"/Xvfb_screen0") }},
		{"recordings", testWineRecordings},
		{"a crash report", testWineCrashReport},
		{"fatal errors", testWineAlerts},
	} {
		t.Run(c.name, func(t *testing.T) {
			own := *s
			own.t = t
			c.test(&own)
		})
	}
}

func goTool(t *testing.T, env []string, args ...string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

// A launched program is one that, unlike the probe, says nothing until it ends.
type launched struct {
	*server
	cmd    *exec.Cmd
	output bytes.Buffer
}

func (s *server) launch(env []string, line string) *launched {
	words := strings.Fields(line)
	p := &launched{server: s, cmd: s.command(words[0], words[1:]...)}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(p.cmd.Environ(), env...), &p.output, &p.output
	p.cmd.WaitDelay = time.Second
	s.background(p.cmd)
	return p
}

// press waits for a window with that title, and runs xdotool commands in it.
func (p *launched) press(title, commands string) {
	p.t.Helper()
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		active, _ := p.command("xdotool", "getactivewindow", "getwindowname").Output() // It fails while there is none.
		if string(active) == title+"\n" {
			break
		} else if time.Since(start) > patience {
			p.t.Fatalf("waiting for %q, the active window is %q", title, active)
		}
	}
	p.do("xdotool", "sleep 0.3 "+commands)
}

// end waits for the program to exit with that status, and returns its output.
func (p *launched) end(status int) string {
	p.t.Helper()
	defer time.AfterFunc(2*patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	_ = p.cmd.Wait() // the status tells all
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("%v ended with status %d, want %d:\n%s", p.cmd.Args, got, status, &p.output)
	}
	return p.output.String()
}

func testWinePlay(s *server, vsync []string, screenFile string) {
	t := s.t
	p := s.launch(vsync, "wine winegame.exe -trace t.csv -screenshot s.png")
	p.press("winegame", "key --delay 60 space space H i sleep 4")
	const inRect, outside = 100 * 50, 320*240 - 100*50
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		screen, err := os.ReadFile(screenFile) // It holds blue, green, red and a spare byte for each pixel.
		in, out := bytes.Count(screen, []byte{0x10, 0x80, 0xc0}), bytes.Count(screen, []byte{0x60, 0x40, 0x20})
		if in == inRect && out == outside {
			break
		} else if time.Since(start) > patience {
			t.Fatalf("the screen has %d and %d pixels of the game's colours, want %d and %d (%v)", in, out, inRect, outside, err)
		}
	}
	s.do("xdotool", "key Escape")
	if got := p.end(0); !strings.Contains(got, `2 spaces, "  Hi"`) {
		t.Errorf("the game printed %q", got)
	}

	picture, err := png.Decode(bytes.NewReader(s.read("s.png")))
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[[2]int]uint32{{9, 19}: 0x204060, {10, 20}: 0xc08010, {109, 69}: 0xc08010, {110, 70}: 0x204060} {
		if r, g, b, _ := picture.At(at[0], at[1]).RGBA(); r>>8<<16|g>>8<<8|b>>8 != want {
			t.Errorf("the screenshot has %v at %v, want %06x", picture.At(at[0], at[1]), at, want)
		}
	}

	if waited := (&game{server: s}).blocked(100); waited != 100 {
		t.Errorf("%d of the last 100 swaps waited for the vblank", waited)
	}
	// Had the compositor's reports been believed, frames would get its period.
	const period = time.Second / wineRefresh
	rows := s.trace("t.csv")
	var steps, onTime, exact int
	var played time.Duration
	for i := range rows.Len() {
		f := rows.Row(i).Frame
		if f.Raw < 100*time.Millisecond { // A longer frame is the machine's own stall.
			steps, played = steps+f.Steps, played+f.Raw
		}
		if (f.Raw - period).Abs() < period/4 {
			onTime++
			if f.Mode == timing.Locked && (f.Delta-period).Abs() < period/100 {
				exact++
			}
		}
	}
	rate := float64(steps) / played.Seconds()
	t.Logf("%.2f steps a second; of %d frames, %d were on time, and %d of those got the true period", rate, rows.Len(), onTime, exact)
	if math.Abs(rate-60) > 2 || exact < max(onTime/2, 20) {
		t.Error("the step rate or the period is wrong")
	}
}

func testWineRecordings(s *server) {
	const linux, windows = "./platformer", "wine platformer.exe"
	for i, programs := range [][2]string{{windows, linux}, {linux, windows}} {
		file := fmt.Sprint("run", i)
		p := s.launch(nil, programs[0]+" -size 320x180 -record "+file)
		p.press("Lamplighter", "key Return sleep 0.3 keydown Right sleep 0.5 key --delay 300 space space space keyup Right key alt+F4")
		_, outcome, _ := strings.Cut(p.end(0), "recorded: ")
		var ticks int
		if _, err := fmt.Sscanf(outcome, "%d ticks", &ticks); err != nil || ticks < 30 {
			s.t.Fatalf("%s printed %q", programs[0], &p.output)
		}
		if got := s.launch(nil, programs[1]+" -headless -replay "+file).end(0); !strings.Contains(got, "replay matched: "+outcome) {
			s.t.Errorf("%s recorded %s and %s printed %s", programs[0], outcome, programs[1], got)
		}
		s.t.Logf("from %s to %s: %s", programs[0], programs[1], outcome)
	}
}

func testWineCrashReport(s *server) {
	p := s.launch([]string{"WINEDEBUG=-all,trace+msgbox"}, "wine winegame.exe")
	p.press("winegame", "key space p")
	p.press("winegame has stopped", "key Return")
	output := p.end(2)
	if _, box, _ := strings.Cut(output, ":msgbox:"); !strings.Contains(box, "a crash report has been saved as saves") {
		s.t.Errorf("the box does not say where the report is: %s", box)
	}
	checkCrashReport(s, "wine winegame.exe", output)
}

// testWineAlerts reads each message box from Wine's log of what it is asked to show.
func testWineAlerts(s *server) {
	logBoxes := []string{"WINEDEBUG=-all,trace+msgbox"}
	for _, c := range []struct {
		args, key, want string
		status          int
	}{
		{"-size 0x0", "", "want a width and a height", 2},
		{"", "e", "the game was told to fail", 1},
		{"", "p", "panic: the game was told to panic", 2},
	} {
		p := s.launch(logBoxes, "wine winegame.exe "+c.args)
		if c.key != "" {
			p.press("winegame", "key "+c.key)
		}
		p.press("winegame has stopped", "key Return")
		_, box, _ := strings.Cut(p.end(c.status), ":msgbox:")
		if box, _, _ = strings.Cut(box, "\n"); !strings.Contains(box, c.want) {
			s.t.Errorf("the box says %q, want %q", box, c.want)
		}
	}
	// A server has nobody to close a box.
	s.launch(nil, "wine winegame.exe -headless -replay missing").end(1)
}
