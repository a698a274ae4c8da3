package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxLine is the length of the longest line in bytes, and of the longest row
// that a quoted cell spreads over several lines.
const MaxLine = 64 << 10

// lines splits text at LF, CRLF or CR.
type lines struct {
	in     io.Reader // nil once it has ended
	buf    []byte
	unread []byte // the tail of buf
	number int    // of the last line returned, from 1
	ended  bool   // whether that line had a line end
}

// fill reads until the buffer is full or the input ends.
func (l *lines) fill() error {
	n := copy(l.buf, l.unread)
	for l.in != nil && n < len(l.buf) {
		got, err := l.in.Read(l.buf[n:])
		n += got
		if errors.Is(err, io.EOF) {
			l.in = nil
		} else if err != nil {
			return err
		}
	}
	l.unread = l.buf[:n]
	return nil
}

// next returns the next line without its end, valid until the next call, or io.EOF.
func (l *lines) next() ([]byte, error) {
	if l.in != nil && len(l.unread) < MaxLine+len("\r\n") {
		if err := l.fill(); err != nil {
			return nil, err
		}
	}
	if len(l.unread) == 0 {
		return nil, io.EOF
	}
	l.number++
	end := lineEnd(l.unread)
	if end > MaxLine {
		return nil, fmt.Errorf("line %d: it is over the limit of %d KiB; this is not a CSV file of frames", l.number, MaxLine>>10)
	}
	line, rest := l.unread[:end], l.unread[end:]
	l.ended = len(rest) > 0
	if len(rest) > 1 && rest[0] == '\r' && rest[1] == '\n' {
		rest = rest[1:]
	}
	l.unread = rest[min(1, len(rest)):]
	return line, nil
}

// lineEnd returns the index of the first CR or LF, or len(text). It looks a
// window at a time, so that the absence of one of them costs nothing.
func lineEnd(text []byte) int {
	const window = 512
	for from := 0; from < len(text); from += window {
		part := text[from:min(from+window, len(text))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return len(text)
}
