package wire

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"unicode/utf8"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

// Decode reads a datagram into p. After ErrDamaged, p holds nothing of use.
func (p *Packet) Decode(b []byte) error {
	if len(b) < headerSize+checksumSize || len(b) > MaxSize || string(b[:len(signature)]) != signature {
		return ErrDamaged
	}
	end := len(b) - checksumSize
	if crc32.ChecksumIEEE(b[:end]) != order.Uint32(b[end:]) {
		return ErrDamaged
	}
	r := reader{rest: b[len(signature):end]}
	p.Version, p.Kind, p.Token = uint8(r.fixed(1)), Kind(r.fixed(1)), r.fixed(8)
	switch {
	case p.Kind == KindHello && len(b) < HelloSize:
		return ErrDamaged
	case p.Version != Version:
		return ErrVersion
	case p.Kind == KindHello:
		p.Greeting = r.greeting()
		r.rest = nil // the padding
	case p.Kind == KindOffer:
		p.Greeting = r.greeting()
		p.Greeting.Terms = r.terms()
	case p.Kind == KindPlay:
		r.play(&p.Play)
	case p.Kind == KindEnd:
		p.End = End{Reason(r.between(uint8(Left), uint8(Desynced))), r.player(), r.tick(), r.text()}
	default:
		return ErrDamaged
	}
	if r.damaged || len(r.rest) > 0 {
		return ErrDamaged
	}
	return nil
}

// A reader takes fields from a packet. Once it is damaged it yields zeros, so a
// caller reads everything and then checks once.
type reader struct {
	rest    []byte
	damaged bool
}

// require marks the packet as damaged unless ok, and returns ok.
func (r *reader) require(ok bool) bool {
	if !ok {
		r.rest, r.damaged = nil, true
	}
	return ok
}

func (r *reader) take(n int) (b []byte) {
	if r.require(n <= len(r.rest)) {
		b, r.rest = r.rest[:n], r.rest[n:]
	}
	return b
}

// fixed reads a little-endian integer of n bytes.
func (r *reader) fixed(n int) (x uint64) {
	for i, b := range r.take(n) {
		x |= uint64(b) << (8 * i)
	}
	return x
}

// between reads a byte that must be from low to high.
func (r *reader) between(low, high uint8) int {
	x := uint8(r.fixed(1))
	if !r.require(x >= low && x <= high) {
		return 0
	}
	return int(x)
}

// number reads a varint that may not exceed limit.
func (r *reader) number(limit uint64) uint64 {
	x, size := binary.Uvarint(r.rest)
	if !r.require(size > 0 && x <= limit) {
		return 0
	}
	r.rest = r.rest[size:]
	return x
}

func (r *reader) player() int       { return r.between(0, gate.MaxPlayers-1) }
func (r *reader) tick() timing.Tick { return timing.Tick(r.number(maxTick)) }

func (r *reader) text() string {
	b := r.take(int(r.number(MaxText)))
	r.require(utf8.Valid(b))
	return string(b)
}

func (r *reader) greeting() (g Greeting) {
	id := &g.Identity
	id.Game, id.Build = r.text(), r.text()
	id.StepRate.Num, id.StepRate.Den = int64(r.number(math.MaxInt64)), int64(r.number(math.MaxInt64))
	r.require(id.StepRate.Num > 0 && id.StepRate.Den > 0)
	id.Names, g.Ticket = r.fixed(8), r.fixed(8)
	return g
}

func (r *reader) terms() (t Terms) {
	t.Players, t.Seed = r.between(2, gate.MaxPlayers), r.fixed(8)
	for i := range t.Size {
		t.Size[i] = math.Float32frombits(uint32(r.fixed(4)))
		r.require(t.Size[i] >= 0 && t.Size[i] <= math.MaxFloat32)
	}
	return t
}

func (r *reader) play(p *Play) {
	p.Sequence = uint32(r.fixed(4))
	flags := r.between(0, allFlags)
	p.Started, p.Waiting, p.Echoes, p.Disputes = flags&flagStarted != 0, flags&flagWaiting != 0, flags&flagEchoes != 0, flags&flagDisputes != 0
	p.Guest, p.Silent = r.between(1, gate.MaxPlayers-1), uint8(r.between(0, 1<<gate.MaxPlayers-1))
	p.Sent, p.Echo = Microseconds(r.fixed(4)), Microseconds(r.fixed(4))
	position, size := binary.Varint(r.rest)
	if r.require(size > 0 && position >= -maxTick*positionUnits && position <= maxTick*positionUnits) {
		p.Position, r.rest = float64(position)/positionUnits, r.rest[size:]
	}
	for i := range p.Known {
		p.Known[i] = r.tick()
	}
	p.Agreed = r.tick()
	r.hashes(&p.Ticks)

	p.Wants = 0
	if p.Disputes {
		p.Wants = int(r.number(math.MaxInt32))
	}
	p.SystemCount, p.SystemsTick, p.Systems = int(r.number(math.MaxInt32)), 0, Hashes{Sums: p.Systems.Sums[:0]}
	if p.SystemCount > 0 {
		p.SystemsTick = r.tick()
		r.hashes(&p.Systems)
	}

	for i := range p.Runs {
		p.Runs[i] = Run{Inputs: p.Runs[i].Inputs[:0]}
	}
	for len(r.rest) > 0 {
		r.run(&p.Runs[r.player()])
	}
}

func (r *reader) hashes(h *Hashes) {
	h.First, h.Sums = r.number(maxTick), h.Sums[:0]
	for range r.between(0, MaxHashes) {
		h.Sums = append(h.Sums, uint32(r.fixed(4)))
	}
}

func (r *reader) run(run *Run) {
	run.First = r.tick()
	r.require(run.First > 0 && len(run.Inputs) == 0)
	var input gate.Player
	for range r.between(1, MaxInputs) {
		rest, ok := input.Decode(r.rest)
		if !r.require(ok) {
			return
		}
		r.rest, run.Inputs = rest, append(run.Inputs, input)
	}
}
