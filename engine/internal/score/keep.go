package score

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"weak"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

// A savedSound is a cue as a save holds it. The names of its fields are part of that format.
type savedSound struct {
	Name, Group        string
	Voice              Voice
	Loop, RealTime     bool
	Volume, Pan, Pitch float32
	Scene              int     // the height of its scene, or 0
	Position           float64 // at the step after the save, in samples
	Clock              timing.Tick
}

// valid guards the mixer against a save that has been edited.
func (v savedSound) valid() bool {
	return v.Volume >= 0 && v.Volume <= MaxVolume && v.Pan*v.Pan <= 1 && v.Pitch >= 1.0/MaxPitch && v.Pitch <= MaxPitch &&
		v.Position >= 0 && v.Position < 1<<53
}

// inSaves reports whether a save holds the sound while it plays, and so whether a load ends it.
func (c *cue) inSaves() bool { return c.Lasting() && !c.perFrame && !c.outsideSaves }

// Save returns the list of the lasting sounds that are playing.
func (s *Score) Save() []byte {
	list := []savedSound{}
	for c := range s.playing() {
		if c.inSaves() && c.positionAt(s.tick) < float64(c.length) {
			list = append(list, savedSound{
				Name: c.Clip.Name, Group: s.groupNames[c.Group], Voice: c.voice, Loop: c.Loop, RealTime: c.RealTime,
				Volume: c.Volume, Pan: c.Pan, Pitch: c.Pitch, Scene: c.scene.Height, Position: c.positionAt(s.tick + 1), Clock: c.clock,
			})
		}
	}
	data, _ := json.Marshal(list) // Only a number that is not finite could fail, and none is let in.
	return data
}

// Load makes the sounds of a save the ones that are playing. Their clips are found by
// name, among those that have been played and the loaded game's resources.
func (s *Score) Load(data []byte, resources iter.Seq[any]) {
	call, cues := s.enterHook(), s.loadStarts
	if data == nil {
		// The save has no list, so the sounds that its systems' Start hooks play begin again.
		s.guessVoices()
		s.rewound = true
	} else {
		cues = s.savedCues(data, resources)
	}
	for t := range s.playing() {
		if !t.inSaves() || s.over(t) {
			continue
		}
		if i := slices.IndexFunc(cues, t.playsAs); i >= 0 && t.RealTime {
			// Music that does not follow the game goes on through the load, without a break.
			now, c := t.edit(s.tick), cues[i]
			now.voice, now.startVoice, now.voiceUnknown, now.Settings = c.voice, c.startVoice, c.voiceUnknown, c.Settings
			cues = slices.Delete(cues, i, i+1)
		} else if data != nil {
			t.end(s.tick)
		}
	}
	for _, c := range cues {
		// A save of an earlier snapshot lists sounds that were played after it.
		if c.RealTime || c.clock <= call.Clock {
			s.start(c, call.Pass)
		}
	}
	s.loadStarts = nil
}

// guessVoices gives the sounds that a load's Start hooks have played the voices that
// they would have had at the start of a scene, which is where most systems start.
func (s *Score) guessVoices() {
	var taken []Voice
	for i := range s.loadStarts {
		c := &s.loadStarts[i]
		taken = append(taken, stepVoice(c.Clip.Name, 0, taken))
		c.voice, c.startVoice, c.voiceUnknown = taken[i], c.voice, true
	}
}

func (s *Score) savedCues(data []byte, resources iter.Seq[any]) (cues []cue) {
	var list []savedSound
	if err := json.Unmarshal(data, &list); err != nil || slices.ContainsFunc(list, func(v savedSound) bool { return !v.valid() }) {
		s.warn(fmt.Errorf("the save's list of sounds is damaged, so they are not played: %.80q", data))
		return nil
	}
	for resource := range resources {
		if sound, ok := resource.(interface{ heldClip() *mix.Clip }); ok && sound.heldClip() != nil {
			s.lastingClips[sound.heldClip().Name] = weak.Make(sound.heldClip())
		}
	}
	for _, v := range list {
		clip := s.lastingClips[v.Name].Value()
		group, err := s.group(v.Group)
		if clip == nil {
			err = errors.New("no system holds a sound of that name: load it in a Start hook, and keep it in a field")
		}
		if err != nil {
			s.warn(fmt.Errorf("sound %q was playing when the game was saved, and cannot go on: %w", v.Name, err))
			continue
		}
		c := s.newCue(mix.Playback{Clip: clip, Group: group, Loop: v.Loop, RealTime: v.RealTime}, v.Clock)
		c.voice, c.Settings = v.Voice, mix.Settings{Volume: v.Volume, Pan: v.Pan, Pitch: v.Pitch}
		if v.Scene > 0 {
			c.scene = listen.Scene{Height: v.Scene, Pushed: s.tick}
		}
		if !v.RealTime || !v.Loop { // Background music begins again, which a stream can do at once.
			c.position = v.Position
		}
		if i := slices.IndexFunc(s.loadStarts, c.playsAs); i >= 0 {
			c.startVoice = s.loadStarts[i].voice
			s.loadStarts = slices.Delete(s.loadStarts, i, i+1)
		}
		cues = append(cues, c)
	}
	return cues
}
