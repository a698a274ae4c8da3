package table

import (
	"fmt"
	"io"
)

// maxRow is the length of the longest row in bytes, with all of its lines.
const maxRow = 64 << 10

// lines gives encoding/csv a text in which every line end is LF, and lets no row grow without bound.
type lines struct {
	text    io.Reader
	last    byte // the latest that was read
	ends    int  // how many line ends have been given
	rowSize int  // the bytes given since the row began
}

func (l *lines) Read(p []byte) (n int, err error) {
	if l.rowSize > maxRow {
		return 0, fmt.Errorf("line %d: it is over the limit of %d KiB; a quote is left open, or this is not a CSV file of frames", l.ends+1, maxRow>>10)
	}
	read, err := l.text.Read(p)
	for _, b := range p[:read] {
		if b != '\r' && b != '\n' {
			p[n], n = b, n+1
		} else if b == '\r' || l.last != '\r' {
			p[n], n, l.ends = '\n', n+1, l.ends+1
		}
		l.last = b
	}
	l.rowSize += n
	return n, err
}
