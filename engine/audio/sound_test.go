package audio_test

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/mp3"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
)

// beep's decoders of MP3 and of Vorbis have the same type.
var _ = audio.Loader{Decoder: mp3.Decode}

// A toy is the decoder of a made-up format, in which each byte is a second at one level.
type toy struct {
	beep.StreamSeekCloser
	formula
}

func (t *toy) Stream(samples [][2]float64) (int, bool) { return t.formula.Stream(samples) }
func (*toy) Err() error                                { return nil }
func (*toy) Close() error                              { return nil }

const vorbisStart = "OggS, \x01vorbis"

func decodeToy(file io.ReadCloser) (beep.StreamSeekCloser, beep.Format, error) {
	data, _ := io.ReadAll(file)
	levels, ok := strings.CutPrefix(string(data), vorbisStart)
	if !ok {
		return nil, beep.Format{}, errors.New("it is no toy")
	}
	value := func(i int) [2]float64 { return [2]float64{float64(levels[i/8000]-'0') / 10} }
	return &toy{formula: formula{length: 8000 * len(levels), value: value}}, beep.Format{SampleRate: 8000}, nil
}

func TestAPluggedInDecoderPlaysAnIntroAndThenALoop(t *testing.T) {
	files := fstest.MapFS{"a.ogg": {Data: []byte(vorbisStart + "1234")}, "b.txt": {Data: []byte("this is not a sound")}}
	if _, err := audio.Load(files, "a.ogg"); err == nil || !strings.Contains(err.Error(), "Ogg Vorbis") || !strings.Contains(err.Error(), "audio.Loader{Decoder: vorbis.Decode}.Load(") {
		t.Errorf("with no decoder: %v", err)
	}
	loader := audio.Loader{Decoder: decodeToy, LoopStart: time.Second, LoopEnd: 3 * time.Second}
	if _, err := loader.Load(files, "b.txt"); err == nil || !strings.Contains(err.Error(), "no toy") || !strings.Contains(err.Error(), "not WAV") {
		t.Errorf("a file that neither reads: %v", err)
	}
	if _, err := (audio.Loader{Decoder: decodeToy}).Load(assets, "horn.wav"); err != nil {
		t.Errorf("a format that is built in: %v", err)
	}
	loaded, loadErr := loader.Load(files, "a.ogg")
	streamed, streamErr := loader.Stream(files, "a.ogg")
	if err := errors.Join(loadErr, streamErr); err != nil {
		t.Fatal(err)
	}
	for _, sound := range []*audio.Sound{loaded, streamed} {
		s := newStudio(t, engine.Config{}, &script{start: func(t *engine.Tick) { sound.Play(t, audio.Loop()) }})
		s.record(340)
		s.expect(map[int]float32{30: 0.1, 90: 0.2, 150: 0.3, 210: 0.2, 270: 0.3, 330: 0.2})
	}
}

func TestMusicIsHeardBehindACrowdOfEffects(t *testing.T) {
	effect, music := hum(t, "effect", time.Second), ruler(t)
	s := newStudio(t, engine.Config{}, steps(when{
		5: func(t *engine.Tick) {
			for range 300 {
				effect.Play(t, audio.Volume(1.0/512), audio.Pan(-1))
			}
		},
		15: func(t *engine.Tick) { music.Play(t) },
	}))
	s.record(30)
	last := s.samples[len(s.samples)-1]
	if effects, position := last[0]*1024, float64(last[1])*rulerScale; effects != 255 || math.Abs(position-15*stepSamples) > 2 {
		t.Errorf("%g effects are playing, and the music is at sample %g", effects, position)
	}
}
