package score

import (
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/timing"
)

// endFade is how a sound ends that nobody has stopped, because its scene has
// gone or it was played by mistake: in a tenth of a second.
const endFade = Rate / 10

// A scene identifies one of the simulation's. A pointer would not do, since a
// step that is run again makes its scenes again.
type scene struct {
	height int // its place in the stack, from 1
	pushed timing.Tick
}

func sceneAt(s *sim.Sim, index int) scene {
	if index < 0 || index >= len(s.Stack()) {
		return scene{}
	}
	return scene{index + 1, s.Stack()[index].Pushed()}
}

// followRestore ends the lasting sounds whose start the game has undone, by
// going back to a snapshot. Their voices have gone from its state, so it could
// never stop them.
func (s *Score) followRestore() {
	clock := s.run.Sim.Global().Clock()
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
func (s *Score) followScenes() {
	top := sceneAt(s.run.Sim, len(s.run.Sim.Stack())-1)
	if top == s.top && len(s.stepPlays) == 0 {
		return
	}
	s.top = top
	for _, t := range s.tracks {
		current := t.playing(s.tick)
		if current == nil || current.scene == (scene{}) {
			continue
		}
		covered, gone := current.scene != top, current.scene != sceneAt(s.run.Sim, current.scene.height-1)
		switch {
		case gone && (t.lasting() || current.Covered):
			t.end(s.tick)
		case gone, covered && t.born == s.tick && !t.lasting():
			// It plays to its end, as the sound of choosing from a menu, or of
			// opening one, must.
			t.edit(s.tick).scene = scene{}
		case covered != current.Covered:
			t.edit(s.tick).Covered = covered
		}
	}
}
