// Package table reads delimited text as people save it: in UTF-8 or UTF-16,
// with any line end, separator or decimal mark, and with lines above the
// header. Unlike encoding/csv it finds the dialect by itself, bounds the
// length of a row, and allocates nothing per row.
package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxPreamble is how many lines may stand above the header.
	maxPreamble = 1000
	// sampleRows is how many rows are searched for the decimal mark.
	sampleRows = 200
)

// ErrNoHeader is returned by Open when no line passes for the header.
var ErrNoHeader = errors.New("no header")

// A Column is the position of a cell in each row.
type Column int

// Absent is a column that the header does not have.
const Absent Column = -1

// A Table is a cursor over the rows below a header.
type Table struct {
	lines     lines
	separator byte
	names     []string // as written
	keys      []string // Key of each name
	used      []Column // those that Column has returned
	width     int      // the cells of a row worth splitting: up to the last used
	decimals  []byte   // each column's mark: '.' or ',', or 0 while no number has shown which

	line   int      // where the row starts
	cells  [][]byte // the row's first cells, still padded
	count  int      // how many cells the row has in all
	joined []byte   // a row of several lines
	err    error    // the row's first fault
	coarse int      // the score of timestamps that a spreadsheet seems to have rounded
	ending ending
}

// Key reduces a name to its letters and digits in lower case, so that
// "TimeInSeconds" and "time in seconds" are the same.
func Key(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// Open reads up to the header: the first line for whose keys isHeader is true.
// It hands each line before that to above, and stops if that gives an error.
func Open(r io.Reader, isHeader func(keys []string) bool, above func(line string) error) (*Table, error) {
	text, err := decode(r)
	if err != nil {
		return nil, err
	}
	t := &Table{lines: lines{in: text, buf: make([]byte, 8*MaxLine)}}
	for size := 0; t.lines.number < maxPreamble && size < 16*MaxLine; {
		line, err := t.lines.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		size += len(line)
		t.line = t.lines.number
		// Text that was converted twice, or joined, can have a second byte-order mark.
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if !isComment(line) && t.tryHeader(line, isHeader) {
			return t, nil
		}
		if err := above(string(line)); err != nil {
			return nil, t.Errorf("%w", err)
		}
	}
	return nil, ErrNoHeader
}

func (t *Table) tryHeader(line []byte, isHeader func(keys []string) bool) bool {
	for _, t.separator = range []byte(",;\t|") {
		if t.splitQuoted(line) {
			t.names, t.keys = nil, nil
			for i := range t.cells {
				name := t.Text(Column(i))
				t.names, t.keys = append(t.names, name), append(t.keys, Key(name))
			}
			if isHeader(t.keys) {
				return true
			}
		}
	}
	return false
}

// Column returns the column of the first name that the header has, or Absent.
// Ask for every column before the first call of Next. A name that the header
// has twice is a fault, which Err reports.
func (t *Table) Column(names ...string) Column {
	for _, name := range names {
		key := Key(name)
		if i := slices.Index(t.keys, key); i >= 0 {
			if slices.Contains(t.keys[i+1:], key) {
				t.Failf("two columns are named %s; remove one", name)
			}
			t.names[i] = name
			t.used, t.width = append(t.used, Column(i)), max(t.width, i+1)
			return Column(i)
		}
	}
	return Absent
}

// Has reports whether the header has a name, without putting its column to use.
func (t *Table) Has(name string) bool { return slices.Contains(t.keys, Key(name)) }

// Name returns the name under which Column found c.
func (t *Table) Name(c Column) string { return t.names[c] }

// Line returns the number of the line on which the row starts.
func (t *Table) Line() int { return t.line }

// Errorf returns an error that names the row's line.
func (t *Table) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: "+format, append([]any{t.line}, args...)...)
}

// Failf records a fault in the row, unless it has one already.
func (t *Table) Failf(format string, args ...any) {
	if t.err == nil {
		t.err = t.Errorf(format, args...)
	}
}

// Err returns the first fault found in the row. Getters that meet a fault
// return zero, so a caller can take all its cells and then check once.
func (t *Table) Err() error { return t.err }

// Next moves to the next row, past blank lines and comments. It returns
// io.EOF after the last.
func (t *Table) Next() error {
	if t.ending.rows == 0 {
		t.learnDecimalMarks()
	}
	return t.advance()
}

func (t *Table) advance() error {
	for {
		line, err := t.lines.next()
		if err != nil {
			return err
		}
		t.line, t.err = t.lines.number, nil
		if t.isBlank(line) || isComment(line) {
			continue
		}
		if bytes.IndexByte(line, '"') < 0 {
			t.split(line)
		} else if err := t.splitLines(line); err != nil {
			return err
		}
		if t.count > len(t.names) {
			t.checkExtraCells()
		}
		t.ending.see(t)
		return nil
	}
}

// learnDecimalMarks reads ahead, in the buffer, for numbers that show whether
// 1,234 and 1.234 are fractions or thousands. A column's own fractions decide,
// because a spreadsheet converts only some columns. Failing those, the file's do.
func (t *Table) learnDecimalMarks() {
	ahead := *t
	ahead.cells, ahead.joined, ahead.lines.in = nil, nil, nil
	t.decimals = make([]byte, len(t.names))
	var usual byte
	for rows := 0; rows < sampleRows && ahead.advance() == nil; rows++ {
		for _, c := range t.used {
			if n, mark, ok := parse(ahead.Cell(c), 0); ok && mark != 0 && mark != ambiguous {
				if usual = cmp.Or(usual, mark); n.exponent < 0 {
					t.decimals[c] = cmp.Or(t.decimals[c], mark)
				}
			}
		}
	}
	if usual == 0 && t.separator == ',' {
		usual = '.'
	}
	for _, c := range t.used {
		t.decimals[c] = cmp.Or(t.decimals[c], usual)
	}
}

func (t *Table) isBlank(line []byte) bool {
	for _, c := range line {
		if c > ' ' && c != t.separator && c != '"' {
			return false
		}
	}
	return true
}

// isComment is also true of the fence round text that was pasted from Markdown.
func isComment(line []byte) bool {
	for i, c := range line {
		if c == ' ' || c == '"' {
			continue
		}
		if c != '#' && c != '/' && c != '`' {
			return false
		}
		rest := string(line[i:min(i+len("#VALUE!"), len(line))])
		for _, spreadsheetError := range [...]string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"} {
			if strings.HasPrefix(rest, spreadsheetError) {
				return false
			}
		}
		return c == '#' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```")
	}
	return false
}

// Cell returns the bytes of a cell without padding, valid until the next row.
// It is empty if the column is Absent or the row ends before it.
func (t *Table) Cell(c Column) []byte {
	if c < 0 || int(c) >= len(t.cells) {
		return nil
	}
	return trim(t.cells[c])
}

// Text returns a cell in UTF-8. Other bytes are taken for Latin-1.
func (t *Table) Text(c Column) string {
	cell := bytes.ReplaceAll(t.Cell(c), []byte(`""`), []byte(`"`))
	if utf8.Valid(cell) {
		return string(cell)
	}
	var text []byte
	for _, b := range cell {
		text = utf8.AppendRune(text, rune(b))
	}
	return string(text)
}

func trim(b []byte) []byte {
	for len(b) > 0 && b[0] <= ' ' {
		b = b[1:]
	}
	for len(b) > 0 && b[len(b)-1] <= ' ' {
		b = b[:len(b)-1]
	}
	return b
}
