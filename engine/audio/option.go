package audio

import (
	"cmp"
	"time"

	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/engine/internal/score"
)

// An Option says how a sound is played. A value beyond its range is taken as the
// nearest within it. Options are not the fields of a struct, so that a volume
// which comes out as 0 is silent, and is not taken for the default.
type Option struct{ sets score.Request }

// Volume multiplies the samples, by 0 to 16. The default is 1. If all the sounds
// together are too loud, they are turned down and not clipped.
func Volume(factor float32) Option {
	return Option{score.Request{Volume: within(factor, 0, score.MaxVolume)}}
}

// Pan moves the sound from the left, -1, to the right, 1, by turning the other
// side down. The default is 0.
func Pan(side float32) Option { return Option{score.Request{Pan: within(side, -1, 1)}} }

// Pitch multiplies the rate of playing, by 1/16 to 16: 2 is an octave higher, and
// half as long. The default is 1.
func Pitch(factor float32) Option {
	return Option{score.Request{Pitch: within(factor, 1.0/score.MaxPitch, score.MaxPitch)}}
}

// Fade makes [Sound.Play] fade in, and [Voice.Set] glide, for that much real time.
// Without it a change takes 5 ms, which is just enough not to click.
func Fade(d time.Duration) Option { return Option{score.Request{Fade: fadeOf(d)}} }

// Loop repeats the sound, with no gap, until it is stopped or its scene ends. If it
// has loop points, as a [Loader] describes, only the part between them repeats.
func Loop() Option { return Option{score.Request{Loop: true}} }

// RealTime plays the sound whatever becomes of the game's pause, its speed and
// its scenes. That suits background music.
func RealTime() Option { return Option{score.Request{RealTime: true}} }

// In makes the sound one of a group.
func In(g Group) Option { return Option{score.Request{Group: score.Given(string(g))}} }

func within(value, least, most float32) score.Optional[float32] {
	return score.Given(min(max(value, least), most))
}

func fadeOf(d time.Duration) score.Optional[int64] { return score.Given(int64(mix.Samples(max(d, 0)))) }

// request joins options, of which the later ones prevail.
func request(options ...Option) (r score.Request) {
	for _, option := range options {
		o := option.sets
		r.Volume, r.Pan, r.Pitch = cmp.Or(o.Volume, r.Volume), cmp.Or(o.Pan, r.Pan), cmp.Or(o.Pitch, r.Pitch)
		r.Fade, r.Group = cmp.Or(o.Fade, r.Fade), cmp.Or(o.Group, r.Group)
		r.Loop, r.RealTime = o.Loop || r.Loop, o.RealTime || r.RealTime
	}
	return r
}
