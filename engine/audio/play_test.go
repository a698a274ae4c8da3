package audio_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/internal/score"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/testdata/allocs"
)

const stepSamples = rate / 60

// A studio runs a game at 60 frames a second, and keeps its sound as an export does.
type studio struct {
	rig
	capture score.Capture
	samples [][2]float32
}

func newStudio(t testing.TB, c engine.Config, systems ...engine.System) *studio {
	s := &studio{}
	c.Global = append(c.Global, &s.capture)
	s.rig = newRig(t, headless.Config{}, c, systems...)
	s.Frame()
	s.capture.Begin()
	return s
}

// record runs frames, and adds their samples.
func (s *studio) record(frames int) {
	s.t.Helper()
	for range frames {
		if !s.Frame() {
			s.t.Fatal("the run ended: ", s.Close())
		}
		s.samples = append(s.samples, make([][2]float32, stepSamples)...)
		s.capture.Read(s.samples[len(s.samples)-stepSamples:])
	}
}

// expect checks the left channel in the middle of some frames. Step N starts with frame N.
func (s *studio) expect(levels map[int]float32) {
	s.t.Helper()
	for frame, want := range levels {
		if got := s.samples[frame*stepSamples+stepSamples/2][0]; math.Abs(float64(got-want)) > 0.011 {
			s.t.Errorf("in frame %d the level is %g, not %g", frame, got, want)
		}
	}
}

func hum(t testing.TB, name string, length time.Duration) *audio.Sound {
	return load(t, name, int(length.Seconds()*rate), func(int) [2]float64 { return [2]float64{0.5, 0.5} })
}

// steps returns a system that does something at each of some ticks.
func steps(at map[timing.Tick]func(*engine.Tick)) *script {
	return &script{step: func(t *engine.Tick) {
		if do := at[t.N]; do != nil {
			do(t)
		}
	}}
}

type when = map[timing.Tick]func(*engine.Tick)

func TestVolumePanFadesAndGroups(t *testing.T) {
	sound := hum(t, "hum", 10*time.Millisecond)
	var v audio.Voice
	s := newStudio(t, engine.Config{}, steps(when{
		5:   func(t *engine.Tick) { v = sound.Play(t, audio.Loop(), audio.In("music"), audio.Volume(0)) },
		10:  func(t *engine.Tick) { v.Set(t, audio.Volume(1), audio.Fade(time.Second)) },
		80:  func(t *engine.Tick) { v.Set(t, audio.Pan(0.5)) },
		90:  func(t *engine.Tick) { audio.Group("music").SetVolume(t, 2, 0) },
		100: func(t *engine.Tick) { audio.Master.SetVolume(t, 0.4, 0) },
		110: func(t *engine.Tick) { audio.Group("voices").SetVolume(t, 0, 0) },
		120: func(t *engine.Tick) { v.Stop(t, time.Second) },
		130: func(t *engine.Tick) { v.Set(t, audio.Volume(3)) },
	}))
	s.record(200)
	s.expect(map[int]float32{8: 0, 40: 0.25, 75: 0.5, 85: 0.25, 95: 0.5, 105: 0.2, 115: 0.2, 150: 0.1, 190: 0})
}

func TestASoundThatGlidesToAHigherPitchCanBeStoppedToItsEnd(t *testing.T) {
	sound := hum(t, "hum", 5*time.Second)
	var v audio.Voice
	s := newStudio(t, engine.Config{}, steps(when{
		1:   func(t *engine.Tick) { v = sound.Play(t) },
		2:   func(t *engine.Tick) { v.Set(t, audio.Pitch(16), audio.Fade(time.Minute)) },
		150: func(t *engine.Tick) { v.Stop(t, 0) },
	}))
	s.record(160)
	s.expect(map[int]float32{145: 0.5, 155: 0})
}

