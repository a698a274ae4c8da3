package tape

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/codec"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/engine/internal/spool"
)

// A Writer records steps, and writes only what changed since the step before. It
// holds them in memory until it is given a file.
type Writer struct {
	out      *spool.Writer // nil while the recording is held
	blocks   [][]byte      // what is held, before records
	inBlocks int           // their size
	records  codec.Coder

	last   gate.Input // of the step before: only what lasts from step to step
	roster roster
	player codec.Coder // working memory
}

// NewWriter starts a recording in memory. Once that is released, the caller must close it.
func NewWriter(h Header) *Writer {
	w := new(Writer)
	h.code(&w.records, Version)
	return w
}

// Clip cuts a name to the length that a recording keeps.
func Clip(name string) string { return name[:min(len(name), maxString)] }

// record begins a record, and returns the coder for its fields.
func (w *Writer) record(t tag) *codec.Coder {
	w.records.B = append(w.records.B, byte(t))
	return &w.records
}

// Step records the input that a step is about to see.
func (w *Writer) Step(in *gate.Input) error {
	last := &w.last
	w.match(in)
	if in.Bindings != last.Bindings && in.Bindings != nil {
		w.record(tagBindings).Bytes(&in.Bindings.Text, maxBindings)
	}
	w.vector(tagSize, last.Size, in.Size)
	w.vector(tagCursor, last.Cursor, in.Cursor)
	if in.Pads != last.Pads {
		codec.Fixed(w.record(tagPads), 2, &in.Pads)
	}
	for _, s := range in.Controls {
		if before := last.Cell(s.Control); s.Changed || s.Held != before.Held || s.Value != before.Value {
			w.control(&s, before.Held)
		}
	}
	last.Controls = append(last.Controls[:0], in.Controls...)
	last.Bindings, last.Size, last.Cursor, last.Pads = in.Bindings, in.Size, in.Cursor, in.Pads
	for _, path := range in.Dropped {
		w.record(tagDrop).String(&path, gate.MaxDroppedBytes)
	}
	for _, r := range in.Edits {
		char := uint32(r)
		codec.Number(w.record(tagText), &char, 0, math.MaxUint32)
	}
	for _, m := range in.Messages.All() {
		codeMessage(w.record(tagMessage), &m)
	}
	for _, end := range in.Ended {
		if codeJobEnd(w.record(tagJobEnd), &end); len(end.Data) > 0 {
			w.record(tagSave).Bytes(&end.Data, savefile.MaxPayload)
		}
	}
	w.record(tagStep)
	return w.flush()
}

// match records what a step sees of a match. It comes before any control, since
// the start or the end of a match lets go of them all.
func (w *Writer) match(in *gate.Input) {
	if in.Match != w.last.Match {
		var m gate.Match
		if in.Match != nil {
			m = *in.Match
		}
		if codeMatch(w.record(tagMatch), &m); len(m.State) > 0 {
			w.record(tagMatchState).Bytes(&m.State, savefile.MaxPayload)
		}
		w.last.SetMatch(in.Match)
	}
	for i := range in.Players {
		if now, before := &in.Players[i], &w.last.Players[i]; *now != *before {
			w.player.B = w.player.B[:0]
			now.Code(&w.player, before)
			codec.Fixed(w.record(tagPlayer), 1, &i)
			w.records.Bytes(&w.player.B, gate.MaxPlayerBytes)
			*before = *now
			before.Settle()
		}
	}
}

func (w *Writer) vector(t tag, last, now mgl32.Vec2) {
	if math.Float32bits(now[0]) != math.Float32bits(last[0]) || math.Float32bits(now[1]) != math.Float32bits(last[1]) {
		w.record(t).Float(&now[0], &now[1])
	}
}

func (w *Writer) control(s *gate.ControlState, wasHeld bool) {
	write := func(t tag) {
		codeControl(w.record(t), s.Control)
		codeCell(&w.records, t, &s.Cell)
	}
	if !gate.Relative(s.Control) && s.Cell == (gate.Cell{Value: s.Value, Held: wasHeld}) {
		write(tagLevel) // A moving stick writes at every step, so it has a record of its own.
	} else if write(tagControl); s.Modifiers != 0 || s.Phase != 0 || s.Age != 0 {
		write(tagPress)
	}
}

func (w *Writer) flush() error {
	if w.out == nil {
		w.hold()
		return nil
	}
	_, err := w.out.Write(w.records.B)
	w.records.B = w.records.B[:0]
	return err
}

// Close ends the recording, waits for the disk, and returns the first error.
// With no End, the recording reads as one that was cut short.
func (w *Writer) Close(end *End) error {
	if end != nil {
		end.code(w.record(tagEnd))
		_ = w.flush() // the spool keeps its error for Close
	}
	return w.out.Close()
}
