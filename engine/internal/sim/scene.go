package sim

import "github.com/isotick/isotick/timing"

// A Scene is a list of systems with a clock of its own.
type Scene struct {
	members []*Member
	pushed  timing.Tick
	sceneState
}

type sceneState struct {
	speed      timing.Speed
	seeThrough bool        // the scene below is drawn too
	clock      timing.Tick // its last step
	moving     bool        // it took part in the run's last step
}

// Members returns the scene's systems, in the order in which their hooks run.
func (c *Scene) Members() []*Member { return c.members }

// Clock returns the number of the scene's last step.
func (c *Scene) Clock() timing.Tick { return c.clock }

// Pushed returns the run's tick at which the scene was made.
func (c *Scene) Pushed() timing.Tick { return c.pushed }

// Speed returns the speed that the scene has asked for. Zero is normal.
func (c *Scene) Speed() timing.Speed { return c.speed }

// Global returns the scene that holds the global systems. It is not on the stack.
func (s *Sim) Global() *Scene { return &s.global }

// Stack returns the scenes, from the bottom up.
func (s *Sim) Stack() []*Scene { return s.stack }

// Top returns the scene on top of the stack. The simulation must have started.
func (s *Sim) Top() *Scene { return s.stack[len(s.stack)-1] }

// Active returns the scenes that step and update, in that order.
func (s *Sim) Active() [2]*Scene { return [2]*Scene{s.Top(), &s.global} }

// Visible returns the part of the stack that is drawn, from the bottom up.
func (s *Sim) Visible() []*Scene {
	bottom := len(s.stack) - 1
	for bottom > 0 && s.stack[bottom].seeThrough {
		bottom--
	}
	return s.stack[bottom:]
}

// Speed returns the top scene's speed. Zero is normal.
func (s *Sim) Speed() timing.Speed {
	if !s.Started() {
		return timing.Speed{}
	}
	return s.Top().speed
}

// SetSpeed sets the top scene's speed.
func (s *Sim) SetSpeed(speed timing.Speed) {
	switch {
	case !s.mayRequest():
	case s.restorer != nil:
		s.requests = append(s.requests, request{change: setSpeed, speed: speed})
	case s.Started():
		s.Top().speed = speed
	default:
		s.firstSpeed = speed
	}
}

// scenes yields the global scene, and then the stack from the bottom up.
func (s *Sim) scenes(yield func(*Scene) bool) {
	if !yield(&s.global) {
		return
	}
	for _, scene := range s.stack {
		if !yield(scene) {
			return
		}
	}
}

// All yields every system: the global ones, and then each scene's from the bottom up.
func (s *Sim) All(yield func(*Member) bool) {
	for scene := range s.scenes {
		for _, m := range scene.members {
			if !yield(m) {
				return
			}
		}
	}
}
