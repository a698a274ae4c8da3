package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/platform/desktop/desktoptest"
)

var inWindows = flag.Bool("live", false, "build the platformer again and again, and play it in real windows")

const patience = 3 * time.Minute // A first build may have to compile the GL bindings.

// A sight is a line from the observer in testdata/main.go.
type sight struct {
	Event         string
	Process, Tick int
	X             float32
	Left, Top     int
	Replaying     bool
}

// A rig is a copy of the platformer in a module of its own, under cmd/live.
type rig struct {
	testing.TB
	module, scratch string
	command         *exec.Cmd
	terminal        io.Writer
	lines           chan string // of standard output and standard error
}

func newRig(t testing.TB) *rig {
	if !*inWindows {
		t.Skip("it builds a game many times, so it has a target of its own: make live")
	}
	desktoptest.Require(t)
	r := &rig{TB: t, module: t.TempDir(), scratch: t.TempDir(), lines: make(chan string, 1000)}
	root, err := filepath.Abs("../..")
	r.must(err)
	const own = "github.com/isotick/isotick"
	r.must(fs.WalkDir(os.DirFS(root), "cmd/platformer/internal", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			r.write(strings.TrimPrefix(path, "cmd/platformer/"), strings.ReplaceAll(r.read(root, path), own+"/cmd/platformer", "mygame"))
		}
		return err
	}))
	r.write("go.mod", strings.Replace(r.read(root, "go.mod"), own, "mygame", 1)+fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", own, root))
	r.write("go.sum", r.read(root, "go.sum"))
	r.write("main.go", r.read("testdata", "main.go"))
	r.write("bot/main.go", r.read("testdata", "bot.go"))
	r.write("internal/game/peek.go", "package game\n\nfunc (g *Game) PlayerX() float32 { return g.level.player.pos.Get().X() }\n")
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) read(folder, name string) string {
	data, err := os.ReadFile(filepath.Join(folder, name))
	r.must(err)
	return string(data)
}

func (r *rig) write(name, content string) {
	path := filepath.Join(r.module, name)
	r.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
}

// set gives a constant in one of the game's files a new value.
func (r *rig) set(name, constant string, value string) {
	r.Helper()
	old := r.read(r.module, name)
	changed := regexp.MustCompile(`(\b`+constant+` += ).*`).ReplaceAllString(old, "${1}"+value)
	if changed == old {
		r.Fatalf("%s in %s has not changed", constant, name)
	}
	r.write(name, changed)
}

func (r *rig) do(program string, args ...string) {
	r.Helper()
	command := exec.Command(program, args...)
	command.Dir = r.module
	output, err := command.CombinedOutput()
	if err != nil {
		r.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
}

// start runs cmd/live, with its temporary files in the rig's scratch folder.
func (r *rig) start(flags ...string) {
	program := filepath.Join(r.TempDir(), "live")
	r.do("go", "build", "-o", program, "github.com/isotick/isotick/cmd/live")
	r.command = exec.Command(program, append([]string{".", "-size", "320x180", "-saves", "saves"}, flags...)...)
	r.command.Dir, r.command.Env = r.module, append(os.Environ(), "TMPDIR="+r.scratch)
	output, err := r.command.StdoutPipe()
	r.must(err)
	r.command.Stderr = r.command.Stdout
	r.terminal, err = r.command.StdinPipe()
	r.must(errors.Join(err, r.command.Start()))
	go func() {
		defer close(r.lines)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			r.lines <- lines.Text()
		}
	}()
	r.Cleanup(func() {
		_ = r.command.Process.Signal(syscall.SIGTERM) // It may have ended.
		_ = r.command.Wait()
	})
}

// await returns the next line that has some text in it.
func (r *rig) await(text string) string {
	r.Helper()
	var passed []string
	for deadline := time.After(patience); ; {
		select {
		case line, open := <-r.lines:
			if strings.Contains(line, text) {
				return line
			}
			if passed = append(passed, line); open {
				continue
			}
		case <-deadline:
		}
		r.Fatalf("no line has %q:\n%s", text, strings.Join(passed, "\n"))
	}
}

func (r *rig) see(event string) (s sight) {
	r.Helper()
	r.must(json.Unmarshal([]byte(r.await(`"Event":"`+event+`"`)), &s))
	return s
}

// inWindow runs xdotool commands on the game's window.
func (r *rig) inWindow(commands string) {
	r.Helper()
	r.do("xdotool", strings.Fields("search --sync --onlyvisible --name Lamplighter windowfocus --sync %1 "+commands)...)
}

// ask returns what the observer sees now.
func (r *rig) ask() sight {
	r.Helper()
	r.inWindow("key --window 0 o")
	return r.see("asked")
}
