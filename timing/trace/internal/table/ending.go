package table

import (
	"bytes"
	"errors"
	"io"
)

// shape is how a row ends.
type shape struct {
	cells    int
	length   int // of the last cell, if it is in use
	decimals int // likewise
}

// ending compares each row with those before it, to tell a last line that was
// cut short from one that only lacks its line end.
type ending struct {
	rows        int
	row, before shape
	lastLength  int // of the latest final cell before this row that held a number
	minDecimals int // over all of those
}

func (e *ending) see(t *Table) {
	if e.row.length > 0 {
		if e.lastLength == 0 || e.row.decimals < e.minDecimals {
			e.minDecimals = e.row.decimals
		}
		e.lastLength = e.row.length
	}
	e.rows++
	e.before, e.row = e.row, shape{cells: t.count}
	if last := t.Cell(Column(t.count - 1)); t.count <= t.width && len(last) > 0 && isDigit(last[0]) {
		e.row.length = len(last)
		if mark := bytes.LastIndexAny(last, ".,"); mark >= 0 {
			e.row.decimals = len(last) - mark
		}
	}
}

// CutShort reports whether the row is the last, and was cut off as it was
// being written. Call it after reading the row's cells; if the row has a
// fault, it uses up the table. Cells of the growing columns, such as
// timestamps, are expected never to be shorter than the one above.
func (t *Table) CutShort(growing ...Column) bool {
	e := t.ending
	fewer := e.row.cells < e.before.cells
	if t.lines.ended {
		// An editor or a shell may have added the line end since.
		if t.err == nil || !fewer {
			return false
		}
		line, fault := t.line, t.err
		last := errors.Is(t.advance(), io.EOF)
		t.line, t.err = line, fault
		return last
	}
	if e.rows == 1 {
		return false
	}
	if t.err != nil || fewer || e.row.length > 0 && e.row.decimals < e.minDecimals {
		return true
	}
	for _, c := range growing {
		if int(c) == t.count-1 && e.row.length > 0 && e.row.length < e.lastLength {
			return true
		}
	}
	return false
}
