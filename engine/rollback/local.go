package rollback

import (
	"errors"
	"math"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/timing"
)

// localInput is what a match remembers of the player at this machine.
type localInput struct {
	// paused is set while the game wants to pause. A match cannot, so the player
	// lets go of the controls instead.
	paused bool

	last   gate.Player
	warned bool
}

// inputDelay returns how many ticks this player's input is to be held back for now.
func (s *Session) inputDelay() timing.Tick {
	if o := &s.options; o.Delay > 0 || o.Window > 0 {
		return timing.Tick(o.Delay)
	}
	trip := s.group.RoundTrip().Seconds()
	if s.group.Terms.Players == 2 {
		trip /= 2 // Otherwise one guest's input reaches another through the host.
	}
	// Input waits for a frame at each end, and one more allows for a lost packet.
	const frames = 3.0 / 60
	return timing.Tick(min(math.Ceil((trip+frames)*s.port.StepRate.Float()), peers.MaxAhead))
}

// giveInput takes this player's input for the next step, and for those that its delay
// covers. Each is taken once, however long its step has to wait. What is pressed
// meanwhile gathers in the view, for the step after.
func (m *match) giveInput(view *gate.View) {
	g := m.group
	for due := m.tick + 1 + m.session.inputDelay(); g.Seated() && g.Known(g.Local) < due && g.Fits(due); {
		g.Add(m.local.take(view, m.session))
	}
	if m.local.last.Absent { // Nobody is to see what is pressed before this player is in.
		view.TakePlayer(m.session.names, new(gate.Player))
	}
}

// take returns the input for the next tick.
func (l *localInput) take(view *gate.View, s *Session) *gate.Player {
	var p gate.Player
	view.TakePlayer(s.names, &p)
	if len(view.Contents().Messages.All()) > 0 && !l.warned {
		l.warned = true
		s.port.Warn(errors.New("a message was sent during an online match: the other peers cannot see it, so it waits until the match ends"))
	}
	for i, name := range s.names.All {
		value, level := &p.Values[i], p.Values[i].Level
		if l.last.Absent { // Steps have not seen what came before these edges.
			value.Presses, value.Releases = 0, 0
		}
		if l.paused {
			*value, level = gate.Value{}, 0
		}
		if s.options.Sample != nil {
			level = s.options.Sample(name, level)
		}
		// Peers refuse a level that is not finite, or is minus zero.
		if level == 0 || math.IsNaN(float64(level)) || math.IsInf(float64(level), 0) {
			level = 0
		}
		isAction := i < s.names.Actions
		if isAction && level != value.Level {
			*value = gate.Value{Held: level >= 0.5}
		}
		value.Level = level
		// A change that no control made needs its edge too.
		switch wasHeld := l.last.Values[i].Held; {
		case value.Held && !wasHeld && (s.options.Sample != nil || l.last.Absent):
			value.Presses = max(value.Presses, 1)
		case !value.Held && wasHeld:
			value.Releases = max(value.Releases, 1)
		}
	}
	l.last = p
	return &l.last
}
