package sim

import (
	"slices"

	"github.com/isotick/isotick/timing"
)

// A Change is a kind of change to the systems or the scenes.
type Change uint8

// The changes that a hook can ask for. engine.Tick explains each.
const (
	Add Change = iota
	Push
	PushOver
	Pop
	Replace
	remove
	restore
	setSpeed
)

// A request is a change that waits for the end of the step.
type request struct {
	change   Change
	scene    *Scene // of the system that asked, or that is to be removed
	members  []*Member
	snapshot *Snapshot
	speed    timing.Speed
}

// Request asks, for the hook that is running, for a change when the step ends.
func (s *Sim) Request(change Change, members []*Member) {
	if s.load != nil {
		s.load.add(members)
	} else if s.mayRequest() {
		s.requests = append(s.requests, request{change: change, scene: s.Scene(), members: members})
	}
}

// Remove takes out every system that matches. It gets no more steps, and stops
// when this step ends. One that has yet to start never will.
func (s *Sim) Remove(matches func(*Member) bool) {
	if !s.mayRequest() {
		return
	}
	for m := range s.All {
		if !m.leaving && matches(m) {
			m.leaving = true
			s.requests = append(s.requests, request{change: remove, scene: m.scene, members: []*Member{m}})
		}
	}
	for _, r := range s.requests {
		for _, m := range r.members {
			m.leaving = m.leaving || matches(m)
		}
	}
}

// applyRequests makes the changes that were asked for, and any that their Start
// hooks ask for in turn.
func (s *Sim) applyRequests() {
	for s.applied < len(s.requests) && !s.halted {
		r := s.requests[s.applied]
		s.applied++
		switch r.change {
		case Add:
			if r.scene == &s.global || slices.Contains(s.stack, r.scene) {
				s.start(r.scene, r.members)
			}
		case remove:
			r.scene.members = slices.DeleteFunc(r.scene.members, func(m *Member) bool { return m == r.members[0] })
			s.stop(r.members[0])
		case restore:
			s.restoreForGame(r.snapshot)
		case setSpeed:
			s.Top().speed = r.speed
		default:
			s.newScene = true
			s.changeStack(r)
		}
	}
	clear(s.requests)
	s.requests, s.applied = s.requests[:0], 0
	s.quit = s.quit || s.popped && !s.InMatch()
}

func (s *Sim) changeStack(r request) {
	if r.change == Pop && len(s.stack) <= s.match.below+1 {
		s.popped = true
		return
	}
	clock := s.global.clock - s.match.origin
	if r.change == Pop || r.change == Replace || s.popped {
		if !s.config.FirstRules {
			clock = s.Top().clock // Timers that are carried across stay right.
		}
		s.popped = false
		s.stopScene(s.Top())
		s.stack = slices.Delete(s.stack, len(s.stack)-1, len(s.stack))
	}
	if r.change != Pop {
		top := &Scene{pushed: s.ticks, sceneState: sceneState{speed: s.firstSpeed, seeThrough: r.change == PushOver, clock: clock, moving: true}}
		s.firstSpeed = timing.Speed{}
		s.stack = append(s.stack, top)
		s.start(top, r.members)
	}
}

func (s *Sim) start(scene *Scene, members []*Member) {
	for _, m := range members {
		if s.halted || m.leaving {
			continue
		}
		m.scene, s.running = scene, m
		m.Hooks.Start()
		s.running = nil
		if s.halted {
			return
		}
		s.admit(m)
		scene.members = append(scene.members, m)
		if m.leaving { // It removed itself in its Start hook.
			s.requests = append(s.requests, request{change: remove, scene: scene, members: []*Member{m}})
		}
	}
}

// stopScene stops each system, last first, even if another's Stop panics.
func (s *Sim) stopScene(scene *Scene) {
	defer func() {
		if len(scene.members) > 0 {
			s.stopScene(scene)
		}
	}()
	for len(scene.members) > 0 {
		last := scene.members[len(scene.members)-1]
		scene.members = scene.members[:len(scene.members)-1]
		s.stop(last)
	}
}

// admit counts a system as started.
func (s *Sim) admit(m *Member) {
	s.serials++
	m.serial, m.started = s.serials, true
	s.enlist(m, true)
	for i := range m.Roots {
		m.Roots[i].System = m.Name
	}
	m.origins = s.walker.OriginsOf(m.holder(), s.jobs.working())
}

// enlist makes pointers to a system count as references, or stops them from doing so.
func (s *Sim) enlist(m *Member, running bool) {
	if m.Identity != (Identity{}) {
		s.walker.SetRunning(m.Identity.Address, m.Identity.Type, running)
	}
}

func (s *Sim) stop(m *Member) {
	if !m.started {
		return
	}
	m.started = false
	s.enlist(m, false)
	m.Hooks.Stop()
}
