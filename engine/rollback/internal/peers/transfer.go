package peers

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"math/big"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// The host sends a state in laps, each of the pieces that the guest's last Hello lacked.

const (
	// pieceEvery paces all transfers together to 256 KiB a second, which leaves most
	// home connections room for the players. maxBurst is the most that a slow frame makes up.
	pieceEvery, maxBurst = time.Second / 256, 35 * time.Millisecond
	// lapPause lets the guest say what it lacks of one lap before the next.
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
	// hasState is set once the host has a state to send, and the rest is then valid.
	hasState bool
	start    timing.Tick
	state    []byte  // packed
	missing  big.Int // has a bit for each piece that the guest lacks
	next     int     // the piece that the host's lap has reached
}

func (t *transfer) piece(n int) []byte {
	return t.state[n*wire.PieceSize : min((n+1)*wire.PieceSize, len(t.state))]
}

// startAt readies either end of a link for a guest that starts after a tick.
func (l *link) startAt(tick timing.Tick, state []byte) {
	l.transfer = transfer{hasState: true, start: tick, state: state}
	l.missing.SetBit(&l.missing, wire.Pieces(len(state)), 1).Sub(&l.missing, big.NewInt(1))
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
	return g.hosting() && g.now >= g.saveAt && slices.ContainsFunc(g.links, func(l *link) bool { return !l.hasState })
}

// GiveState gives the packed state after a recent confirmed tick, or the reason that
// there is none, for the guests that are waiting.
func (g *Group) GiveState(tick timing.Tick, packed []byte, err error) {
	g.saveAt = g.now + saveEvery
	for _, l := range slices.Backward(g.links) {
		switch {
		case l.hasState:
		case err != nil:
			g.warnOfRefusal(l.addr, "the match's state cannot be sent: "+err.Error())
			g.dismiss(l, wire.End{Reason: wire.Refused, Detail: "it cannot send its state: " + err.Error()}, true)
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
	for l.sendAt = max(l.sendAt, g.now-maxBurst); l.hasState && l.sendAt <= g.now; {
		if l.missing.Bit(l.next) != 0 {
			g.out.Welcome = wire.Welcome{Link: l.number, Seat: l.seat, Start: l.start, Size: len(l.state), Piece: l.next, Data: l.piece(l.next)}
			g.send(wire.KindWelcome, l.token, l.addr)
			l.sendAt += interval
		}
		if l.next++; l.next == wire.Pieces(len(l.state)) {
			l.next, l.sendAt = 0, max(l.sendAt, g.now+lapPause)
		}
	}
}

// noteMissing opens a link once its guest has the whole state.
func (g *Group) noteMissing(l *link, hello *wire.Greeting) {
	if l.hasState && !l.open && hello.Link == l.number && l.missing.And(&l.missing, new(big.Int).SetBytes(hello.Missing)).Sign() == 0 {
		l.open, l.state, l.sendAt = true, nil, g.now
	}
}

// takeWelcome takes a piece of a state. One for a new link means that the host has
// dropped any earlier link, and has let this guest in again.
func (g *Group) takeWelcome(w *wire.Welcome) {
	l := g.host
	if g.handshake.ticket == 0 || g.finishing || w.Seat >= g.Terms.Players || g.config.Request.Watch != (w.Seat == 0) {
		return
	}
	if w.Link > l.number {
		*l = link{addr: l.addr, token: l.token, number: w.Link, seat: w.Seat}
		l.startAt(w.Start, make([]byte, w.Size))
	}
	if w.Link == l.number && !l.open && w.Size == len(l.state) {
		copy(l.piece(w.Piece), w.Data)
		if l.heard = g.now; l.missing.SetBit(&l.missing, w.Piece, 0).Sign() == 0 {
			g.handshake.helloAt = g.now
		}
	}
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
