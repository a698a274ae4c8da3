package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxTime keeps the difference of any two timestamps within a Duration.
	MaxTime = 4e18
	// MaxSpan bounds a frame's length or latency, so that a few can be added to a timestamp.
	MaxSpan = float64(30 * 24 * time.Hour)
)

// sixDigits is how spreadsheets save numbers of twelve digits and more.
var sixDigits = regexp.MustCompile(`^\d([.,]\d{1,5})?[eE]\+?1[1-9]$`)

// Missing reports whether a column is absent, or its cell is empty or says NA.
func (t *Table) Missing(c *Column) bool {
	cell := t.Text(c)
	return cell == "" || strings.EqualFold(cell, "NA") || strings.EqualFold(strings.TrimPrefix(cell, "#"), "N/A")
}

// Within returns v, or records a fault if its magnitude is over limit.
func (t *Table) Within(c *Column, v, limit float64) float64 {
	if math.Abs(v) > limit {
		t.Failf("%s is %.40q, which is out of range; remove or correct the row", c.Name, t.Text(c))
		return 0
	}
	return v
}

// Timestamp reads a number that counts up, and whose every digit matters.
func (t *Table) Timestamp(c *Column) float64 {
	c.countsUp = true
	v := t.Within(c, t.Number(c), MaxTime)
	if v >= 1e11 && int64(v)%1e6 == 0 && sixDigits.MatchString(t.Text(c)) {
		t.rounded += 2
	} else {
		t.rounded = max(t.rounded-1, 0)
	}
	if t.rounded > 4 { // one round value can be true, but several close together cannot
		t.Failf("%s is %.40q: a spreadsheet has rounded it to six digits; use the file as it was recorded", c.Name, t.Text(c))
	}
	return v
}

// Instant reads a timestamp in nanoseconds.
func (t *Table) Instant(c *Column) time.Duration {
	ns := t.Timestamp(c)
	// A float64 rounds the nanoseconds since 1970.
	if exact, err := strconv.ParseInt(t.Text(c), 10, 64); err == nil {
		return time.Duration(exact)
	}
	return Nanoseconds(ns)
}

// Span reads a length of time, which is 0 if the header lacks the column.
func (t *Table) Span(c *Column, unit time.Duration) time.Duration {
	if c == nil {
		return 0
	}
	return Nanoseconds(t.Within(c, t.Number(c)*float64(unit), MaxSpan))
}

// Count reads a whole number that is not negative.
func (t *Table) Count(c *Column) int32 {
	v := t.Number(c)
	if v < 0 || v > math.MaxInt32 || v != math.Trunc(v) {
		t.Failf("%s is %.40q, which is not a count; remove or correct the row", c.Name, t.Text(c))
		return 0
	}
	return int32(v)
}

// Flag reads a number or a word as a truth, which is false if it is missing.
func (t *Table) Flag(c *Column) bool {
	switch cell := t.Text(c); {
	case t.Missing(c), strings.EqualFold(cell, "false"):
		return false
	case strings.EqualFold(cell, "true"), strings.EqualFold(cell, "error"):
		return true
	}
	return t.Number(c) != 0
}

// Nanoseconds rounds ns to a Duration.
func Nanoseconds(ns float64) time.Duration { return time.Duration(math.Round(ns)) }
