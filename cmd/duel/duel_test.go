package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
)

// TestMain lets the tests run their own binary as the program.
func TestMain(m *testing.M) {
	if os.Getenv("DUEL_TEST_AS_PROGRAM") != "" {
		main()
		return
	}
	m.Run()
}

func program(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0], append([]string{"-headless"}, args...)...)
	cmd.Env = append(os.Environ(), "DUEL_TEST_AS_PROGRAM=1")
	return cmd
}

func TestTwoProcessesAndTheirReplaysEndOnOneHash(t *testing.T) {
	files := [2]string{filepath.Join(t.TempDir(), "host"), filepath.Join(t.TempDir(), "guest")}
	host := program(t, "-realtime", "-bot", "-ticks", "120", "-listen", "127.0.0.1:0", "-record", files[0])
	host.Stderr = os.Stderr
	pipe, err := host.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	line, _ := output.ReadString('\n')
	address := strings.TrimSpace(strings.TrimPrefix(line, "listening on "))

	run := func(args ...string) []byte {
		text, err := program(t, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v: %s", args, err, text)
		}
		return text
	}
	guest := run("-realtime", "-bot", "-ticks", "120", "-join", address, "-lag", "70ms", "-loss", "8", "-record", files[1])
	hosted, _ := io.ReadAll(output)
	if err := host.Wait(); err != nil {
		t.Fatalf("the host: %v: %s", err, hosted)
	}
	all := bytes.Join([][]byte{hosted, guest, run("-replay", files[0]), run("-replay", files[1])}, nil)
	final := regexp.MustCompile(`final hash \w{16}`).Find(all)
	if final == nil || bytes.Count(all, final) != 6 || bytes.Count(all, []byte("replay matched")) != 2 {
		t.Errorf("two runs, their recordings and their replays should give one hash:\n%s", all)
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for args, want := range map[string]string{"-loss 101": "use 0 to 100", "-lag -1s": "-lag is -1s", "-window 61": "Window is 61", "-join 127.0.0.1": "missing port"} {
		if text, err := program(t, strings.Fields(args)...).CombinedOutput(); err == nil || !strings.Contains(string(text), want) {
			t.Errorf("%s gives %q, %v", args, text, err)
		}
	}
}

func TestBotsKeepScoringOverABadLink(t *testing.T) {
	d, c := newDuel(0), config()
	link := netsim.Conditions{Lag: 100 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}
	opponent, err := newPractice(d, c.StepRate, link, rollback.Options{Delay: 2, Window: 12, Sample: d.botSample})
	if err != nil {
		t.Fatal(err)
	}
	c.Global = []engine.System{opponent, d.session}
	g := enginetest.New(t, c, lobby{d})
	g.RunUntil(600, func() bool { return d.rink != nil })
	for range 4 {
		last := d.rink.goal
		g.RunUntil(2*60*60, func() bool { return d.rink.goal > last && d.session.Confirmed(d.rink.goal) })
	}
}

func TestTwoPlayAtOneKeyboard(t *testing.T) {
	d, c := newDuel(0), config()
	c.Messages, c.SyncTest = []engine.Message{{Name: localMessage}}, 8
	g := enginetest.New(t, c, lobby{d})
	g.Press(platform.KeyW, platform.KeyDown)
	g.Run(60)
	if blue, red := d.rink.mallets[0].pos.Get(), d.rink.mallets[1].pos.Get(); blue.Y() > -100 || red.Y() < 100 {
		t.Errorf("blue is at %v and red at %v", blue, red)
	}
}
