// Package tracer turns frames into the rows of a trace, which frametrace reads.
package tracer

import (
	"io"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/spool"
	"github.com/isotick/isotick/timing/trace"
)

const (
	// keptRows is over half a minute at 60 frames a second, and 8 s at 240.
	keptRows = 2048
	// reportDelay is how long after its frame's end a row waits for the system's report of when the frame was shown.
	reportDelay = 200 * time.Millisecond
)

// A Tracer is a listener that makes a row of each timed frame. It keeps the latest for
// a crash report, and can also write them all to a file, off the frame's thread.
type Tracer struct {
	cpu     time.Duration // from the start of the first frame to that of the last
	ring    [keptRows]row
	made    int // how many rows there have been
	settled int // how many of the first have nothing more to wait for

	writer  *trace.Writer // nil if there is no file
	spool   *spool.Writer
	outcome spool.Outcome
}

// A row has the number of its frame, by which a later report finds it.
type row struct {
	trace.Row
	frame uint64
}

// New returns a tracer, whose file may be nil. The caller must close it.
func New(file io.Writer, h trace.Header, warn func(error)) *Tracer {
	t := &Tracer{outcome: spool.Outcome{Name: "trace", Warn: warn}}
	if file != nil {
		t.spool = spool.New(file)
		t.writer = trace.NewWriter(t.spool, h)
	}
	return t
}

func (t *Tracer) row(n int) *row { return &t.ring[n%keptRows] }

// Framed takes in a frame and the reports that have come with it, and writes the
// rows that have nothing more to wait for, or that the ring has no more room for.
func (t *Tracer) Framed(f *listen.Frame) {
	if !f.Timed {
		return
	}
	t.cpu += f.Timing.Raw
	*t.row(t.made) = row{trace.Row{CPU: t.cpu, Frame: f.Timing, LateCause: f.LateCause}, f.Number}
	t.made++
	for _, report := range f.Reports {
		for n := t.settled; n < t.made; n++ {
			if r := t.row(n); r.frame == report.Frame {
				r.Display, r.Shown = max(report.At, r.CPU), true
			}
		}
	}
	from := t.settled
	for t.made-t.settled > 1 && t.cpu-t.row(t.settled+1).CPU > reportDelay || t.made-t.settled == keptRows {
		t.settled++
	}
	if t.writer != nil && t.outcome.Err == nil {
		t.outcome.Check(t.write(t.writer, from, t.settled)) // This goes only as far as the spool.
	}
}

// write writes the rows from one number up to another.
func (t *Tracer) write(w *trace.Writer, from, to int) error {
	for n := from; n < to; n++ {
		_ = w.Write(t.row(n).Row) // Flush returns the same error.
	}
	return w.Flush()
}

// WriteLatest writes the rows that are kept, as a trace of their own.
func (t *Tracer) WriteLatest(w io.Writer, h trace.Header) error {
	return t.write(trace.NewWriter(w, h), max(t.made-keptRows, 0), t.made)
}

// Close writes the rest of the file, waits for the disk, and returns the first error.
func (t *Tracer) Close() error {
	if t.writer != nil {
		t.outcome.Note(t.write(t.writer, t.settled, t.made))
		t.outcome.Note(t.spool.Close())
	}
	return t.outcome.Err
}
