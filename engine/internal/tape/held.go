package tape

import (
	"io"
	"maps"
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
	if len(w.record) >= blockSize {
		w.inBlocks += len(w.record)
		w.blocks, w.record = append(w.blocks, w.record), make([]byte, 0, blockSize+blockSize/64)
	}
}

// HeldBytes returns the size of what is held.
func (w *Writer) HeldBytes() int { return w.inBlocks + len(w.record) }

// Fork returns a writer that holds the same, and goes on by itself. The two share
// the bytes so far, which are never changed.
func (w *Writer) Fork() *Writer {
	fork := *w
	fork.blocks, fork.record, fork.held = slices.Clip(w.blocks), slices.Clip(w.record), maps.Clone(w.held)
	fork.hashes, fork.scratch = roster{}, nil
	fork.hashes.Set(w.hashes.Hashes)
	return &fork
}

// Release writes what is held to a file. Later steps go there too.
func (w *Writer) Release(file io.Writer) {
	w.out = spool.New(&chunkWriter{w: file}, append(w.blocks, w.record)...)
	w.blocks, w.record = nil, nil
}
