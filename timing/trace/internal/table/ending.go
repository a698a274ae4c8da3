package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// ending compares each row with those before it, to tell a last line that was
// cut short from one that only lacks its line end.
type ending struct {
	rows               int
	cells, cellsBefore int
	number             []byte // the row's final cell, if that is in use and is a number
	numberBefore       []byte // the latest such in an earlier row
	minDecimals        int    // over all the earlier ones
}

func (e *ending) see(t *Table) {
	if len(e.number) > 0 {
		if d := decimals(e.number); len(e.numberBefore) == 0 || d < e.minDecimals {
			e.minDecimals = d
		}
		e.number, e.numberBefore = e.numberBefore[:0], e.number
	}
	e.rows++
	e.cells, e.cellsBefore = t.count, e.cells
	if last := t.Cell(Column(t.count - 1)); t.count <= t.width && len(last) > 0 && isDigit(last[0]) {
		e.number = append(e.number, last...)
	}
}

// decimals returns the length of a number from its last mark on.
func decimals(number []byte) int {
	if mark := max(bytes.LastIndexByte(number, '.'), bytes.LastIndexByte(number, ',')); mark >= 0 {
		return len(number) - mark
	}
	return 0
}

// CutShort reports whether the row is the last, and was cut off as it was
// being written. Call it after reading the row's cells; if the row has a
// fault, it uses up the table. The growing columns are those, like timestamps,
// in which a cell that is less than the one above must have lost digits.
func (t *Table) CutShort(growing ...Column) bool {
	e := &t.ending
	fewer := e.cells < e.cellsBefore
	switch {
	case t.lines.ended:
		// An editor or a shell may have added the line end since.
		return t.err != nil && fewer && t.isLast()
	case e.rows == 1:
		return false
	case t.err != nil || fewer:
		return true
	case len(e.number) == 0:
		return false
	}
	number, _, _ := parse(e.number, t.decimals[t.count-1])
	before, _, _ := parse(e.numberBefore, t.decimals[t.count-1])
	return decimals(e.number) < e.minDecimals || slices.Contains(growing, Column(t.count-1)) && number.Float() < before.Float()
}

// isLast reads on, but keeps the row's line and fault.
func (t *Table) isLast() bool {
	line, fault := t.line, t.err
	last := errors.Is(t.advance(), io.EOF)
	t.line, t.err = line, fault
	return last
}
