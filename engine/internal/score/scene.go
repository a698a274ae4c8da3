package score

import (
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

// followRestore ends the lasting sounds whose start the game has undone, by
// going back to a snapshot. Their voices have gone from its state, so it could
// never stop them.
func (s *Score) followRestore(clock timing.Tick) {
	for _, t := range s.tracks {
		if t.clock > clock && !t.RealTime && t.lasting() && t.playing(s.tick) != nil {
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
	if top == s.top && len(s.stepPlays) == 0 {
		return
	}
	s.top = top
	for _, t := range s.tracks {
		current := t.playing(s.tick)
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
