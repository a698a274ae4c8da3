package audio

import (
	"cmp"
	"errors"
	"time"

	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/score"
)

// A Caller is the *engine.Tick or the *engine.Update that the calling hook was
// given: no other type can be one. It says when something is to happen: at the
// step's own sample, or from per-frame code, as soon as possible. A mistake, such
// as a volume that is not a number, ends the run through it.
type Caller interface {
	tickOrUpdate
}

type tickOrUpdate interface {
	plug.Holder
	Fail(err error)
}

// A Voice is one playing of a sound. It is a plain number that is the same in a
// replay, so a game may keep, copy, hash and save it with the rest of its state.
// Zero, and a voice that has ended, can be changed and stopped with no effect.
type Voice uint64

// Play starts the sound.
//
// From a step, it follows the caller's scene, unless it is [RealTime]: it pauses
// with the game and while the scene is covered, and its pitch follows the game's
// speed. When the scene ends, a short sound plays on to its end, and one that
// loops, is streamed or lasts over two seconds fades out.
//
// From per-frame code it is always RealTime, and the voice is not for steps to keep.
func (s *Sound) Play(caller Caller, options ...Option) Voice {
	voice, err := score.Of(caller).Play(cmp.Or(s, &Sound{}).scoreSound, request(options...))
	caller.Fail(err)
	return Voice(voice)
}

// Set changes the voice's [Volume], [Pan] or [Pitch], over the time of a [Fade].
func (v Voice) Set(caller Caller, options ...Option) {
	if r := request(options...); r.Loop || r.RealTime || r.Group.Or("") != "" {
		caller.Fail(errors.New("the options Loop, RealTime and In are only for Play"))
	} else {
		caller.Fail(score.Of(caller).Change(score.Voice(v), r))
	}
}

// Stop fades the voice out. A fade of 0 is as quick as can be without a click.
func (v Voice) Stop(caller Caller, fade time.Duration) {
	caller.Fail(score.Of(caller).Change(score.Voice(v), score.Request{Stop: true, Fade: fadeOf(fade)}))
}

// A Group is the name of some sounds that share a volume, such as "music". There
// can be 63, and each starts at volume 1. [In] puts a sound in one.
type Group string

// Master is the group whose volume applies to every sound, on top of its own group's.
const Master Group = ""

// SetVolume changes the group's volume over the time of fade. It is cheap to set
// the same volume again in every frame.
func (g Group) SetVolume(caller Caller, volume float32, fade time.Duration) {
	r := score.Request{Volume: within(volume, 0, score.MaxVolume), Fade: fadeOf(fade)}
	caller.Fail(score.Of(caller).ChangeGroup(string(g), r))
}
