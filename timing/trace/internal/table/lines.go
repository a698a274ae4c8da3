package table

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
)

// maxRow is the length of the longest row in bytes, with all of its lines.
const maxRow = 64 << 10

// lines gives encoding/csv one line at a time, so that no row grows without
// bound. It turns every line end into LF.
type lines struct {
	scanner *bufio.Scanner
	unread  []byte
	number  int  // of the latest line, from 1
	ended   bool // whether it had a line end
	rowSize int  // the bytes given since the row began
}

func splitLines(text []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(text, "\r\n") + 1
	switch {
	case end > 0 && bytes.HasPrefix(text[end-1:], []byte("\r\n")):
		end++
	case atEOF && len(text) > 0, len(text) > maxRow+1:
		end = cmp.Or(end, len(text))
	case end == 0 || end == len(text) && text[end-1] == '\r': // an LF may follow
		return 0, nil, nil
	}
	return end, text[:end], nil
}

// next returns the next line without its end, or io.EOF.
func (l *lines) next() ([]byte, error) {
	if !l.scanner.Scan() {
		return nil, cmp.Or(l.scanner.Err(), io.EOF)
	}
	line := bytes.TrimRight(l.scanner.Bytes(), "\r\n")
	l.number, l.rowSize, l.ended = l.number+1, l.rowSize+len(line), len(line) < len(l.scanner.Bytes())
	if l.rowSize > maxRow {
		return nil, fmt.Errorf("line %d: it is over the limit of %d KiB; a quote is left open, or this is not a CSV file of frames", l.number, maxRow>>10)
	}
	return line, nil
}

func (l *lines) Read(p []byte) (int, error) {
	if len(l.unread) == 0 {
		line, err := l.next()
		if err != nil {
			return 0, err
		}
		l.unread = append(line, '\n')
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}
