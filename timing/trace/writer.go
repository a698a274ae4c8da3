package trace

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/isotick/isotick/timing"
)

const (
	// version changes only when an older reader would misread a trace. A new
	// column or comment does not change it.
	version = 1

	signature = "isotick trace version"
)

// Header is what a trace says of the whole run. A zero rate is unknown.
type Header struct {
	StepRate timing.Rate // fixed steps per second of game time
	Refresh  timing.Rate // the refresh rate that the system reported at the start
}

// Row is one frame. Its times count from any origin, the same in every row.
type Row struct {
	CPU     time.Duration // when the frame started
	Frame   timing.Frame  // what the pacer decided; Raw is not stored, being the difference of two CPU times
	Display time.Duration // when the frame reached the screen, if Shown
	Shown   bool          // false if it never did, or if nobody knows when
	// LateCause says why this frame started late, as engine.Stats.LateCause does, and is
	// empty if it did not. Commas, quotes and control characters are written as spaces.
	LateCause string
}

// A Writer writes a trace. It buffers its output, so call Flush at the end.
type Writer struct {
	out  *bufio.Writer
	line []byte
}

// NewWriter starts a trace on w. An error in writing the header is returned
// by a later Write or by Flush.
func NewWriter(w io.Writer, h Header) *Writer {
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "# %s %d\n", signature, version)
	fmt.Fprintf(out, "# step_hz: %s\n# reported_hz: %s\n", rateText(h.StepRate), rateText(h.Refresh))
	fmt.Fprintln(out, "cpu_ns,refreshes,steps,alpha,mode,delta_ns,display_ns,late_cause")
	return &Writer{out: out, line: make([]byte, 0, 256)}
}

func rateText(r timing.Rate) string {
	if r.IsZero() {
		return "0"
	}
	return r.String()
}

// Write adds one frame. It does not allocate. After an error, every later
// Write and Flush returns the same error.
func (w *Writer) Write(r Row) error {
	b := strconv.AppendInt(w.line[:0], int64(r.CPU), 10)
	b = strconv.AppendInt(append(b, ','), int64(r.Frame.Refreshes), 10)
	b = strconv.AppendInt(append(b, ','), int64(r.Frame.Steps), 10)
	b = appendAlpha(append(b, ','), r.Frame.Alpha)
	b = append(append(b, ','), r.Frame.Mode.String()...)
	b = strconv.AppendInt(append(b, ','), int64(r.Frame.Delta), 10)
	b = append(b, ',')
	if r.Shown {
		b = strconv.AppendInt(b, int64(r.Display), 10)
	}
	b = append(b, ',')
	for _, c := range r.LateCause {
		if c == ',' || c == '"' || c < ' ' {
			c = ' '
		}
		b = utf8.AppendRune(b, c)
	}
	_, err := w.out.Write(append(b, '\n'))
	return err
}

// Flush writes out what is buffered. It does not close the underlying writer.
func (w *Writer) Flush() error { return w.out.Flush() }

// appendAlpha never rounds an alpha below 1 up to 1, which would be a whole step.
func appendAlpha(b []byte, alpha float64) []byte {
	// Nine decimals hold game time to a nanosecond at a step rate of 1 Hz.
	if alpha < 1 {
		alpha = min(alpha, 0.999_999_999)
	}
	return strconv.AppendFloat(b, alpha, 'f', 9, 64)
}
