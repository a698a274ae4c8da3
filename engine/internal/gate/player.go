package gate

import (
	"encoding/binary"
	"math"
)

const (
	// MaxPlayers is how many players a match can have.
	MaxPlayers = 4
	// MaxPlayerNames is how many actions and axes, together, a match can have.
	MaxPlayerNames = 32
	// MaxPlayerBytes bounds what [Player.Append] adds.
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

// The flags of an encoded Value. With no flag for its level, that is 0.
const (
	valueHeld = 1 << iota
	valueOne
	valueMinusOne
	valueFloat
	valueEdges
	valueUnknownFlags = 0xff &^ (valueEdges<<1 - 1)
)

// presenceChanged follows the bits that say which values have changed.
const presenceChanged = 1 << MaxPlayerNames

// Append encodes how p differs from before, for packets and recordings alike.
// docs/formats.md specifies the encoding.
func (p *Player) Append(b []byte, before *Player) []byte {
	var changed uint64
	for i := range p.Values {
		if p.Values[i] != before.Values[i] {
			changed |= 1 << i
		}
	}
	if p.Absent != before.Absent {
		changed |= presenceChanged
	}
	b = binary.AppendUvarint(b, changed)
	for i := range p.Values {
		if changed>>i&1 != 0 {
			b = p.Values[i].append(b)
		}
	}
	return b
}

func (v Value) append(b []byte) []byte {
	flags := len(b)
	b = append(b, 0)
	if v.Held {
		b[flags] |= valueHeld
	}
	switch v.Level {
	case 0:
	case 1:
		b[flags] |= valueOne
	case -1:
		b[flags] |= valueMinusOne
	default:
		b[flags] |= valueFloat
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(v.Level))
	}
	if v.Presses != 0 || v.Releases != 0 {
		b[flags] |= valueEdges
		b = binary.LittleEndian.AppendUint16(b, v.Presses)
		b = binary.LittleEndian.AppendUint16(b, v.Releases)
	}
	return b
}

// Decode applies to p the difference that Append encoded at the start of b. It
// returns the rest of b, and whether the encoding was sound.
func (p *Player) Decode(b []byte) (rest []byte, ok bool) {
	changed, size := binary.Uvarint(b)
	if size <= 0 || changed >= presenceChanged<<1 {
		return nil, false
	}
	p.Absent = p.Absent != (changed >= presenceChanged)
	b, ok, changed = b[size:], true, changed&^presenceChanged
	for i := 0; ok && changed>>i != 0; i++ {
		if changed>>i&1 != 0 {
			b, ok = p.Values[i].decode(b)
		}
	}
	return b, ok
}

func (v *Value) decode(b []byte) (rest []byte, ok bool) {
	if len(b) == 0 || b[0]&valueUnknownFlags != 0 {
		return nil, false
	}
	flags, b := b[0], b[1:]
	*v = Value{Held: flags&valueHeld != 0}
	switch flags & (valueOne | valueMinusOne | valueFloat) {
	case 0:
	case valueOne:
		v.Level = 1
	case valueMinusOne:
		v.Level = -1
	case valueFloat:
		if len(b) < 4 {
			return nil, false
		}
		v.Level, b = math.Float32frombits(binary.LittleEndian.Uint32(b)), b[4:]
		// Minus zero is == zero, and yet a step could tell them apart.
		if v.Level == 0 || !finite(v.Level) {
			return nil, false
		}
	default:
		return nil, false
	}
	if flags&valueEdges != 0 {
		if len(b) < 4 {
			return nil, false
		}
		v.Presses, v.Releases, b = binary.LittleEndian.Uint16(b), binary.LittleEndian.Uint16(b[2:]), b[4:]
	}
	return b, true
}
