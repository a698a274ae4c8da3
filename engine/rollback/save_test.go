package rollback_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// An alarm notes the tick at which a timer from its Start runs out.
type alarm struct {
	timer engine.Timer
	rang  timing.Tick
}

func (a *alarm) State(s *engine.State) { s.Keep("", a) }

func (a *alarm) Start(t *engine.Tick) error {
	a.timer.Start(t, 5*time.Second)
	return nil
}

func (a *alarm) Step(t *engine.Tick) {
	if a.timer.Fired(t) {
		a.rang = t.N
	}
}

// alarmed adds an alarm to a peer's match.
func alarmed(s setup, a **alarm) setup {
	s.more = func() []engine.System { *a = &alarm{}; return []engine.System{*a} }
	return s
}

// savedMatch plays for two seconds, and saves "coop" in the host's folder. It returns the
// host's log and the tick that was confirmed.
func savedMatch(t testing.TB, host setup) (map[timing.Tick]logged, timing.Tick) {
	r := newRig(t, lossy, 1, host, host).start()
	r.run(2*time.Second, newHands(1, 1000).play)
	p := r.peers[0]
	s, saved := p.status(), p.session.Save("coop")
	if r.run(time.Second); s.Tick == s.Confirmed {
		t.Fatalf("nothing was predicted at the save: %+v", s)
	}
	r.must(<-saved)
	return p.log, s.Confirmed
}

func TestAMatchGoesOnFromASaveThatOnlyTheHostHas(t *testing.T) {
	var alarms [3]*alarm
	host := alarmed(plain, &alarms[0])
	host.saves = t.TempDir()
	log, saved := savedMatch(t, host)

	host.options.Save, host.options.Spectators = "coop", 1
	r := newRig(t, lossy, 2, host, alarmed(plain, &alarms[1])).start()
	for i, p := range r.peers {
		if p.game.ticks > saved+5 || p.game.ticks < saved || p.game.ticks == saved && p.game.sum != log[saved].sum {
			t.Errorf("peer %d starts at tick %d of the game, which was saved at %d", i, p.game.ticks, saved)
		}
	}
	r.run(time.Second)
	r.watch(r.add(alarmed(plain, &alarms[2])))
	r.run(3*time.Second, newHands(2, 1000).play)
	for i, p := range r.peers {
		if s := p.status(); !p.live() || alarms[i].rang != 300 || p.game.ticks != saved+s.Tick || len(p.warnings) > 0 {
			t.Errorf("peer %d has %+v and %v, and its alarm rang at %d", i, s, p.warnings, alarms[i].rang)
		}
	}
	r.must(os.RemoveAll(host.saves))
	for i, p := range r.peers {
		if final := p.loop.Hash(); r.replay(p) != final {
			t.Errorf("peer %d's recording ends on another hash", i)
		}
	}
}

// once does something in its first step.
type once func(*engine.Tick)

func (o once) Start(t *engine.Tick) error { o(t); return nil }

func TestAMatchsSaveAndAGamesSaveServeForEachOther(t *testing.T) {
	host := plain
	host.saves = t.TempDir()
	log, saved := savedMatch(t, host)

	solo, c := &game{players: 2, extra: func(g *game, t *engine.Tick) {
		if g.ticks == saved+10 {
			t.Save("solo")
		}
	}}, config()
	c.SaveFolder = host.saves
	g := enginetest.New(t, c, once(func(t *engine.Tick) {
		t.Load("coop", func(*engine.Tick, []string) []engine.System { return []engine.System{solo} })
	}))
	g.Run(20)
	if g.Close(); solo.ticks != saved+20 || solo.presses == [4]int{} || log[saved].sum == 0 {
		t.Fatalf("20 ticks after tick %d, the game for one has %+v", saved, solo)
	}

	host.options.Save = "solo"
	r := newRig(t, lossy, 1, host, plain).start()
	r.run(time.Second)
	if p := r.peers[1]; !p.live() || p.game.ticks != saved+10+p.status().Tick || p.game.presses != solo.presses {
		t.Errorf("the guest has %+v, and %+v", p.status(), p.game)
	}
}

