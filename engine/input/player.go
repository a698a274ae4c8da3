package input

import (
	"fmt"

	"github.com/isotick/isotick/platform"
)

// A Player is one player's share of a [State]. A game that reads its input so
// plays alike at one machine and, with package rollback, over a network.
//
// At one machine, player 2's action "jump" is the one that the bindings call
// "p2.jump", and so on for each player and axis. If they have no such name, it is
// the controls of "jump" that are on gamepad 2. Player 1 also has those on the
// keyboard and the mouse.
type Player struct {
	state  *State
	number int
}

// Player returns a player's input. Players count from 1, as gamepads do, and it
// panics if there could be no such gamepad. A player who is not there does nothing.
func (s *State) Player(number int) Player {
	if number < 1 || number > int(platform.MaxPads) {
		panic(fmt.Sprintf("input: there is no player %d: players count from 1 to %d", number, platform.MaxPads))
	}
	return Player{s, number}
}

// Present reports whether somebody is playing as this player. In an online match
// that changes as guests go and come, in the same step on every peer. At one machine
// it is true for player 1, for a player whose gamepad is connected, and for one who
// has bindings of its own, such as "p2.jump".
func (p Player) Present() bool { return p.state.view().PlayerPresent(p.number) }

// Action is [State.Action] for this player alone.
func (p Player) Action(name string) Button { return button(p.state.view().Action(p.number, name)) }

// Axis is [State.Axis] for this player alone.
func (p Player) Axis(name string) float32 { return p.state.view().Axis(p.number, name) }
