package tape

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/platform"
)

// These records are new in version 2.
const (
	tagPress tag = iota + 16 // a press's modifiers and time
	tagDrop                  // a file was dropped on the window
)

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
		w.record = appendBytes(append(w.record, byte(tagDrop)), []byte(path))
	}
}

func (r *Reader) press() {
	c := platform.Control(r.in.number(math.MaxUint16))
	modifiers, phase := platform.Modifiers(r.in.byte()), gate.FromLevel(uint16(r.in.fixed(2)))
	age := time.Duration(int32(r.in.fixed(4))) * time.Microsecond
	if !c.Valid() || modifiers&^gate.AllModifiers != 0 || age.Abs() > gate.MaxAge {
		r.in.damaged("a press has an unknown control or modifier, or an age of over a minute")
		return
	}
	cell := r.view.Edit(c)
	cell.Modifiers, cell.Phase, cell.Age = modifiers, phase, age
}

func (r *Reader) drop() {
	if fits := r.view.Drop(string(r.bytes(gate.MaxDroppedBytes))); !fits {
		r.in.damaged("a step has too many dropped files")
	}
}
