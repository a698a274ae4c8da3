package rollback_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// These tests are of a match together with taking control, seeking and reports.

// eventfulMatch returns a spectator, and a guest that comes late, is dropped, comes
// back and then plays on alone.
func eventfulMatch(t *testing.T, guests setup) (r *rig, latecomers []*peer) {
	host := choosing(func(o *rollback.Options) { o.Players, o.MinPlayers, o.Open, o.Spectators = 3, 2, true, 1 })
	host.extra, guests.extra = openCovers, openCovers
	guests.options.PlayOn, guests.options.Timeout = true, 3*time.Second
	r = newRig(t, lossy, 1, host, guests).start()
	play := newHands(1, 1000).play
	r.run(time.Second, play)
	guest, spectator := r.join(r.add(guests)), r.watch(r.add(guests))
	r.until(guest.live, play)
	guest.window.Sleep(time.Second)
	r.run(time.Second, play)
	r.until(guest.live, play)
	r.run(time.Second, play)
	r.peers[0].session.Leave()
	r.run(time.Second, play)
	if !guest.status().Alone {
		t.Fatalf("the guest has %+v", guest.status())
	}
	return r, []*peer{guest, spectator}
}

func TestControlCanBeTakenAnywhereInALatecomersRecording(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 23))
	played, latecomers := eventfulMatch(t, plain)
	for _, p := range latecomers {
		played.running = p
		last := int(p.loop.Stats().Ticks) - p.loop.Stats().Predicted
		played.must(p.loop.Close())
		for round := range 12 {
			s, r := p.setup, newNetwork(t, lossy, 1)
			var recording bytes.Buffer
			s.record = false // The sync test would object to the game's log.
			s.configure = func(c *engine.Config) {
				c.Replay, c.Record, c.SyncTest = bytes.NewReader(p.recording.Bytes()), &recording, round%3
			}
			again := r.add(s)
			for range 3 {
				r.must(again.loop.Seek(t.Context(), replay.Position{Tick: timing.Tick(random.IntN(last - 30))}))
				r.run(100 * time.Millisecond)
			}
			// Every other time, no step comes between the recording's match and the new one.
			again.update = func(u *engine.Update) { u.Settings.Paused = round%2 == 0 }
			r.run(50 * time.Millisecond)
			r.must(again.loop.TakeControl())
			old := again.game
			guest := r.add(p.setup)
			r.connect()
			r.start().run(time.Second, newHands(2, 1000).play)
			if !again.live() || !guest.live() || again.game == old {
				t.Fatalf("round %d: the new match has %+v and %+v", round, again.status(), guest.status())
			}
			final := again.loop.Hash()
			if r.must(again.loop.Close()); r.replayFile(again, &recording) != final {
				t.Fatalf("round %d: the new recording ends on another hash", round)
			}
		}
	}
}

func TestALatecomersReportPlaysAsFarAsItsLastConfirmedTick(t *testing.T) {
	s := plain
	s.saves, s.configure = t.TempDir(), func(c *engine.Config) { c.CrashReports = true }
	r, latecomers := eventfulMatch(t, s)
	for _, p := range latecomers {
		var report []byte
		var want uint64
		p.update = func(u *engine.Update) {
			path, err := u.Report("it stutters")
			r.must(err)
			report, err = os.ReadFile(path)
			r.must(err)
			want = p.loop.Hash()
		}
		r.running = p
		p.loop.Frame()
		if got := r.replayFile(p, bytes.NewReader(report)); got != want {
			t.Errorf("the report ends on %016x, want %016x", got, want)
		}
	}
}

// A sketcher's Draw panics from the first step that sees the host jump, which is a predicted one.
type sketcher struct{ jumped bool }

func (s *sketcher) State(st *engine.State) { st.Keep("", s) }

func (s *sketcher) Step(t *engine.Tick) {
	s.jumped = s.jumped || t.Input.Player(1).Action("jump").Pressed()
}

func (s *sketcher) Draw(*render.Frame) {
	if s.jumped {
		panic("off the screen")
	}
}

func TestACrashInDrawingAPredictedTickIsInTheReportAndTheRecording(t *testing.T) {
	s := plain
	s.saves, s.configure = t.TempDir(), func(c *engine.Config) { c.CrashReports = true }
	s.more = func() []engine.System { return []engine.System{&sketcher{}} }
	r := newRig(t, lagging, 1, s, s).start()
	host := r.peers[0]
	r.run(time.Second)
	host.set(platform.PadA, 1)
	live := endOf(func() error { r.run(time.Second); return nil })
	predicted := host.loop.Stats().Predicted
	r.must(host.loop.Close())
	paths, _ := filepath.Glob(filepath.Join(s.saves, "report-*.zip"))
	if live != "off the screen" || predicted == 0 || len(paths) != 1 {
		t.Fatalf("the run ends with %q, %d ticks predicted and the reports %v", live, predicted, paths)
	}
	report, err := os.ReadFile(paths[0])
	r.must(err)
	for name, file := range map[string][]byte{"report": report, "recording": host.recording.Bytes()} {
		if got := endOf(func() error { r.replayFile(host, bytes.NewReader(file)); return nil }); got != live {
			t.Errorf("the %s ends with %q", name, got)
		}
	}
}

// A fetcher is a global system whose job lasts until the test lets it end.
type fetcher struct {
	job     engine.Job
	doneAt  timing.Tick
	release <-chan struct{} `state:"-"`
}

func (f *fetcher) State(s *engine.State) { s.Keep("", f) }

func (f *fetcher) Start(t *engine.Tick) error {
	f.job = t.Go(func(ctx context.Context) error {
		select {
		case <-f.release:
		case <-ctx.Done():
		}
		return ctx.Err()
	})
	return nil
}

func (f *fetcher) Step(t *engine.Tick) {
	if t.Fail(f.job.Err(t)); f.doneAt == 0 && f.job.Done(t) {
		f.doneAt = t.N
	}
}

func TestALatecomersJobOutlastsItsMatch(t *testing.T) {
	host := choosing(func(o *rollback.Options) { o.Players, o.MinPlayers, o.Open = 2, 1, true })
	r := newRig(t, lossy, 1, host).start()
	play := newHands(1, 1000).play
	r.run(time.Second, play)
	release := make(chan struct{})
	s, f := plain, &fetcher{release: release}
	s.global = []engine.System{f}
	guest := r.join(r.add(s))
	r.until(guest.live, play)
	r.run(time.Second, play)
	close(release)
	if r.run(time.Second, play); f.doneAt != 0 {
		t.Errorf("the job ended in the match, at tick %d", f.doneAt)
	}
	guest.session.Leave()
	r.until(func() bool { runtime.Gosched(); return f.doneAt != 0 })
	r.must(guest.loop.Close())
}
