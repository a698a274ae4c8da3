package score

import (
	"iter"
	"math"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

// A cue is a sound as the game wants it at one tick. It is a plain value, so a mark can hold a copy.
type cue struct {
	id uint64 // numbers the run's tracks in order
	mix.Playback
	perFrame     bool // per-frame code played it
	outsideSaves bool // a load leaves alone the code that played it
	// born is the tick at which it was played, and clock is the global systems' then.
	// Unlike a tick, a rewind turns that back.
	born, clock timing.Tick

	state
}

// A state is the part of a cue that changes.
type state struct {
	tick timing.Tick // of the latest change
	// voice is what the game knows it by. After a load, it also answers to startVoice,
	// which a Start hook was given for it, and may have put in a field that is not saved.
	voice, startVoice Voice
	// voiceUnknown is set if it comes from a save that does not list its sounds. The
	// first voice of the same sound that is used, and that no track has, is taken for its own.
	voiceUnknown bool

	mix.Settings
	// fade is the length of the change that this tick made, in samples.
	fade    int64
	stopped bool
	// scene is the one that it pauses and ends with, or zero.
	scene listen.Scene
	// position is its sample at that tick, and perStep how many a step covers at pitch 1.
	position, perStep float64
}

// A track is a sound that was played, or a group's volume. Its cue goes back with the run, and the rest does not.
type track struct {
	cue
	// undone is set while the run is back before the step that played it, or has gone another way.
	undone bool
	// byFrame is how per-frame code last left it, or zero. To run the steps before
	// that again must not undo the change.
	byFrame state
	length  int64 // in samples; the greatest int64 for a loop, and while unknown

	// The rest is what the mixer has been sent.
	heard bool // it has been started, or was passed over on purpose
	// playback is the mixer's name for it, or 0 if it is not playing. Each start has a new
	// one, since a stop that was sent before it may be carried out after it.
	playback uint64
	sent     mix.Settings
	sentAt   int64   // the sample of the latest command
	began    int64   // the sample at which it was started
	slowest  float32 // its lowest pitch
	feed     *mix.Feed
}

// playing yields the tracks that the game has played and not stopped.
func (s *Score) playing() iter.Seq[*track] {
	return func(yield func(*track) bool) {
		for i := range s.tracks {
			if t := &s.tracks[i]; !t.undone && !t.stopped && !yield(t) {
				return
			}
		}
	}
}

// positionAt returns the sample that has been reached at another tick.
func (s *state) positionAt(tick timing.Tick) float64 {
	if s.Covered {
		return s.position
	}
	return max(s.position+float64(int64(tick-s.tick))*s.perStep*float64(s.Pitch), 0)
}

// edit brings the state to a tick, at which it is to be changed.
func (s *state) edit(tick timing.Tick) *state {
	if s.tick < tick {
		s.tick, s.position, s.fade = tick, s.positionAt(tick), 0
	}
	return s
}

// playsAs reports whether two sounds were played in the same way. Their clips go by name,
// since a step that is run again may load its own.
func (c *cue) playsAs(other cue) bool {
	return c.Clip.Name == other.Clip.Name && c.Group == other.Group && c.Loop == other.Loop && c.RealTime == other.RealTime
}

// endIsKnown reports whether this is a lasting sound of which the steps alone say when it
// ends. With no audience, only those are kept track of, since a save is to hold them.
func (c *cue) endIsKnown() bool {
	return !c.perFrame && (c.Loop || c.KeepsPlace() && c.Clip.Open == nil)
}

// restore gives the track another state, unless per-frame code has changed it since.
func (t *track) restore(to state) {
	t.state, t.undone = to, false
	if t.byFrame != (state{}) && to.tick <= t.byFrame.tick {
		t.state = t.byFrame
	}
}

// endsSoon reports whether the mixer can be left to finish the sound, with no further word.
func (t *track) endsSoon() bool { return !t.Lasting() && !t.sent.Covered }

// over reports whether a track has ended. It allows a second more, for a sound that started late.
func (s *Score) over(t *track) bool {
	switch {
	case t.feed != nil:
		return false
	case t.undone || t.stopped:
		return t.playback == 0 || t.endsSoon()
	case t.length == math.MaxInt64:
		return false
	case t.RealTime && t.playback != 0:
		return s.timeline.reached() > float64(t.began)+float64(t.length)/float64(t.slowest)+Rate
	default:
		// The position takes no account of a glide, so the mixer may be that far behind it.
		return t.positionAt(s.tick)-float64(t.fade)*float64(t.Pitch) > float64(t.length)+Rate
	}
}
