package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

const (
	maxBytes = 1 << 30
	maxRows  = 10_000_000 // 19 hours at 144 Hz
)

var errTooLarge = fmt.Errorf("the input is over the limit of %d GiB; split it, or record a shorter run", maxBytes>>30)

// Read reads a whole trace or capture, and returns a recording for each window
// in it, the one with most frames first. There is at least one, and none is
// empty. Only a PresentMon capture, or the runs in one of CapFrameX, make several.
//
// The header tells the format. The text may be UTF-8, or UTF-16 with a
// byte-order mark, with any line end, with commas, semicolons or tabs between
// cells, with decimal points or commas, and with other lines above the header.
// A last line that was cut short is left out, with a note. Anything else that
// cannot be read in just one way is an error that names the line.
//
// A capture's times count from its first frame. It leaves out the first and
// the last present of a swap chain, which only some versions of PresentMon can
// time, so that all versions give the same frames.
//
// Read refuses input of more than 1 GiB or 10,000,000 rows, or with a CSV line
// of more than 64 KiB, as soon as it can tell: before reading, if r is a file
// that is too large. It takes linear time.
func Read(r io.Reader) ([]*Recording, error) {
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
			return nil, errTooLarge
		}
	}
	return read(r, maxBytes, maxRows)
}

// read is Read with other limits.
func read(r io.Reader, byteLimit int64, rowLimit int) ([]*Recording, error) {
	limited := &io.LimitedReader{R: r, N: byteLimit + 1}
	text := transform.NewReader(bufio.NewReaderSize(limited, 64<<10), unicode.BOMOverride(transform.Nop))
	recordings, err := readText(bufio.NewReader(text), rowLimit)
	if limited.N == 0 {
		return nil, errTooLarge
	} else if err != nil {
		return nil, err
	}
	slices.SortFunc(recordings, func(a, b *Recording) int {
		return cmp.Or(b.Len()-a.Len(), cmp.Compare(a.PID, b.PID), cmp.Compare(a.SwapChain, b.SwapChain), cmp.Compare(a.Process, b.Process))
	})
	return recordings, nil
}

func readText(text *bufio.Reader, rowLimit int) ([]*Recording, error) {
	start, err := text.Peek(16)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")):
		return readCapFrameX(text, rowLimit)
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return nil, errors.New("this is a gzip file; decompress it first")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return nil, errors.New("this is a zip archive or a spreadsheet workbook; unpack it, or save it as CSV")
	case bytes.Contains(start, []byte{0}):
		return nil, errors.New("this is not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8")
	}
	return readCSV(text, rowLimit)
}

func readCSV(text io.Reader, rowLimit int) ([]*Recording, error) {
	var above preamble
	t, err := table.Open(text, rowLimit, isHeader, above.read)
	if errors.Is(err, io.EOF) {
		return nil, above.whyNoHeader()
	} else if err != nil {
		return nil, err
	}
	headerLine := t.Line
	var recordings []*Recording
	switch {
	case t.Has("cpu_ns"):
		recordings = append(recordings, readNative(t, above.header))
	case t.Has("fps") && !slices.ContainsFunc(presentMonTimes, t.Has):
		recordings = append(recordings, readMangoHud(t))
	default:
		recordings, err = readPresentMon(t, above)
	}
	if err := cmp.Or(t.Err, err); err != nil {
		return nil, err
	}
	recordings = slices.DeleteFunc(recordings, func(r *Recording) bool { return r.Len() == 0 })
	if len(recordings) == 0 {
		return nil, fmt.Errorf("line %d: no whole frame follows the header; record for longer", headerLine)
	}
	for _, r := range recordings {
		if t.CutLine > 0 {
			r.notef("Line %d was cut short and is left out.", t.CutLine)
		}
	}
	return recordings, checkOrder(recordings, "line")
}

// isHeader is true of any line that names a frame time, so that a header with
// other columns missing gets an error that says which.
func isHeader(t *table.Table) bool {
	return t.Has("cpu_ns") || t.Has("fps") && t.Has("frametime") ||
		slices.ContainsFunc(presentMonTimes, t.Has) || t.Has("Application") && t.Has("ProcessID")
}

// checkOrder notes where time runs backward. A clock may jump back now and
// then, but if the busiest window's does so every few frames, the rows are out
// of order. A place in the file is a "line" or a "frame".
func checkOrder(recordings []*Recording, place string) error {
	busiest := slices.MaxFunc(recordings, func(a, b *Recording) int { return a.Len() - b.Len() })
	if b := busiest.backward; b.rows > 3 && b.rows > busiest.Len()/5 {
		return fmt.Errorf("%s %d: time runs backward here and in %d more rows; sort the rows by time, or use the file as it was recorded", place, b.first, b.rows-1)
	}
	for _, r := range recordings {
		if b := r.backward; b.rows > 0 {
			r.notef("Time runs backward at %s %d (%d in all).", place, b.first, b.rows)
		}
	}
	return nil
}
