package tape

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/platform"
)

// A Writer records steps, and writes only what changed since the step before. It
// holds them in memory until it is given a file.
type Writer struct {
	out      *spool.Writer // nil while the recording is held
	blocks   [][]byte      // what is held, before record
	inBlocks int           // their size
	record   []byte

	size, cursor mgl32.Vec2
	pads         gate.PadSet
	held         map[platform.Control]bool
	hashes       roster
	bindings     *gate.Bindings
	online       matchWriter
	scratch      []byte
}

// NewWriter starts a recording in memory. Once that is released, the caller must close it.
func NewWriter(h Header) *Writer {
	b := appendString(appendString(nil, h.Game), h.Build)
	b = binary.LittleEndian.AppendUint64(b, h.Seed)
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(h.StepRate.Num)), uint64(h.StepRate.Den))
	b = append(b, cmp.Or(flagIf(h.FirstRules), 2*flagIf(h.SecondRules)))
	return &Writer{record: b, held: map[platform.Control]bool{}}
}

func flagIf(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// Clip cuts a name to the length that a recording keeps.
func Clip(name string) string { return name[:min(len(name), maxString)] }

func appendString(b []byte, s string) []byte { return appendBytes(b, Clip(s)) }

func appendBytes[T string | []byte](b []byte, data T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(data))), data...)
}

func appendFloat(b []byte, x float32) []byte {
	return binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
}

// Step records the input that a step is about to see.
func (w *Writer) Step(in *gate.Input) error {
	w.players(in)
	if in.Bindings != w.bindings && in.Bindings != nil {
		w.bindings = in.Bindings
		w.record = appendBytes(append(w.record, byte(tagBindings)), in.Bindings.Text)
	}
	w.vector(tagSize, &w.size, in.Size)
	w.vector(tagCursor, &w.cursor, in.Cursor)
	if in.Pads != w.pads {
		w.pads = in.Pads
		w.record = binary.LittleEndian.AppendUint16(append(w.record, byte(tagPads)), uint16(w.pads))
	}
	for _, changed := range in.Changed {
		w.control(changed.Control, changed.Cell)
	}
	w.pressesAndDrops(in)
	for _, r := range in.Edits {
		w.record = binary.AppendUvarint(append(w.record, byte(tagText)), uint64(uint32(r)))
	}
	for _, m := range in.Messages.All() {
		w.record = appendBytes(appendString(append(w.record, byte(tagMessage)), m.Name), m.Data)
	}
	for _, end := range in.Ended {
		w.record = binary.AppendUvarint(append(w.record, byte(tagJobEnd)), uint64(end.Job))
		w.record = appendString(append(w.record, flagIf(end.Failed)), end.Error)
		if len(end.Data) > 0 {
			w.record = appendBytes(append(w.record, byte(tagSave)), end.Data)
		}
	}
	w.record = append(w.record, byte(tagStep))
	return w.flush()
}

// pressesAndDrops follows the records of the controls.
func (w *Writer) pressesAndDrops(in *gate.Input) {
	for _, changed := range in.Changed {
		cell := changed.Cell
		if cell.Modifiers == 0 && cell.Phase == 0 && cell.Age == 0 {
			continue
		}
		b := binary.AppendUvarint(append(w.record, byte(tagPress)), uint64(changed.Control))
		b = binary.LittleEndian.AppendUint16(append(b, byte(cell.Modifiers)), gate.Level(cell.Phase))
		w.record = binary.LittleEndian.AppendUint32(b, uint32(cell.Age.Microseconds()))
	}
	for _, path := range in.Dropped {
		w.record = appendBytes(append(w.record, byte(tagDrop)), path)
	}
}

func (w *Writer) vector(t tag, last *mgl32.Vec2, now mgl32.Vec2) {
	if math.Float32bits(now[0]) != math.Float32bits(last[0]) || math.Float32bits(now[1]) != math.Float32bits(last[1]) {
		*last = now
		w.record = appendFloat(appendFloat(append(w.record, byte(t)), now[0]), now[1])
	}
}

func (w *Writer) control(c platform.Control, cell gate.Cell) {
	// A moving stick writes at every step, so it has a record of its own.
	if !gate.Relative(c) && cell == (gate.Cell{Value: cell.Value, Held: w.held[c]}) {
		w.record = binary.AppendUvarint(append(w.record, byte(tagLevel)), uint64(c))
		w.record = binary.LittleEndian.AppendUint16(w.record, gate.Level(cell.Value))
		return
	}
	b := binary.AppendUvarint(append(w.record, byte(tagControl)), uint64(c))
	flags := len(b)
	b = append(b, 0)
	w.held[c] = cell.Held
	if cell.Held {
		b[flags] |= flagHeld
	}
	if cell.Value != impliedValue(cell.Held) {
		b[flags] |= flagValue
		b = appendFloat(b, cell.Value)
	}
	for i, count := range [...]uint32{cell.Presses, cell.Releases, cell.Repeats} {
		if count != 0 {
			b[flags] |= flagPresses << i
			b = binary.AppendUvarint(b, uint64(count))
		}
	}
	w.record = b
}

// impliedValue is that of a control whose record gives none.
func impliedValue(held bool) float32 { return float32(flagIf(held)) }

func (w *Writer) flush() error {
	if w.out == nil {
		w.hold()
		return nil
	}
	_, err := w.out.Write(w.record)
	w.record = w.record[:0]
	return err
}

// Close ends the recording, waits for the disk, and returns the first error.
// With no End, the recording reads as one that was cut short.
func (w *Writer) Close(end *End) error {
	if end != nil {
		w.record = binary.AppendUvarint(append(w.record, byte(tagEnd)), uint64(end.Ticks))
		w.record = binary.LittleEndian.AppendUint64(w.record, end.Hash)
		_ = w.flush() // the spool keeps its error for Close
	}
	return w.out.Close()
}
