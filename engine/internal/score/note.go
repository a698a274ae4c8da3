package score

import (
	"fmt"
	"math"
	"slices"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
)

// A Voice names a sound that was played. One from a step depends only on the
// sound, the scene's clock and the order of calls, so that it is the same in a
// replay, in a step that is run again, and on another peer.
type Voice uint64

// A Change has new settings for a sound. Those that are not set stay as they are.
type Change struct {
	Volume, Pan, Pitch          float32
	SetVolume, SetPan, SetPitch bool
	Stop                        bool
	// Fade is the number of samples that the change takes.
	Fade int64
}

func (c Change) applied(s mix.Settings) mix.Settings {
	if c.SetVolume {
		s.Volume = c.Volume
	}
	if c.SetPan {
		s.Pan = c.Pan
	}
	if c.SetPitch {
		s.Pitch = c.Pitch
	}
	return s
}

// A Request says how to play a sound.
type Request struct {
	Change
	Clip           *mix.Clip
	Group          string
	Loop, RealTime bool
}

// name makes a voice from a sound's name and a number, with FNV-1a. Its upper half
// depends on the sound alone, and it is never 0.
func name(sound string, number uint64) Voice {
	const offset, prime = 2166136261, 16777619
	sum := uint32(offset)
	for i := range len(sound) {
		sum = (sum ^ uint32(sound[i])) * prime
	}
	upper := max(sum, 1)
	for shift := 0; shift < 64; shift += 8 {
		sum = (sum ^ uint32(number>>shift&0xff)) * prime
	}
	return Voice(upper)<<32 | Voice(sum)
}

func (v Voice) sameSound(other Voice) bool { return v>>32 == other>>32 }

// Play notes a sound that a hook has started.
func (s *Score) Play(r Request) (Voice, error) {
	group, err := s.group(r.Group)
	call := s.port.Call()
	// The systems of a loaded game need their music and loops, but what their Start
	// hooks play once was heard before the save.
	loading := call.Kind == listen.Loading
	if err != nil || call.Kind == listen.Reviving || loading && !r.Clip.Lasting(r.Loop) {
		return 0, err
	}
	voice, perFrame := s.newVoice(r.Clip.Name, call), call.Kind == listen.PerFrame
	if !s.noting() {
		return voice, nil
	}
	first := state{tick: s.tick, Settings: r.applied(mix.Settings{Volume: 1, Pitch: 1}), fade: r.Fade, perStep: Rate / s.port.StepRate.Float()}
	if !r.RealTime {
		first.scene = call.Scene
	}

	t := s.playedBefore(voice, call.Pass)
	if t == nil && loading && r.RealTime {
		for _, old := range s.tracks {
			if old.voice.sameSound(voice) && old.RealTime && !old.over(s.tick, s.timeline.reached()) && old.playing(s.tick) != nil {
				old.unclaimed = true // The same music goes on through the load.
				return voice, nil
			}
		}
	}
	if t == nil {
		t = s.newTrack()
		t.voice, t.born, t.slowest = voice, s.tick, first.Pitch
		t.clock, t.unclaimed = call.Clock, loading
		t.Playback = mix.Playback{Clip: r.Clip, Group: group, Loop: r.Loop, RealTime: r.RealTime || perFrame}
		if !r.Loop && r.Clip.Open == nil {
			t.length = int64(len(r.Clip.Samples))
		}
	}
	if len(t.states) == 0 {
		t.states = append(t.states, first)
	}
	if perFrame {
		t.perFrame, t.born, t.pinned = true, 0, s.tick
		s.tellTrack(t, mix.Now)
	} else if call.Pass != listen.Repeated {
		t.heard = call.Pass == listen.Skipped
	}
	return voice, nil
}

