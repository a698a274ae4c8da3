package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
)

// split divides a line that has no quotes. Most of a capture's columns are of
// no interest, so past the last used one it only counts.
func (t *Table) split(line []byte) {
	t.count = 1 + bytes.Count(line, []byte{t.separator})
	width := t.width
	if t.count > len(t.names) {
		width = t.count
	}
	cells, from := t.cells[:0], 0
	for at := 0; at < len(line) && len(cells) < width; at += 8 {
		for found := matches(line[at:], t.separator); found != 0; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)/8
			cells, from = append(cells, line[from:end]), end+1
		}
	}
	if len(cells) < width {
		cells = append(cells, line[from:])
	}
	t.cells = cells
}

// matches compares the first eight bytes of text with c all at once. It sets
// the top bit of each byte of the result, from the lowest, where they are equal.
func matches(text []byte, c byte) uint64 {
	const ones, low7 = 0x0101_0101_0101_0101, 0x7f7f_7f7f_7f7f_7f7f
	var padded [8]byte
	if len(text) < 8 {
		copy(padded[:], text)
		text = padded[:]
	}
	differ := binary.LittleEndian.Uint64(text) ^ uint64(c)*ones
	return ^((differ&low7 + low7) | differ | low7)
}

// splitQuoted divides a row whose cells may be quoted. It reports false if the
// last quote is still open.
func (t *Table) splitQuoted(row []byte) bool {
	t.cells = t.cells[:0]
	for more := true; more; {
		var cell []byte
		if inner, quoted := bytes.CutPrefix(bytes.TrimLeft(row, " "), []byte{'"'}); !quoted {
			cell, row, more = bytes.Cut(row, []byte{t.separator})
		} else if end := closingQuote(inner); end < 0 {
			return false
		} else {
			var after []byte
			whole := row
			cell = inner[:end]
			if after, row, more = bytes.Cut(inner[end+1:], []byte{t.separator}); len(trim(after)) > 0 {
				// The quotes are only part of the cell, as in: "Game" demo.
				cell = whole[:len(whole)-len(inner)+end+1+len(after)]
			}
		}
		t.cells = append(t.cells, cell)
	}
	t.count = len(t.cells)
	return true
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(text []byte) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

// splitLines divides a row with quotes, taking more lines while one is open.
func (t *Table) splitLines(line []byte) error {
	// More breaks than this in one row mean a stray quote, not a comment.
	const maxLines = 20
	for row := line; !t.splitQuoted(row); row = t.joined {
		t.joined = append(t.joined[:0], row...)
		more, err := t.lines.next()
		ended := errors.Is(err, io.EOF)
		switch {
		case err != nil && !ended:
			return err
		case ended && t.lines.number == t.line:
			t.cells, t.count = t.cells[:0], 0
			t.Failf("the row ends inside a quote")
			return nil
		case ended || t.lines.number-t.line > maxLines || len(t.joined)+len(more) > MaxLine:
			return t.Errorf("a quote is opened and not closed; remove it")
		}
		t.joined = append(append(t.joined, '\n'), more...)
	}
	return nil
}

// checkExtraCells fails a row that is wider than the header, because its
// cells may have shifted into the wrong columns.
func (t *Table) checkExtraCells() {
	for _, cell := range t.cells[len(t.names):] {
		if len(trim(cell)) == 0 {
			continue
		}
		remedy := "quote any cell that holds the separator"
		if t.separator == ',' {
			remedy = "if numbers have decimal commas, quote them or separate cells with semicolons"
		}
		t.Failf("the row has %d cells but the header has %d; %s", t.count, len(t.names), remedy)
		return
	}
}
