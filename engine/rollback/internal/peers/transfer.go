package peers

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// The host sends a state in laps, each of the pieces that the guest's last receipt lacked.

const (
	// pieceEvery paces all transfers together to 256 KiB a second, which leaves most
	// home connections room for the players. maxBurst is the most that a slow frame makes up.
	pieceEvery, maxBurst = time.Second / 256, 35 * time.Millisecond
	// lapPause lets the receipts for one lap arrive before the next.
	lapPause = 100 * time.Millisecond
	// saveEvery keeps guests from making the host save its state in every frame.
	saveEvery = 500 * time.Millisecond
)

// sender is what the host keeps for all its transfers.
type sender struct {
	firstState []byte // packed, for the guests in the lobby
	saveAt     time.Duration
}

// A transfer is the state that one guest starts from, on its way.
type transfer struct {
	start timing.Tick
	state []byte // packed
	// have has a bit for each piece that the guest has. It is nil until the host has a state to send.
	have []byte
	next int // the piece that the host's lap has reached
}

func (t *transfer) has(piece int) bool { return t.have[piece/8]>>(piece%8)&1 != 0 }

func (t *transfer) complete() bool {
	for piece := range wire.Pieces(len(t.state)) {
		if t.have == nil || !t.has(piece) {
			return false
		}
	}
	return true
}

func (t *transfer) piece(n int) []byte {
	return t.state[n*wire.PieceSize : min((n+1)*wire.PieceSize, len(t.state))]
}

// startAt readies either end of a link for a guest that starts after a tick.
func (l *link) startAt(tick timing.Tick, state []byte) {
	l.transfer = transfer{start: tick, state: state, have: make([]byte, (wire.Pieces(len(state))+7)/8)}
	l.agreed, l.theyAgreed = tick, tick
	for player := range l.known {
		l.known[player] = tick
	}
}

// Pack readies a state to be sent. It may be called from any goroutine.
func Pack(state []byte) ([]byte, error) {
	if len(state) == 0 {
		return nil, nil
	}
	// The level is valid and a buffer takes every write, so nothing here can fail.
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(state)
	if _ = w.Close(); packed.Len() > wire.MaxState {
		return nil, fmt.Errorf("the state takes %d KiB when it is compressed, and a match can send %d", packed.Len()>>10, wire.MaxState>>10)
	}
	return packed.Bytes(), nil
}

func unpack(packed []byte) ([]byte, error) {
	if len(packed) == 0 {
		return nil, nil
	}
	r, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	state, err := io.ReadAll(io.LimitReader(r, savefile.MaxPayload+1))
	if err == nil && (len(state) == 0 || len(state) > savefile.MaxPayload) {
		err = fmt.Errorf("it is empty, or larger than %d MiB", savefile.MaxPayload>>20)
	}
	return state, err
}

// WantsState reports whether a guest is waiting for the host to call GiveState.
func (g *Group) WantsState() bool {
	return g.hosting() && g.now >= g.saveAt && slices.ContainsFunc(g.links, func(l *link) bool { return l.have == nil })
}

// GiveState gives the packed state after a recent confirmed tick, or the reason that
// there is none, for the guests that are waiting.
func (g *Group) GiveState(tick timing.Tick, packed []byte, err error) {
	g.saveAt = g.now + saveEvery
	for _, l := range slices.Backward(g.links) {
		switch {
		case l.have != nil:
		case err != nil:
			g.warnOfRefusal(l.addr, fmt.Errorf("the match's state cannot be sent: %w", err))
			g.dismiss(l, wire.End{Reason: wire.NoState, Detail: err.Error()}, true)
		default:
			l.startAt(tick, packed)
		}
	}
}

func (g *Group) sendState(l *link) {
	var interval time.Duration
	for _, other := range g.links {
		if !other.open {
			interval += pieceEvery
		}
	}
	for l.sendAt = max(l.sendAt, g.now-maxBurst); l.have != nil && l.sendAt <= g.now; {
		if !l.has(l.next) {
			g.out.Welcome = wire.Welcome{Link: l.number, Seat: l.seat, Start: l.start, Size: len(l.state), Piece: l.next, Data: l.piece(l.next)}
			g.send(wire.KindWelcome, l.token, l.addr)
			l.sendAt += interval
		}
		if l.next++; l.next == wire.Pieces(len(l.state)) {
			l.next, l.sendAt = 0, max(l.sendAt, g.now+lapPause)
		}
	}
}

func (g *Group) takeReceipt(l *link, have []byte) {
	if l.open || l.have == nil || len(have) != len(l.have) {
		return
	}
	for i := range have {
		l.have[i] |= have[i]
	}
	if l.heard = g.now; l.complete() {
		l.open, l.state, l.sendAt = true, nil, g.now
	}
}

// takeWelcome takes a piece of a state. One for a new link means that the host has
// dropped any earlier link, and has let this guest in again.
func (g *Group) takeWelcome(p *wire.Packet) {
	l, w := g.host, &p.Welcome
	if p.Token != l.token || g.handshake.ticket == 0 || g.finishing || w.Seat >= g.Terms.Players || g.config.Request.Watch != (w.Seat == 0) {
		return
	}
	if w.Link > l.number {
		*l = link{addr: l.addr, token: l.token, number: w.Link, seat: w.Seat}
		l.startAt(w.Start, make([]byte, w.Size))
	}
	if w.Link == l.number && !l.open && w.Size == len(l.state) {
		copy(l.piece(w.Piece), w.Data)
		l.have[w.Piece/8] |= 1 << (w.Piece % 8)
		l.heard = g.now
	}
}

func (g *Group) sendReceipt(l *link) {
	l.sendAt, g.out.Receipt = g.now+sendEvery, l.have
	g.send(wire.KindReceipt, l.key(), l.addr)
}

// enter starts a guest from the state that it has received, when the host's first
// Play has come. Until then, a guest that is coming back still has its old match.
func (g *Group) enter(l *link) {
	state, err := unpack(l.state)
	if err != nil {
		g.lose(l, Outcome{Err: fmt.Errorf("the state that the host has sent is damaged: %w", err)})
		return
	}
	l.open, l.state = true, nil
	g.start, g.Local, g.from, g.known, g.confirmed = &Start{l.start, state}, l.seat, 0, l.known, l.start
	g.pursuit = pursuit{catchingUp: true}
}
