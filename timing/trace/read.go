package trace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

const (
	maxRows = 10_000_000 // 19 hours at 144 Hz

	// maxTime keeps the difference of any two timestamps within a Duration.
	maxTime = 4e18
	// maxSpan bounds a frame's length or latency, so that a few can be added to a timestamp.
	maxSpan = int64(30 * 24 * time.Hour)

	// The powers of ten that turn a column's unit into nanoseconds.
	nanoseconds, milliseconds, seconds = 0, 6, 9
)

// A format turns the rows of one kind of file into recordings. Reading a row
// and keeping it are separate, because a row may turn out to be cut short.
type format interface {
	// read takes the cells of the table's row, and leaves any fault with the table.
	read()
	// timestamps returns the columns that count up.
	timestamps() []table.Column
	// keep stores the row last read.
	keep() error
	// finish returns the recordings.
	finish() ([]*Recording, error)
}

// Read reads a whole trace or capture, and returns a recording for each window
// in it, the one with most frames first. There is at least one, and none is
// empty. Only a PresentMon capture can have several.
//
// The header tells the format. The text may be UTF-8 or UTF-16, with any line
// end, with commas, semicolons or tabs between cells, with decimal points or
// commas, and with other lines above the header. A last line that was cut
// short is left out, with a note. Anything else that cannot be read in just
// one way is an error that names the line.
//
// A capture's times count from its first frame. It leaves out the first and
// the last present of a swap chain, which only some versions of PresentMon can
// time, so that all versions give the same frames.
//
// Read refuses input of more than 1 GiB or 10,000,000 rows, or with a line of
// more than 64 KiB, as soon as it can tell: before reading, if r is a file that
// is too large. It takes linear time, and keeps at most 48 bytes a frame.
func Read(r io.Reader) ([]*Recording, error) {
	var above preamble
	t, err := table.Open(r, isHeader, above.read)
	if errors.Is(err, table.ErrNoHeader) {
		return nil, above.whyNoHeader()
	} else if err != nil {
		return nil, err
	}
	f := chooseFormat(t, above)
	if err := t.Err(); err != nil {
		return nil, err
	}
	headerLine := t.Line()
	cutLine, err := readRows(t, f, maxRows)
	if err != nil {
		return nil, err
	}
	recordings, err := f.finish()
	if err != nil {
		return nil, err
	}
	recordings = slices.DeleteFunc(recordings, func(r *Recording) bool { return r.Len() == 0 })
	if len(recordings) == 0 {
		return nil, fmt.Errorf("line %d: no whole frame follows the header; record for longer", headerLine)
	}
	slices.SortFunc(recordings, func(a, b *Recording) int {
		return cmp.Or(b.Len()-a.Len(), cmp.Compare(a.PID, b.PID), cmp.Compare(a.SwapChain, b.SwapChain), cmp.Compare(a.Process, b.Process))
	})
	// A clock may jump back now and then. It does not do so every few frames.
	if b := recordings[0].backward; b.rows > 3 && b.rows > recordings[0].Len()/5 {
		return nil, fmt.Errorf("line %d: time runs backward here and in %d more rows; sort the rows by time, or use the file as it was recorded", b.firstLine, b.rows-1)
	}
	for _, r := range recordings {
		if b := r.backward; b.rows > 0 {
			r.notef("Time runs backward at line %d (%d in all).", b.firstLine, b.rows)
		}
		if cutLine > 0 {
			r.notef("Line %d was cut short and is left out.", cutLine)
		}
	}
	return recordings, nil
}

// isHeader is true of any line that names a frame time, so that a header with
// other columns missing gets an error that says which.
func isHeader(keys []string) bool {
	has := func(name string) bool { return slices.Contains(keys, table.Key(name)) }
	return has("cpu_ns") || has("fps") && has("frametime") ||
		slices.ContainsFunc(presentMonTimes(), has) || has("Application") && has("ProcessID")
}

func chooseFormat(t *table.Table, above preamble) format {
	switch {
	case t.Has("cpu_ns"):
		return newNative(t, above)
	case t.Has("fps") && !slices.ContainsFunc(presentMonTimes(), t.Has):
		return newMangoHud(t)
	default:
		return newPresentMon(t, above)
	}
}

// readRows gives every row to f. It returns the number of the last line if
// that was cut short.
func readRows(t *table.Table, f format, limit int) (cutLine int, err error) {
	timestamps := f.timestamps()
	for rows := 0; ; rows++ {
		if err := t.Next(); errors.Is(err, io.EOF) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		if rows == limit {
			return 0, t.Errorf("the input is over the limit of %d rows; split it, or record a shorter run", limit)
		}
		f.read()
		if t.CutShort(timestamps...) {
			return t.Line(), nil
		}
		if err := t.Err(); err != nil {
			return 0, err
		}
		if err := f.keep(); err != nil {
			return 0, err
		}
	}
}
