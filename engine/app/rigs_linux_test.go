package app_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
)

var rigs = flag.Bool("rigs", false, "run the tests that need Xorg, mutter or ten minutes")

func needRig(t *testing.T, programs ...string) {
	if !*rigs {
		t.Skip("make rigs runs this")
	}
	need(t, programs...)
}

const dummyConfig = `
Section "Device"
  Identifier "device"
  Driver "dummy"
  VideoRam 256000
EndSection
Section "Monitor"
  Identifier "monitor"
  HorizSync 5-1000
  VertRefresh 5-400
EndSection
Section "Screen"
  Identifier "screen"
  Device "device"
  Monitor "monitor"
  DefaultDepth 24
  SubSection "Display"
    Depth 24
    Virtual 3840 1080
  EndSubSection
EndSection
Section "ServerFlags"
  Option "AutoAddDevices" "false"
  Option "AutoAddGPU" "false"
EndSection
`

// twoMonitors starts an X server with 59.94 Hz on the left and 144 Hz on the right.
func twoMonitors(t *testing.T) *server {
	needRig(t, "Xorg")
	config := t.TempDir() + "/xorg.conf"
	if err := os.WriteFile(config, []byte(dummyConfig), 0o600); err != nil {
		t.Fatal(err)
	}
	s := startServer(t, "Xorg", "-config", config, "-logfile", config+".log", "-novtswitch", "-sharevts")
	s.addMode("DUMMY0", 59.94, "--pos 0x0 --primary")
	s.addMode("DUMMY1", 144, "--pos 1280x0")
	s.do("xrandr", "--query") // a dummy output counts as connected once it is probed with a mode
	return s
}

func TestRigChoiceOfMonitor(t *testing.T) {
	s := twoMonitors(t)
	goTool(t, nil, "test", "-c", "-o", s.path("desktop.test"), "../../platform/desktop")
	t.Log(s.do("env", "ISOTICK_TEST_TWO_MONITORS=1 ./desktop.test -test.v -test.run TwoMonitors"))
}

func TestRigMonitors(t *testing.T) {
	s := twoMonitors(t)
	g := s.start(s.vblank("xrandr"), "")
	id := g.window()
	for _, stage := range []struct {
		name   string
		hz     float64
		change func()
	}{
		{"at the start", 59.94, func() { s.do("xdotool", "windowmove "+id+" 100 100") }},
		{"moved", 144, func() { s.do("xdotool", "windowmove "+id+" 1500 100") }},
		{"switched", 75, func() { s.addMode("DUMMY1", 75, "--pos 1280x0") }},
		// With no window manager, nothing else would bring the window back.
		{"unplugged", 59.94, func() { s.do("xrandr", "--output DUMMY1 --off"); s.do("xdotool", "windowmove "+id+" 100 100") }},
	} {
		first := g.after(0)
		began := monotonic()
		stage.change()
		// A lock on the newly reported rate is only a belief until frames bear it
		// out, so this finds the start of the spell in which both agree.
		var settled time.Duration
		last := first
		for last.At-began < 4*time.Second {
			r := g.after(0)
			fps := float64(r.Stats.Frames-last.Stats.Frames) / (r.At - last.At).Seconds()
			if !lockedAt(stage.hz)(r) || settled == 0 && math.Abs(fps/stage.hz-1) > 0.05 {
				settled = 0
			} else if settled == 0 {
				settled = r.At - began
			}
			last = r
		}
		speed := float64(last.Stats.Ticks-first.Stats.Ticks) / 60 / (last.At - first.At).Seconds()
		t.Logf("%s: speed %.3f, locked at %.3f Hz (reported %v) within %v", stage.name, speed, last.Stats.Timing.Measured, last.Stats.Timing.Reported, settled.Round(time.Millisecond))
		if math.Abs(speed-1) > 0.01 || settled == 0 || settled > time.Second || !isRate(last.Stats.Timing.Reported, stage.hz) {
			t.Errorf("%s: that is too slow or wrong", stage.name)
		}
	}
	g.stop()
}

