package trace

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

const (
	// maxTime keeps the difference of any two timestamps within a Duration.
	maxTime = 4e18
	// maxSpan bounds a frame's length or latency, so that a few can be added to a timestamp.
	maxSpan = float64(30 * 24 * time.Hour)
)

// cells reads a table's row as times and counts. Faults stay with the table.
type cells struct {
	*table.Table
	rounded int // a score of the timestamps that a spreadsheet seems to have rounded
}

// sixDigits is how spreadsheets save numbers of twelve digits and more.
var sixDigits = regexp.MustCompile(`^\d([.,]\d{1,5})?[eE]\+?1[1-9]$`)

// missing reports whether a column is absent, or its cell is empty or says NA.
func (t *cells) missing(c *table.Column) bool {
	cell := t.Text(c)
	return cell == "" || strings.EqualFold(cell, "NA") || strings.EqualFold(strings.TrimPrefix(cell, "#"), "N/A")
}

// within returns v, or records a fault if its magnitude is over limit.
func (t *cells) within(c *table.Column, v, limit float64) float64 {
	if math.Abs(v) > limit {
		t.Failf("%s is %.40q, which is out of range; remove or correct the row", c.Name, t.Text(c))
		return 0
	}
	return v
}

// timestamp reads a number that counts up, and whose every digit matters.
func (t *cells) timestamp(c *table.Column) float64 {
	c.CountsUp = true
	v := t.within(c, t.Number(c), maxTime)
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

// instant reads a timestamp in nanoseconds.
func (t *cells) instant(c *table.Column) time.Duration {
	ns := t.timestamp(c)
	// A float64 rounds the nanoseconds since 1970.
	if exact, err := strconv.ParseInt(t.Text(c), 10, 64); err == nil {
		return time.Duration(exact)
	}
	return nanoseconds(ns)
}

// span reads a length of time, which is 0 if it is missing.
func (t *cells) span(c *table.Column, unit time.Duration) time.Duration {
	if t.missing(c) {
		return 0
	}
	return nanoseconds(t.within(c, t.Number(c)*float64(unit), maxSpan))
}

func (t *cells) count(c *table.Column) int32 {
	v := t.Number(c)
	if v < 0 || v > math.MaxInt32 || v != math.Trunc(v) {
		t.Failf("%s is %.40q, which is not a count; remove or correct the row", c.Name, t.Text(c))
		return 0
	}
	return int32(v)
}

// flag reads a number or a word as a truth, which is false if it is missing.
func (t *cells) flag(c *table.Column) bool {
	switch cell := t.Text(c); {
	case t.missing(c), strings.EqualFold(cell, "false"):
		return false
	case strings.EqualFold(cell, "true"), strings.EqualFold(cell, "error"):
		return true
	}
	return t.Number(c) != 0
}

func nanoseconds(ns float64) time.Duration { return time.Duration(math.Round(ns)) }
