package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

// A cue is a sound as it stands at one tick. A track can be started from it.
type cue struct {
	origin
	state
}

// An origin is what is fixed when a sound is played.
type origin struct {
	mix.Playback
	perFrame     bool // per-frame code played it
	outsideSaves bool // a load leaves alone the code that played it
	// clock is the global systems' when it was played. Unlike a tick, a rewind turns it back.
	clock timing.Tick
}

// A state is how a sound stands from one tick on.
type state struct {
	tick timing.Tick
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

// A track is the history of one sound that was played, or of a group's volume.
type track struct {
	origin
	born timing.Tick
	// undone is set while the run is back before the step that played it, or has gone another way.
	undone bool
	// states are in order of their ticks. There are none if a seek has left it behind.
	states []state
	// frameChangeTick is the step after which per-frame code last changed it. To run
	// that step again must not undo the change.
	frameChangeTick timing.Tick
	frameChanged    bool  // no step has changed it since
	length          int64 // in samples; the greatest int64 for a loop, and while unknown

	// The rest is what the mixer has been sent.
	heard    bool   // it has been started, or was passed over on purpose
	playback uint64 // the mixer's name for it, or 0 if it is not playing
	sent     mix.Settings
	sentAt   int64   // the sample of the latest command
	began    int64   // the sample at which it was started
	slowest  float32 // its lowest pitch
	feed     *mix.Feed
}

// positionAt returns the sample that has been reached at another tick.
func (s *state) positionAt(tick timing.Tick) float64 {
	if s.Covered {
		return s.position
	}
	return max(s.position+float64(int64(tick-s.tick))*s.perStep*float64(s.Pitch), 0)
}

func (o *origin) lasting() bool { return o.Clip.Lasting(o.Loop) }

// playsAs reports whether two sounds were played in the same way. Their clips go by name,
// since a step that is run again may load its own.
func (o *origin) playsAs(other origin) bool {
	return o.Clip.Name == other.Clip.Name && o.Group == other.Group && o.Loop == other.Loop && o.RealTime == other.RealTime
}

// endIsKnown reports whether this is a lasting sound of which the steps alone say when it
// ends. With no audience, only those are kept track of, since a save is to hold them.
func (o *origin) endIsKnown() bool {
	return !o.perFrame && (o.Loop || o.lasting() && !o.RealTime && o.Clip.Open == nil)
}

// after returns the index of the first state that is later than a tick.
func (t *track) after(tick timing.Tick) int {
	if n := len(t.states); n == 0 || t.states[n-1].tick <= tick {
		return n
	}
	i, _ := slices.BinarySearchFunc(t.states, tick+1, func(s state, tick timing.Tick) int { return cmp.Compare(s.tick, tick) })
	return i
}

// current returns the latest state, or nil if the sound has not been played after all.
func (t *track) current() *state {
	if len(t.states) == 0 || t.undone {
		return nil
	}
	return &t.states[len(t.states)-1]
}

// playing returns what current does, but nil too if the sound has been stopped.
func (t *track) playing() *state {
	if s := t.current(); s != nil && !s.stopped {
		return s
	}
	return nil
}

// edit returns the track's state from a tick on, to be changed.
func (t *track) edit(tick timing.Tick) *state {
	if s := *t.current(); s.tick < tick {
		s.tick, s.position, s.fade = tick, s.positionAt(tick), 0
		t.states = append(t.states, s)
	}
	return t.current()
}

// editForFrame is edit for per-frame code, whose change replaces the whole history.
func (t *track) editForFrame(tick timing.Tick) *state {
	t.states, t.frameChanged, t.frameChangeTick = append(t.states[:0], *t.edit(tick)), true, tick
	return &t.states[0]
}

func (t *track) forgetAfter(tick timing.Tick) {
	t.states = t.states[:t.after(max(tick, t.frameChangeTick))]
}

func (t *track) forgetBefore(tick timing.Tick) {
	// Waiting until half can go keeps the copying in proportion.
	if old := t.after(tick) - 1; old > len(t.states)/2 {
		t.states = slices.Delete(t.states, 0, old)
	}
}

// mayChangeFrom reports whether to run the steps again from a tick on could change the track.
func (t *track) mayChangeFrom(tick timing.Tick) bool {
	if t.undone {
		return t.born >= tick
	}
	return !t.perFrame && len(t.states) > 0 && t.current().tick >= tick
}

// over reports whether the track has ended, by a tick and the timeline's sample.
// It allows a second more, for a sound that started late.
func (t *track) over(tick timing.Tick, now float64) bool {
	switch s := t.playing(); {
	case t.feed != nil:
		return false
	case s == nil:
		return t.playback == 0 || !t.lasting() && !t.sent.Covered
	case t.length == math.MaxInt64:
		return false
	case t.RealTime:
		return t.heard && now > float64(t.began)+float64(t.length)/float64(t.slowest)+Rate
	default:
		return s.positionAt(tick) > float64(t.length)+Rate
	}
}