// onMutter runs a command on a Wayland compositor of its own, and returns the output.
func (s *server) onMutter(command string) string {
	t := s.t
	runtimeDir, err := os.MkdirTemp("", "wayland") // the test's own folder is too long a path for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(runtimeDir) }()
	s.env = append(s.env, "XDG_RUNTIME_DIR="+runtimeDir, "HOME="+runtimeDir)
	return s.do("timeout", "120 dbus-run-session -- mutter --headless --wayland --no-x11 --virtual-monitor 1280x720@59.94 -- "+command)
}

func TestRigWaylandWindow(t *testing.T) {
	needRig(t, "mutter", "dbus-run-session")
	s := noServer(t)
	goTool(t, nil, "test", "-c", "-tags", "wayland", "-o", s.path("desktop.test"), "../../platform/desktop")
	source, err := filepath.Abs("../../platform/desktop/testdata/mutterinput.c")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := s.command("sh", "-c", `gcc -o typist "$0" $(pkg-config --cflags --libs dbus-1)`, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out := s.onMutter("env ISOTICK_TEST_MUTTER_INPUT=./typist ./desktop.test -test.v -test.run OnMutter")
	t.Log(out)
	if !strings.Contains(out, "--- PASS: TestOnMutter") {
		t.Fail()
	}
}

func TestRigWayland(t *testing.T) {
	needRig(t, "mutter", "dbus-run-session")
	s := noServer(t)
	goTool(t, nil, "build", "-tags", "wayland", "-o", s.dir, "../../cmd/hello")
	s.onMutter("./hello -size 320x180 -frames 600 -trace t.csv -screenshot s.png")
	rows, steps, locked, shown := s.trace("t.csv"), 0, 0, 0
	for i := range rows.Len() {
		f := rows.Row(i).Frame
		if steps += f.Steps; f.Mode == timing.Locked {
			locked++
		}
		if rows.Row(i).Shown {
			shown++
		}
	}
	seconds := rows.Row(rows.Len() - 1).CPU.Seconds()
	t.Logf("%.1f frames and %.2f steps a second, and of %d frames, %d locked and %d with a display time", float64(rows.Len())/seconds, float64(steps)/seconds, rows.Len(), locked, shown)
	if shown < rows.Len()*9/10 {
		t.Error("too few frames have a display time")
	}
	if rows.Len() != 600 || math.Abs(float64(steps)/seconds-60) > 1 || len(s.read("s.png")) == 0 {
		t.Error("the run was incomplete, or its speed wrong")
	}
}

func TestRigTenMinutes(t *testing.T) {
	needRig(t)
	s := newServer(t)
	s.manage()
	// The probe has ISOTICK_GL_DEBUG set, so any GL error ends it.
	g := s.start(s.withVsync(60), "-overlay -record run -trace t.csv")
	id, random := g.window(), rand.New(rand.NewPCG(1, 1))
	g.do("xdotool", "windowactivate --sync "+id)
	const residentPages = 24
	var heap, resident []float64
	for minute := range 10 {
		for start := time.Now(); time.Since(start) < time.Minute; g.after(200 * time.Millisecond) {
			g.do("xdotool", strings.ReplaceAll([]string{
				fmt.Sprint("windowsize ID ", 100+random.IntN(900), " ", 100+random.IntN(500)),
				fmt.Sprint("mousemove --window ID ", random.IntN(100), " ", random.IntN(100), " click 3 click 4"),
				"key space H i Left",
				"key F11 sleep 0.3 key F11 sleep 0.3",
				"windowminimize ID sleep 0.3 windowactivate --sync ID",
			}[random.IntN(5)], "ID", id))
		}
		g.do("xdotool", "windowsize "+id+" 320 240 keydown m")
		r := g.after(time.Second)
		g.do("xdotool", "keyup m")
		heap, resident = append(heap, float64(r.Heap)/1e6), append(resident, g.stat(residentPages)*float64(os.Getpagesize())/1e6)
		t.Logf("minute %d: Go heap %.2f MB, resident %.1f MB", minute+1, heap[minute], resident[minute])
	}
	g.stop()
	if heap[1] == 0 || heap[9] > heap[1]*1.1 || resident[9] > resident[1]*1.1 {
		t.Error("memory grew")
	}
	s.start(nil, "-headless -replay run").finish()
}
