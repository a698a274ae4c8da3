//go:build linux && !wayland

package desktop

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/platform"
)

// patience is how long a test waits for what should take a moment.
const patience = 30 * time.Second

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			if os.Getenv("CI") == "" {
				t.Skipf("%v: scripts/deps installs it", err)
			}
			t.Fatal(err)
		}
	}
}

// run runs a tool to its end, and returns its output.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait() // it reports the signal
	})
}

// compile builds one C file, and returns the result's path.
func compile(t *testing.T, source string, flags ...string) string {
	t.Helper()
	need(t, "gcc")
	out := filepath.Join(t.TempDir(), "built")
	run(t, "gcc", append([]string{"-O2", "-o", out, source}, flags...)...)
	return out
}

// startServer starts a private X server, and makes it the test's display.
func startServer(t *testing.T, program string, args ...string) {
	t.Helper()
	need(t, program, "xdotool", "xrandr")
	cmd := exec.Command(program, append(args, "-displayfd", "1", "-nolisten", "tcp", "-noreset")...)
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	background(t, cmd)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v", program, err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

func startWindowManager(t *testing.T) {
	t.Helper()
	need(t, "openbox")
	ready := filepath.Join(t.TempDir(), "ready")
	background(t, exec.Command("openbox", "--startup", "touch '"+ready+"'"))
	eventually(t, "openbox", func() bool { _, err := os.Stat(ready); return err == nil })
}

// setMode gives an output a 1280×720 mode with that pixel clock, in MHz.
func setMode(t *testing.T, output, clock string, place ...string) {
	t.Helper()
	run(t, "xrandr", "--newmode", clock, clock, "1280", "1390", "1430", "1650", "720", "725", "730", "750")
	run(t, "xrandr", "--addmode", output, clock)
	run(t, "xrandr", append([]string{"--output", output, "--mode", clock}, place...)...)
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	for start := time.Now(); !met(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A watched window keeps the events that it has had.
type watched struct {
	*Window
	t    *testing.T
	id   string
	seen []platform.Event
}

func watch(t *testing.T, c platform.Config) *watched {
	t.Helper()
	w, err := Open(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return &watched{Window: w, t: t, id: fmt.Sprint(w.glfw.GetX11Window())}
}

// until polls until a condition is met.
func (w *watched) until(what string, met func() bool) {
	w.t.Helper()
	defer func() {
		if w.t.Failed() {
			w.t.Logf("the state is %+v", w.State())
		}
	}()
	eventually(w.t, what, func() bool {
		w.seen = append(w.seen, w.Poll(platform.Poll{})...)
		return met()
	})
}

// xdotool runs commands in which ID stands for the window.
func (w *watched) xdotool(commands string) {
	w.t.Helper()
	run(w.t, "xdotool", strings.Fields(strings.ReplaceAll(commands, "ID", w.id))...)
}

// input runs xdotool commands, and returns the events of one kind that follow.
// It knows that it has them all from a last key of its own.
func (w *watched) input(commands string, kind platform.EventKind) (events []platform.Event) {
	w.t.Helper()
	w.seen = nil
	w.xdotool(commands + " key Pause")
	w.until("the input", func() bool {
		events = nil
		for _, e := range w.seen {
			if e.Control == platform.KeyPause && e.Kind == platform.EventControl && e.Value == 0 {
				return true
			}
			if e.Kind == kind && e.Control != platform.KeyPause {
				events = append(events, e)
			}
		}
		return false
	})
	return events
}

func (w *watched) change(edit func(*platform.Settings)) {
	w.t.Helper()
	s := w.settings
	edit(&s)
	if err := w.Apply(s); err != nil {
		w.t.Fatal(err)
	}
}

// serve runs another program, and polls while it needs answers from the window.
func (w *watched) serve(program string, args ...string) string {
	w.t.Helper()
	done := make(chan string, 1)
	go func() {
		out, _ := exec.CommandContext(w.t.Context(), program, args...).CombinedOutput() // the output tells
		done <- string(out)
	}()
	w.until(program, func() bool { return len(done) > 0 })
	return <-done
}

const childVariable = "ISOTICK_TEST_PRELOADED"

// preloaded runs the calling test again in a process that has a shim loaded, and
// reports whether this is that process.
func preloaded(t *testing.T, source string, flags ...string) bool {
	t.Helper()
	if os.Getenv(childVariable) != "" {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$", "-test.v")
	cmd.Env = append(os.Environ(), childVariable+"=1", "LD_PRELOAD="+compile(t, source, append(flags, "-shared", "-fPIC")...))
	startServer(t, "Xvfb", "-screen", "0", "1280x720x24")
	cmd.Env = append(cmd.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}
