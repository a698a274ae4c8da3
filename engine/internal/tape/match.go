package tape

import (
	"encoding/binary"
	"math"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/savefile"
)

// matchWriter is what a Writer remembers of a match.
type matchWriter struct {
	match   *gate.Match
	players [gate.MaxPlayers]gate.Player // as of the step before, without its edges
}

// players records what a step sees of a match. It comes before any control.
func (w *Writer) players(in *gate.Input) {
	if in.Match != w.online.match {
		w.online = matchWriter{match: in.Match}
		w.record = appendMatch(append(w.record, byte(tagMatch)), in.Match)
		if in.Match != nil && len(in.Match.State) > 0 {
			w.record = appendBytes(append(w.record, byte(tagMatchState)), in.Match.State)
		}
		// The match's record lets go of every control, so those still held are written again.
		clear(w.held)
		for _, steady := range in.Steady {
			w.control(steady.Control, steady.Cell)
		}
	}
	for i := range in.Players {
		now, before := &in.Players[i], &w.online.players[i]
		if *now != *before {
			w.scratch = now.Append(w.scratch[:0], before)
			w.record = appendBytes(append(w.record, byte(tagPlayer), byte(i)), w.scratch)
			*before = *now
			before.Settle()
		}
	}
}

func appendMatch(b []byte, m *gate.Match) []byte {
	if m == nil {
		return append(b, 0)
	}
	b = append(binary.AppendUvarint(b, uint64(m.Number)), byte(m.Players))
	b = binary.LittleEndian.AppendUint64(b, m.Seed)
	b = append(b, byte(len(m.Names.Actions)), byte(len(m.Names.Axes)))
	for i := range m.Names.Count() {
		b = appendString(b, m.Names.Name(i))
	}
	return b
}

func (r *Reader) match() {
	number := int(r.in.number(math.MaxInt32))
	if r.Steps == 0 {
		r.in.damaged("a match comes before the game starts")
	}
	if number == 0 {
		r.view.SetMatch(nil)
		return
	}
	players, seed := int(r.in.number(gate.MaxPlayers)), r.in.fixed(8)
	if players < 2 {
		r.in.damaged("a match has fewer than two players")
	}
	actions := r.in.number(gate.MaxPlayerNames)
	names := make([]string, actions+r.in.number(gate.MaxPlayerNames-actions))
	for i := range names {
		names[i] = r.string()
	}
	r.view.SetMatch(gate.NewMatch(number, players, seed, gate.PlayerNames{Actions: names[:actions], Axes: names[actions:]}))
}

func (r *Reader) matchState() {
	if r.view.Match() == nil {
		r.in.damaged("a state belongs to no match")
		return
	}
	m := *r.view.Match() // Earlier steps may share that one.
	m.State = r.in.bytes(nil, savefile.MaxPayload)
	r.view.SetMatch(&m)
}

func (r *Reader) player() {
	i, players := int(r.in.byte()), r.view.Players()
	if i >= len(players) {
		r.in.damaged("it has the input of a player who is not in the match")
		return
	}
	if rest, ok := players[i].Decode(r.bytes(gate.MaxPlayerBytes)); !ok || len(rest) > 0 {
		r.in.damaged("a player's input makes no sense")
	}
}
