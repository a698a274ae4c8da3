package audio_test

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/timing"
)

// A band uses most of what sound can do, and keeps its voices in its state.
type band struct {
	click, music *audio.Sound
	song         audio.Voice
}

func (b *band) State(s *engine.State) { s.Keep("", b) }

func (b *band) Step(t *engine.Tick) {
	if t.N%10 == 0 {
		b.click.Play(t)
	}
	switch t.N {
	case 25:
		b.song = b.music.Play(t)
	case 105:
		b.song.Set(t, audio.Pitch(2))
	case 205:
		t.PushOver(&interlude{click: b.click})
	case 305:
		audio.Master.SetVolume(t, 0.5, 0)
	case 405:
		b.song.Stop(t, 0)
	}
}

// An interlude covers the band for 20 steps.
type interlude struct {
	click *audio.Sound
	steps int
}

func (i *interlude) State(s *engine.State) { s.Keep("", i) }

func (i *interlude) Start(t *engine.Tick) error {
	i.click.Play(t)
	return nil
}

func (i *interlude) Step(t *engine.Tick) {
	i.steps++
	if i.steps == 20 {
		t.Pop()
	}
}

func TestTheSyncTestChangesNotOneSample(t *testing.T) {
	sound, music := click(t, "click"), ruler(t)
	take := func(depth int) [][2]float32 {
		frame := 0
		options := &script{update: func(u *engine.Update) {
			if frame++; frame == 50 {
				audio.Master.SetVolume(u, 0.8, 0)
			}
		}}
		s := newStudio(t, engine.Config{SyncTest: depth, Global: []engine.System{options, &audio.Mixer{}}}, &band{click: sound, music: music})
		s.record(450)
		return s.samples
	}
	plain := take(0)
	var e ear
	if e.hear(plain); len(e.clicks) != 43 {
		t.Errorf("%d clicks", len(e.clicks))
	}
	for _, depth := range []int{1, 7, 30} {
		if !slices.Equal(take(depth), plain) {
			t.Errorf("going back %d steps changes the sound", depth)
		}
	}
}

func TestAfterASeekTheSoundIsAsIfItHadPlayedThrough(t *testing.T) {
	sound, music := click(t, "click"), ruler(t)
	var recording bytes.Buffer
	game := enginetest.New(t, engine.Config{Record: &recording}, &band{click: sound, music: music})
	game.Run(600)
	game.Close()
	open := func(played *int) *studio {
		mixer := &audio.Mixer{OnPlay: func(name string) {
			if name == "click" {
				*played++
			}
		}}
		return newStudio(t, engine.Config{Replay: bytes.NewReader(recording.Bytes()), Global: []engine.System{mixer}}, &band{click: sound, music: music})
	}
	through := open(new(int))
	through.record(590)

	var played int
	s := open(&played)
	for _, to := range []timing.Tick{140, 340, 50, 360, 0, 500, 218, 260} {
		if err := s.Seek(t.Context(), replay.Position{Tick: to}); err != nil {
			t.Fatal(err)
		}
		played = 0
		s.record(40)
		// The last 30 frames are compared, after the old sounds have faded.
		end := int(s.Stats().Ticks) * stepSamples
		got, want := s.samples[len(s.samples)-30*stepSamples:], through.samples[end-30*stepSamples:end]
		for i := range got {
			if math.Abs(float64(got[i][0]-want[i][0])) > 1e-6 || math.Abs(float64(got[i][1]-want[i][1]))*rulerScale > 300 {
				t.Fatalf("after a seek to %d, sample %d is %v, not %v", to, i, got[i], want[i])
			}
		}
		if played > 4 {
			t.Errorf("a seek to %d and 40 steps played %d clicks", to, played)
		}
	}
}

// A guesser does one thing at tick 20 if it has guessed wrongly, and another if not.
type guesser struct {
	run          *runner.Runner
	wrong        bool
	first, guess func(*engine.Tick)
	truth        func(*engine.Tick)
}

func (g *guesser) Step(t *engine.Tick) {
	g.run, _ = plug.Of(t).ForSource()
	switch {
	case t.N == 5 && g.first != nil:
		g.first(t)
	case t.N == 20 && g.wrong && g.guess != nil:
		g.guess(t)
	case t.N == 20 && !g.wrong && g.truth != nil:
		g.truth(t)
	}
}

