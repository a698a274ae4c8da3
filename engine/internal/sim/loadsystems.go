package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/isotick/isotick/engine/internal/state"
)

// This file finds a system for each one that a save lists, and starts it.

// makeSystems gives the systems in the save their present names, and asks the game for
// those that are not running already.
func (l *loading) makeSystems() {
	l.add(l.global.members)
	for _, scene := range l.stack[:l.match.below] {
		l.add(scene.members)
	}
	var names []string
	running, met := map[string]int{}, map[int]bool{}
	for _, o := range l.moments {
		for i := range o.systems {
			system := &o.systems[i]
			system.Name, system.Type = l.Changes.Now(system.Name), l.Changes.TypeNow(system.Type)
			system.Outside = system.Outside || system.scene == 0 && l.InMatch()
			if !slices.Contains(l.typesOf[system.Name], system.Type) && len(l.typesOf[system.Name]) < mostTypesOfOneName {
				l.typesOf[system.Name] = append(l.typesOf[system.Name], system.Type)
			}
			switch {
			case met[system.ID] || system.Name == "" || system.Outside:
			case system.scene == 0 && running[system.Name] < len(l.offered[system.Name]):
				running[system.Name]++
			default:
				names = append(names, system.Name)
			}
			met[system.ID] = true
		}
	}
	for m := range l.All { // Make may need a hook to be running.
		l.running = cmp.Or(l.request.asker, m)
	}
	l.add(l.request.Make(names))
}

// startSystems finds a system for each one of a moment, and starts those that are new.
// A system that one of their Start hooks adds is there for the save to use.
func (l *loading) startSystems(o *outline) error {
	scenes := []*Scene{&l.global}
	for _, saved := range o.Scenes[1:] {
		l.scenes[saved.ID] = cmp.Or(l.scenes[saved.ID], &Scene{pushed: l.ticks})
		scenes = append(scenes, l.scenes[saved.ID])
	}
	for _, system := range o.systems {
		if _, met := l.members[system.ID]; met || system.Name == "" {
			continue
		}
		m := l.take(system)
		if m == nil && o != l.moments[0] {
			m = l.borrow(system)
		}
		switch l.members[system.ID], l.used[m] = m, true; {
		case l.halted:
		case m != nil && !m.started:
			m.scene, l.running, l.height = scenes[system.scene], m, system.scene
			l.global.sceneState, m.scene.sceneState = l.stateOf(o, 0), l.stateOf(o, system.scene)
			if m.Hooks.Start(); !l.halted {
				l.admit(m)
				l.started = append(l.started, m)
			}
		case m == nil && !system.Outside && (system.scene > 0 || system.HasState):
			// Only a global system with no state, such as a tool's, need not be there.
			return MissingSystem(system.Name)
		}
	}
	if l.halted {
		return errHalted
	}
	return nil
}

// A MissingSystem is the error of a load for which the game has made no system of this name.
type MissingSystem string

func (name MissingSystem) Error() string {
	return fmt.Sprintf("the game's function for new systems has to return one named %q for each in the save. If that has been renamed%s",
		string(name), state.Mend(string(name)))
}

// stateOf returns the state that a moment's scene of an index is to have.
func (l *loading) stateOf(o *outline, scene int) sceneState {
	saved := o.Scenes[scene].state()
	if scene == 0 {
		saved.clock += l.origin
	}
	return saved
}

// add offers systems to the save. One that is already running stays as it is.
func (l *loading) add(members []*Member) {
	for _, m := range members {
		if l.Has(m.Identity) {
			for running := range l.All {
				if running.Identity == m.Identity {
					m = running
				}
			}
		}
		l.offered[m.Name] = append(l.offered[m.Name], m)
	}
}

// take returns the next system for a saved one, or nil. Among systems of one name, it
// goes by their types. A save of version 1 does not have those, and goes by their order.
func (l *loading) take(saved outlinedSystem) *Member {
	// A system may have been offered twice: by the game, and by a Start hook.
	unusable := func(m *Member) bool { return l.used[m] || !m.started && l.Has(m.Identity) }
	offered := l.offered[saved.Name]
	for len(offered) > 0 && unusable(offered[0]) {
		offered = offered[1:]
	}
	l.offered[saved.Name] = offered
	others, types := map[string]*Member{}, []string(nil)
	for _, m := range offered {
		staysBeneath := m.started && (m.scene == &l.global || slices.Contains(l.stack[:l.match.below], m.scene))
		switch {
		case unusable(m), saved.Outside && !m.started, saved.scene > 0 && staysBeneath:
		case saved.Type == "" || m.typeID() == saved.Type:
			return m
		case others[m.typeID()] == nil:
			others[m.typeID()], types = m, append(types, m.typeID())
		}
	}
	return others[state.Choose(saved.Type, l.typesOf[saved.Name], types)]
}

// borrow is for a system that only snapshots have, such as a hero who has died since, when
// the game has made no spare one. Its successor can play both parts, if they never meet.
func (l *loading) borrow(saved outlinedSystem) *Member {
	if l.borrowed++; l.borrowed > mostBorrowed {
		return nil
	}
	busy := map[*Member]bool{}
	for _, o := range l.moments {
		if slices.ContainsFunc(o.systems, func(other outlinedSystem) bool { return other.ID == saved.ID }) {
			for _, other := range o.systems {
				busy[l.members[other.ID]] = true
			}
		}
	}
	for _, m := range l.started {
		if !busy[m] && m.Name == saved.Name && state.Choose(saved.Type, l.typesOf[m.Name], []string{m.typeID()}) != "" {
			return m
		}
	}
	return nil
}

// These bound the work that a hostile save can cause.
const mostBorrowed, mostTypesOfOneName = 256, 64
