package tracer

import (
	"io"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/timing/trace"
)

// A File is a listener that writes a row of CSV for each frame, off the frame's thread.
type File struct {
	rows
	outcome spool.Outcome
	spool   *spool.Writer
	writer  *trace.Writer
}

// NewFile starts a trace. The caller must close it.
func NewFile(w io.Writer, h trace.Header, warn func(error)) *File {
	f := &File{outcome: spool.Outcome{Name: "trace", Warn: warn}, spool: spool.New(w)}
	f.writer = trace.NewWriter(f.spool, h)
	return f
}

// Framed writes the rows that have nothing more to wait for.
func (f *File) Framed(frame *listen.Frame) {
	if f.outcome.Err != nil {
		return
	}
	f.add(frame, func(row trace.Row) { f.outcome.Check(f.writer.Write(row)) })
	f.outcome.Check(f.writer.Flush()) // This goes only as far as the spool.
}

// Close writes the rest, waits for the disk, and returns the first error.
func (f *File) Close() error {
	for _, row := range f.waiting {
		f.outcome.Note(f.writer.Write(row.Row))
	}
	f.outcome.Note(f.writer.Flush())
	f.outcome.Note(f.spool.Close())
	return f.outcome.Err
}
