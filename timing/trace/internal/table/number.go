package table

import (
	"bytes"
	"math"
	"strings"
)

// ambiguous is the mark of a number such as 1,234, which reads both ways.
const ambiguous = '?'

// A Number is a decimal, exact to 18 digits. A float64 would round a timestamp
// that counts nanoseconds since 1970.
type Number struct {
	digits   int64
	exponent int
	// rounded is set for the form 1.23457E+11, in which spreadsheets save
	// numbers of twelve digits and more.
	rounded bool
}

// Float returns the nearest float64.
func (n Number) Float() float64 {
	if n.exponent < 0 {
		return float64(n.digits) / math.Pow10(-n.exponent)
	}
	return float64(n.digits) * math.Pow10(n.exponent)
}

// Scaled returns n × 10^shift to the nearest integer, or false if its
// magnitude is over limit.
func (n Number) Scaled(shift int, limit int64) (int64, bool) {
	v, sign := n.digits, int64(1)
	if v < 0 {
		v, sign = -v, -1
	}
	e := n.exponent + shift
	for ; e > 0 && v != 0; e-- {
		if v > limit/10 {
			return 0, false
		}
		v *= 10
	}
	for ; e < 0 && v != 0; e++ {
		if e == -1 {
			v += 5
		}
		v /= 10
	}
	return sign * v, v <= limit
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// parse reads a number in any common spelling. It also returns the decimal
// mark that the spelling implies: '.', ',', ambiguous, or 0 if it has no mark.
// An ambiguous number is read with the given decimal mark.
func parse(text []byte, decimal byte) (n Number, mark byte, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	var (
		run, lead int  // digits since the last break, and before the first
		breaks    int  // marks and spaces between digits
		first     byte // the first of them
		last      byte // the latest
		dropped   int  // digits past the precision kept
		i         int
	)
	for ; i < len(text); i++ {
		c := text[i]
		if isDigit(c) {
			if run++; n.digits < 9e17 {
				n.digits = n.digits*10 + int64(c-'0')
			} else {
				dropped++
			}
			continue
		}
		if c == 'e' || c == 'E' {
			break
		}
		if c != '.' && c != ',' {
			size := groupSpace(text[i:])
			if size == 0 {
				return n, 0, false
			}
			c, i = ' ', i+size-1
		}
		if breaks++; breaks == 1 {
			lead, first = run, c
		} else if run != 3 || last != first {
			return n, 0, false
		}
		run, last = 0, c
	}
	if run+lead == 0 {
		return n, 0, false
	}

	groupable := 1 <= lead && lead <= 3 && text[0] != '0'
	fraction := false
	switch {
	case breaks == 0:
	case breaks == 1 && last != ' ':
		fraction, mark = true, last
		if groupable && run == 3 && i == len(text) {
			fraction, mark = last == decimal, ambiguous
		}
	case !groupable:
		return n, 0, false
	case last != first && last != ' ':
		fraction, mark = true, last
	case last != first || run != 3:
		return n, 0, false
	case last != ' ':
		mark = '.' + ',' - last // thousands with one mark imply the other
	}
	if n.exponent = dropped; fraction {
		n.exponent -= run
	}
	if i < len(text) {
		e, ok := parseExponent(text[i+1:])
		if !ok {
			return n, 0, false
		}
		n.exponent += e
		n.rounded = e >= 11 && n.digits < 1e6
	}
	if negative {
		n.digits = -n.digits
	}
	return n, mark, true
}

// groupSpace returns the length of the space or apostrophe between thousands
// that text starts with, or 0.
func groupSpace(text []byte) int {
	for _, space := range [...]string{" ", "'", "\u00a0", "\u202f", "\u2019"} {
		if bytes.HasPrefix(text, []byte(space)) {
			return len(space)
		}
	}
	return 0
}

func parseExponent(text []byte) (e int, ok bool) {
	sign := 1
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	if len(text) == 0 || len(text) > 3 {
		return 0, false
	}
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		e = e*10 + int(c-'0')
	}
	return sign * e, true
}

// Missing reports whether a cell is empty, or says NA in some spelling. A row
// that ends before a column of the header lacks that cell too.
func (t *Table) Missing(c Column) bool {
	cell := t.Cell(c)
	if len(cell) == 0 || isDigit(cell[0]) {
		return len(cell) == 0
	}
	for _, word := range [...]string{"NA", "N/A", "#N/A"} {
		if len(cell) == len(word) && strings.EqualFold(string(cell), word) {
			return true
		}
	}
	return false
}

// Require records a fault if the row ends before one of the columns.
func (t *Table) Require(columns ...Column) {
	for _, c := range columns {
		if int(c) >= t.count {
			t.Failf("the row ends before the column %s; remove or complete it", t.names[c])
		}
	}
}

// Number returns the number in a column that is not Absent, or records a fault.
func (t *Table) Number(c Column) Number {
	cell := t.Cell(c)
	decimal := t.decimals[c]
	n, mark, ok := parse(cell, decimal)
	switch {
	case !ok:
		t.failNumber(c)
	case mark == 0, mark == decimal, mark == ambiguous && decimal != 0:
		return n
	case mark == ambiguous:
		t.Failf("%s is %q, which may be a fraction or thousands; save the file with commas between cells and decimal points", t.names[c], cell)
	case decimal == 0:
		t.decimals[c] = mark
		return n
	default:
		t.Failf("%s is %.40q, but other numbers have %q as their decimal mark; use the file as it was recorded", t.names[c], cell, decimal)
	}
	return Number{}
}

func (t *Table) failNumber(c Column) {
	t.Require(c)
	switch text := t.Text(c); {
	case text == "":
		t.Failf("%s is empty; remove or complete the row", t.names[c])
	case Key(text) == t.keys[c]:
		t.Failf("the header appears again; keep each recording in a file of its own")
	default:
		t.Failf("%s is %.40q, which is not a number; remove or correct the row", t.names[c], text)
	}
}

// Int returns a cell's number × 10^shift to the nearest integer, or records a
// fault if it is not a number or the result's magnitude is over limit.
func (t *Table) Int(c Column, shift int, limit int64) int64 {
	return t.scale(c, t.Number(c), shift, limit)
}

// Timestamp is Int for a column whose every digit counts. It also records a
// fault when a spreadsheet has rounded the column.
func (t *Table) Timestamp(c Column, shift int, limit int64) int64 {
	n := t.Number(c)
	// One round value can be true. Several close together cannot.
	if !n.rounded {
		t.coarse = max(t.coarse-1, 0)
	} else if t.coarse += 2; t.coarse > 4 {
		t.Failf("%s is %.40q: a spreadsheet has rounded it to six digits; use the file as it was recorded", t.names[c], t.Cell(c))
	}
	return t.scale(c, n, shift, limit)
}

func (t *Table) scale(c Column, n Number, shift int, limit int64) int64 {
	v, ok := n.Scaled(shift, limit)
	if !ok {
		t.Failf("%s is %.40q, which is out of range; remove or correct the row", t.names[c], t.Cell(c))
		return 0
	}
	return v
}
