package audio

import (
	"errors"
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/engine/internal/score"
)

// An Option says how a sound is played. A value beyond its range is taken as the
// nearest within it. Options are not the fields of a struct, so that a volume
// which comes out as 0 is silent, and is not taken for the default.
type Option struct {
	kind  optionKind
	value float32
	fade  time.Duration
	group Group
}

type optionKind uint8

const (
	volume optionKind = iota + 1
	pan
	pitch
	fade
	loop
	realTime
	group
)

// Volume multiplies the samples, by 0 to 16. The default is 1. If all the sounds
// together are too loud, they are turned down and not clipped.
func Volume(factor float32) Option { return Option{kind: volume, value: factor} }

// Pan moves the sound from the left, -1, to the right, 1, by turning the other
// side down. The default is 0.
func Pan(side float32) Option { return Option{kind: pan, value: side} }

// Pitch multiplies the rate of playing, by 1/16 to 16: 2 is an octave higher, and
// half as long. The default is 1.
func Pitch(factor float32) Option { return Option{kind: pitch, value: factor} }

// Fade makes [Sound.Play] fade in, and [Voice.Set] glide, for that much real time.
// Without it a change takes 5 ms, which is just enough not to click.
func Fade(d time.Duration) Option { return Option{kind: fade, fade: d} }

// Loop repeats the sound, with no gap, until it is stopped or its scene ends. If it
// has loop points, as a [Loader] describes, only the part between them repeats.
func Loop() Option { return Option{kind: loop} }

// RealTime plays the sound whatever becomes of the game's pause, its speed and
// its scenes. That suits background music.
func RealTime() Option { return Option{kind: realTime} }

// In makes the sound one of a group.
func In(g Group) Option { return Option{kind: group, group: g} }

func request(options []Option) (r score.Request, err error) {
	for _, o := range options {
		if math.IsNaN(float64(o.value)) {
			return r, errors.New("a volume, pan or pitch is NaN")
		}
		switch o.kind {
		case volume:
			r.Volume, r.SetVolume = min(max(o.value, 0), score.MaxVolume), true
		case pan:
			r.Pan, r.SetPan = min(max(o.value, -1), 1), true
		case pitch:
			r.Pitch, r.SetPitch = min(max(o.value, 1.0/score.MaxPitch), score.MaxPitch), true
		case fade:
			r.Fade = int64(mix.Samples(max(o.fade, 0)))
		case loop:
			r.Loop = true
		case realTime:
			r.RealTime = true
		case group:
			r.Group = string(o.group)
		}
	}
	return r, nil
}