func TestASaveThatCannotBeUsedEndsOnlyTheMatch(t *testing.T) {
	var a *alarm
	host := alarmed(plain, &a)
	host.saves = t.TempDir()
	savedMatch(t, host)
	r := newRig(t, lagging, 1, plain, plain)
	r.must(os.WriteFile(filepath.Join(host.saves, "text.save"), []byte("hello"), 0o600))
	if err := <-r.peers[0].session.Save("early"); err == nil {
		t.Error("a match was saved before it began")
	}
	for name, want := range map[string]string{"none": `"none": there is no save`, "text": "not a save game", "coop": `"alarm"`} {
		s := plain
		s.saves, s.options.Save = host.saves, name
		r := newRig(t, lagging, 1, s, plain)
		r.run(2 * time.Second)
		p := r.peers[0]
		if err := p.status().Err; p.ended || err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, engine.ErrNoSave) != (name == "none") {
			t.Errorf("%s: the host ends with %v", name, err)
		}
		if final := p.loop.Hash(); r.replay(p) != final {
			t.Errorf("%s: the recording ends on another hash", name)
		}
	}
	if kept, _ := filepath.Glob(filepath.Join(host.saves, "*", "coop.*.save")); len(kept) != 1 {
		t.Errorf("of the save that did not load, these copies are kept: %v", kept)
	}
}

func TestAMatchThatLacksNewSystemsSaysSo(t *testing.T) {
	var a *alarm
	host := plain
	host.saves, host.options.Save = t.TempDir(), "coop"
	first := alarmed(plain, &a)
	first.saves = host.saves
	savedMatch(t, first)
	r := newRig(t, lagging, 1, host, plain)
	r.peers[0].session.NewSystems = nil
	r.run(2 * time.Second)
	if err := r.peers[0].status().Err; err == nil || !strings.Contains(err.Error(), `state: set Session.NewSystems, to make the system "alarm"`) {
		t.Errorf("the host ends with %v", err)
	}
}

func TestEachGuestCanPlayOnWithoutTheHost(t *testing.T) {
	for name, end := range map[string]func(*peer){"killed": (*peer).kill, "left": func(p *peer) { p.session.Leave() }} {
		var alarms [3]*alarm
		alone := choosing(func(o *rollback.Options) { o.PlayOn, o.Timeout = true, time.Second })
		alone.saves = t.TempDir()
		r := newRig(t, lossy, 1, alarmed(plain, &alarms[0]), alarmed(alone, &alarms[1]), alarmed(alone, &alarms[2])).start()
		r.run(2*time.Second, newHands(1, 100).play)
		last := r.peers[1].status().Confirmed
		before := r.peers[1].log[last]
		end(r.peers[0])
		for _, p := range r.peers[1:] {
			p.set(platform.PadA, 1)
		}
		r.run(5 * time.Second)
		for i, p := range r.peers[1:] {
			s, present := p.status(), [4]bool{}
			present[s.Player-1] = true
			if !s.Alone || !p.live() || s.Present != present || alarms[i+1].rang != 300 || p.log[last] != before || !p.log[s.Confirmed].input[s.Player-1].jump.Held {
				t.Errorf("%s: a guest has %+v, and its alarm rang at %d", name, s, alarms[i+1].rang)
			}
			p.update = func(u *engine.Update) { u.Settings.Paused = true }
		}
		p := r.peers[1]
		tick := p.status().Tick
		r.must(<-p.session.Save("alone"))
		if r.run(time.Second); p.status().Tick > tick+2 {
			t.Errorf("%s: a player who is alone cannot pause", name)
		}
		if final := p.loop.Hash(); r.replay(p) != final {
			t.Errorf("%s: the recording ends on another hash", name)
		}
	}
}

// A world is a state that cannot be compressed.
type world struct{ cells []byte }

func (w *world) State(s *engine.State) { s.Keep("cells", &w.cells) }
func (w *world) Hash(h *engine.Hash)   { h.Int(len(w.cells)) }

func inWorld(s setup, size int) setup {
	s.record, s.more = false, func() []engine.System {
		w := &world{make([]byte, size)}
		_, _ = rand.NewChaCha8([32]byte{}).Read(w.cells)
		return []engine.System{w}
	}
	return s
}

