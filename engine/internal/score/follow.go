package score

import (
	"cmp"
	"sort"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

// endFade is how a sound ends that nobody has stopped, because its scene has
// gone or it was played by mistake: in a tenth of a second.
const endFade = Rate / 10

// sceneAt returns the scene at a height of a stack, or the zero Scene.
func sceneAt(stack []listen.Scene, height int) listen.Scene {
	if height < 1 || height > len(stack) {
		return listen.Scene{}
	}
	return stack[height-1]
}

// Jumped follows the run to another tick, or notes that a step has rewound the game.
func (s *Score) Jumped(j listen.Jump) {
	if j.Why == listen.Rewind {
		s.rewound = true
	}
	for i := range s.tracks {
		if t := &s.tracks[i]; j.Why == listen.Seek && !t.endsSoon() && !t.perFrame {
			s.sendStop(t, s.timeline.sample(), 0) // If it is lasting and still plays, it starts again from its new place.
		}
	}
	if j.Restored {
		s.goBack(j)
	}
}

// A mark is what the game wanted to be heard at one tick.
type mark struct {
	cues    []cue
	volumes []state // of the groups that there were
}

// Mark returns the sounds and the groups' volumes as they are now, for a jump to bring
// back. It reuses the memory of an earlier mark, unless that is nil.
func (s *Score) Mark(earlier any) any {
	m, ok := earlier.(*mark)
	if !ok {
		m = new(mark)
	}
	m.cues, m.volumes, s.undoable = m.cues[:0], m.volumes[:0], undoableSteps
	for t := range s.playing() {
		if !t.perFrame && !s.over(t) {
			m.cues = append(m.cues, t.cue)
		}
	}
	for i := range s.groups {
		m.volumes = append(m.volumes, s.groups[i].state)
	}
	return m
}

// goBack takes back what the steps after a mark have asked for. The mixer is not told
// until they have run again, so what they ask for a second time is heard only once.
// After a seek it is to be heard again, so that forgets what has been played.
func (s *Score) goBack(j listen.Jump) {
	s.tick, s.top = j.To, listen.Scene{}
	m, ok := j.Mark.(*mark)
	if !ok {
		m = new(mark) // The run had no score then.
	}
	for i := range s.groups {
		g, volume := &s.groups[i], plain
		if i < len(m.volumes) {
			volume = m.volumes[i]
		}
		if j.Why == listen.Seek && g.state == g.byFrame { // It is the viewer's own setting.
			volume = state{Settings: g.Settings}
			g.byFrame = volume
		} else if j.Why == listen.Seek {
			g.byFrame = state{}
		}
		g.restore(volume)
	}
	s.forget(func(t *track) bool {
		t.undone = t.undone || t.born > j.To && !t.perFrame
		return j.Why == listen.Seek && !t.perFrame
	})
	for _, c := range m.cues {
		if i, found := sort.Find(len(s.tracks), func(i int) int { return cmp.Compare(c.id, s.tracks[i].id) }); found {
			s.tracks[i].restore(c.state)
		} else if c.Lasting() {
			s.insert(i, c, true)
		}
	}
}

// followRewind ends the lasting sounds whose start the game has undone, by
// going back to a snapshot. Their voices have gone from its state, so it could
// never stop them.
func (s *Score) followRewind(clock timing.Tick) {
	for t := range s.playing() {
		if t.clock > clock && t.KeepsPlace() {
			t.end(s.tick)
		}
	}
}

func (s *state) end(tick timing.Tick) {
	s.edit(tick)
	s.stopped, s.fade = true, endFade
}

// followScenes pauses, resumes and ends sounds, after a step that has changed
// the stack of scenes.
func (s *Score) followScenes(stack []listen.Scene) {
	top := sceneAt(stack, len(stack))
	if top == s.top && len(s.stepVoices) == 0 {
		return
	}
	s.top = top
	for t := range s.playing() {
		covered, gone := t.scene != top, t.scene != sceneAt(stack, t.scene.Height)
		switch {
		case t.scene == listen.Scene{}:
		case gone && (t.Lasting() || t.Covered):
			t.end(s.tick)
		case gone, covered && t.born == s.tick && !t.Lasting():
			// It plays to its end, as the sound of choosing from a menu, or of
			// opening one, must.
			t.edit(s.tick).scene = listen.Scene{}
		case covered != t.Covered:
			t.edit(s.tick).Covered = covered
		}
	}
}
