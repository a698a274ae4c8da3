package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

// A track is the history of one sound that was played, or of a group's volume.
type track struct {
	voice Voice
	// A load overwrites the voice that a Start hook was given with the one in the
	// save. The first unknown voice of the same sound claims such a track.
	unclaimed bool
	savedAs   Voice

	mix.Playback
	born     timing.Tick
	perFrame bool // per-frame code played it
	// clock is the global scene's when it was played. Unlike born, a game's restore turns it back.
	clock timing.Tick
	// states are in order of their ticks. There are none if a rollback has undone it.
	states []state
	// pinned is the tick after which per-frame code last changed it. To run that
	// step again must not undo the change.
	pinned timing.Tick
	length int64 // in samples; the greatest int64 for a loop, and while unknown

	// What the mixer has been told.
	heard    bool   // it has been started, or was skipped on purpose
	playback uint64 // the mixer's name for it, or 0 if it is not playing
	told     mix.Settings
	toldAt   int64 // the sample of the latest command
	began    int64
	slowest  float32 // its lowest pitch
	feed     *mix.Feed
}

// A state is how a track stands from one tick on.
type state struct {
	tick timing.Tick
	mix.Settings
	// fade is the length of the change that this tick made, in samples.
	fade    int64
	stopped bool
	// scene is the one that it pauses and ends with, or zero.
	scene listen.Scene
	// position is its sample at that tick, and perStep how many a step covers at pitch 1.
	position, perStep float64
}

// positionAt returns the sample that has been reached at another tick.
func (s *state) positionAt(tick timing.Tick) float64 {
	if s.Covered {
		return s.position
	}
	return max(s.position+float64(int64(tick-s.tick))*s.perStep*float64(s.Pitch), 0)
}

func (t *track) lasting() bool { return t.Clip.Lasting(t.Loop) }

// after returns the index of the first state that is later than a tick.
func (t *track) after(tick timing.Tick) int {
	if n := len(t.states); n == 0 || t.states[n-1].tick <= tick {
		return n
	}
	i, _ := slices.BinarySearchFunc(t.states, tick+1, func(s state, tick timing.Tick) int { return cmp.Compare(s.tick, tick) })
	return i
}

// at returns the state in force at a tick, or nil if the track did not exist.
func (t *track) at(tick timing.Tick) *state {
	if len(t.states) == 0 || tick < t.born {
		return nil
	}
	return &t.states[max(t.after(tick)-1, 0)]
}

// playing returns what at does, but nil too if the track had been stopped.
func (t *track) playing(tick timing.Tick) *state {
	if s := t.at(tick); s != nil && !s.stopped {
		return s
	}
	return nil
}

// edit returns the state of a tick at which the track exists, to be changed.
func (t *track) edit(tick timing.Tick) *state {
	current := t.at(tick)
	if current.tick == tick {
		return current
	}
	s, i := *current, t.after(tick)
	s.tick, s.position, s.fade = tick, current.positionAt(tick), 0
	t.states = slices.Insert(t.states, i, s)
	return &t.states[i]
}

// pin is edit for per-frame code, whose change replaces the whole history.
func (t *track) pin(tick timing.Tick) *state {
	t.states, t.pinned = append(t.states[:0], *t.edit(tick)), tick
	return &t.states[0]
}

func (t *track) forgetAfter(tick timing.Tick) { t.states = t.states[:t.after(max(tick, t.pinned))] }

func (t *track) forgetBefore(tick timing.Tick) {
	// Waiting until half can go keeps the copying in proportion.
	if old := t.after(tick) - 1; old > len(t.states)/2 {
		t.states = slices.Delete(t.states, 0, old)
	}
}

func (t *track) lastChange() timing.Tick {
	if len(t.states) == 0 {
		return t.born
	}
	return t.states[len(t.states)-1].tick
}

// over reports whether the track has ended, by a tick and the timeline's sample.
func (t *track) over(tick timing.Tick, now float64) bool {
	switch s := t.playing(tick); {
	case t.feed != nil:
		return false
	case s == nil:
		return t.playback == 0 || !t.lasting()
	case t.length == math.MaxInt64:
		return false
	case t.RealTime:
		return t.heard && now > float64(t.began)+float64(t.length)/float64(t.slowest)+Rate
	default:
		return s.positionAt(tick) > float64(t.length)+Rate
	}
}
