package audio_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/replay"
)

// A garage starts three motors. Before it saves, it stops one and sounds an alarm.
// Afterwards it stops the right motor, and then the alarm.
type garage struct {
	motor, alarm                *audio.Sound
	left, right, spare, ringing audio.Voice
	steps                       int
}

func (g *garage) State(s *engine.State) { s.Keep("", g) }

func (g *garage) Start(t *engine.Tick) error {
	g.spare = g.motor.Play(t, audio.Loop(), audio.Volume(0.8))
	g.left = g.motor.Play(t, audio.Loop(), audio.Volume(0.2))
	g.right = g.motor.Play(t, audio.Loop(), audio.Volume(0.4))
	return nil
}

func (g *garage) Step(t *engine.Tick) {
	g.steps++
	switch g.steps {
	case 10:
		g.spare.Stop(t, 0)
		g.ringing = g.alarm.Play(t, audio.Loop(), audio.Volume(0.1))
	case 20:
		t.Save("a")
	case 50:
		g.right.Stop(t, 0)
	case 70:
		g.ringing.Stop(t, 0)
	}
}

// A gateway loads the garage at its fifth step.
type gateway struct{ motor, alarm *audio.Sound }

func (*gateway) State(*engine.State) {}

func (g *gateway) Step(t *engine.Tick) {
	if t.N == 5 {
		t.Load("a", func(*engine.Tick, []string) []engine.System {
			return []engine.System{&garage{motor: g.motor, alarm: g.alarm}}
		})
	}
}

// A jukebox is a global system with no state, whose music no load disturbs.
type jukebox struct{ music *audio.Sound }

func (j *jukebox) Start(t *engine.Tick) error {
	j.music.Play(t, audio.Loop(), audio.RealTime(), audio.Volume(0.06))
	return nil
}

func TestAfterALoadTheLoopsThatWerePlayingPlayUnderTheirOwnVoices(t *testing.T) {
	motor, alarm, folder := hum(t, "motor", time.Second), hum(t, "alarm", time.Second), t.TempDir()
	saving := enginetest.New(t, engine.Config{SaveFolder: folder}, &garage{motor: motor, alarm: alarm})
	saving.Run(30)
	saving.Close()
	var recording bytes.Buffer
	loading := enginetest.New(t, engine.Config{SaveFolder: folder, Record: &recording}, &gateway{motor, alarm})
	loading.Run(200)
	loading.Close()

	var plain [][2]float32
	open := func(depth int) *studio {
		c := engine.Config{Replay: bytes.NewReader(recording.Bytes()), SyncTest: depth, Global: []engine.System{&jukebox{hum(t, "music", time.Second)}}}
		return newStudio(t, c, &gateway{motor, alarm})
	}
	for _, depth := range []int{0, 7} {
		s := open(depth)
		s.record(70)
		if s.expect(map[int]float32{3: 0.03, 20: 0.38, 45: 0.18, 65: 0.13}); depth == 0 {
			plain = s.samples
		} else if !slices.Equal(s.samples, plain) {
			t.Error("the sync test changes the sound")
		}
	}
	s := open(0)
	for _, c := range []struct {
		to    replay.Position
		level float32
	}{{replay.Position{Tick: 150}, 0.13}, {replay.Position{Tick: 15}, 0.38}, {replay.Position{Tick: 170}, 0.13}, {replay.Position{Tick: 40}, 0.18}} {
		if err := s.Seek(t.Context(), c.to); err != nil {
			t.Fatal(err)
		}
		s.record(8)
		s.expect(map[int]float32{len(s.samples)/stepSamples - 1: c.level})
	}
}

// Release a1f7612 made this save of the garage. It has voices, and no list of sounds.
func TestAReleasedSaveControlsTheLoopsThatStartPlays(t *testing.T) {
	s := newStudio(t, engine.Config{SaveFolder: "testdata/released"}, &gateway{hum(t, "motor", time.Second), hum(t, "alarm", time.Second)})
	s.record(5)
	for range 70 {
		s.Advance(1) // which waits for the disk
		s.samples = append(s.samples, make([][2]float32, stepSamples)...)
		s.capture.Read(s.samples[len(s.samples)-stepSamples:])
	}
	s.expect(map[int]float32{20: 0.7, 50: 0.5})
}
