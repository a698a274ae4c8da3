package tracer

import (
	"io"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing/trace"
)

// recentRows is over half a minute at 60 frames a second, and 8 s at 240.
const recentRows = 2048

// Recent is a listener that keeps the rows of the latest frames, for a crash report.
type Recent struct {
	rows
	ring  [recentRows]trace.Row
	count int
}

// Framed keeps the rows that have nothing more to wait for.
func (r *Recent) Framed(frame *listen.Frame) {
	r.add(frame, func(row trace.Row) {
		r.ring[r.count%recentRows] = row
		r.count++
	})
}

// Write writes the rows as a trace.
func (r *Recent) Write(w io.Writer, h trace.Header) error {
	writer := trace.NewWriter(w, h)
	for i := max(r.count-recentRows, 0); i < r.count; i++ {
		if err := writer.Write(r.ring[i%recentRows]); err != nil {
			return err
		}
	}
	return writer.Flush()
}
