package app_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/timing/trace"
)

// patience is how long a test waits for what should take a moment. A loaded
// machine stalls, so nothing here depends on being quick.
const patience = 30 * time.Second

// A server is a private X server, and the environment of programs that use it.
type server struct {
	t   testing.TB
	env []string
	dir string
	// program is the probe's binary.
	program string
}

// noServer is an environment with no display.
func noServer(t testing.TB) *server {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return &server{t: t, dir: t.TempDir(), program: program, env: append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=", "ISOTICK_GL_DEBUG=1", probeVariable+"=1")}
}

func need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatalf("%v: make test installs it", err)
		} else if err != nil {
			t.Skipf("%v: make test installs it", err)
		}
	}
}

// newServer starts Xvfb, on which swaps do not block.
func newServer(t testing.TB) *server {
	need(t, "Xvfb", "xrandr", "xdotool", "gcc", "openbox")
	return startServer(t, "Xvfb", "-screen", "0", "1280x720x24")
}

func startServer(t testing.TB, program string, args ...string) *server {
	s := noServer(t)
	cmd := s.command(program, append(args, "-displayfd", "1", "-nolisten", "tcp", "-noreset")...)
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	s.background(cmd)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v", program, err)
	}
	s.env = append(s.env, "DISPLAY=:"+strings.TrimSpace(number))
	return s
}

func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = s.env, s.dir
	return cmd
}

func (s *server) background(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait() // it reports the signal
	})
}

// do runs a tool to its end, and returns its output.
func (s *server) do(program, args string) string {
	s.t.Helper()
	out, err := s.command(program, strings.Fields(args)...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// addMode gives an output a 1280×720 mode of the given rate, and switches to it.
func (s *server) addMode(output string, hz float64, place string) {
	name := fmt.Sprint(output, "-", hz)
	s.do("xrandr", fmt.Sprintf("--newmode %s %f 1280 1390 1430 1650 720 725 730 750", name, hz*1650*750/1e6))
	s.do("xrandr", "--addmode "+output+" "+name)
	s.do("xrandr", "--output "+output+" --mode "+name+" "+place)
}

// vblank returns the environment in which swaps block on a simulated vblank.
func (s *server) vblank(hz string) []string {
	source, err := filepath.Abs("../../scripts/vblank.c")
	if err != nil {
		s.t.Fatal(err)
	}
	if out, err := s.command("gcc", "-O2", "-shared", "-fPIC", "-o", "vblank.so", source, "-lX11", "-lXrandr", "-lm").CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
	return []string{"LD_PRELOAD=./vblank.so", "VBLANK_HZ=" + hz, "VBLANK_LOG=vblank.csv"}
}

// withVsync gives the server a monitor of that rate, and returns vblank's result.
func (s *server) withVsync(hz float64) []string {
	s.addMode("screen", hz, "")
	return s.vblank(fmt.Sprint(hz))
}

// manage starts a window manager, which minimizing, fullscreen and closing need.
func (s *server) manage() {
	s.background(s.command("openbox", "--startup", "touch '"+s.path("managed")+"'"))
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(s.path("managed")); err == nil {
			return
		} else if time.Since(start) > patience {
			s.t.Fatal("openbox did not start")
		}
	}
}

func (s *server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *server) read(name string) []byte {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		s.t.Fatal(err)
	}
	return data
}

func (s *server) trace(name string) *trace.Recording {
	s.t.Helper()
	recordings, err := trace.Read(bytes.NewReader(s.read(name)))
	if err != nil || len(recordings[0].Notes) > 0 {
		s.t.Fatalf("the trace is not whole: %v", err)
	}
	return recordings[0]
}

// A game is a running probe.
type game struct {
	*server
	cmd     *exec.Cmd
	reports chan report
	last    report
	// Read these only after wait.
	stdout, stderr strings.Builder
}

func (s *server) start(env []string, args string) *game {
	g := &game{server: s, cmd: s.command(s.program, strings.Fields(args)...), reports: make(chan report, 1<<14)}
	g.cmd.Env, g.cmd.Stderr = append(g.cmd.Environ(), env...), &g.stderr
	out, err := g.cmd.StdoutPipe()
	if err != nil {
		s.t.Fatal(err)
	}
	if err := g.cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = g.cmd.Process.Kill() }) // in case the test failed early
	go func() {
		defer close(g.reports)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if r := new(report); json.Unmarshal(lines.Bytes(), r) == nil {
				g.reports <- *r
			} else {
				g.stdout.WriteString(lines.Text())
			}
		}
	}()
	return g
}

// next returns the next report, or false at the end of the output.
func (g *game) next() (report, bool) {
	g.t.Helper()
	select {
	case r, ok := <-g.reports:
		if ok {
			g.last = r
		}
		return r, ok
	case <-time.After(patience):
		g.t.Fatalf("the game has hung after %+v", g.last)
		return report{}, false
	}
}

// until returns the first report from now on that meets a condition.
func (g *game) until(what string, met func(report) bool) report {
	g.t.Helper()
	for now := monotonic(); ; {
		r, ok := g.next()
		if !ok {
			g.t.Fatalf("waiting for %s, the game ended with status %d:\n%s", what, g.wait(), &g.stderr)
		}
		if r.At >= now && met(r) {
			return r
		}
		if r.At-now > patience {
			g.t.Fatalf("waiting for %s, the last report is %+v", what, r)
		}
	}
}

func (g *game) after(d time.Duration) report {
	g.t.Helper()
	then := monotonic() + d
	return g.until("time to pass", func(r report) bool { return r.At >= then })
}

// rates returns the frames and the steps a second over the next span of time.
// Time that the machine's own stalls made the game drop does not count.
func (g *game) rates(d time.Duration) (fps, steps float64) {
	g.t.Helper()
	a := g.after(0)
	b := g.after(d)
	seconds := (b.At - a.At - (b.Stats.Timing.Dropped - a.Stats.Timing.Dropped)).Seconds()
	return float64(b.Stats.Frames-a.Stats.Frames) / seconds, float64(b.Stats.Ticks-a.Stats.Ticks) / seconds
}

// window waits for the game's window, and returns its id.
func (g *game) window() string {
	g.t.Helper()
	g.until("some frames", func(r report) bool { return r.Stats.Frames > 2 })
	return g.do("xdotool", "search --name ^probe$")
}

// wait returns the exit status.
func (g *game) wait() int {
	g.t.Helper()
	for ok := true; ok; {
		_, ok = g.next()
	}
	_ = g.cmd.Wait() // the status tells all
	return g.cmd.ProcessState.ExitCode()
}

// finish waits for a clean end, with nothing on standard error.
func (g *game) finish() {
	g.t.Helper()
	if status := g.wait(); status != 0 || g.stderr.Len() > 0 || !g.last.Stopping {
		g.t.Fatalf("status %d, Stop hook run: %v\n%s", status, g.last.Stopping, &g.stderr)
	}
}

func (g *game) signal(s syscall.Signal) {
	if err := g.cmd.Process.Signal(s); err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) stop() {
	g.t.Helper()
	g.signal(syscall.SIGTERM)
	g.finish()
}
