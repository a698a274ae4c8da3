package table

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text string
		want float64
		mark byte
	}{
		{"12", 12, 0}, {"-0.5", -0.5, '.'}, {"+,5", 0.5, ','}, {"5.", 5, '.'},
		{"0,123", 0.123, ','}, {"1234.567", 1234.567, '.'}, {"1.2345", 1.2345, '.'},
		{"1.234", 1.234, ambiguous}, {"1,234", 1234, ambiguous},
		{"1,234,567", 1234567, '.'}, {"1.234.567", 1234567, ','}, {"1.234,5", 1234.5, ','},
		{"1\u00a0234,5", 1234.5, ','}, {"1'234'567", 1234567, 0},
		{"1.234e-2", 0.01234, '.'}, {"1E+3", 1000, 0},
		{"0.50000000000000000000000001", 0.5, '.'},
	} {
		if n, mark, ok := parse([]byte(c.text), '.'); !ok || n.Float() != c.want || mark != c.mark {
			t.Errorf("%q: got %v, mark %q, %v", c.text, n.Float(), mark, ok)
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "1e", "1e1234", "NaN", "inf", "0x10", "1 2", "1,23,456", "1.2.3", "1234,567.8", "1,234.567,8", "12 ms"} {
		if n, _, ok := parse([]byte(text), '.'); ok {
			t.Errorf("%q: got %v", text, n.Float())
		}
	}
}

func TestScaledRoundsToNearest(t *testing.T) {
	for text, want := range map[string]int64{"0.00334499999999949": 3345000, "-0.0000000015": -2, "0.00000000049": 0, "1e-999": 0, "0e999": 0} {
		n, _, _ := parse([]byte(text), '.')
		if got, ok := n.Scaled(9, math.MaxInt64); !ok || got != want {
			t.Errorf("%s s: got %d ns, %v", text, got, ok)
		}
	}
}

func TestLaterRowSettlesTheDecimalMark(t *testing.T) {
	for later, want := range map[string]float64{"0,5": 1.234, "0.5": 1234, "1,234,567": 1234} {
		table, err := Open(strings.NewReader("a;b\n1,234;x\n"+later+";y\n"), func(keys []string) bool { return len(keys) == 2 }, nil)
		if err != nil {
			t.Fatal(err)
		}
		a := table.Column("a")
		if err := table.Next(); err != nil {
			t.Fatal(err)
		}
		if got := table.Number(a).Float(); got != want || table.Err() != nil || table.Line() != 2 {
			t.Errorf("before %s: got %v and %v on line %d", later, got, table.Err(), table.Line())
		}
	}
}

func TestStreamPastTheLimitFails(t *testing.T) {
	for size, want := range map[int]error{10: nil, 11: errTooLarge} {
		if _, err := io.ReadAll(&limited{strings.NewReader(strings.Repeat("x", size)), 10}); !errors.Is(err, want) {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}
