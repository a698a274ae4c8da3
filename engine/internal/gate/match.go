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

// PlayerNames are the names of a [Player]'s values: the actions, and then the axes.
type PlayerNames struct{ Actions, Axes []string }

// Count returns how many names there are.
func (n PlayerNames) Count() int { return len(n.Actions) + len(n.Axes) }

// Name returns the name of value number i.
func (n PlayerNames) Name(i int) string {
	if i < len(n.Actions) {
		return n.Actions[i]
	}
	return n.Axes[i-len(n.Actions)]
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
	return PlayerNames{plain(v.bound().Actions), plain(v.bound().Axes)}
}

// NewMatch returns a match, with at most MaxPlayerNames names. Its bindings are
// to controls that no device has, which stand for the players' values. A name is
// bound to every player's, and that name after "p2." to player 2's alone.
func NewMatch(number, players int, seed uint64, names PlayerNames) *Match {
	m := &Match{Number: number, Players: players, Seed: seed, Names: names, bindings: Bindings{Actions: map[string]Binding{}, Axes: map[string]Binding{}}}
	for i := range names.Count() {
		name, bindings := names.Name(i), m.bindings.Axes
		if i < len(names.Actions) {
			bindings = m.bindings.Actions
		}
		var all Binding
		for player := range players {
			positive := numControls + platform.Control(2*(player*MaxPlayerNames+i))
			bindings[fmt.Sprintf("p%d.%s", player+1, name)] = Binding{[]platform.Control{positive + 1}, []platform.Control{positive}}
			all = Binding{append(all.Negative, positive+1), append(all.Positive, positive)}
		}
		bindings[name] = all
	}
	return m
}

// playerCell is Cell for one of the controls that NewMatch makes up.
func (v *View) playerCell(c platform.Control) Cell {
	side, index := int(c-numControls)%2, int(c-numControls)/2
	if index/MaxPlayerNames >= len(v.players) {
		return Cell{}
	}
	value := v.players[index/MaxPlayerNames].Values[index%MaxPlayerNames]
	if side == 1 {
		return Cell{Value: max(-value.Level, 0)}
	}
	return Cell{Value: max(value.Level, 0), Held: value.Held, Presses: uint32(value.Presses), Releases: uint32(value.Releases)}
}

// PlayerAction returns the state of one player's action. Players count from 1.
func (v *View) PlayerAction(player int, name string) Cell {
	if own, ok := ownBinding(v.bound().Actions, player, name); ok {
		return v.MergeAll(own.Positive)
	}
	return v.mergeShare(player, v.Action(name).Positive)
}

// PlayerAxis returns the value of one player's axis.
func (v *View) PlayerAxis(player int, name string) float32 {
	if own, ok := ownBinding(v.bound().Axes, player, name); ok {
		return v.MergeAll(own.Positive).Value - v.MergeAll(own.Negative).Value
	}
	axis := v.Axis(name)
	return v.mergeShare(player, axis.Positive).Value - v.mergeShare(player, axis.Negative).Value
}

// PlayerPresent reports whether a player's seat in the match is taken. At one
// machine, it reports whether the player has any controls.
func (v *View) PlayerPresent(player int) bool {
	if v.match != nil {
		return player <= len(v.players) && !v.players[player-1].Absent
	}
	present, prefix := player == 1 || v.pads.Has(platform.Pad(player)), "p"+strconv.Itoa(player)+"."
	for _, bindings := range [...]map[string]Binding{v.bound().Actions, v.bound().Axes} {
		for name := range bindings {
			present = present || strings.HasPrefix(name, prefix)
		}
	}
	return present
}

// ownBinding looks a name up with a player's prefix.
func ownBinding(bindings map[string]Binding, player int, name string) (Binding, bool) {
	key := append(make([]byte, 0, 80), 'p') // on the stack
	key = append(append(strconv.AppendInt(key, int64(player), 10), '.'), name...)
	own, ok := bindings[string(key)]
	return own, ok
}

// mergeShare merges a player's share of controls that all players have in
// common: the gamepad with its number, and for player 1 the keyboard and mouse.
func (v *View) mergeShare(player int, controls []platform.Control) (all Cell) {
	pad := platform.Pad(player)
	for _, c := range controls {
		switch {
		case c >= numControls: // a player of the match would have had its own binding
		case c < platform.PadA && player == 1, c >= platform.PadA && (c.Pad() == 0 || c.Pad() == pad):
			all = all.Merge(v.Cell(c.On(pad)))
		}
	}
	return all
}

// TakePlayer moves what the view has gathered into the input of the one player
// who is at this machine, and has all of its devices. Messages stay in the view,
// for the first step after the match.
func (v *View) TakePlayer(names PlayerNames, p *Player) {
	find := func(bindings map[string]Binding, name string) Binding {
		b, ok := bindings[name]
		if !ok {
			b, _ = ownBinding(bindings, 1, name)
		}
		return b
	}
	for i, name := range names.Actions {
		c := v.MergeAll(find(v.bound().Actions, name).Positive)
		p.Values[i] = Value{c.Value, c.Held, uint16(min(c.Presses, math.MaxUint16)), uint16(min(c.Releases, math.MaxUint16))}
	}
	for i, name := range names.Axes {
		axis := find(v.bound().Axes, name)
		p.Values[len(names.Actions)+i] = Value{Level: v.MergeAll(axis.Positive).Value - v.MergeAll(axis.Negative).Value}
	}
	waiting := v.messages
	v.Settle()
	v.messages = waiting
}

// SetMatch begins a match, or with nil ends it. It lets go of every control, and
// each player starts with nothing pressed.
func (v *View) SetMatch(m *Match) {
	in := Input{Pads: v.pads, Cursor: v.cursor, Size: v.size, Bindings: v.bindings, Match: m}
	if m != nil {
		in.Players = make([]Player, m.Players)
	}
	v.Load(&in)
}

// Match returns the match that the view is in, or nil.
func (v *View) Match() *Match { return v.match }

// Players returns the players' input in a match, to be changed in place.
func (v *View) Players() []Player { return v.players }
