package table

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var thousands = regexp.MustCompile(`^[1-9]\d{0,2}([.,'’\pZ]\d{3})+$`)

func startsWithDigit(cell string) bool { return cell != "" && '0' <= cell[0] && cell[0] <= '9' }

// parse reads a number that has the given decimal mark, and any other between thousands.
func parse(cell, mark string) (float64, bool) {
	whole, fraction, _ := strings.Cut(cell, mark)
	if len(whole) > 4 && !startsWithDigit(whole[len(whole)-4:]) && thousands.MatchString(whole) {
		whole = punctuation.ReplaceAllString(whole, "")
	}
	if fraction != "" {
		whole += "." + fraction
	}
	v, err := strconv.ParseFloat(whole, 64)
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) && (mark == "." || fraction != "" || !strings.Contains(whole, "."))
}

// learnMarks looks for numbers that show whether 1,234 and 1.234 are fractions.
// Each column has its own mark, because a spreadsheet converts only some.
func (t *Table) learnMarks(r row) {
	for _, c := range t.used {
		if cell := r.cell(c); c.mark == "" && startsWithDigit(cell) && strings.ContainsAny(cell, ".,") {
			_, point := parse(cell, ".")
			if _, comma := parse(cell, ","); point && !comma {
				c.mark = "."
			} else if comma && !point {
				c.mark = ","
			}
			t.mark = cmp.Or(t.mark, c.mark)
		}
	}
}

// Number returns the number in a cell, or records a fault.
func (t *Table) Number(c *Column) float64 {
	cell, mark := t.Text(c), cmp.Or(c.mark, t.mark)
	v, ok := parse(cell, cmp.Or(mark, "."))
	switch {
	case !ok && Key(cell) == Key(c.Name):
		t.Failf("the header appears again; keep each recording in a file of its own")
	case !ok:
		t.Failf("%s is %.40q, which is not a number like the others; remove or correct the row", c.Name, cell)
	case mark == "" && t.csv.Comma != ',' && strings.ContainsAny(cell, ".,"):
		t.Failf("%s is %q, which may be a fraction or thousands; save the file with commas between cells and decimal points", c.Name, cell)
	}
	_, fraction, _ := strings.Cut(cell, cmp.Or(mark, "."))
	if !t.row.ended && c.index == len(t.row.cells)-1 && (len(fraction) < c.decimals && c.decimals < maxRow || c.countsUp && v < c.latest) {
		t.Failf("%s has lost digits", c.Name) // and so the row counts as cut short
	}
	c.decimals, c.latest = min(c.decimals, len(fraction)), v
	return v
}
