package wire

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/isotick/isotick/engine/internal/codec"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

const (
	signature = "itrb"
	// maxRefusal keeps an Offer smaller than a Hello.
	maxRefusal = 100
	// maxTick keeps sums of ticks far from overflow.
	maxTick = 1 << 40
)

var order = binary.LittleEndian

// Encode returns the packet's bytes, in the storage of b. It sets the present Version. A
// Play loses the inputs that do not fit in MaxSize, from the ends of its runs.
func (p *Packet) Encode(b []byte) []byte {
	c := codec.Coder{B: append(b[:0], signature...)}
	p.Version = Version
	if p.code(&c); p.Kind == KindHello {
		c.B = append(c.B, make([]byte, max(HelloSize-crc32.Size-len(c.B), 0))...)
	}
	return order.AppendUint32(c.B, crc32.ChecksumIEEE(c.B))
}

// Decode reads a datagram into p. After ErrDamaged, p holds nothing of use.
func (p *Packet) Decode(b []byte) error {
	end := len(b) - crc32.Size
	if end < 0 || len(b) > MaxSize || !bytes.HasPrefix(b[:end], []byte(signature)) || crc32.ChecksumIEEE(b[:end]) != order.Uint32(b[end:]) {
		return ErrDamaged
	}
	c := codec.Coder{B: b[len(signature):end], Reading: true}
	switch p.code(&c); {
	case c.Err != nil, p.Kind == KindHello && len(b) < HelloSize:
		return ErrDamaged
	case p.Version != Version:
		return ErrVersion
	case p.Kind != KindHello && len(c.B) > 0:
		return ErrDamaged
	}
	return nil
}

func (p *Packet) code(c *codec.Coder) {
	codec.Fixed(c, 1, &p.Version, (*uint8)(&p.Kind))
	if codec.Fixed(c, 8, &p.Token); p.Version != Version {
		return
	}
	switch p.Kind {
	case KindHello, KindOffer:
		p.Greeting.code(c, p.Kind)
	case KindPlay:
		p.Play.code(c)
	case KindEnd:
		codec.Number(c, &p.End.Reason, Left, Replaced)
		codePlayer(c, &p.End.Player)
		codeTick(c, &p.End.Tick)
		codeText(c, &p.End.Detail, MaxText)
	case KindWelcome:
		p.Welcome.code(c)
	default:
		c.Require(false, "its kind is unknown")
	}
}

func codePlayer(c *codec.Coder, field *int)       { codec.Number(c, field, 0, gate.MaxPlayers-1) }
func codeTick(c *codec.Coder, field *timing.Tick) { codec.Number(c, field, 0, maxTick) }

// Clip returns as much of s as a packet carries.
func Clip(s string) string { return clip(s, MaxText) }

func clip(s string, limit int) string { return strings.ToValidUTF8(s[:min(len(s), limit)], "") }

func codeText(c *codec.Coder, field *string, limit int) {
	*field = clip(*field, limit)
	c.String(field, limit)
	c.Require(utf8.ValidString(*field), "a string is not UTF-8")
}

func (g *Greeting) code(c *codec.Coder, kind Kind) {
	id, terms := &g.Identity, &g.Terms
	codeText(c, &id.Game, MaxText)
	codeText(c, &id.Build, MaxText)
	codec.Number(c, &id.StepRate.Num, 1, math.MaxInt64)
	codec.Number(c, &id.StepRate.Den, 1, math.MaxInt64)
	codec.Fixed(c, 8, &id.Names, &g.Ticket)
	if kind == KindHello {
		c.Flags(&g.Request.Watch)
		for i := range g.Request.Secret {
			codec.Fixed(c, 1, &g.Request.Secret[i])
		}
		codePlayer(c, &g.Request.Seat)
		codec.Fixed(c, 8, &g.Link)
		c.Bytes(&g.Missing, MaxState/PieceSize/8)
		return
	}
	codeText(c, &g.Refusal, maxRefusal)
	codec.Number(c, &terms.Players, 2, gate.MaxPlayers)
	codec.Fixed(c, 8, &terms.Match, &terms.Seed)
	c.Float(&terms.Size[0], &terms.Size[1])
	c.Require(min(terms.Size[0], terms.Size[1]) >= 0 && max(terms.Size[0], terms.Size[1]) <= math.MaxFloat32, "the screen has no such size")
}

func (w *Welcome) code(c *codec.Coder) {
	codec.Number(c, &w.Link, 1, math.MaxInt64)
	codePlayer(c, &w.Seat)
	codeTick(c, &w.Start)
	codec.Number(c, &w.Size, 0, MaxState)
	c.Require(w.Start == 0 || w.Size > 0, "only the very start of a match needs no state")
	codec.Number(c, &w.Piece, 0, Pieces(w.Size)-1)
	c.Raw(&w.Data, min(w.Size-w.Piece*PieceSize, PieceSize))
}

func (p *Play) code(c *codec.Coder) {
	codec.Fixed(c, 4, &p.Sequence)
	c.Flags(&p.Started, &p.Waiting, &p.Echoes)
	codec.Fixed(c, 1, &p.Silent, &p.Empty)
	codec.Fixed(c, 4, &p.Sent, &p.Echo)
	p.Position = math.Float64frombits(c.Uint(math.Float64bits(p.Position), 8))
	c.Require(math.Abs(p.Position) <= maxTick, "no match is so long")
	codeTick(c, &p.From)
	for i := range p.Known {
		codeTick(c, &p.Known[i])
	}
	codeTick(c, &p.Agreed)
	p.Ticks.code(c)
	p.Systems.code(c)
	// The players take turns to go first, so that a busy one cannot crowd out the rest.
	for i := range len(p.Runs) {
		p.Runs[(int(p.Sequence%gate.MaxPlayers)+i)%len(p.Runs)].code(c)
	}
}

func (h *Hashes) code(c *codec.Coder) {
	count := len(h.Sums)
	codec.Number(c, &h.First, 0, maxTick)
	codec.Number(c, &count, 0, MaxHashes)
	h.Sums = slices.Grow(h.Sums[:0], count)[:count]
	for i := range h.Sums {
		codec.Fixed(c, 4, &h.Sums[i])
	}
}

// code writes as much of the run as leaves room for the counts of the other runs.
func (r *Run) code(c *codec.Coder) {
	const room = MaxSize - crc32.Size - gate.MaxPlayers*8
	codeTick(c, &r.First)
	count, countAt := len(r.Inputs), len(c.B)
	codec.Number(c, &count, 0, MaxInputs)
	r.Inputs = slices.Grow(r.Inputs[:0], count)[:count]
	before := new(gate.Player)
	for i := range r.Inputs {
		if c.Reading {
			r.Inputs[i] = *before
		}
		size := len(c.B)
		if r.Inputs[i].Code(c, before); !c.Reading && len(c.B) > room {
			c.B, c.B[countAt] = c.B[:size], byte(i)
			return
		}
		before = &r.Inputs[i]
	}
}
