package wire

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"strings"

	"github.com/isotick/isotick/engine/internal/gate"
)

var order = binary.LittleEndian

// Encode returns the packet's bytes, in the storage of b. It writes the present
// Version, whatever p says. A Play loses the inputs that do not fit in MaxSize,
// from the ends of its runs.
func (p *Packet) Encode(b []byte) []byte {
	b = append(append(b[:0], signature...), Version, byte(p.Kind))
	b = order.AppendUint64(b, p.Token)
	switch p.Kind {
	case KindHello:
		b = p.Greeting.append(b)
		b = append(b, make([]byte, HelloSize-checksumSize-len(b))...)
	case KindOffer:
		terms := p.Greeting.Terms
		b = order.AppendUint64(append(p.Greeting.append(b), byte(terms.Players)), terms.Seed)
		b = order.AppendUint32(b, math.Float32bits(terms.Size[0]))
		b = order.AppendUint32(b, math.Float32bits(terms.Size[1]))
	case KindPlay:
		b = p.Play.append(b)
	case KindEnd:
		b = append(b, byte(p.End.Reason), byte(p.End.Player))
		b = appendText(binary.AppendUvarint(b, uint64(p.End.Tick)), p.End.System)
	}
	return order.AppendUint32(b, crc32.ChecksumIEEE(b))
}

// Clip returns as much of s as a packet carries.
func Clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), MaxText)], "") }

func appendText(b []byte, s string) []byte {
	s = Clip(s)
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

func (g *Greeting) append(b []byte) []byte {
	id := g.Identity
	b = appendText(appendText(b, id.Game), id.Build)
	b = binary.AppendUvarint(b, uint64(id.StepRate.Num))
	b = binary.AppendUvarint(b, uint64(id.StepRate.Den))
	return order.AppendUint64(order.AppendUint64(b, id.Names), g.Ticket)
}

func (p *Play) append(b []byte) []byte {
	var flags byte
	for i, set := range [...]bool{p.Started, p.Waiting, p.Echoes, p.Disputes} {
		if set {
			flags |= 1 << i
		}
	}
	b = append(order.AppendUint32(b, p.Sequence), flags, byte(p.Guest), p.Silent)
	b = order.AppendUint32(order.AppendUint32(b, uint32(p.Sent)), uint32(p.Echo))
	b = binary.AppendVarint(b, int64(math.Round(p.Position*positionUnits)))
	for _, tick := range p.Known {
		b = binary.AppendUvarint(b, uint64(tick))
	}
	b = p.Ticks.append(binary.AppendUvarint(b, uint64(p.Agreed)))
	if p.Disputes {
		b = binary.AppendUvarint(b, uint64(p.Wants))
	}
	b = binary.AppendUvarint(b, uint64(p.SystemCount))
	if p.SystemCount > 0 {
		b = p.Systems.append(binary.AppendUvarint(b, uint64(p.SystemsTick)))
	}
	// The players take turns to go first, so that a busy one cannot crowd out the rest.
	for i := range len(p.Runs) {
		player := (int(p.Sequence%gate.MaxPlayers) + i) % len(p.Runs)
		b = p.Runs[player].append(b, player)
	}
	return b
}

func (h *Hashes) append(b []byte) []byte {
	b = append(binary.AppendUvarint(b, h.First), byte(len(h.Sums)))
	for _, sum := range h.Sums {
		b = order.AppendUint32(b, sum)
	}
	return b
}

// append adds as much of the run as fits, or nothing if that is no input.
func (r *Run) append(b []byte, player int) []byte {
	if len(r.Inputs) == 0 {
		return b
	}
	start := len(b)
	b = append(binary.AppendUvarint(append(b, byte(player)), uint64(r.First)), 0)
	count, before := len(b)-1, &gate.Player{}
	for i := range r.Inputs {
		longer := r.Inputs[i].Append(b, before)
		if len(longer)+checksumSize > MaxSize {
			break
		}
		b, before = longer, &r.Inputs[i]
		b[count]++
	}
	if b[count] == 0 {
		return b[:start]
	}
	return b
}
