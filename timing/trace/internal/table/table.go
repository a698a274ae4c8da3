// Package table reads CSV as people save it: with any line end, separator or
// decimal mark, with lines above the header, and with a last line cut short.
package table

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// lookahead is how many rows are read early, to show the decimal marks.
const lookahead = 200

var (
	punctuation      = regexp.MustCompile(`[^a-z0-9]`)
	comment          = regexp.MustCompile("^(#|//|```)") // the last is a fence from Markdown
	spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])$`)
)

// Key makes "TimeInSeconds" and "time in seconds" the same.
func Key(name string) string { return punctuation.ReplaceAllString(strings.ToLower(name), "") }

// A Column is a position in each row. One that the header lacks is nil.
type Column struct {
	Name     string
	countsUp bool // whether it holds timestamps
	index    int
	mark     string  // the decimal mark, once a number has shown it
	decimals int     // the fewest that a number has had
	latest   float64 // the last number
}

type row struct {
	cells []string
	line  int
	ended bool // whether it has a line end
}

// A Table is a cursor over the rows below a header. Use it like this:
//
//	for t.Next() {
//		value := t.Number(column) // and so on: a fault is recorded, not returned
//		if t.Whole() {
//			keep(value)
//		}
//	}
//	return t.Err
type Table struct {
	Place   string  // what Line counts: "line", or "frame" if there is no text
	Line    int     // where the row starts
	CutLine int     // the last line, if that was cut short
	Err     error   // the first fault, which ends the rows
	Anchor  *Column // set by the caller: a row with a number here is no comment

	rows, rowLimit int
	rounded        int // a score of the timestamps that a spreadsheet seems to have rounded
	lines          lines
	text           *bufio.Reader // reads the lines
	csv            *csv.Reader   // reads the text, from below the header
	headerLine     int
	keys           []string
	used           []*Column
	mark           string // the decimal mark of the columns that show none
	row, before    row
	ahead          []row
}

// Open reads up to the first line for which isHeader is true, and hands each
// line before it to above. It returns io.EOF if the first 1,000
// lines or the first MiB have none. More rows than rowLimit are a fault.
func Open(text io.Reader, rowLimit int, isHeader func(*Table) bool, above func(line string) error) (*Table, error) {
	t := &Table{Place: "line", rowLimit: rowLimit, lines: lines{text: text}}
	t.text = bufio.NewReader(&t.lines)
	for size := 0; t.Line < 1000 && size < 1<<20; size += t.lines.rowSize {
		t.Line, t.lines.rowSize = t.Line+1, 0
		line, err := t.text.ReadString('\n')
		if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
			return nil, err
		}
		line = strings.TrimSuffix(line, "\n")
		for _, separator := range ",;\t|" {
			t.keys, _ = newCSV(strings.NewReader(line), separator).Read() // only a blank line fails
			for i, name := range t.keys {
				t.keys[i] = Key(name)
			}
			if isHeader(t) && !comment.MatchString(line) {
				t.csv, t.headerLine = newCSV(t.text, separator), t.Line
				return t, nil
			}
		}
		if err := above(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", t.Line, err)
		}
	}
	return nil, io.EOF
}

// OfFrames returns a table of named columns, whose numbers have decimal points.
// It leaves out those that are empty, and the first must not be.
func OfFrames(names []string, columns ...[]string) *Table {
	t := &Table{Place: "frame", rowLimit: len(columns[0]), mark: ".", ahead: make([]row, len(columns[0]))}
	for i, column := range columns {
		if len(column) == len(t.ahead) {
			t.keys = append(t.keys, Key(names[i]))
			for frame, cell := range column {
				t.ahead[frame] = row{append(t.ahead[frame].cells, cell), frame + 1, true}
			}
		} else if len(column) > 0 {
			t.Err = fmt.Errorf("%s has %d values, but another column has %d; use the file as it was recorded", names[0], len(t.ahead), len(column))
		}
	}
	return t
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.LazyQuotes, c.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return c
}

// Has reports whether the header has a name.
func (t *Table) Has(name string) bool { return slices.Contains(t.keys, Key(name)) }

// Column returns that of the first name that the header has. Call it before Next.
func (t *Table) Column(names ...string) *Column {
	for _, name := range names {
		if i := slices.Index(t.keys, Key(name)); i >= 0 {
			if slices.Contains(t.keys[i+1:], Key(name)) {
				t.Failf("two columns are named %s; remove one", name)
			}
			t.used = append(t.used, &Column{Name: name, index: i, decimals: maxRow})
			return t.used[len(t.used)-1]
		}
	}
	return nil
}

// Next moves to the next row, past blank lines and comments. It returns false at
// the end, or after a fault.
func (t *Table) Next() bool {
	if t.Err == nil {
		t.Err = t.readAhead()
	}
	if t.Err != nil || len(t.ahead) == 0 {
		return false
	}
	t.before, t.row, t.ahead = t.row, t.ahead[0], t.ahead[1:]
	t.Line, t.rows = t.row.line, t.rows+1
	if t.rows > t.rowLimit {
		t.Failf("%w", TooManyRows(t.rowLimit))
		return false
	}
	if n := len(t.row.cells); n > len(t.keys) && slices.ContainsFunc(t.row.cells[len(t.keys):], hasText) {
		t.Failf("the row has %d cells but the header has %d; if numbers have decimal commas, or names have separators, quote them", n, len(t.keys))
	}
	return true
}

// TooManyRows returns the error for input that has more rows than a limit.
func TooManyRows(limit int) error {
	return fmt.Errorf("the input is over the limit of %d rows; split it, or record a shorter run", limit)
}

func (t *Table) readAhead() error {
	for t.csv != nil && len(t.ahead) < lookahead {
		t.lines.rowSize = 0
		cells, err := t.csv.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		line, _ := t.csv.FieldPos(0)
		r := row{cells, t.headerLine + line, t.text.Buffered() > 0 || t.lines.last == '\n' || t.lines.last == '\r'}
		if slices.ContainsFunc(cells, t.holdsRows) {
			return fmt.Errorf("line %d: a quote is opened and not closed; remove it", r.line)
		}
		isComment := comment.MatchString(cells[0]) && !spreadsheetError.MatchString(cells[0]) && !startsWithDigit(r.cell(t.Anchor))
		if !isComment && slices.ContainsFunc(cells, hasText) {
			t.learnMarks(r)
			t.ahead = append(t.ahead, r)
		}
	}
	return nil
}

// holdsRows is true of a quoted cell that has run on over the rows below.
func (t *Table) holdsRows(cell string) bool {
	_, below, _ := strings.Cut(cell, "\n")
	return below != "" && strings.Count(below, string(t.csv.Comma)) >= len(t.used)-1
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

func (r row) cell(c *Column) string {
	if c == nil || c.index >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[c.index])
}

// Reaches reports whether the row is long enough to have a cell in the column.
func (t *Table) Reaches(c *Column) bool { return c != nil && c.index < len(t.row.cells) }

// Text returns a cell of the row, or records a fault if the row ends before it.
func (t *Table) Text(c *Column) string {
	if c != nil && !t.Reaches(c) {
		t.Failf("the row ends before the column %s; remove or complete it", c.Name)
	}
	return t.row.cell(c)
}

// Whole reports whether the row, whose cells have been read, is fit to keep. A last
// row that was cut off is not, but is no fault. An editor may have given it a line
// end since.
func (t *Table) Whole() bool {
	fewer, faulty := len(t.row.cells) < len(t.before.cells), t.Err != nil && t.before.cells != nil
	if len(t.ahead) == 0 && (fewer && faulty || !t.row.ended && (fewer || faulty)) {
		t.CutLine, t.Err = t.Line, nil
		return false
	}
	return t.Err == nil
}

// Failf records a fault in the row, unless it has one already.
func (t *Table) Failf(format string, args ...any) {
	t.Err = cmp.Or(t.Err, fmt.Errorf("%s %d: %w", t.Place, t.Line, fmt.Errorf(format, args...)))
}
