package score

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"weak"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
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

// These bound a sound's settings. The least pitch is 1/MaxPitch.
const (
	MaxVolume = 16
	MaxPitch  = 16
)

// A Sound is embedded in an audio.Sound. It lets this package get at the clip, and no game.
type Sound struct{ clip *mix.Clip }

// NewSound returns the sound that plays a clip.
func NewSound(clip *mix.Clip) Sound { return Sound{clip} }

func (s *Sound) heldClip() *mix.Clip { return s.clip }

// A Request says how to play a sound.
type Request struct {
	Change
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

// stepVoice returns the voice of a sound that a step plays, given those that it has played already.
func stepVoice(sound string, sceneClock timing.Tick, taken []Voice) Voice {
	voice := name(sound, uint64(sceneClock))
	for _, other := range taken {
		if voice == other {
			voice = name(sound, uint64(voice))
		}
	}
	return voice
}

// ErrNotLoaded is the error for a sound that has no clip.
var ErrNotLoaded = errors.New("a sound was played that has not been loaded")

// Play notes a sound that a hook has started. If the request comes with a mistake,
// it returns that, with the sound's name.
func (s *Score) Play(sound Sound, r Request, mistake error) (Voice, error) {
	clip, call := sound.clip, s.enterHook()
	if clip == nil {
		return 0, ErrNotLoaded
	}
	group, err := s.group(r.Group)
	if err = cmp.Or(mistake, err); err != nil {
		return 0, fmt.Errorf("sound %q: %w", clip.Name, err)
	}
	// What the Start hooks of a loaded game play once was heard before the save.
	if call.Kind == listen.Reviving || call.Kind == listen.Loading && !clip.Lasting(r.Loop) {
		return 0, nil
	}
	perFrame := call.Kind == listen.PerFrame
	c := s.newCue(mix.Playback{Clip: clip, Group: group, Loop: r.Loop, RealTime: r.RealTime || perFrame}, 0, call.Clock)
	c.Settings, c.fade, c.perFrame, c.outsideSaves = r.applied(mix.Settings{Volume: 1, Pitch: 1}), r.Fade, perFrame, call.OutsideSaves
	if !c.RealTime {
		c.scene = call.Scene
	}
	if perFrame {
		s.framePlays++
		c.voice = name(clip.Name, -s.framePlays) // No scene's clock gets as far.
	} else {
		c.voice = stepVoice(clip.Name, call.SceneClock, s.stepVoices)
		s.stepVoices = append(s.stepVoices, c.voice)
	}
	if c.lasting() {
		s.noteClip(clip)
	}
	if call.Kind == listen.Loading {
		s.loadStarts = append(s.loadStarts, c) // The load may yet fail, or have its own list.
	} else {
		s.start(c, call.Pass)
	}
	return c.voice, nil
}

func (s *Score) newCue(p mix.Playback, voice Voice, clock timing.Tick) cue {
	return cue{origin{Playback: p, clock: clock}, state{tick: s.tick, voice: voice, perStep: s.timeline.perStep}}
}

func (s *Score) noteClip(clip *mix.Clip) { s.lastingClips[clip.Name] = weak.Make(clip) }

// start gives a cue its track.
func (s *Score) start(c cue, pass listen.Pass) {
	if !s.hasAudience() && !c.endIsKnown() {
		return
	}
	t := s.takeUndone(c)
	if t == nil {
		t = s.newTrack()
		t.origin, t.slowest, t.heard = c.origin, c.Pitch, pass == listen.Skipped && !c.perFrame
		if !c.Loop && c.Clip.Open == nil {
			t.length = int64(len(c.Clip.Samples))
		}
	}
	if t.born, t.clock = s.tick, c.clock; len(t.states) == 0 {
		t.states = append(t.states, c.state)
	}
	t.current().voice = c.voice
	if c.perFrame {
		t.born, t.frameChangeTick = 0, s.tick
		s.sendTrack(t, mix.Now)
	}
}

// movedWithin is how far a rollback can move a sound, in samples, for it still to be
// the same event to the player. That is more than most matches ever go back.
const movedWithin = Rate / 4

// takeUndone returns the track that this sound had before the run went back, or nil.
// That is the one of the same sound that was played nearest in time.
func (s *Score) takeUndone(c cue) *track {
	nearest, least := -1, movedWithin/s.timeline.perStep
	for i, t := range s.undone {
		if distance := math.Abs(float64(int64(t.born - s.tick))); distance < least && t.playsAs(c.origin) && !c.perFrame {
			nearest, least = i, distance
		}
	}
	if nearest < 0 {
		return nil
	}
	t := s.undone[nearest]
	t.undone, s.undone = false, slices.Delete(s.undone, nearest, nearest+1)
	return t
}

func (s *Score) newTrack() *track {
	if len(s.spare) == 0 {
		s.spare = append(s.spare, new(track))
	}
	t := s.spare[len(s.spare)-1]
	*t = track{states: t.states[:0], length: math.MaxInt64, sentAt: mix.Now}
	s.spare, s.tracks = s.spare[:len(s.spare)-1], append(s.tracks, t)
	return t
}

// Change notes a change to a sound. One that has ended is left alone.
func (s *Score) Change(voice Voice, c Change) {
	call := s.enterHook()
	if call.Kind == listen.Reviving || voice == 0 {
		return
	}
	if call.Kind == listen.Loading {
		if i := slices.IndexFunc(s.loadStarts, func(played cue) bool { return played.voice == voice }); i >= 0 {
			played := &s.loadStarts[i]
			played.Settings, played.stopped, played.fade = c.applied(played.Settings), c.Stop, max(played.fade, c.Fade)
		}
		return
	}
	// A game that has gone back in time can have played the same voice twice, so all
	// the tracks that fit best are changed.
	best, fitting := sameSound, s.fitting[:0]
	for _, t := range s.tracks {
		if fit := t.fit(voice, call.Scene); fit > best {
			best, fitting = fit, append(fitting[:0], t)
		} else if fit == best && (best > sameSound || len(fitting) == 0) {
			fitting = append(fitting, t)
		}
	}
	for _, t := range fitting {
		if t.playing().voiceUnknown {
			now := t.edit(s.tick)
			now.voice, now.voiceUnknown = voice, false
		}
		s.change(t, c, call)
	}
	s.fitting = fitting
}

// A fit says how sure it is that a voice means a track.
type fit uint8

const (
	noFit fit = iota
	sameSound
	sameStartVoice
	sameVoice
	// Two scenes that play one sound at the same time on their own clocks get the same voice.
	sameVoiceAndScene
)

func (t *track) fit(voice Voice, caller listen.Scene) fit {
	switch now := t.playing(); {
	case now == nil:
	case now.voice == voice && now.scene == caller:
		return sameVoiceAndScene
	case now.voice == voice:
		return sameVoice
	case now.startVoice == voice:
		return sameStartVoice
	case now.voiceUnknown && now.voice>>32 == voice>>32:
		return sameSound
	}
	return noFit
}

// ChangeGroup notes a change to a group's volume.
func (s *Score) ChangeGroup(group string, c Change) error {
	number, err := s.group(group)
	if call := s.enterHook(); call.Kind != listen.Reviving && err == nil {
		s.change(s.groups[number], c, call)
	}
	return err
}

// enterHook brings the score to the step that is running, if one is, and describes the hook.
func (s *Score) enterHook() listen.Call {
	call := s.call()
	if call.Tick != s.tick && call.Kind != listen.Reviving {
		// A load between two steps, as when a player joins a match, must not affect the next one's voices.
		s.tick, s.stepVoices = call.Tick, s.stepVoices[:0]
	}
	return call
}

func (s *Score) change(t *track, c Change, call listen.Call) {
	current, inStep := t.playing(), call.Kind != listen.PerFrame
	if !c.Stop && c.applied(current.Settings) == current.Settings {
		return
	}
	var changed *state
	switch {
	case !inStep:
		changed = t.editForFrame(s.tick)
		defer s.sendTrack(t, mix.Now)
	case call.Pass == listen.Repeated && s.tick <= t.frameChangeTick:
		return
	default:
		changed, t.frameChanged = t.edit(s.tick), false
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
	s.groups = append(s.groups, &track{origin: origin{Playback: mix.Playback{Group: number}}, states: []state{{Settings: full}}, sent: full, sentAt: mix.Now})
	return number
}
