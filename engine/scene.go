package engine

import (
	"slices"
	"time"

	"github.com/isotick/isotick/timing"
)

// A scene is a list of systems with a clock of its own.
type scene struct {
	members    []*member
	speed      timing.Speed
	seeThrough bool        // the scene below is drawn too
	clock      timing.Tick // its last step
	stepped    timing.Tick // the run's tick at that step
}

// scenes is the stack, and the changes that wait for the end of a step.
type scenes struct {
	global  scene
	stack   []*scene // never empty once started: the last scene stays until the loop closes
	popped  bool     // that last scene has been popped
	changes []change
}

type change struct {
	kind    changeKind
	scene   *scene // of the system that asked
	members []*member
}

type changeKind uint8

const (
	add changeKind = iota
	remove
	push
	pushOver
	pop
	replace
)

// active returns the scenes that step and update.
func (s *scenes) active() [2]*scene { return [2]*scene{s.stack[len(s.stack)-1], &s.global} }

// speed returns the top scene's.
func (s *scenes) speed() timing.Speed {
	if len(s.stack) == 0 {
		return timing.Speed{}
	}
	return s.stack[len(s.stack)-1].speed
}

// visible returns the part of the stack that is drawn.
func (s *scenes) visible() []*scene {
	bottom := len(s.stack) - 1
	for bottom > 0 && s.stack[bottom].seeThrough {
		bottom--
	}
	return s.stack[bottom:]
}

// all yields every system, the global ones first.
func (s *scenes) all(yield func(*member) bool) {
	for i := -1; i < len(s.stack); i++ {
		members := s.global.members
		if i >= 0 {
			members = s.stack[i].members
		}
		for _, m := range members {
			if !yield(m) {
				return
			}
		}
	}
}

func (s *scenes) remove(system System) {
	for m := range s.all {
		if m.system == system && !m.leaving {
			m.leaving = true
			s.changes = append(s.changes, change{remove, m.scene, []*member{m}})
		}
	}
	// One that has yet to start never will.
	for _, c := range s.changes {
		for _, m := range c.members {
			m.leaving = m.leaving || m.system == system
		}
	}
}

// slowStart is the time from which adding a system counts as loading. A scene
// change always does, since its first picture uploads its textures.
const slowStart = 10 * time.Millisecond

// changeScenes makes the changes that were asked for, and any that their Start
// hooks ask for in turn.
func (l *Loop) changeScenes() {
	s := &l.scenes
	if len(s.changes) == 0 {
		return
	}
	began := l.window.Now()
	for i := 0; i < len(s.changes) && l.err == nil; i++ {
		switch c := s.changes[i]; c.kind {
		case add:
			if c.scene == &s.global || slices.Contains(s.stack, c.scene) {
				l.start(c.scene, c.members)
			}
		case remove:
			c.scene.members = slices.DeleteFunc(c.scene.members, func(m *member) bool { return m == c.members[0] })
			l.stop(c.members[0])
		default:
			l.gate.Frame.MuteRepeats()
			l.gate.Step.MuteRepeats()
			l.changeStack(c)
			l.loaded = true
		}
	}
	clear(s.changes)
	s.changes = s.changes[:0]
	l.quit = l.quit || s.popped
	took := l.since(began)
	l.loadTime += took
	l.loaded = l.loaded || took > slowStart
}

func (l *Loop) changeStack(c change) {
	s := &l.scenes
	if c.kind == pop && len(s.stack) == 1 {
		s.popped = true
		return
	}
	if c.kind == pop || c.kind == replace || s.popped {
		s.popped = false
		l.stopScene(s.stack[len(s.stack)-1])
		s.stack = slices.Delete(s.stack, len(s.stack)-1, len(s.stack))
	}
	if c.kind != pop {
		top := &scene{seeThrough: c.kind == pushOver, clock: l.ticks, stepped: l.ticks}
		s.stack = append(s.stack, top)
		l.start(top, c.members)
	}
}

func (l *Loop) start(s *scene, members []*member) {
	l.tick.N = s.clock
	for _, m := range members {
		if l.err != nil || m.leaving {
			continue
		}
		m.scene, m.meter = s, l.meters.acquire(m.name)
		if m.starter != nil {
			l.enter(m)
			l.blame(m.starter.Start(&l.tick))
			l.checkNames(&l.gate.Step)
			l.leave(nil)
		}
		if l.err != nil {
			return
		}
		s.members = append(s.members, m)
		if m.leaving { // it removed itself
			l.scenes.changes = append(l.scenes.changes, change{remove, s, []*member{m}})
		}
	}
}

// stopScene stops each system, last first, even if another's Stop panics.
func (l *Loop) stopScene(s *scene) {
	defer func() {
		if len(s.members) > 0 {
			l.stopScene(s)
		}
	}()
	for len(s.members) > 0 {
		last := s.members[len(s.members)-1]
		s.members = s.members[:len(s.members)-1]
		l.stop(last)
	}
}

func (l *Loop) stop(m *member) {
	if m.meter == nil {
		return
	}
	if m.stopper != nil {
		l.enter(m)
		l.blame(m.stopper.Stop())
		l.leave(nil)
	}
	l.meters.release(m.meter)
	m.meter = nil
}
