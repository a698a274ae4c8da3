package rollback_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// These tests are of a match together with the engine's other features.

// endOf runs frames, and returns the error or the panic that they end with.
func endOf(frames func() error) (text string) {
	defer func() {
		if p := recover(); p != nil {
			text = fmt.Sprint(p)
		}
	}()
	return fmt.Sprint(frames())
}

func TestAFailureInAMatchIsInItsReplay(t *testing.T) {
	for _, fail := range []func(*engine.Tick){
		func(t *engine.Tick) { t.Fail(errors.New("too high")) },
		func(*engine.Tick) { panic("too high") },
	} {
		for player := 1; player <= 2; player++ { // in a predicted step, and in a rollback
			s := with(usual, func(_ *game, t *engine.Tick) {
				if t.Input.Player(player).Action("jump").Pressed() {
					fail(t)
				}
			})
			s.record = true
			r := newRig(t, lagging, 1, s, usual).start()
			r.run(time.Second)
			r.peers[player-1].set(platform.PadA, 1)
			host := r.peers[0]
			live := endOf(func() error { r.run(time.Second); return host.loop.Close() })
			_ = host.loop.Close()

			again, c := &peer{setup: s}, config()
			c.Replay, c.Global, c.Warn = &host.recording, []engine.System{rollback.New(again.scene)}, func(error) {}
			window, err := headless.New(headless.Config{})
			r.must(err)
			loop, err := engine.New(window, nil, c, &again.title)
			r.must(err)
			replayed := endOf(func() error { return loop.Run(t.Context()) })
			if !strings.Contains(live, "too high") || replayed != live {
				t.Errorf("player %d's press ends the run with %q, and its replay with %q", player, live, replayed)
			}
		}
	}
}

// A stopwatch counts steps, and does not keep them.
type stopwatch struct{ steps int }

func (s *stopwatch) Step(*engine.Tick) { s.steps++ }

func TestAGlobalSystemThatCannotBeRolledBackIsNamed(t *testing.T) {
	s := usual
	s.global = []engine.System{&stopwatch{}}
	r := newRig(t, lagging, 1, s, usual)
	r.run(3 * time.Second)
	if err := r.peers[0].loop.Close(); err == nil || !strings.Contains(err.Error(), `"stopwatch" has a Step hook and no State hook`) {
		t.Errorf("the run ends with %v", err)
	}
}

// A homesick system takes a snapshot at the start, tries to restore it in a match,
// and gives it up after that.
type homesick struct{ home *engine.Snapshot }

func (h *homesick) State(s *engine.State)      { s.KeepThroughRestore("home", &h.home) }
func (h *homesick) Start(t *engine.Tick) error { h.home = t.Snapshot(); return nil }

func (h *homesick) Step(t *engine.Tick) {
	switch t.N {
	case 70:
		t.Restore(h.home)
	case 130:
		h.home.Release()
	}
}

func TestARestoreAcrossAMatchsStartOnlyWarns(t *testing.T) {
	s := usual
	s.global, s.record = []engine.System{&homesick{}}, true
	r := newRig(t, lagging, 1, s, usual).start()
	r.run(time.Second)
	p := r.peers[0]
	if p.ended || p.status().Confirmed < 40 || len(p.warnings) != 1 || !strings.Contains(p.warnings[0].Error(), "was not restored") {
		t.Errorf("the status is %+v, and the warnings are %v", p.status(), p.warnings)
	}
	p.session.Leave()
	r.run(time.Second)
	r.must(p.loop.Close())

	// A seek back to the attempt must not find the snapshot released.
	again, c := &peer{}, config()
	c.Replay, c.Global = bytes.NewReader(p.recording.Bytes()), []engine.System{rollback.New(again.scene), &homesick{}}
	viewer := enginetest.New(t, c, &again.title)
	for _, tick := range []timing.Tick{135, 75} {
		r.must(viewer.Loop.Seek(t.Context(), replay.Position{Tick: tick}))
	}
}

func TestNoMessageThatWasAcceptedInAMatchIsLost(t *testing.T) {
	r := newRig(t, lagging, 1, usual, usual).start()
	host, accepted, data := r.peers[0], 0, slices.Repeat([]byte{1}, 300<<10)
	host.update = func(u *engine.Update) {
		if err := u.Send("chat", data); err == nil {
			accepted++
		}
	}
	r.run(time.Second / 2)
	host.update = nil
	host.session.Leave()
	r.run(time.Second / 2)
	if accepted == 0 || host.title.messages != accepted {
		t.Errorf("%d messages were accepted, and %d arrived", accepted, host.title.messages)
	}
}

// A hoarder's font is held by nothing but a slice that a step has filled, so no load could find it.
type hoarder struct {
	fonts []*render.Font
	find  func() *render.Font
	job   engine.Job
	err   error
}

func (h *hoarder) State(s *engine.State) { s.Keep("fonts", &h.fonts) }

func (h *hoarder) Step(t *engine.Tick) {
	if h.err = h.job.Err(t); t.N == 1 {
		h.fonts, h.job = append(h.fonts, h.find()), t.Save("slot")
	}
}

// A shelf is a recording's file, which another goroutine writes, with a font to find in it.
type shelf struct{ font *render.Font }

func (*shelf) Write(b []byte) (int, error) { return len(b), nil }

func TestASaveDoesNotSearchTheRunThroughASession(t *testing.T) {
	font := &render.Font{}
	h, c := &hoarder{find: func() *render.Font { return font }}, config()
	c.Global, c.Record = []engine.System{rollback.New(nil)}, &shelf{font}
	enginetest.New(t, c, h).Run(2)
	if !strings.Contains(fmt.Sprint(h.err), "could not find again") {
		t.Errorf("the save ends with %v", h.err)
	}
}

func TestAFreezeThatWasMispredictedEndsAtOnce(t *testing.T) {
	s := with(usual, func(g *game, t *engine.Tick) {
		if g.ticks == 60 && !t.Input.Player(2).Action("jump").Held {
			t.Freeze(2 * time.Second)
		}
	})
	r := newRig(t, lagging, 1, s, s).start()
	host, guest := r.peers[0], r.peers[1]
	for guest.status().Tick < 58 {
		r.frame()
	}
	guest.set(platform.PadA, 1)
	r.run(time.Second)
	if tick := host.status().Tick; tick < 105 {
		t.Errorf("a second after tick 58 the host is at tick %d", tick)
	}
}
