package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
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
	home := t.TempDir() // for a guest's secret
	cmd := exec.CommandContext(ctx, os.Args[0], append([]string{"-headless"}, args...)...)
	cmd.Env = append(os.Environ(), "DUEL_TEST_AS_PROGRAM=1", "HOME="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home)
	return cmd
}

// A transcript collects what a program prints, and tells when it has printed some text.
type transcript struct {
	*bufio.Reader
	all strings.Builder
}

func start(t *testing.T, args ...string) *transcript {
	cmd := program(t, args...)
	pipe, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; errors.Join(err, cmd.Start()) != nil {
		t.Fatal("cannot start the program")
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // A failure shows in what it has printed.
	return &transcript{Reader: bufio.NewReader(pipe)}
}

// await returns the rest of the next line that starts with prefix, or "" if there is none.
func (s *transcript) await(prefix string) string {
	for {
		line, err := s.ReadString('\n')
		s.all.WriteString(line)
		if rest, found := strings.CutPrefix(line, prefix); found || err != nil {
			return strings.TrimSpace(rest)
		}
	}
}

func TestTwoPlayersALateSpectatorAndTheirReplaysEndOnOneHash(t *testing.T) {
	folder := t.TempDir()
	peer := func(name string, args ...string) *transcript {
		return start(t, append(args, "-realtime", "-bot", "-ticks", "240", "-record", filepath.Join(folder, name))...)
	}
	host := peer("host", "-listen", "127.0.0.1:0")
	address := host.await("listening on ")
	guest := peer("guest", "-join", address, "-lag", "70ms", "-loss", "8")
	host.await("Red is here")
	spectator := peer("spectator", "-watch", address)

	final := host.await("final hash ")
	if final == "" || guest.await("final hash ") != final || spectator.await("final hash ") != final {
		t.Fatalf("the three should end on one hash:\n%s\n%s\n%s", &host.all, &guest.all, &spectator.all)
	}
	for _, name := range []string{"host", "guest", "spectator"} {
		text, err := program(t, "-replay", filepath.Join(folder, name)).CombinedOutput()
		if err != nil || !bytes.Contains(text, []byte("replay matched")) || !bytes.Contains(text, []byte(final)) {
			t.Errorf("the %s's replay gives %v: %s", name, err, text)
		}
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for args, want := range map[string]string{"-loss 101": "use 0 to 100", "-lag -1s": "-lag is -1s", "-window 61": "Window is 61", "-join 127.0.0.1": "missing port", "-join a:1 -watch a:1": "only one of"} {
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
	heard := map[string]int{}
	c.Global = []engine.System{opponent, d.session, &audio.Mixer{OnPlay: func(name string) { heard[name]++ }}}
	g := enginetest.New(t, c, lobby{d})
	g.RunUntil(600, func() bool { return d.rink != nil })
	for range 4 {
		last := d.rink.goal
		g.RunUntil(2*60*60, func() bool { return d.rink.goal > last && d.session.Confirmed(d.rink.goal) })
	}
	if heard["horn"] < 4 || heard["knock"] < 8 {
		t.Errorf("in four goals, these were heard: %v", heard)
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
