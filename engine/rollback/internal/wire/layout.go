package wire

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

const (
	signature = "itrb"
	// maxTick keeps sums of ticks far from overflow.
	maxTick = 1 << 40
)

// Encode returns the packet's bytes, in the storage of b. It sets the present Version. A
// Play loses the inputs that do not fit in MaxSize, from the ends of its runs.
func (p *Packet) Encode(b []byte) []byte {
	c := coder{b: append(b[:0], signature...)}
	p.Version = Version
	if p.code(&c); p.Kind == KindHello {
		c.b = append(c.b, make([]byte, HelloSize-crc32.Size-len(c.b))...)
	}
	return order.AppendUint32(c.b, crc32.ChecksumIEEE(c.b))
}

// Decode reads a datagram into p. After ErrDamaged, p holds nothing of use.
func (p *Packet) Decode(b []byte) error {
	end := len(b) - crc32.Size
	if end < 0 || len(b) > MaxSize || !bytes.HasPrefix(b[:end], []byte(signature)) || crc32.ChecksumIEEE(b[:end]) != order.Uint32(b[end:]) {
		return ErrDamaged
	}
	c := coder{b: b[len(signature):end], reading: true}
	switch p.code(&c); {
	case c.damaged, p.Kind == KindHello && len(b) < HelloSize:
		return ErrDamaged
	case p.Version != Version:
		return ErrVersion
	case p.Kind != KindHello && len(c.b) > 0:
		return ErrDamaged
	}
	return nil
}

func (p *Packet) code(c *coder) {
	if c.fixed(&p.Version, (*uint8)(&p.Kind), &p.Token); p.Version != Version {
		return
	}
	switch p.Kind {
	case KindHello, KindOffer:
		p.Greeting.code(c, p.Kind)
	case KindPlay:
		p.Play.code(c)
	case KindEnd:
		number(c, &p.End.Reason, Left, NoState)
		c.player(&p.End.Player)
		c.tick(&p.End.Tick)
		c.text(&p.End.Detail)
	case KindWelcome:
		p.Welcome.code(c)
	case KindReceipt:
		c.bytes(&p.Receipt, len(c.b))
	default:
		c.require(false)
	}
}

func (c *coder) player(field *int)       { number(c, field, 0, gate.MaxPlayers-1) }
func (c *coder) tick(field *timing.Tick) { number(c, field, 0, maxTick) }

func (g *Greeting) code(c *coder, kind Kind) {
	id, terms := &g.Identity, &g.Terms
	c.text(&id.Game)
	c.text(&id.Build)
	number(c, &id.StepRate.Num, 1, math.MaxInt64)
	number(c, &id.StepRate.Den, 1, math.MaxInt64)
	c.fixed(&id.Names, &g.Ticket)
	if kind == KindHello {
		c.fixed(&g.Request.Watch, &g.Request.Secret)
		c.player(&g.Request.Seat)
		return
	}
	number(c, &g.Refusal, 0, NoWatching)
	number(c, &terms.Players, 2, gate.MaxPlayers)
	c.fixed(&terms.Match, &terms.Seed, &terms.Size)
	c.require(min(terms.Size[0], terms.Size[1]) >= 0 && max(terms.Size[0], terms.Size[1]) <= math.MaxFloat32)
}

func (w *Welcome) code(c *coder) {
	number(c, &w.Link, 1, math.MaxInt64)
	c.player(&w.Seat)
	c.tick(&w.Start)
	number(c, &w.Size, 0, MaxState)
	c.require(w.Start == 0 || w.Size > 0) // Only the very start of a match needs no state.
	number(c, &w.Piece, 0, Pieces(w.Size)-1)
	c.bytes(&w.Data, min(w.Size-w.Piece*PieceSize, PieceSize))
}

func (p *Play) code(c *coder) {
	c.fixed(&p.Sequence, &p.Started, &p.Waiting, &p.Echoes, &p.Silent, &p.Empty)
	c.fixed((*uint32)(&p.Sent), (*uint32)(&p.Echo), &p.Position)
	c.require(math.Abs(p.Position) <= maxTick)
	c.tick(&p.From)
	for i := range p.Known {
		c.tick(&p.Known[i])
	}
	c.tick(&p.Agreed)
	p.Ticks.code(c)
	if number(c, &p.SystemCount, 0, math.MaxInt32); p.SystemCount > 0 {
		p.Systems.code(c)
	}
	// The players take turns to go first, so that a busy one cannot crowd out the rest.
	for i := range len(p.Runs) {
		p.Runs[(int(p.Sequence%gate.MaxPlayers)+i)%len(p.Runs)].code(c)
	}
}

func (h *Hashes) code(c *coder) {
	count := len(h.Sums)
	number(c, &h.First, 0, maxTick)
	number(c, &count, 0, MaxHashes)
	h.Sums = slices.Grow(h.Sums[:0], count)[:count]
	for i := range h.Sums {
		c.fixed(&h.Sums[i])
	}
}

// code writes as much of the run as leaves room for the counts of the other runs.
func (r *Run) code(c *coder) {
	const room = MaxSize - crc32.Size - gate.MaxPlayers*8
	c.tick(&r.First)
	var before gate.Player
	if c.reading {
		var count int
		number(c, &count, 0, MaxInputs)
		for r.Inputs = r.Inputs[:0]; len(r.Inputs) < count; {
			rest, ok := before.Decode(c.b)
			c.b, r.Inputs = rest, append(r.Inputs, before)
			c.require(ok)
		}
		return
	}
	count := len(c.b)
	c.b = append(c.b, 0)
	for i := range r.Inputs {
		longer := r.Inputs[i].Append(c.b, &before)
		if len(longer) > room {
			return
		}
		c.b, before = longer, r.Inputs[i]
		c.b[count]++
	}
}
