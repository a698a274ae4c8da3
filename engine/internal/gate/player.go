package gate

import (
	"encoding/binary"

	"github.com/isotick/isotick/engine/internal/codec"
)

const (
	// MaxPlayers is how many players a match can have.
	MaxPlayers = 4
	// MaxPlayerNames is how many actions and axes, together, a match can have.
	MaxPlayerNames = 32
	// MaxPlayerBytes bounds what [Player.Code] writes.
	MaxPlayerBytes = binary.MaxVarintLen32 + MaxPlayerNames*(1+4+2+2)
)

// A Value is one action or axis of one player, in one step. An axis has only a Level.
type Value struct {
	Level             float32
	Held              bool
	Presses, Releases uint16
}

// A Player is what one player did in one step of a match. Two that are == have the
// same effect on a step.
type Player struct {
	// Values are in the order of the match's names.
	Values [MaxPlayerNames]Value
	// Absent is set while nobody is in this player's seat.
	Absent bool
}

// Gone returns the input that follows p when its player is absent. Whatever was
// held is released.
func (p *Player) Gone() Player {
	gone := Player{Absent: true}
	for i, value := range p.Values {
		if value.Held {
			gone.Values[i].Releases = 1
		}
	}
	return gone
}

// Settle forgets the edges and keeps the rest. That is also the best guess at
// what a player does next.
func (p *Player) Settle() {
	for i := range p.Values {
		p.Values[i].Presses, p.Values[i].Releases = 0, 0
	}
}

// presenceChanged follows the bits that say which values have changed.
const presenceChanged = 1 << MaxPlayerNames

// Code writes or reads how p differs from before, for packets and recordings alike.
// To be read, p must be equal to before. docs/formats.md specifies the encoding.
func (p *Player) Code(c *codec.Coder, before *Player) {
	var changed uint64
	for i := range p.Values {
		if p.Values[i] != before.Values[i] {
			changed |= 1 << i
		}
	}
	if p.Absent != before.Absent {
		changed |= presenceChanged
	}
	if codec.Number(c, &changed, 0, presenceChanged<<1-1); c.Reading && changed >= presenceChanged {
		p.Absent = !p.Absent
	}
	for i := range p.Values {
		if changed>>i&1 != 0 {
			p.Values[i] = p.Values[i].code(c)
		}
	}
}

// code writes v and returns it, or returns what it has read.
func (v Value) code(c *codec.Coder) Value {
	one, minusOne, edges := v.Level == 1, v.Level == -1, v.Presses|v.Releases != 0
	other := v.Level != 0 && !one && !minusOne
	c.Flags(&v.Held, &one, &minusOne, &other, &edges)
	twoLevels := one && minusOne || other && (one || minusOne)
	c.Require(!twoLevels, "a player's value has two levels")
	coded := Value{Held: v.Held}
	switch {
	case one:
		coded.Level = 1
	case minusOne:
		coded.Level = -1
	case other:
		c.Float(&v.Level)
		// Minus zero is == zero, and yet a step could tell them apart.
		c.Require(v.Level != 0 && finite(v.Level), "a player's level is zero or is not finite")
		coded.Level = v.Level
	}
	if edges {
		codec.Fixed(c, 2, &v.Presses, &v.Releases)
		coded.Presses, coded.Releases = v.Presses, v.Releases
	}
	return coded
}
