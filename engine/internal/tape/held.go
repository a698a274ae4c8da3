package tape

import (
	"io"
	"slices"

	"github.com/isotick/isotick/engine/internal/spool"
)

// This file has recordings that are held in memory: the input for a crash report, and
// a recording of a replay, which must be able to go back when the replay does.

// blockSize is the size of the pieces in which a recording is held, so that no step
// has to copy a long one.
const blockSize = 64 << 10

// InputOnly marks a file as one to which a run is recorded without its hashes.
type InputOnly struct{ io.Writer }

func (w *Writer) hold() {
	if b := w.records.B; len(b) >= blockSize {
		w.inBlocks += len(b)
		w.blocks, w.records.B = append(w.blocks, b), make([]byte, 0, blockSize+blockSize/64)
	}
}

// HeldBytes returns the size of what is held.
func (w *Writer) HeldBytes() int { return w.inBlocks + len(w.records.B) }

// Fork returns a writer that holds the same, and goes on by itself. The two share
// the bytes so far, which are never changed.
func (w *Writer) Fork() *Writer {
	fork := &Writer{blocks: slices.Clip(w.blocks), inBlocks: w.inBlocks}
	fork.records.B = slices.Clip(w.records.B)
	fork.last.Set(&w.last)
	fork.roster.Set(w.roster.Hashes)
	return fork
}

// Release writes what is held to a file. Later steps go there too.
func (w *Writer) Release(file io.Writer) {
	w.out = spool.New(&chunkWriter{w: file}, append(w.blocks, w.records.B)...)
	w.blocks, w.records.B = nil, nil
}
