// Package score is the game's half of sound. It notes what hooks ask for, gives
// each step its sample on the timeline, and tells a mixer, which is package mix.
//
// Hooks only change the history of a track. After a step that the player is to
// hear, the score compares each track's state with what the mixer was last told,
// and sends the difference. That one comparison serves ordinary play, rollback,
// the sync test and seeking, and is why none of them plays a sound twice.
package score

import (
	"fmt"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/timing"
)

// Rate is the number of samples in a second.
const Rate = mix.Rate

const (
	// memory is for how many steps the past can be run again, other than in a
	// replay. It is well beyond what rollback and the sync test go back.
	memory = 1024
	// sweepEvery is the number of steps and frames between searches for tracks
	// that are over.
	sweepEvery = 64
	// longestFrame is the number of samples after which a frame is taken for a stall.
	longestFrame = Rate / 3
)

// A Score is all the sound of one run.
type Score struct {
	// OnPlay, if set, is told the name of each sound that the player is to hear.
	OnPlay func(name string)

	port     *plug.Port
	mixer    *mix.Mixer // nil while nothing listens
	output   *Output    // nil unless a device listens
	timeline timeline

	tracks, spare []*track
	groups        []*track // by their number in the mixer
	groupNames    []string
	playbacks     uint64 // how many the mixer has been given
	framePlays    uint64 // how many per-frame code has asked for

	maySeek         bool         // the run may go back to any tick that it has passed
	inStep          bool         // the step in progress has been seen
	tick            timing.Tick  // the last step that has been
	stepPlays       []Voice      // those of that step
	top             listen.Scene // after the last step; zero if it must be looked at again
	jumpedSinceTold bool         // the run has jumped since the mixer was last told
	sweeps          int

	warnedLate, warnedCrowded bool
}

// Of returns the score of the run that a hook was called by, and makes it if
// this is the first use.
func Of(h plug.Holder) *Score {
	port := plug.Of(h)
	if s, ok := port.Sound.(*Score); ok {
		return s
	}
	call := port.Call()
	s := &Score{port: port, maySeek: port.Policy().Recorded, tick: call.Tick, inStep: call.Kind == listen.InStep || call.Kind == listen.Loading}
	s.timeline.start(port.Clock, port.StepRate)
	s.addGroup("") // the master
	port.Sound = s
	port.Listen(s)
	return s
}

// noting reports whether what hooks ask for is worth keeping. A listener may
// still be on its way while the first systems start.
func (s *Score) noting() bool { return s.mixer != nil || s.OnPlay != nil || s.tick == 0 }

// Silence lets go of the listener, and stops every decoder.
func (s *Score) Silence() {
	for _, t := range s.tracks {
		if t.feed != nil {
			t.feed.Close()
		}
	}
	s.mixer, s.output, s.tracks = nil, nil, nil
}

// enterStep is called at least once in every step, before anything is noted.
func (s *Score) enterStep(tick timing.Tick) {
	if !s.inStep {
		s.inStep, s.stepPlays, s.tick = true, s.stepPlays[:0], tick
	}
}

// Jumped follows the run to another tick.
func (s *Score) Jumped(j listen.Jump) {
	if j.Why == listen.Load || j.Why == listen.Rewind {
		return // These are part of a step, which Stepped looks at.
	}
	s.tick, s.top = j.To, listen.Scene{}
	s.jumpedSinceTold = s.jumpedSinceTold || j.Why == listen.Seek
	s.maySeek = s.maySeek && j.Why != listen.HandOver
	if s.maySeek {
		return // The future will be the same again, and a seek may jump back into it.
	}
	for _, list := range [...][]*track{s.tracks, s.groups} {
		for _, t := range list {
			t.forgetAfter(j.To)
		}
	}
}

// Stepped follows what a step has done to the scenes, and has its sounds heard if it is played.
func (s *Score) Stepped(step *listen.Step) {
	s.enterStep(step.Tick)
	s.inStep = false
	if !s.noting() {
		return
	}
	s.followScenes(step.Scenes)
	s.followRestore(step.Clock)
	if step.Pass == listen.Played && s.tick > 0 {
		s.timeline.step(step.Pace, s.send)
		s.tell()
	}
	s.sweep()
}

