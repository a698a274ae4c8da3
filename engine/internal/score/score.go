// Package score is the game's half of sound. It notes what hooks ask for, gives
// each step its sample on the timeline, and sends commands to a mixer, which is
// package mix. It is a listener, so it is told of every step and jump of the run.
//
// Each sound that is played has a track, which says how the game wants it now. Hooks
// only change that, and a mark holds a copy for the run to go back to. After a step that
// the player is to hear, the score compares each track with what the mixer was last sent,
// and sends the difference. That one comparison serves ordinary play, rollback, the sync
// test, seeking and loading, and is why none of them plays a sound twice.
//
//	play.go      what hooks ask for, with request.go for their options
//	track.go     what is known of one sound
//	follow.go    what scenes, rewinds, rollbacks and seeks do to sounds
//	keep.go      what saves hold
//	send.go      the comparison with the mixer
//	timeline.go  the sample of each step
//	output.go    the samples, for a device or an export
package score

import (
	"fmt"
	"slices"
	"weak"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/timing"
)

// Rate is the number of samples in a second.
const Rate = mix.Rate

const (
	// undoableSteps is for how many steps a track that is over is remembered, in a run
	// that can go back. It is well beyond what rollback and the sync test go back.
	undoableSteps = 1024
	// sweepEvery is the number of steps and frames between searches for tracks
	// that are over.
	sweepEvery = 64
	// longestFrame is the number of samples after which a frame is taken for a stall.
	longestFrame = Rate / 3
	// lateEnough is how many sounds in a row must be late before that is worth a warning.
	lateEnough = 32
)

// A Score is all the sound of one run.
type Score struct {
	// OnPlay, if set, is told the name of each sound that the player is to hear.
	OnPlay func(name string)

	call     func() listen.Call // describes the hook that is running
	warn     func(error)
	mixer    *mix.Mixer // nil unless a device or an export takes the samples
	output   *Output    // nil unless a device does
	timeline timeline

	tracks     []track // in order of id
	groups     []track // by their number in the mixer
	groupNames []string
	lastID     uint64      // of a track or a playback
	framePlays uint64      // how many sounds per-frame code has asked for
	undoable   timing.Tick // undoableSteps once the run has been marked, and until then 0
	// lastingClips are those that have been played, for a load to find by name.
	lastingClips map[string]weak.Pointer[mix.Clip]

	tick       timing.Tick  // the step in progress, or else the last
	stepVoices []Voice      // those that it has been given
	loadStarts []cue        // the lasting sounds that the Start hooks of its load have played
	rewound    bool         // it has turned the game's clock back
	top        listen.Scene // after the last step; zero if it must be looked at again
	sweeps     int

	warnedLate, warnedCrowded bool
}

// Of returns the score of the run that a hook was called by, and makes it if
// this is the first use.
func Of(h plug.Holder) *Score {
	port := plug.Of(h)
	s, ok := port.Sound.(*Score)
	if !ok {
		s = newScore(port.Clock, port.StepRate, port.Call, port.Warn)
		port.Sound = s
		port.Listen(s)
	}
	return s
}

func newScore(clock listen.Clock, stepRate timing.Rate, call func() listen.Call, warn func(error)) *Score {
	s := &Score{call: call, warn: warn, tick: call().Tick, lastingClips: map[string]weak.Pointer[mix.Clip]{}}
	s.timeline = newTimeline(clock, stepRate, s.send)
	_, _ = s.group("") // The master is the first, so there is room.
	return s
}

// hasAudience reports whether anything takes the sound. One may still be on its
// way while the first systems start.
func (s *Score) hasAudience() bool { return s.mixer != nil || s.OnPlay != nil || s.tick == 0 }

// Silence lets go of the mixer, and stops every decoder.
func (s *Score) Silence() {
	s.mixer, s.output = nil, nil
	s.forget(func(t *track) bool {
		t.feed.Close()
		t.playback = 0
		return !t.endIsKnown()
	})
}

// forget removes the tracks for which a function is true, and stops their decoders.
func (s *Score) forget(unwanted func(*track) bool) {
	kept := s.tracks[:0]
	for i := range s.tracks {
		if t := &s.tracks[i]; unwanted(t) {
			t.feed.Close()
		} else {
			kept = append(kept, *t)
		}
	}
	s.tracks = slices.Delete(s.tracks, len(kept), len(s.tracks))
}

// Stepped follows what a step has done to the game, and has its sounds heard if it is played.
func (s *Score) Stepped(step *listen.Step) {
	s.tick = step.Tick
	s.followScenes(step.Scenes)
	if s.rewound {
		s.followRewind(step.Clock)
	}
	s.stepVoices, s.loadStarts, s.rewound = s.stepVoices[:0], nil, false
	if step.Pass == listen.Played && s.tick > 0 && s.hasAudience() {
		s.timeline.step(step.Pace, s.output != nil)
		s.sendChanges(s.timeline.sample())
	}
	s.sweep()
}

// Advanced brings the mixer up to date with a frame's steps.
func (s *Score) Advanced(pace listen.Pace) {
	s.sweep()
	if !s.hasAudience() {
		return
	}
	if s.timeline.begun {
		s.sendChanges(s.timeline.sample())
	} else if pace.Paused {
		s.sendChanges(mix.Now)
	}
	s.timeline.frame(pace)
	if s.output != nil {
		s.applyOffset()
		s.mixer.SetHorizon(int64(s.timeline.reached()) + longestFrame)
		s.output.follow(&s.timeline)
	}
	if s.mixer != nil {
		s.warnOfTrouble()
	}
}

// applyOffset lets sounds move to where the schedule has learnt that steps are
// seen. That would put one stumble into a rhythm, so it waits until none is going.
func (s *Score) applyOffset() {
	l := &s.timeline
	shift := l.pace.Offset - l.appliedOffset
	if shift == 0 || !l.running {
		return
	}
	inRhythm := slices.ContainsFunc(s.tracks, func(t track) bool {
		return !t.perFrame && t.playback != 0 && (t.KeepsPlace() && !s.over(&t) || float64(t.began) > l.reached()-Rate)
	})
	if late, _ := s.mixer.Trouble(); !inRhythm || late > 1 {
		l.appliedOffset += shift
		l.putOff(mix.Samples(shift))
	}
}

// sweep forgets what can no longer be heard, changed or run again.
func (s *Score) sweep() {
	s.sweeps++
	if s.sweeps%sweepEvery != 0 {
		return
	}
	final := s.tick - min(s.tick, s.undoable) // No step before this one will run again.
	s.forget(func(t *track) bool {
		s.checkFeed(t)
		return (t.perFrame || t.tick < final) && s.over(t)
	})
}

// checkFeed learns what has become of a track's decoder.
func (s *Score) checkFeed(t *track) {
	if t.feed == nil || !t.feed.Closed() {
		return
	}
	if err := t.feed.Err(); err != nil {
		s.warn(fmt.Errorf("sound %q has stopped: %w", t.Clip.Name, err))
	}
	t.length, t.feed = min(t.length, t.feed.End()), nil
}

func (s *Score) warnOfTrouble() {
	late, refused := s.mixer.Trouble()
	if late >= lateEnough && !s.warnedLate && s.output != nil {
		s.warnedLate = true
		s.warn(fmt.Errorf("sounds reach the device late, so their rhythm is uneven: the mixer's Delay of %v is too short here", s.output.delay))
	}
	if refused > 0 && !s.warnedCrowded {
		s.warnedCrowded = true
		s.warn(fmt.Errorf("%d loops and long sounds are playing at once, so new sounds are left out: stop those that are not needed", mix.MaxLasting))
	}
}