func TestWhatASoundDoesWhenItsSceneIsCoveredOrEnds(t *testing.T) {
	short, long := hum(t, "short", time.Second), hum(t, "long", 3*time.Second)
	cover := func(t *engine.Tick) { t.PushOver(steps(when{40: (*engine.Tick).Pop})) }
	leave := func(t *engine.Tick) { t.Replace(&script{}) }
	coverAndLeave := func(t *engine.Tick) {
		t.PushOver(steps(when{30: func(t *engine.Tick) { t.Pop(); leave(t) }}))
	}
	for name, c := range map[string]struct {
		sound   *audio.Sound
		option  audio.Option
		at      timing.Tick
		then    func(*engine.Tick)
		heardIn map[int]float32
	}{
		"covered":             {short, audio.Option{}, 10, cover, map[int]float32{15: 0.5, 30: 0, 45: 0.5, 88: 0.5, 95: 0}},
		"covered, real time":  {short, audio.RealTime(), 10, cover, map[int]float32{30: 0.5, 68: 0.5, 75: 0}},
		"opens the menu":      {short, audio.Option{}, 20, cover, map[int]float32{30: 0.5, 78: 0.5, 85: 0}},
		"ends, short":         {short, audio.Option{}, 10, leave, map[int]float32{30: 0.5, 68: 0.5, 75: 0}},
		"ends, long":          {long, audio.Option{}, 10, leave, map[int]float32{15: 0.5, 30: 0}},
		"ends, a loop":        {short, audio.Loop(), 10, leave, map[int]float32{15: 0.5, 30: 0}},
		"ends, real time":     {long, audio.RealTime(), 10, leave, map[int]float32{30: 0.5, 95: 0.5}},
		"ends while it waits": {short, audio.Option{}, 10, coverAndLeave, map[int]float32{25: 0, 40: 0}},
	} {
		t.Run(name, func(t *testing.T) {
			play := &script{step: onTick(c.at, func(t *engine.Tick) { c.sound.Play(t, c.option) })}
			s := newStudio(t, engine.Config{}, play, steps(when{20: c.then}))
			s.record(100)
			s.expect(c.heardIn)
		})
	}
}

func TestAPausedGameCanPlayAndChangeSoundsInItsFrames(t *testing.T) {
	sound, frame := hum(t, "hum", 100*time.Millisecond), 0
	var music, beep audio.Voice
	s := newStudio(t, engine.Config{Settings: engine.Settings{Paused: true}}, &script{
		start: func(t *engine.Tick) {
			sound.Play(t, audio.Loop())
			music = sound.Play(t, audio.Loop(), audio.RealTime(), audio.Volume(0.2))
		},
		update: func(u *engine.Update) {
			switch frame++; frame {
			case 10:
				beep = sound.Play(u, audio.Loop())
			case 20:
				audio.Master.SetVolume(u, 0.5, 0)
			case 30:
				beep.Stop(u, 0)
			case 40:
				music.Stop(u, 0)
			case 50:
				u.Settings.Paused = false
			}
		},
	})
	s.record(70)
	s.expect(map[int]float32{5: 0.1, 15: 0.6, 25: 0.3, 35: 0.05, 45: 0, 65: 0.25})
}

func TestACaptureIsTheSameEveryTimeAndInStepWithItsFrames(t *testing.T) {
	music, sound := ruler(t), click(t, "click")
	take := func() *studio {
		s := newStudio(t, engine.Config{}, &metronome{click: sound, every: 30}, &script{start: func(t *engine.Tick) { music.Play(t) }})
		s.record(200)
		return s
	}
	first, second := take(), take()
	var e ear
	e.hear(first.samples)
	for i, at := range e.clicks {
		if tick := float64(30 * (i + 1)); math.Abs(at-tick*stepSamples) > 0.01 || math.Abs(e.marks[i]-tick*stepSamples) > 0.5 {
			t.Errorf("the click of tick %g is at sample %g, with the music at %g", tick, at, e.marks[i])
		}
	}
	if len(e.clicks) != 6 || !slices.Equal(first.samples, second.samples) {
		t.Errorf("%d clicks, or two captures differ", len(e.clicks))
	}
}