// Advanced brings the mixer up to date with a frame's steps.
func (s *Score) Advanced(pace listen.Pace) {
	s.timeline.pace = pace
	if !s.noting() {
		return
	}
	if s.timeline.begun {
		s.tell()
	} else if pace.Paused {
		s.tellWithoutSteps()
	}
	s.timeline.frame(s.send)
	if s.output != nil {
		s.acceptOffset()
		s.output.setClock(&s.timeline)
		s.mixer.SetHorizon(int64(s.timeline.reached()) + longestFrame)
	}
	s.sweep()
	s.warn()
}

// acceptOffset lets sounds move to where the schedule has learnt that steps are
// seen. That would put one stumble into a rhythm, so it waits until none is going.
func (s *Score) acceptOffset() {
	l := &s.timeline
	shift := l.pace.Offset - l.accepted
	if shift == 0 || !l.begun || l.toldSpeed == 0 {
		return
	}
	inRhythm := slices.ContainsFunc(s.tracks, func(t *track) bool {
		keepsPlace := t.lasting() && !t.RealTime && !t.over(s.tick, l.reached())
		return !t.perFrame && t.playback != 0 && (keepsPlace || float64(t.began) > l.reached()-Rate)
	})
	if late, _ := s.mixer.Trouble(); !inRhythm || late > 1 {
		l.accepted += shift
		l.putOff(mix.Samples(shift), s.send)
	}
}

// send passes on a command that is not a track's.
func (s *Score) send(c mix.Command) bool { return s.mixer == nil || s.mixer.Send(c) }

// sweep forgets what can no longer be heard, changed or run again.
func (s *Score) sweep() {
	s.sweeps++
	if s.sweeps%sweepEvery != 0 {
		return
	}
	settled := s.tick - min(s.tick, memory)
	s.tracks = slices.DeleteFunc(s.tracks, func(t *track) bool {
		s.checkFeed(t)
		if s.maySeek && t.lasting() && !t.perFrame {
			return false // A seek may need it.
		}
		t.forgetBefore(settled)
		if !t.perFrame && t.lastChange() >= settled || !t.over(s.tick, s.timeline.reached()) {
			return false
		}
		s.spare = append(s.spare, t)
		return true
	})
	if !s.maySeek {
		for _, g := range s.groups {
			g.forgetBefore(settled)
		}
	}
}

// checkFeed learns what has become of a track's decoder.
func (s *Score) checkFeed(t *track) {
	if t.feed == nil || !t.feed.Closed() {
		return
	}
	if err := t.feed.Err(); err != nil {
		s.port.Warn(fmt.Errorf("sound %q has stopped: %w", t.Clip.Name, err))
	}
	t.length, t.feed = min(t.length, t.feed.End()), nil
}

// lateRun is how many sounds in a row must be late before that is worth a warning.
const lateRun = 32

func (s *Score) warn() {
	if s.mixer == nil {
		return
	}
	late, refused := s.mixer.Trouble()
	if late >= lateRun && !s.warnedLate && s.output != nil {
		s.warnedLate = true
		s.port.Warn(fmt.Errorf("sounds reach the device late, so their rhythm is uneven: the mixer's Delay of %v is too short here", s.output.delay))
	}
	if refused > 0 && !s.warnedCrowded {
		s.warnedCrowded = true
		s.port.Warn(fmt.Errorf("more than %d sounds are playing at once, so new ones are left out", mix.MaxVoices))
	}
}

// Listen returns the score's samples for a device, which is to play each one
// the given delay after its step is seen. The device's goroutine calls clock.
// It reports false if the score has a listener already.
func (s *Score) Listen(clock func() time.Duration, delay time.Duration) (*Output, bool) {
	if s.mixer != nil {
		return nil, false
	}
	s.mixer = mix.NewMixer()
	s.output = &Output{Follower: mix.NewFollower(s.mixer), clock: clock, delay: delay}
	s.output.setClock(&s.timeline)
	return s.output, true
}
