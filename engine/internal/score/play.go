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

// A Sound is embedded in an audio.Sound. It lets this package get at the clip, and no game.
type Sound struct{ clip *mix.Clip }

// NewSound returns the sound that plays a clip.
func NewSound(clip *mix.Clip) Sound { return Sound{clip} }

func (s *Sound) heldClip() *mix.Clip { return s.clip }

// plain is how a sound or a group starts, unless it is told otherwise.
var plain = state{Settings: mix.Settings{Volume: 1, Pitch: 1}}

// Play notes a sound that a hook has started.
func (s *Score) Play(sound Sound, r Request) (Voice, error) {
	clip, call := sound.clip, s.enterHook()
	if clip == nil {
		return 0, errors.New("a sound was played that has not been loaded")
	}
	group, err := s.group(r.Group.value)
	if err = cmp.Or(r.check(), err); err != nil {
		return 0, fmt.Errorf("sound %q: %w", clip.Name, err)
	}
	perFrame := call.Kind == listen.PerFrame
	c := s.newCue(mix.Playback{Clip: clip, Group: group, Loop: r.Loop, RealTime: r.RealTime || perFrame}, call.Clock)
	// What the Start hooks of a loaded game play once was heard before the save.
	if call.Kind == listen.Reviving || call.Kind == listen.Loading && !c.Lasting() {
		return 0, nil
	}
	c.Settings, c.fade, c.perFrame, c.outsideSaves = r.applied(plain.Settings), r.Fade.value, perFrame, call.OutsideSaves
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
	if c.Lasting() {
		s.lastingClips[clip.Name] = weak.Make(clip)
	}
	if call.Kind == listen.Loading {
		s.loadStarts = append(s.loadStarts, c) // The load may yet fail, or have its own list.
	} else {
		s.start(c, call.Pass)
	}
	return c.voice, nil
}

func (s *Score) newCue(p mix.Playback, clock timing.Tick) cue {
	return cue{Playback: p, born: s.tick, clock: clock, state: state{tick: s.tick, perStep: s.timeline.perStep}}
}

// start gives a cue its track.
func (s *Score) start(c cue, pass listen.Pass) {
	if t := s.findUndone(c); t != nil {
		t.restore(c.state)
		if t.state == t.byFrame {
			t.byFrame.voice = c.voice
		}
		t.born, t.clock, t.voice = c.born, c.clock, c.voice
		return
	}
	s.lastID++
	c.id = s.lastID
	if t := s.insert(len(s.tracks), c, pass == listen.Skipped && !c.perFrame); t != nil && c.perFrame {
		s.sendTrack(t, mix.Now)
	}
}

// insert makes a track at an index of the list. It returns nil if there is no need to keep one.
func (s *Score) insert(index int, c cue, heard bool) *track {
	if !s.hasAudience() && !c.endIsKnown() {
		return nil
	}
	t := track{cue: c, length: math.MaxInt64, heard: heard, sentAt: mix.Now, slowest: c.Pitch}
	if !c.Loop && c.Clip.Open == nil {
		t.length = int64(len(c.Clip.Samples))
	}
	s.tracks = slices.Insert(s.tracks, index, t)
	return &s.tracks[index]
}

// movedWithin is how far a rollback can move a sound, in samples, for it still to be
// the same event to the player. That is more than most matches ever go back.
const movedWithin = Rate / 4

// findUndone returns the track that this sound had before the run went back, or nil. That
// is the one of the same sound that was played nearest in time, or the earlier of two.
func (s *Score) findUndone(c cue) (nearest *track) {
	least := movedWithin / c.perStep
	for i := range s.tracks {
		if t := &s.tracks[i]; t.undone && t.playsAs(c) && !c.perFrame {
			distance := math.Abs(float64(int64(t.born - c.born)))
			if distance < least || distance == least && nearest != nil && t.born < nearest.born {
				nearest, least = t, distance
			}
		}
	}
	return nearest
}

// Change notes a change to a sound. One that has ended is left alone.
func (s *Score) Change(voice Voice, r Request) error {
	call := s.enterHook()
	if err := r.check(); err != nil || call.Kind == listen.Reviving || voice == 0 {
		return err
	}
	if call.Kind == listen.Loading {
		if i := slices.IndexFunc(s.loadStarts, func(played cue) bool { return played.voice == voice }); i >= 0 {
			s.loadStarts[i].apply(r)
		}
		return nil
	}
	// A game that has gone back in time can have played the same voice twice, so all
	// the tracks that fit best are changed.
	best := sameSound
	for t := range s.playing() {
		best = max(best, t.fit(voice, call.Scene))
	}
	for t := range s.playing() {
		if t.fit(voice, call.Scene) == best {
			if t.voiceUnknown {
				t.edit(s.tick).voice, t.voiceUnknown = voice, false
			}
			if s.change(t, r, call); best == sameSound {
				break
			}
		}
	}
	return nil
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

func (s *state) fit(voice Voice, caller listen.Scene) fit {
	switch {
	case s.voice == voice && s.scene == caller:
		return sameVoiceAndScene
	case s.voice == voice:
		return sameVoice
	case s.startVoice == voice:
		return sameStartVoice
	case s.voiceUnknown && s.voice>>32 == voice>>32:
		return sameSound
	}
	return noFit
}

// ChangeGroup notes a change to a group's volume.
func (s *Score) ChangeGroup(group string, r Request) error {
	number, err := s.group(group)
	if err = cmp.Or(r.check(), err); err != nil {
		return err
	}
	// Games set the same volume in every frame, which must cost next to nothing.
	if g := &s.groups[number]; r.Volume.Or(g.Volume) != g.Volume {
		s.change(g, r, s.enterHook())
	}
	return nil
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

func (s *Score) change(t *track, r Request, call listen.Call) {
	switch {
	case call.Kind == listen.Reviving, !r.Stop && r.applied(t.Settings) == t.Settings:
	case call.Kind == listen.PerFrame:
		t.edit(s.tick).fade = 0 // An earlier change has been sent already, and its fade with it.
		t.apply(r)
		t.byFrame = t.state
		s.sendTrack(t, mix.Now)
	case call.Pass != listen.Repeated || s.tick > t.byFrame.tick:
		t.edit(s.tick).apply(r)
	}
}

func (s *state) apply(r Request) {
	s.Settings, s.stopped = r.applied(s.Settings), r.Stop
	if r.Stop || r.Fade.value > s.fade { // The changes of one step are sent as one.
		s.fade = r.Fade.value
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
	number := uint8(len(s.groups))
	s.groupNames = append(s.groupNames, name)
	s.groups = append(s.groups, track{cue: cue{Playback: mix.Playback{Group: number}, state: plain}, sent: plain.Settings, sentAt: mix.Now})
	return number, nil
}
