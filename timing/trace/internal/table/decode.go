package table

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxBytes is the size of the largest input, before decoding.
const MaxBytes = 1 << 30

var errTooLarge = fmt.Errorf("the input is over the limit of %d GiB; split it, or record a shorter run", MaxBytes>>30)

// decode returns the text of r in UTF-8, without its byte-order mark.
func decode(r io.Reader) (io.Reader, error) {
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			return nil, errTooLarge
		}
	}
	in := bufio.NewReaderSize(&limited{r, MaxBytes}, 64<<10)
	head, err := in.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	var text io.Reader = in
	mark := 0
	switch {
	case starts("\x1f\x8b"):
		return nil, errors.New("this is a gzip file; decompress it first")
	case starts("PK\x03\x04"):
		return nil, errors.New("this is a zip archive or a spreadsheet workbook; unpack it, or save it as CSV")
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return nil, errors.New("this is UTF-32 text; save it as UTF-8 or UTF-16")
	case starts("\xef\xbb\xbf"):
		mark = 3
	case starts("\xff\xfe"):
		text, mark = &utf16Reader{in: in}, 2
	case starts("\xfe\xff"):
		text, mark = &utf16Reader{in: in, bigEndian: true}, 2
	case len(head) == 4 && head[0] != 0 && head[1] == 0 && head[3] == 0:
		text = &utf16Reader{in: in}
	case len(head) == 4 && head[1] != 0 && head[0] == 0 && head[2] == 0:
		text = &utf16Reader{in: in, bigEndian: true}
	}
	_, err = in.Discard(mark)
	return text, err
}

// limited fails when its reader goes past a size, where io.LimitReader would
// pass for a complete file.
type limited struct {
	r    io.Reader
	left int
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.left -= n; l.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// utf16Reader converts UTF-16 to UTF-8. It drops a last character that is cut short.
type utf16Reader struct {
	in        *bufio.Reader
	bigEndian bool
	high      rune   // the first half of a surrogate pair
	buf       []byte // backs pending
	pending   []byte
}

func (u *utf16Reader) Read(p []byte) (int, error) {
	for len(u.pending) == 0 {
		if _, err := u.in.Peek(2); err != nil {
			return 0, err
		}
		units, _ := u.in.Peek(u.in.Buffered() &^ 1) // buffered, so neither call fails
		u.convert(units)
		_, _ = u.in.Discard(len(units))
	}
	n := copy(p, u.pending)
	u.pending = u.pending[n:]
	return n, nil
}

func (u *utf16Reader) convert(units []byte) {
	out := u.buf[:0]
	for len(units) >= 2 {
		// Nearly all of a capture is ASCII, which goes four characters at a time.
		for !u.bigEndian && len(units) >= 10 {
			four := binary.LittleEndian.Uint64(units)
			if four&0xff80_ff80_ff80_ff80 != 0 {
				break
			}
			four |= four >> 8
			out, units = binary.LittleEndian.AppendUint32(out, uint32(four&0xffff|four>>16&0xffff_0000)), units[8:]
		}
		c := rune(binary.LittleEndian.Uint16(units))
		if u.bigEndian {
			c = rune(binary.BigEndian.Uint16(units))
		}
		units = units[2:]
		switch {
		case c < utf8.RuneSelf:
			out = append(out, byte(c))
		case 0xd800 <= c && c < 0xdc00:
			u.high = c
		case utf16.IsSurrogate(c):
			out, u.high = utf8.AppendRune(out, utf16.DecodeRune(u.high, c)), 0
		default:
			out = utf8.AppendRune(out, c)
		}
	}
	u.buf, u.pending = out, out
}
