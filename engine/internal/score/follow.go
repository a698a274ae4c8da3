package score

import (
	"cmp"
	"slices"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/mix"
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
	switch j.Why {
	case listen.Rewind:
		s.rewound = true
	case listen.Rollback, listen.SyncTest:
		s.undoAfter(j.To)
	case listen.Seek:
		s.soughtSinceSend = true
		if j.Restored {
			s.leaveAll(j.To)
		}
	}
}

// undoAfter takes back what the steps after a tick have asked for. The mixer is not
// told until they have run again, so what they ask for a second time is heard only once.
func (s *Score) undoAfter(tick timing.Tick) {
	s.tick, s.top = tick, listen.Scene{}
	for _, g := range s.groups {
		g.forgetAfter(tick)
	}
	for _, t := range s.tracks {
		if t.born > tick && t.current() != nil {
			t.undone, s.undone = true, append(s.undone, t)
		}
		t.forgetAfter(tick)
	}
	slices.SortStableFunc(s.undone, func(a, b *track) int { return cmp.Compare(a.born, b.born) })
}

// leaveAll takes back all that steps have asked for. A bookmark then brings back its part.
func (s *Score) leaveAll(tick timing.Tick) {
	s.tick, s.top, s.undone = tick, listen.Scene{}, s.undone[:0]
	for _, g := range s.groups {
		volume := state{Settings: mix.Settings{Volume: 1}}
		if g.frameChanged { // It is the viewer's own setting.
			volume.Settings = g.current().Settings
		}
		g.states, g.frameChangeTick = append(g.states[:0], volume), 0
	}
	for _, t := range s.tracks {
		if !t.perFrame {
			t.states, t.undone = t.states[:0], false
		}
	}
}

// followRewind ends the lasting sounds whose start the game has undone, by
// going back to a snapshot. Their voices have gone from its state, so it could
// never stop them.
func (s *Score) followRewind(clock timing.Tick) {
	for _, t := range s.tracks {
		if t.clock > clock && !t.RealTime && t.lasting() && t.playing() != nil {
			t.end(s.tick)
		}
	}
}

func (t *track) end(tick timing.Tick) {
	ended := t.edit(tick)
	ended.stopped, ended.fade = true, endFade
}

// followScenes pauses, resumes and ends sounds, after a step that has changed
// the stack of scenes.
func (s *Score) followScenes(stack []listen.Scene) {
	top := sceneAt(stack, len(stack))
	if top == s.top && len(s.stepVoices) == 0 {
		return
	}
	s.top = top
	for _, t := range s.tracks {
		current := t.playing()
		if current == nil || current.scene == (listen.Scene{}) {
			continue
		}
		covered, gone := current.scene != top, current.scene != sceneAt(stack, current.scene.Height)
		switch {
		case gone && (t.lasting() || current.Covered):
			t.end(s.tick)
		case gone, covered && t.born == s.tick && !t.lasting():
			// It plays to its end, as the sound of choosing from a menu, or of
			// opening one, must.
			t.edit(s.tick).scene = listen.Scene{}
		case covered != current.Covered:
			t.edit(s.tick).Covered = covered
		}
	}
}