func (s *Score) newVoice(sound string, call listen.Call) Voice {
	if call.Kind == listen.PerFrame {
		s.framePlays++
		return name(sound, -s.framePlays) // No scene's clock gets as far.
	}
	s.enterStep(call.Tick)
	voice := name(sound, uint64(call.SceneClock))
	for _, taken := range s.stepPlays {
		if voice == taken {
			voice = name(sound, uint64(voice))
		}
	}
	s.stepPlays = append(s.stepPlays, voice)
	return voice
}

// playedBefore returns the track from an earlier run of this step, or nil.
func (s *Score) playedBefore(voice Voice, pass listen.Pass) *track {
	if pass == listen.Repeated || s.maySeek {
		for _, t := range s.tracks {
			if t.voice == voice && t.born == s.tick {
				return t
			}
		}
	}
	return nil
}

func (s *Score) newTrack() *track {
	if len(s.spare) == 0 {
		s.spare = append(s.spare, new(track))
	}
	t := s.spare[len(s.spare)-1]
	*t = track{states: t.states[:0], length: math.MaxInt64, toldAt: mix.Now}
	s.spare, s.tracks = s.spare[:len(s.spare)-1], append(s.tracks, t)
	return t
}

// Change notes a change to a sound. One that has ended is left alone.
func (s *Score) Change(voice Voice, c Change) {
	if counts := s.enterHook(); !counts || voice == 0 {
		return
	}
	var heir *track
	found := false
	for _, t := range s.tracks {
		switch {
		case t.playing(s.tick) == nil:
		case t.voice == voice || t.savedAs == voice:
			// A game that has gone back in time can have played the same voice twice.
			found, t.unclaimed = true, false
			s.change(t, c)
		case heir == nil && t.unclaimed && t.voice.sameSound(voice):
			heir = t
		}
	}
	if !found && heir != nil {
		heir.savedAs, heir.unclaimed = voice, false
		s.change(heir, c)
	}
}

// ChangeGroup notes a change to a group's volume.
func (s *Score) ChangeGroup(group string, c Change) error {
	number, err := s.group(group)
	if counts := s.enterHook(); counts && err == nil && s.noting() {
		s.change(s.groups[number], c)
	}
	return err
}

// enterHook brings the score to the step that is running, if one is. It reports
// false if changes are to be ignored, as they are from a system that a restore is
// bringing back.
func (s *Score) enterHook() bool {
	call := s.port.Call()
	if call.Kind == listen.InStep || call.Kind == listen.Loading {
		s.enterStep(call.Tick)
	}
	return call.Kind != listen.Reviving
}

func (s *Score) change(t *track, c Change) {
	call := s.port.Call()
	inStep := call.Kind != listen.PerFrame
	current := t.playing(s.tick)
	if current == nil || !c.Stop && c.applied(current.Settings) == current.Settings {
		return
	}
	var changed *state
	switch {
	case !inStep:
		changed = t.pin(s.tick)
		defer s.tellTrack(t, mix.Now)
	case call.Pass == listen.Repeated && s.tick <= t.pinned:
		return
	default:
		changed = t.edit(s.tick)
	}
	changed.Settings, changed.stopped = c.applied(changed.Settings), c.Stop
	if inStep && !c.Stop {
		changed.fade = max(changed.fade, c.Fade) // The changes of one step are sent as one.
	} else {
		changed.fade = c.Fade
	}
}

// group returns the mixer's number for a group. Its track has no clip.
func (s *Score) group(name string) (uint8, error) {
	if i := slices.Index(s.groupNames, name); i >= 0 {
		return uint8(i), nil
	}
	if len(s.groups) == mix.MaxGroups {
		return 0, fmt.Errorf("group %q is one too many: there can be %d", name, mix.MaxGroups-1)
	}
	return s.addGroup(name), nil
}

func (s *Score) addGroup(name string) uint8 {
	number, full := uint8(len(s.groups)), mix.Settings{Volume: 1}
	s.groupNames = append(s.groupNames, name)
	s.groups = append(s.groups, &track{Playback: mix.Playback{Group: number}, states: []state{{Settings: full}}, told: full, toldAt: mix.Now})
	return number
}