func TestALargeStateIsSentWhileTheOthersPlay(t *testing.T) {
	r := newRig(t, lossy, 1, inWorld(welcoming, 500<<10), inWorld(plain, 500<<10)).start()
	spectator := r.watch(r.add(inWorld(plain, 0)))
	took := r.until(spectator.live, neverWait(t, r.peers[:2]...))
	if t.Logf("500 KiB took %v", took); took < 2*time.Second || took > 5*time.Second {
		t.Error("that is not 256 KiB a second")
	}
}

func TestAStateThatCannotBeSentIsExplainedAtBothEnds(t *testing.T) {
	lockstep := setup{options: rollback.Options{Spectators: 1}, more: func() []engine.System { return []engine.System{&forgetful{}} }}
	for want, s := range map[string]setup{"a match can send 2048": inWorld(lockstep, 2100<<10), `"forgetful"`: lockstep} {
		r := newRig(t, lagging, 1, s, s).start()
		host, spectator := r.peers[0], r.watch(r.add(s))
		r.run(time.Second)
		err := spectator.status().Err
		if !errors.Is(err, rollback.ErrRefused) || !strings.Contains(err.Error(), want) || !host.live() || !strings.Contains(errors.Join(host.warnings...).Error(), want) {
			t.Errorf("the spectator ends with %v, and the host warns %v", err, host.warnings)
		}
	}
}

// FuzzState starts a match from any state at all, which a host loads just as its guests
// do. It must play, or else say why not.
func FuzzState(f *testing.F) {
	host, c := plain, config()
	host.saves, host.extra = f.TempDir(), openCovers
	savedMatch(f, host)
	file := savefile.Game{Name: c.Name, StepRate: timing.Hz(60)}
	sound, err := savefile.Files{Game: file, Folder: host.saves}.Read("coop")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sound.Payload)
	f.Add(sound.Payload[:len(sound.Payload)/2])
	f.Fuzz(func(t *testing.T, state []byte) {
		s := setup{saves: host.saves, extra: openCovers, display: headless.Config{Refresh: timing.Hz(20)}}
		s.options = rollback.Options{Save: "any", Players: 2, MinPlayers: 1}
		if err := os.WriteFile(filepath.Join(s.saves, "any.save"), savefile.Seal(file, savefile.Save{Payload: state}), 0o600); err != nil {
			t.Fatal(err)
		}
		r := newRig(t, netsim.Conditions{}, 1, s)
		r.run(600 * time.Millisecond)
		if p := r.peers[0]; p.ended || p.status().Phase != rollback.Playing && p.status().Err == nil {
			t.Errorf("the peer has %+v, and its run ends with %v", p.status(), p.loop.Close())
		}
	})
}

// A keeper holds a checkpoint, and points out of the match, as a game's own systems do.
type keeper struct {
	checkpoint *engine.Snapshot `state:"-"`
	session    *rollback.Session
	title      *title
	restores   int `state:"-"`
}

func (k *keeper) State(s *engine.State) {
	s.Keep("", k)
	s.KeepThroughRestore("checkpoint", &k.checkpoint)
	s.KeepThroughRestore("restores", &k.restores)
}

func (k *keeper) Step(t *engine.Tick) {
	switch t.N {
	case 20:
		k.checkpoint = t.Snapshot()
	case 200:
		k.restores++
		t.Restore(k.checkpoint)
	}
}

func TestALatecomerGetsTheCheckpointsAndKeepsItsOwnSessionAndTitle(t *testing.T) {
	r, keepers := newRig(t, lossy, 1, welcoming, plain), map[*peer]*keeper{}
	keep := func(p *peer) *peer {
		p.extra, p.more = openCovers, func() []engine.System {
			keepers[p] = &keeper{session: p.session, title: &p.title}
			return []engine.System{keepers[p]}
		}
		return p
	}
	keep(r.peers[0])
	keep(r.peers[1])
	r.start().run(time.Second)
	late := r.watch(keep(r.add(plain)))
	r.run(3 * time.Second)
	r.run(3*time.Second, newHands(1, 1000).play)
	if k := keepers[late]; !late.live() || k.restores == 0 || k.session != late.session || k.title != &late.title {
		t.Errorf("the latecomer has %+v, and %+v", late.status(), k)
	}
}