func TestAVoiceIsTheSameWithOrWithoutAListener(t *testing.T) {
	a, b := click(t, "a"), click(t, "b")
	voices := func(listeners ...engine.System) (all []audio.Voice) {
		r := newRig(t, headless.Config{}, global(listeners...), &script{
			step: func(t *engine.Tick) { all = append(all, a.Play(t), b.Play(t), a.Play(t), a.Play(t)) },
			update: func(u *engine.Update) {
				if len(listeners) > 0 {
					a.Play(u)
				}
			},
		})
		for range 50 {
			r.Advance(1)
		}
		return all
	}
	silent := voices()
	if !slices.Equal(silent, voices(&device{})) {
		t.Error("they differ")
	}
	// Games hash voices into their recordings, so the numbers must never change.
	if distinct := slices.Compact(slices.Sorted(slices.Values(silent))); len(distinct) != 200 || silent[2] != 0xe40c292c8b066122 {
		t.Errorf("%d of 200 are distinct, and the third is %#x", len(distinct), silent[2])
	}
}

func TestAMistakeEndsTheRunAndIsNamed(t *testing.T) {
	sound := click(t, "tick.wav")
	for want, mistake := range map[string]func(*engine.Tick){
		"has not been loaded":  func(t *engine.Tick) { (*audio.Sound)(nil).Play(t) },
		`"tick.wav": a volume`: func(t *engine.Tick) { sound.Play(t, audio.Pan(float32(math.NaN()))) },
		"only for Play":        func(t *engine.Tick) { sound.Play(t).Set(t, audio.Loop()) },
		`group "p" is one too many`: func(t *engine.Tick) {
			for i := range 64 {
				audio.Group(rune('1'+i)).SetVolume(t, 1, 0)
			}
		},
	} {
		r := newRig(t, headless.Config{}, engine.Config{}, &script{step: mistake})
		if r.Advance(1); r.Close() == nil || !strings.Contains(r.Close().Error(), want) {
			t.Errorf("got %v, want %q", r.Close(), want)
		}
	}
}

type failing struct{ formula }

func (*failing) Err() error { return errors.New("the disk is gone") }

func TestMusicThatFailsPartWayWarnsOnce(t *testing.T) {
	music, err := audio.StreamSource("theme", rate, func() (audio.Source, error) {
		return &failing{formula{length: rate / 2, value: rulerSample}}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	var warnings []string
	c := engine.Config{Warn: func(err error) { warnings = append(warnings, err.Error()) }}
	newStudio(t, c, &script{start: func(t *engine.Tick) { music.Play(t, audio.Loop()) }}).record(200)
	if !slices.Equal(warnings, []string{`sound "theme" has stopped: the disk is gone`}) {
		t.Error(warnings)
	}
}

func TestASteadyFrameWithSoundAllocatesNothing(t *testing.T) {
	sound, engineHum := click(t, "click"), hum(t, "hum", time.Second)
	var v audio.Voice
	r := newRig(t, headless.Config{}, global(&device{ear: ear{clicks: make([]float64, 0, 9999), marks: make([]float64, 0, 9999)}}), &script{
		start: func(t *engine.Tick) { v = engineHum.Play(t, audio.Loop(), audio.Pan(1)) },
		step: func(t *engine.Tick) {
			sound.Play(t, audio.Volume(0.5), audio.In("effects"))
			v.Set(t, audio.Pitch(1+float32(t.N%10)/100))
		},
		update: func(u *engine.Update) { audio.Master.SetVolume(u, 0.8, 0) },
	})
	r.runUntil(45 * time.Second)
	frames := func() { r.runUntil(time.Duration(r.window.Now()) + 10*time.Second) }
	if n := allocs.Count(frames); n > 0 {
		t.Errorf("%d allocations in 600 frames", n)
	}
}