func TestWhatRollbackCorrects(t *testing.T) {
	short, long := hum(t, "short", 500*time.Millisecond), hum(t, "long", 3*time.Second)
	var v audio.Voice
	play := func(s *audio.Sound, o ...audio.Option) func(*engine.Tick) {
		return func(t *engine.Tick) { v = s.Play(t, o...) }
	}
	twice := func(t *engine.Tick) { short.Play(t); short.Play(t) }
	stop := func(t *engine.Tick) { v.Stop(t, 0) }
	for name, c := range map[string]struct {
		guesser
		plays  int
		levels map[int]float32
	}{
		"played both times":    {guesser{guess: play(short), truth: play(short)}, 1, map[int]float32{25: 0.5, 45: 0.5, 52: 0}},
		"only the correction":  {guesser{truth: play(short)}, 1, map[int]float32{25: 0, 32: 0.5, 58: 0.5, 62: 0}},
		"one more":             {guesser{guess: play(short), truth: twice}, 2, map[int]float32{25: 0.5, 45: 1, 55: 0.5}},
		"a short mistake":      {guesser{guess: play(short)}, 1, map[int]float32{25: 0.5, 45: 0.5, 52: 0}},
		"a long mistake":       {guesser{guess: play(long)}, 1, map[int]float32{25: 0.5, 38: 0}},
		"a mistaken loop":      {guesser{guess: play(short, audio.Loop())}, 1, map[int]float32{25: 0.5, 38: 0}},
		"a mistaken stop":      {guesser{first: play(long), guess: stop}, 1, map[int]float32{25: 0, 32: 0.5, 65: 0.5}},
		"a missed stop":        {guesser{first: play(long), truth: stop}, 1, map[int]float32{25: 0.5, 32: 0}},
		"a mistaken volume":    {guesser{first: play(long), guess: func(t *engine.Tick) { audio.Master.SetVolume(t, 0.2, 0) }}, 1, map[int]float32{25: 0.1, 32: 0.5}},
		"a mistaken new scene": {guesser{first: play(long), guess: func(t *engine.Tick) { t.Replace(&script{}) }}, 1, map[int]float32{28: 0, 32: 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			g, plays := &c.guesser, 0
			g.wrong = true
			s := newStudio(t, global(&audio.Mixer{OnPlay: func(string) { plays++ }}), g)
			s.record(15)
			var mark runner.Mark
			if err := g.run.Mark(&mark); err != nil {
				t.Fatal(err)
			}
			s.record(15)
			g.wrong = false
			// The same stretch is corrected again and again, as later inputs arrive.
			for range 4 {
				now := g.run.Ticks()
				if ok := g.run.Rerun(&mark, listen.Rollback, nil); !ok {
					t.Fatal(g.run.Err())
				}
				for g.run.Ticks() < now {
					g.run.Step(&gate.Input{}, listen.Repeated)
				}
				s.record(10)
			}
			if s.expect(c.levels); plays != c.plays {
				t.Errorf("%d sounds were played, not %d", plays, c.plays)
			}
		})
	}
}

// A workshop starts a loop, music and a chime, and stops the first two at its 60th step.
type workshop struct {
	loop, chime  *audio.Sound
	music        *audio.Sound
	motor, theme audio.Voice
	steps        int
}

func (w *workshop) Start(t *engine.Tick) error {
	w.chime.Play(t)
	w.motor = w.loop.Play(t, audio.Loop(), audio.Volume(0.2))
	w.theme = w.music.Play(t, audio.Loop(), audio.RealTime(), audio.Volume(0.4))
	return nil
}

func (w *workshop) State(s *engine.State) {
	s.Keep("motor", &w.motor)
	s.Keep("theme", &w.theme)
	s.Keep("steps", &w.steps)
}

func (w *workshop) Step(t *engine.Tick) {
	w.steps++
	switch w.steps {
	case 20:
		t.Save("a")
	case 60:
		w.motor.Stop(t, 0)
	case 70:
		w.theme.Stop(t, 0)
	}
}

func TestALoadedGameHasItsLoopsAndCanStopThem(t *testing.T) {
	fresh := workshop{loop: hum(t, "loop", time.Second), chime: hum(t, "chime", time.Second/10), music: hum(t, "music", time.Second)}
	folder := t.TempDir()
	first := fresh
	saving := enginetest.New(t, engine.Config{SaveFolder: folder}, &first)
	saving.Run(30)
	saving.Close()

	// The game is loaded from a title screen, and then from the game itself.
	for _, playing := range []bool{false, true} {
		loaded, current := fresh, fresh
		systems := []engine.System{&script{step: onTick(15, func(t *engine.Tick) {
			t.Load("a", func(*engine.Tick, []string) []engine.System { return []engine.System{&loaded} })
		})}}
		if playing {
			systems = append(systems, &current)
		}
		s := newStudio(t, engine.Config{SaveFolder: folder}, systems...)
		s.record(15)
		for loaded.steps == 0 {
			s.Advance(1) // which waits for the disk
		}
		s.record(60)
		s.expect(map[int]float32{30: 0.3, 50: 0.3, 60: 0.2, 72: 0})
	}
}
