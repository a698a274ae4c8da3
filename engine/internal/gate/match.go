package gate

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/isotick/isotick/platform"
)

// A Match is a stretch of steps that several peers run alike. In it a step sees
// only the players' actions and axes, and no control, text or message. A Match
// is never changed once made, so inputs can share it.
type Match struct {
	// Number tells a run's matches apart. The first is 1.
	Number  int
	Players int
	Seed    uint64
	Names   PlayerNames
	// State is what the match starts from, as the payload of a save: for a peer that
	// comes late, or a match that goes on from a save. It is empty for a fresh start.
	State []byte

	bindings Bindings
}

// PlayerNames are the names of a [Player]'s values: some actions, and then the axes.
type PlayerNames struct {
	All     []string
	Actions int
}

// PlayerNames returns the names that the view's bindings give to a player, sorted.
func (v *View) PlayerNames() PlayerNames {
	prefix := regexp.MustCompile(`^p[1-9][0-9]?\.`)
	plain := func(bindings map[string]Binding) (names []string) {
		for name := range bindings {
			names = append(names, prefix.ReplaceAllString(name, ""))
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	actions := plain(v.Bound().Actions)
	return PlayerNames{append(actions, plain(v.Bound().Axes)...), len(actions)}
}

// kind returns the bindings that value number i is among.
func (n PlayerNames) kind(i int, b Bindings) map[string]Binding {
	if i < n.Actions {
		return b.Actions
	}
	return b.Axes
}

// Bind completes a match that has at most MaxPlayerNames names. Its bindings are
// to controls that no device has, which stand for the players' values. A name is
// bound to every player's, and that name after "p2." to player 2's alone.
func (m Match) Bind() *Match {
	m.bindings = Bindings{Actions: map[string]Binding{}, Axes: map[string]Binding{}}
	for i, name := range m.Names.All {
		bindings := m.Names.kind(i, m.bindings)
		var all Binding
		for player := range m.Players {
			positive := numControls + platform.Control(2*(player*MaxPlayerNames+i))
			bindings[fmt.Sprintf("p%d.%s", player+1, name)] = Binding{[]platform.Control{positive + 1}, []platform.Control{positive}}
			all = Binding{append(all.Negative, positive+1), append(all.Positive, positive)}
		}
		bindings[name] = all
	}
	return &m
}

// playerCell is Cell for one of the controls that [Match.Bind] makes up.
func (in *Input) playerCell(c platform.Control) Cell {
	side, index := int(c-numControls)%2, int(c-numControls)/2
	if index/MaxPlayerNames >= len(in.Players) {
		return Cell{}
	}
	value := in.Players[index/MaxPlayerNames].Values[index%MaxPlayerNames]
	if side == 1 {
		return Cell{Value: max(-value.Level, 0)}
	}
	return Cell{Value: max(value.Level, 0), Held: value.Held, Presses: uint32(value.Presses), Releases: uint32(value.Releases)}
}

// PlayerPresent reports whether a player's seat in the match is taken. At one
// machine, it reports whether the player has any controls.
func (v *View) PlayerPresent(player int) bool {
	if v.in.Match != nil {
		return player <= len(v.in.Players) && !v.in.Players[player-1].Absent
	}
	present, prefix := player == 1 || v.in.Pads.Has(platform.Pad(player)), "p"+strconv.Itoa(player)+"."
	for _, bindings := range [...]map[string]Binding{v.Bound().Actions, v.Bound().Axes} {
		for name := range bindings {
			present = present || strings.HasPrefix(name, prefix)
		}
	}
	return present
}

// TakePlayer moves what the view has gathered into the input of the one player
// who is at this machine, and has all of its devices. Messages stay in the view,
// for the first step after the match.
func (v *View) TakePlayer(names PlayerNames, p *Player) {
	for i, name := range names.All {
		bindings := names.kind(i, v.Bound())
		b, ok := bindings[name]
		if !ok {
			b, _ = ownBinding(bindings, 1, name)
		}
		if i < names.Actions {
			c := v.Merge(Everybody, b.Positive...)
			p.Values[i] = Value{c.Value, c.Held, uint16(min(c.Presses, math.MaxUint16)), uint16(min(c.Releases, math.MaxUint16))}
		} else {
			p.Values[i] = Value{Level: v.Net(Everybody, b)}
		}
	}
	waiting := v.in.Messages
	v.in.Settle()
	v.in.Messages = waiting
}

// SetMatch begins a match, or with nil ends it. It lets go of every control, and
// each player starts with nothing pressed.
func (in *Input) SetMatch(m *Match) {
	in.Controls, in.Match, in.Players = in.Controls[:0], m, nil
	if m != nil {
		in.Players = make([]Player, m.Players)
	}
}
